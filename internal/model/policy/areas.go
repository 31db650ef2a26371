package policy

import (
	"slices"

	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
)

// AreasFor returns the areas from each of which a reviewer must approve at a risk. Those of the lower risks are
// among them, so that calling a change riskier never spares it a reviewer.
func (s *Settings) AreasFor(risk contract.Risk) []string {
	areas, risks := s.ApprovalsFrom, contract.Risks()
	for _, reached := range risks[:slices.Index(risks, risk)+1] {
		areas = slices.Concat(areas, s.ByRisk[reached].ApprovalsFrom)
	}
	return access.DistinctAreas(areas)
}

// Areas returns those of every risk.
func (s *Settings) Areas() []string { return s.AreasFor(contract.High) }

func (s *Settings) validAreas(field string) error {
	err := validate.Each(field+".approvals_from", s.ApprovalsFrom, validate.Line)
	for _, risk := range contract.Risks() {
		err = validate.First(err, validate.Each(field+".by_risk."+string(risk)+".approvals_from", s.ByRisk[risk].ApprovalsFrom, validate.Line))
	}
	return err
}
