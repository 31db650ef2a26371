package facts

import (
	"slices"
	"strconv"

	"assent/internal/base/digest"
	"assent/internal/base/lists"
	"assent/internal/base/validate"
	"assent/internal/model/record"
	"assent/internal/model/scope"
)

// A change is a first-parent commit since an environment's last release, as the reports that count describe it.
type change struct {
	record.ReportedChange
	// paths leaves out the files that later changes put back as they were released.
	paths []scope.Change
	// touched is the digest of all its paths, and kept that of those above.
	touched, kept string
	// joined has the ids of its commits, if it is a pull request that was rebased in as several.
	joined []string
	// foreign is set if it touches only the files of other services.
	foreign bool
}

// changes divides the revision's release to an environment into changes, oldest first. It returns none if the
// release is a single change: if no report that counts lists them, if two that do disagree, or if one shows
// a path that no change accounts for. A first release is divided only if it has several.
func (r *Revision) changes(environment string) []change {
	released := r.releasedBefore(environment)
	counting := r.Counting(environment)
	if !slices.ContainsFunc(counting, listsChanges) {
		return nil
	}
	reports := slices.Concat(counting, r.demoted(r.project.Policy.Environment(environment)))
	services := r.project.Policy.Services(environment)
	key := []string{"changes", r.pathsKey(reports), strconv.Itoa(len(counting)), released, digest.Of(services)}
	return r.project.once(key, func() PathWork {
		changes := joinRebased(r.agreedChanges(counting, released), mergesIn(counting))
		if released == "" && len(changes) < 2 {
			return PathWork{}
		}
		known := map[string]bool{}
		for _, c := range changes {
			for _, path := range c.paths {
				known[path.Path] = true
			}
		}
		for _, report := range reports {
			if slices.ContainsFunc(r.changedSince(report, released), func(path scope.Change) bool { return !known[path.Path] }) {
				return PathWork{}
			}
		}
		for i := range changes {
			changes[i].foreign = !bringsHistory(released, i) && services.Foreign(changes[i].paths)
			changes[i].kept = digest.Of(changes[i].paths)
		}
		return PathWork{changes: changes}
	}).changes
}

// releasedBefore returns the last other revision that was released to an environment, or "" for a first release.
func (r *Revision) releasedBefore(environment string) string {
	if last := r.lastOther(environment); last != nil {
		return last.Revision
	}
	return ""
}

// bringsHistory reports whether a change is the oldest of a first release, and so stands for all earlier history.
func bringsHistory(released string, index int) bool { return released == "" && index == 0 }

func listsChanges(report *record.Report) bool { return len(report.Changes) > 0 }

// agreedChanges adds up the changes of those reports that list them, if they list the same. Before a first release
// any baseline counts, so a report may list only the newest of them.
func (r *Revision) agreedChanges(reports []*record.Report, released string) (agreed []change) {
	for _, report := range reports {
		listed, skipped := r.listedSince(report, released), 0
		if released == "" {
			if len(listed) > len(agreed) {
				agreed, listed = listed, agreed
			}
			skipped = len(agreed) - len(listed)
		}
		switch {
		case len(listed) == 0:
		case agreed == nil:
			agreed = listed
		case !slices.EqualFunc(agreed[skipped:], listed, func(a, b change) bool { return a.ID == b.ID }):
			return nil
		default:
			for i, c := range listed {
				all := &agreed[skipped+i]
				all.Authors = validate.Set(slices.Concat(all.Authors, c.Authors))
				all.Contracts = validate.Set(slices.Concat(all.Contracts, c.Contracts))
				all.paths = scope.Sorted(slices.Concat(all.paths, c.paths))
				if all.touched != c.touched {
					all.touched += c.touched
				}
			}
		}
	}
	return agreed
}

// listedSince returns the changes that a report lists after a released revision.
func (r *Revision) listedSince(report *record.Report, released string) (changes []change) {
	if !listsChanges(report) {
		return nil
	}
	start, _ := report.After(released)
	paths := r.PathsOf(report)
	// A file can differ from the release only if it differs from the baseline, or the release itself does.
	differs := map[string]bool{}
	for _, path := range slices.Concat(append([][]scope.Change{paths.Changed}, paths.ByChange[:start]...)...) {
		differs[path.Path] = true
	}
	for i := start; i < len(report.Changes); i++ {
		changes = append(changes, change{
			ReportedChange: report.Changes[i],
			paths:          slices.DeleteFunc(slices.Clone(paths.ByChange[i]), func(path scope.Change) bool { return !differs[path.Path] }),
			touched:        digest.Of(paths.ByChange[i]),
		})
	}
	return changes
}

// changedSince returns a report's paths, less those that a released revision has since taken with it.
func (r *Revision) changedSince(report *record.Report, released string) (paths []scope.Change) {
	if start, _ := report.After(released); start == 0 {
		return r.Changed(report)
	}
	for _, c := range r.listedSince(report, released) {
		paths = append(paths, c.paths...)
	}
	return paths
}

func ours(changes []change) []change {
	return lists.Filter(changes, func(c change) bool { return !c.foreign })
}

func reportIDs(reports []*record.Report) []string {
	return lists.Map(reports, func(report *record.Report) string { return report.ID })
}
