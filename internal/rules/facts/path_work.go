package facts

import (
	"assent/internal/base/digest"
	"assent/internal/base/lists"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// PathWork is one result of reading a revision's changed paths. A report may list 100,000, and every inbox asks the
// gate about every held release, so each result is worked out once. It is shared, and must never be changed.
type PathWork struct {
	diff     gate.Diff
	changes  []change
	touching map[string][]int
	guarded  []string
}

// A PathCache keeps PathWork for longer than one Project lives. Its keys are digests of all that the work read, so
// nothing in it is ever out of date.
type PathCache interface {
	Get(key string) (PathWork, bool)
	Put(key string, work PathWork, size int)
}

// once returns the result of some work on paths. The key must cover all that the work reads.
func (p *Project) once(key []string, work func() PathWork) PathWork {
	id := digest.Of(key)
	return memo(&p.pathWork, id, func() PathWork {
		if p.PathCache == nil {
			return work()
		}
		result, known := p.PathCache.Get(id)
		if !known {
			result = work()
			p.PathCache.Put(id, result, result.size())
		}
		return result
	})
}

// pathsKey identifies some reports with their paths, which a revision has only if it is loaded whole.
func (r *Revision) pathsKey(reports []*record.Report) string {
	return digest.Of(lists.Map(reports, func(report *record.Report) string { return report.ID + " " + r.PathsOf(report).ID }))
}

// size estimates the bytes that the work holds on to.
func (w PathWork) size() int {
	const perItem = 16
	size := 0
	count := func(texts ...string) {
		for _, text := range texts {
			size += len(text) + perItem
		}
	}
	count(w.guarded...)
	count(w.diff.ControlPlane.First...)
	count(w.diff.ControlPlane.Changes...)
	for _, paths := range w.diff.Outside {
		count(paths.First...)
		count(paths.Changes...)
	}
	for _, c := range w.changes {
		count(c.ID, c.Subject, c.touched, c.kept)
		for _, path := range c.paths {
			count(path.Path)
		}
	}
	for name, indexes := range w.touching {
		size += len(name) + perItem*len(indexes)
	}
	return size
}

// memo returns what is known under a key, or else does the work and keeps its result.
func memo[T any](known *map[string]T, key string, work func() T) T {
	if value, ok := (*known)[key]; ok {
		return value
	}
	value := work()
	if *known == nil {
		*known = map[string]T{}
	}
	(*known)[key] = value
	return value
}
