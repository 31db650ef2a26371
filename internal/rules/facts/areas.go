package facts

import (
	"time"

	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/policy"
	"assent/internal/rules/gate"
)

// areas returns those of an environment's areas that some rights of a reviewer carry, with how long each lasts.
func (p *Project) areas(environment *policy.Environment, rights access.Rights) (areas map[string]gate.Validity) {
	if environment == nil {
		return nil
	}
	for _, area := range environment.Areas() {
		carrying := lists.Filter(rights, func(r access.Right) bool { return r.HasArea(area) })
		if len(carrying) == 0 {
			continue
		}
		if areas == nil {
			areas = map[string]gate.Validity{}
		}
		areas[area] = p.validity(carrying)
	}
	return areas
}

// areasAtForge is areas for a review at the forge, which cites no grant. Any grant of the person's own can give an area,
// but only one that they already had when they approved.
func (p *Project) areasAtForge(environment *policy.Environment, person access.Actor, at time.Time) map[string]gate.Validity {
	var rights access.Rights
	for _, grant := range p.Records.Grants {
		if len(grant.Areas) > 0 && grant.IsFor(person) && reviewsIn(grant, environment.Name) {
			rights = append(rights, grant.Right())
		}
	}
	areas := p.areas(environment, rights)
	for area := range areas {
		if !p.reviewedAt(person, environment.Name, area, at) {
			delete(areas, area)
		}
	}
	return areas
}
