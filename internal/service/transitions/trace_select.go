package transitions

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/base/glob"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

// How much a trace lists: in a part of the whole, and of one commitment that is asked for by name.
const (
	mostCommitmentsTraced = 30
	fewRunsTraced         = 3
	fewCasesTraced        = 8
	mostRunsTraced        = 100
	mostCasesTraced       = 500
	mostBecause           = 3
)

// selectCommitments gives a trace the part that was asked for of the commitments that match.
func selectCommitments(out *api.Trace, all []api.TracedCommitment, in api.ReadTrace) error {
	start, err := strconv.Atoi(cmp.Or(in.Cursor, "0"))
	if err != nil || start < 0 {
		return problem.Field("cursor", "this must be the next of an earlier reply")
	}
	wanted := newTraceFilter(in)
	matching := []api.TracedCommitment{}
	for _, c := range all {
		because, matches := wanted.match(c)
		switch {
		case matches:
			c.Because = because[:min(len(because), mostBecause)]
			matching = append(matching, c)
		case wanted.File != "" && slices.ContainsFunc(c.Checks, func(k api.TracedCheck) bool { return len(k.DependsOn) == 0 }):
			out.OnAnyFile++
		}
	}
	out.Removed = len(lists.Filter(all, func(c api.TracedCommitment) bool { return c.Novelty == api.Removed }))
	out.Total, out.Matching = len(all)-out.Removed, len(matching)
	out.Routine = len(lists.Filter(matching, func(c api.TracedCommitment) bool { return c.Routine }))
	start = min(start, len(matching))
	end := min(start+mostCommitmentsTraced, len(matching))
	out.Commitments = matching[start:end]
	if end < len(matching) {
		out.Next = new(strconv.Itoa(end))
	}
	for _, c := range out.Commitments {
		for i := range c.Checks {
			wanted.shorten(&c.Checks[i])
		}
	}
	return nil
}

// A traceFilter reads a lineage backwards: from a test, a file or an upload to the commitments that rest on it.
type traceFilter struct{ api.ReadTrace }

// newTraceFilter also takes a search for a file, if it looks like a path.
func newTraceFilter(in api.ReadTrace) traceFilter {
	in.Search = strings.TrimSpace(in.Search)
	if in.File == "" && strings.ContainsAny(in.Search, "/.") && !strings.Contains(in.Search, " ") {
		in.File = in.Search
	}
	in.File, in.Search = strings.TrimPrefix(in.File, "./"), glob.Fold(in.Search)
	return traceFilter{in}
}

func (f traceFilter) finds(text string) bool {
	return f.Search != "" && strings.Contains(glob.Fold(text), f.Search)
}

// wantsCase also takes a case whose name has the file's path, as many test runners write it.
func (f traceFilter) wantsCase(c api.TracedCase) bool {
	return f.Test != "" && c.Name == f.Test || f.File != "" && strings.Contains(c.Name, f.File) || f.finds(c.Name)
}

func (f traceFilter) wantsUpload(run api.TracedRun) bool {
	return run.Evidence == f.Evidence || f.finds(run.Name)
}

// match reports whether a commitment is asked for, with sentences on how it rests on what was named.
func (f traceFilter) match(c api.TracedCommitment) (because []string, matches bool) {
	if f.Commitment != "" && f.Commitment != c.Contract+"/"+c.Obligation {
		return nil, false
	}
	if f.Test+f.File+f.Evidence+f.Search == "" {
		return nil, true
	}
	for _, check := range c.Checks {
		if f.File != "" && glob.AnyPath(check.DependsOn, f.File) {
			because = append(because, "Depends on the file "+f.File)
		} else if f.File != "" && glob.AnyPath(check.Paths, f.File) {
			because = append(because, "Measured on the file "+f.File)
		}
		for _, run := range check.Runs {
			if f.wantsUpload(run) {
				because = append(because, "Has a result in "+cmp.Or(run.Name, "this upload"))
			}
			for _, found := range lists.Filter(run.Cases, f.wantsCase) {
				because = append(because, "Checked by "+found.Name)
			}
		}
	}
	return validate.Set(because), len(because) > 0 || f.finds(c.Statement) || f.finds(c.Title)
}

// shorten cuts a check's runs and cases to what is listed, and keeps those that were asked for.
func (f traceFilter) shorten(check *api.TracedCheck) {
	runs, cases := fewRunsTraced, fewCasesTraced
	if f.Commitment != "" {
		runs = mostRunsTraced
		cases = max(cases, mostCasesTraced/max(len(check.Runs), 1))
	}
	check.Runs, check.MoreRuns = keepFirst(check.Runs, runs, func(run api.TracedRun) bool {
		return f.wantsUpload(run) || slices.ContainsFunc(run.Cases, f.wantsCase)
	})
	for i := range check.Runs {
		run := &check.Runs[i]
		run.Cases, run.MoreCases = keepFirst(run.Cases, cases, f.wantsCase)
	}
}

// keepFirst keeps at most some items, the wanted ahead of the others, and counts those that it leaves out.
func keepFirst[T any](items []T, most int, wanted func(T) bool) (kept []T, left int) {
	kept = append([]T{}, lists.Filter(items, wanted)...)
	kept = append(kept, lists.Filter(items, func(item T) bool { return !wanted(item) })...)
	return kept[:min(len(kept), most)], max(len(kept)-most, 0)
}
