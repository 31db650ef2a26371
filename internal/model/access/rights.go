package access

import (
	"slices"
	"time"

	"assent/internal/base/glob"
)

// Role is what a grant lets someone do. No role implies another.
type Role string

// The roles.
const (
	Viewer      Role = "viewer"
	Requester   Role = "requester"
	Implementer Role = "implementer"
	Verifier    Role = "verifier"
	Deployer    Role = "deployer"
	Reviewer    Role = "reviewer"
	Admin       Role = "admin"
)

// Roles lists every role.
func Roles() []Role {
	return []Role{Viewer, Requester, Implementer, Verifier, Deployer, Reviewer, Admin}
}

// NeedsPerson reports whether a machine is barred from the role.
func (r Role) NeedsPerson() bool { return r == Requester || r == Reviewer || r == Admin }

// Right is one role as one grant or token gives it. A record keeps the rights it was made under.
type Right struct {
	Grant        string     `json:"grant"`
	Role         Role       `json:"role"`
	Grade        Grade      `json:"grade,omitempty"`
	Environments []string   `json:"environments,omitempty"`
	Areas        []string   `json:"areas,omitempty"`
	ExpiresAt    *time.Time `json:"expires_at,omitempty"`
	// OtherRevision is set on a record of a CI job that ran for another revision. The grade is then the lowest.
	OtherRevision bool `json:"other_revision,omitempty"`
	// EveryArea is for the one person of a local server. No grant gives it.
	EveryArea bool `json:"every_area,omitempty"`
}

// Expired reports whether the right has run out.
func (r Right) Expired(now time.Time) bool { return r.ExpiresAt != nil && !now.Before(*r.ExpiresAt) }

// Rights is all that someone may do in a project.
type Rights []Right

// Has reports whether one of the roles is held, in any environment.
func (rs Rights) Has(roles ...Role) bool {
	return slices.ContainsFunc(rs, func(r Right) bool { return slices.Contains(roles, r.Role) })
}

// In returns the rights of the given roles that reach an environment.
func (rs Rights) In(environment string, roles ...Role) Rights {
	return slices.DeleteFunc(slices.Clone(rs), func(r Right) bool {
		return !slices.Contains(roles, r.Role) || !glob.Within(r.Environments, environment)
	})
}

// Reach returns the environments to which all that may write is limited, as patterns, or nil if it is not.
func (rs Rights) Reach() (environments []string) {
	for _, r := range rs {
		if r.Role == Viewer {
			continue
		}
		if len(r.Environments) == 0 {
			return nil
		}
		environments = append(environments, r.Environments...)
	}
	slices.Sort(environments)
	return slices.Compact(environments)
}

// Roles lists the roles held, in the order of Roles.
func (rs Rights) Roles() []Role {
	return slices.DeleteFunc(Roles(), func(role Role) bool { return !rs.Has(role) })
}

// Authority is what a decision about a contract reaches: environments, as patterns, and areas.
type Authority struct {
	Environments []string
	Areas        []string
	// ExactCase tells areas apart by letter case, as release 1.0.0 did. Only a replay of its records sets it.
	ExactCase bool
}

func (a Authority) reachedBy(r Right, area string) bool {
	if a.ExactCase {
		return r.EveryArea || slices.Contains(r.Areas, area)
	}
	return r.HasArea(area)
}

// Over returns the grants by which a role reaches all of an authority, each area in each environment,
// or nothing if they fall short.
func (rs Rights) Over(authority Authority, role Role) []string {
	areas := authority.Areas
	if len(areas) == 0 {
		areas = []string{""}
	}
	var grants []string
	for _, environment := range glob.Spelled(authority.Environments) {
		reaching := rs.In(environment, role)
		for _, area := range areas {
			i := slices.IndexFunc(reaching, func(r Right) bool { return area == "" || authority.reachedBy(r, area) })
			if i < 0 {
				return nil
			}
			grants = append(grants, reaching[i].Grant)
		}
	}
	slices.Sort(grants)
	return slices.Compact(grants)
}
