package admin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/glob"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/service"
)

// abilities sets what the policy and the open contracts need against what the holders may do.
func (hs holders) abilities(p *policy.Policy, open []*contract.History) []api.Ability {
	all := service.Map(authorities(open), hs.accepting)
	all = append(all, hs.able(api.Ability{Action: api.Submitting, Needed: 1}, holding(access.Implementer, access.Verifier),
		"Nobody can submit work. Make a token for an implementer."))
	for _, name := range p.Names {
		all = append(all, hs.releasing(p.Environment(name))...)
	}
	return append(all, hs.able(api.Ability{Action: api.Administering}, holding(access.Admin), ""))
}

func holding(roles ...access.Role) func(access.Member) bool {
	return func(m access.Member) bool { return m.Rights.Has(roles...) }
}

// able fills in who can. A group may be any number of people, so it leaves no gap.
func (hs holders) able(ability api.Ability, can func(access.Member) bool, gap string) api.Ability {
	ability.Who = []string{}
	group := false
	for _, h := range hs {
		member := access.Member{Actor: access.Actor{Kind: access.Person}, Rights: service.Map(h.Roles, func(r api.HeldRole) access.Right { return r.Right })}
		if h.Kind != api.OnePerson && h.Kind != api.Group {
			member.Kind = access.Machine
		}
		if can(member) && (h.Kind != api.SigningKey || ability.Action == api.Verifying) {
			ability.Who, group = append(ability.Who, h.Name), group || h.Kind == api.Group
		}
	}
	if len(ability.Who) < ability.Needed && !group {
		ability.Gap = gap
	}
	return ability
}

// authorities lists the distinct authorities that accepting the open contracts takes, or what a first would.
func authorities(open []*contract.History) []access.Authority {
	if len(open) == 0 {
		return []access.Authority{{}}
	}
	distinct := map[string]access.Authority{}
	for _, history := range open {
		for _, clause := range history.Clauses(history.Latest()) {
			authority := history.Authority(history.Latest(), clause)
			if slices.Contains(authority.Environments, glob.All) {
				authority.Environments = nil
			}
			distinct[strings.Join(authority.Environments, "\n")+"\t"+strings.Join(authority.Areas, "\n")] = authority
		}
	}
	return service.Map(slices.Sorted(maps.Keys(distinct)), func(key string) access.Authority { return distinct[key] })
}

func (hs holders) accepting(authority access.Authority) api.Ability {
	what, grant := "commitments", "Give someone the role of requester"
	if len(authority.Areas) > 0 {
		what, grant = what+" about "+strings.Join(authority.Areas, " and "), grant+", with the area "+strings.Join(authority.Areas, " and ")
	}
	if len(authority.Environments) > 0 {
		what += " for " + strings.Join(authority.Environments, " and ")
	} else if slices.ContainsFunc(hs, limitedRequester) {
		grant += ", in every environment"
	}
	return hs.able(api.Ability{Action: api.Accepting, Environments: authority.Environments, Areas: authority.Areas, Needed: 1},
		func(m access.Member) bool { return len(m.Rights.Over(authority, access.Requester)) > 0 }, "Nobody can accept "+what+". "+grant+".")
}

func limitedRequester(h api.Holder) bool {
	return slices.ContainsFunc(h.Roles, func(r api.HeldRole) bool { return r.Role == access.Requester && len(r.Environments) > 0 })
}

var graded = map[access.Grade]string{
	access.SelfReported:    "Make a token for an implementer or a verifier.",
	access.SeparateContext: "Make a token for a verifier that is not also an implementer.",
	access.Deterministic:   "Make a token for a verifier that is not also an implementer, and grade it as a trusted automated run.",
}

func (hs holders) releasing(e *policy.Environment) []api.Ability {
	here := func(action api.Action, needed int) api.Ability {
		return api.Ability{Action: action, Environments: []string{e.Name}, Needed: needed}
	}
	in := func(role access.Role) func(access.Member) bool {
		return func(m access.Member) bool { return len(m.Rights.In(e.Name, role)) > 0 }
	}
	most := slices.Max(service.Map(contract.Risks(), e.ApprovalsFor))
	approving := hs.able(here(api.Approving, most), in(access.Reviewer), "")
	all := []api.Ability{
		hs.able(here(api.Verifying, 1), func(m access.Member) bool {
			return m.Rights.Has(access.Implementer, access.Verifier) && m.VerifierGrade(e.Name).Meets(e.MinGrade)
		}, "Nobody can post test results that count in "+e.Name+". "+graded[e.MinGrade]),
		hs.able(here(api.Releasing, 1), in(access.Deployer), "Nobody can ask for a release to "+e.Name+". Make a token for a deployer."),
		hs.able(approving, in(access.Reviewer), tooFewReviewers(e, len(approving.Who))),
	}
	all = append(all, hs.approvingAreas(e)...)
	if e.BreakGlass {
		all = append(all, hs.able(here(api.Overriding, 0), func(m access.Member) bool { return m.Kind == access.Person && in(access.Deployer)(m) }, ""))
	}
	return all
}

// tooFewReviewers names the lowest risk at which some reviewers are too few, if there is one.
func tooFewReviewers(e *policy.Environment, reviewers int) string {
	for _, risk := range contract.Risks() {
		if needed := e.ApprovalsFor(risk); needed > reviewers {
			if reviewers == 0 {
				return fmt.Sprintf("Nobody can approve a release to %s. Give someone the role of reviewer.", e.Name)
			}
			return fmt.Sprintf("A release of %s risk to %s needs %d approvals, and only %d can be given. Give someone else the role of reviewer.", risk, e.Name, needed, reviewers)
		}
	}
	return ""
}
