package gate

import (
	"slices"
	"time"
)

// Ground is a result, as it weighs for its check.
type Ground struct {
	*Result
	// Unused says why it does not count. It is empty if it does.
	Unused string
}

// Grounds returns the results of each check, in the order of an evaluation's Checks: the revision's own, and those
// that it reuses. No rule reads them. They are for a reader who wants to see the proof.
func (f *Facts) Grounds(now time.Time) [][]Ground {
	t := &evaluator{Facts: f, now: now}
	t.tallyChecks()
	all := make([][]Ground, 0, len(t.tallies))
	for i := range f.Contracts {
		for j := range f.Contracts[i].Checks {
			all = append(all, t.grounds(&t.tallies[len(all)], &f.Contracts[i].Checks[j]))
		}
	}
	return all
}

// grounds gives the results that were tallied, and then those of the check's own that were passed over.
func (t *evaluator) grounds(c *tally, own *Check) (grounds []Ground) {
	tallied := map[string]bool{}
	for i := range c.check.Results {
		r := &c.check.Results[i]
		tallied[r.Evidence] = true
		grounds = append(grounds, Ground{r, t.unused(c, r)})
	}
	for i := range own.Results {
		r := &own.Results[i]
		switch {
		case tallied[r.Evidence]:
		case r.OtherJob:
			grounds = append(grounds, Ground{r, "it comes from a job that ran for another revision"})
		default:
			grounds = append(grounds, Ground{r, "an earlier revision's evidence is used in its place"})
		}
	}
	// An upload that was read again has a result for each wording. Its old ones add nothing.
	current := map[string]bool{}
	for _, g := range grounds {
		current[g.Evidence] = current[g.Evidence] || g.Check == own.Digest
	}
	return slices.DeleteFunc(grounds, func(g Ground) bool {
		return g.Silent || g.Unused != "" && g.Check != own.Digest && current[g.Evidence]
	})
}

func (t *evaluator) unused(c *tally, r *Result) string {
	failsIt := len(r.Failed) > 0 && slices.ContainsFunc(c.failed, func(failed testCase) bool { return failed.evidence == r.Evidence })
	switch misfit := t.misfit(c.check, r, t.now); {
	case failsIt:
		return ""
	case misfit != fits:
		return misfitWords[misfit]
	case r.Void:
		return "its producer was revoked as compromised"
	case r.Excused:
		return "it was set aside"
	case !r.Grade.Meets(c.required):
		return "its producer is not independent enough for this environment"
	case r.AttestedOn != "" && len(c.failed) > 0:
		return "the check has failed on this revision"
	default:
		return ""
	}
}
