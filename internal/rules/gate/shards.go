package gate

import (
	"assent/internal/base/lazyregexp"
	"assent/internal/model/access"
)

// run is the shards of one variant that were split the same way, and arrived at a grade or above.
type run struct {
	variant string
	// suite is the parallel job that they are the legs of, where their jobs' names tell.
	suite string
	of    int
	grade access.Grade
}

// legName is how GitLab names the legs of a parallel job: "unit 1/2", or "unit: [linux]".
var legName = lazyregexp.Regexp(`^(.+?)(?: \d+/\d+|: \[.*\])$`)

func runOf(r *Result) run {
	key := run{variant: r.Variant, of: r.Shard.Of, grade: r.Grade}
	if match := legName().FindStringSubmatch(r.Job); match != nil {
		key.suite = match[1]
	}
	return key
}

// shards holds, for each run, the numbers of the shards that arrived unbroken, each with the named jobs that sent it.
type shards map[run]map[int]map[string]bool

func arrivals(results []*Result) shards {
	var arrived shards
	for _, r := range results {
		if r.Shard.Of == 0 || r.CutShort || r.Void {
			continue
		}
		if arrived == nil {
			arrived = shards{}
		}
		key := runOf(r)
		for _, grade := range access.Grades() {
			if r.Grade.Meets(grade) {
				key.grade = grade
				arrived.add(key, r)
			}
		}
	}
	return arrived
}

func (s shards) add(key run, r *Result) {
	if s[key] == nil {
		s[key] = map[int]map[string]bool{}
	}
	if s[key][r.Shard.Index] == nil {
		s[key][r.Shard.Index] = map[string]bool{}
	}
	if r.Job != "" {
		s[key][r.Shard.Index][r.Job] = true
	}
}

// all reports whether every shard of a result's run has arrived, none at a lower grade than its own.
// If two jobs sent the same number, they are two suites, and every number must come from two.
func (s shards) all(r *Result) bool {
	arrived := s[runOf(r)]
	if len(arrived) != r.Shard.Of {
		return false
	}
	suites := max(len(arrived[1]), 1)
	for _, jobs := range arrived {
		if max(len(jobs), 1) != suites {
			return false
		}
	}
	return true
}
