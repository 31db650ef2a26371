package gate

import (
	"cmp"
	"maps"
	"slices"

	"assent/internal/model/reason"
)

// scoreMutants finds each variant's worst score, among the reports that apply or whose failure counts.
func (c *tally) scoreMutants(t *evaluator) {
	worst := map[string]*Result{}
	for i := range c.check.Results {
		r := &c.check.Results[i]
		misfit := t.misfit(c.check, r, t.now)
		counts := misfit == fits && len(r.Passed) > 0 || misfit.keepsFailures() && len(r.Failed) > 0
		if other := worst[r.Variant]; counts && r.Score.Of() > 0 && (other == nil || cmp.Or(r.Score.Compare(other.Score), r.Score.Reached-other.Score.Reached) < 0) {
			worst[r.Variant] = r
		}
	}
	for _, variant := range slices.Sorted(maps.Keys(worst)) {
		c.scores = append(c.scores, Total{Figure: worst[variant].Score, Variant: variant, Minimum: c.check.Minimum})
	}
}

// explainMutation puts the failing scores into a mutation check's reason. Its id already covers their uploads.
func (c *tally) explainMutation(r *reason.Reason, quote string) {
	figures := ""
	for _, score := range c.scores {
		if !score.Meets(score.Minimum) {
			figures += " " + score.sentence()
		}
	}
	switch {
	case figures == "":
	case c.status == reason.EvidenceViolated:
		r.Message = "This commitment is not kept: " + quote + figures
		r.Remedy = "Strengthen the tests in a new revision. If the report is faulty, a reviewer can classify it, and the check is run again."
	case c.status == reason.EvidenceConflict:
		r.Message = "The evidence disagrees about this commitment: " + quote + " One report passed, and another did not." + figures
	}
}
