package facts

import (
	"assent/internal/base/lists"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/rules/gate"
)

// addImpacts gives the facts the impacts that stand in the way, and marks the results that an
// assessment wants renewed.
func (all results) addImpacts(f *gate.Facts) {
	r := all.revision
	for _, impact := range r.Impacts {
		for _, b := range r.ImpactStates(impact, f.Environment.Name) {
			switch outcome := b.Outcome(); {
			case outcome == record.Retest:
				r.retest(f.Contracts, b)
			case b.Wording.Obligation.Strength == contract.Should:
			case outcome == "" || outcome == record.Repair:
				f.Impacts = append(f.Impacts, r.blockingImpact(b))
			case outcome == record.NewTest:
				f.Impacts = append(f.Impacts, all.needingNewTest(f.Contracts, b))
			}
		}
	}
}

func (r *Revision) blockingImpact(b ImpactState) gate.Impact {
	impact := gate.Impact{
		ID: b.ID, Contract: b.Contract, Version: b.Governs, Obligation: b.Obligation,
		Clause: b.Wording.Digest, Reason: b.Reason,
		Statement: spec.Readable(r.project.Contract(b.Contract), b.Governs, b.Obligation, b.Wording.Obligation.Statement),
	}
	if b.Assessment != nil {
		impact.Repair, impact.Reason = b.Assessment.ID, b.Assessment.Reason
	} else if all := r.AssessmentsOf(b.Impact); len(all) > 0 {
		impact.After = all[len(all)-1].ID
	}
	return impact
}

// needingNewTest compares with what had passed before the assessment: on the revision, and on the releases that its problem names.
func (all results) needingNewTest(contracts []gate.Contract, b ImpactState) gate.Impact {
	r := all.revision
	revisions := []string{r.Name}
	for _, s := range r.project.OpenProblems(r.project.Contract(b.Contract)) {
		if s.Impact == b.ID && s.NewTest {
			revisions = s.Broken
		}
	}
	impact := r.blockingImpact(b)
	impact.Repair, impact.NewTest = "", b.Assessment.ID
	impact.Old = all.brokenTests(lists.Find(contracts, func(c gate.Contract) bool { return c.Key == b.Contract }), revisions, b.Assessment.Entry)
	return impact
}

// retest marks the obligation's results from before the assessment as outdated. A run that was cut short is not
// marked, so that it still needs a classification.
func (r *Revision) retest(contracts []gate.Contract, b ImpactState) {
	for _, c := range contracts {
		for k, check := range c.Checks {
			if c.Key != b.Contract || check.Obligation != b.Obligation {
				continue
			}
			c.Checks[k].Retest = b.Assessment.Reason
			for i := range check.Results {
				result := &check.Results[i]
				own := record.Find(r.Evidence, result.Evidence)
				result.Outdated = result.Outdated || !result.CutShort && (own == nil || own.Entry < b.Assessment.Entry)
			}
		}
	}
}
