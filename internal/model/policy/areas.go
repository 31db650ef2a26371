package policy

import (
	"slices"

	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
)

// AreasFor returns the areas from each of which a reviewer must approve at a risk.
func (s *Settings) AreasFor(risk contract.Risk) []string {
	return access.DistinctAreas(slices.Concat(s.ApprovalsFrom, s.ByRisk[risk].ApprovalsFrom))
}

// Areas returns those of every risk, in each spelling that AreasFor gives.
func (s *Settings) Areas() (areas []string) {
	for _, risk := range contract.Risks() {
		areas = append(areas, s.AreasFor(risk)...)
	}
	slices.Sort(areas)
	return slices.Compact(areas)
}

func (s *Settings) validAreas(field string) error {
	err := validate.Each(field+".approvals_from", s.ApprovalsFrom, validate.Line)
	for _, risk := range contract.Risks() {
		err = validate.First(err, validate.Each(field+".by_risk."+string(risk)+".approvals_from", s.ByRisk[risk].ApprovalsFrom, validate.Line))
	}
	return err
}
