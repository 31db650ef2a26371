package policy

import (
	"assent/internal/base/problem"
	"assent/internal/model/contract"
)

// risesWithRisk refuses an environment in which a riskier change would need fewer approvals. It blames the
// entry of `by_risk` that is out of step, since `approvals` is the number that people mean to set.
func (e *Environment) risesWithRisk(field string) error {
	risks := contract.Risks()
	for i, higher := range risks[1:] {
		lower := risks[i]
		if e.ApprovalsFor(higher) >= e.ApprovalsFor(lower) {
			continue
		}
		blamed := higher
		if e.ByRisk[higher].Approvals == nil {
			blamed = lower
		}
		return problem.Field(field+".by_risk."+string(blamed),
			"a change of %s risk would need fewer approvals (%d) than one of %s risk (%d); change this number too, or remove it",
			higher, e.ApprovalsFor(higher), lower, e.ApprovalsFor(lower))
	}
	return nil
}
