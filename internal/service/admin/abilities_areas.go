package admin

import (
	"fmt"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/policy"
	"assent/internal/service"
)

// approvingAreas says who can approve for each area that an environment asks an approval from.
func (hs holders) approvingAreas(e *policy.Environment) []api.Ability {
	return service.Map(e.Areas(), func(area string) api.Ability {
		authority := access.Authority{Environments: []string{e.Name}, Areas: []string{area}}
		return hs.able(api.Ability{Action: api.Approving, Environments: authority.Environments, Areas: authority.Areas, Needed: 1},
			func(m access.Member) bool { return len(m.Rights.Over(authority, access.Reviewer)) > 0 },
			fmt.Sprintf("Nobody can approve a release to %s for %s. Give someone the role of reviewer, with the area %[2]s.", e.Name, area))
	})
}
