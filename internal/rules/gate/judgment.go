package gate

import (
	"cmp"
	"fmt"
	"slices"

	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// modelVerdictOnly gives a reason for each judgment that a release rests on, and that no person's
// result is enough for.
func modelVerdictOnly(t *evaluator) (reasons []reason.Reason) {
	for i := range t.tallies {
		c := &t.tallies[i]
		if c.check.Method != contract.Judgment || c.status != Satisfied || c.check.Strength == contract.Should && !c.reliedOn {
			continue
		}
		people := *c
		people.whole = slices.DeleteFunc(slices.Clone(c.whole), func(r *Result) bool { return r.ByMachine })
		if len(people.tooFew(c.required)) == 0 {
			continue
		}
		var evaluators, facts []string
		for _, r := range c.whole {
			if r.ByMachine && len(r.Passed) > 0 && r.Grade.Meets(c.required) {
				evaluators, facts = append(evaluators, cmp.Or(r.Judge.Evaluator, "unnamed")), append(facts, fmt.Sprintf("%q %q", r.Judge.Evaluator, r.Judge.Rubric))
			}
		}
		r := c.about(reason.ModelVerdictOnly)
		r.Message = fmt.Sprintf("Only a machine (%s) has judged that this commitment is kept: “%s”", listed(validate.Set(evaluators)), c.check.Statement)
		r.ClearedBy, r.Remedy = access.Reviewer, "Read its verdict, and approve the release if you agree. One approval is enough for this."
		reasons = append(reasons, identified(r, append(validate.Set(facts), c.check.Digest)...))
	}
	return reasons
}

// awaitApproval gives each judgment that no approval has cleared its reason as its status.
func (t *evaluator) awaitApproval(open []reason.Reason) {
	for _, r := range open {
		if r.Code == reason.ModelVerdictOnly {
			i := slices.IndexFunc(t.tallies, func(c tally) bool { return c.check.ID == r.Check && c.contract.Key == r.Contract })
			t.tallies[i].status = r.Code
		}
	}
}
