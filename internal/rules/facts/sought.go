package facts

import (
	"cmp"
	"math"
	"slices"

	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// addSought gives a test check the names that it looks for, if a test report was read for it and had none of them.
// Running the same tests again would then not help.
func (all results) addSought(into []gate.Check, checks []Check, g GoverningVersion) {
	for i, check := range checks {
		if check.Method != contract.Test || slices.ContainsFunc(into[i].Results, func(r gate.Result) bool { return !r.Silent }) {
			continue
		}
		since := all.governsSince(g)
		wasRead := func(upload *record.Evidence) bool {
			return upload.Entry > since && upload.Summary.Format.HasTests() && !upload.Control && upload.Imported == nil &&
				(upload.Check == "" || upload.Check == check.ID || upload.Check == check.Contract+"/"+check.ID) &&
				cmp.Or(upload.Environment, all.environment) == all.environment
		}
		if slices.ContainsFunc(all.revision.Evidence, wasRead) {
			into[i].Sought = slices.Concat(check.Match, check.Mentions)
		}
	}
}

// governsSince returns a ledger entry after which every upload on the revision was read for a version's checks.
// For a version that is neither claimed nor standing, that is not known, and no upload is after it.
func (all results) governsSince(g GoverningVersion) int64 {
	claim := record.Claim{Contract: g.Key, Version: all.revision.Claim(g.Key)}
	for _, submission := range all.revision.Submissions {
		if claim.Version == g.Number && slices.Contains(submission.Claims, claim) {
			return submission.Entry
		}
	}
	for _, promise := range g.Promises {
		if promise.Standing && promise.Version == g.Number && promise.Environment == all.environment {
			return promise.Entry
		}
	}
	return math.MaxInt64
}
