package admin

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assent/db"
	"assent/internal/base/glob"
	"assent/internal/base/problem"
	"assent/internal/base/text"
	"assent/internal/model/access"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/service"
)

// A caveat is a part of a grant, a token or a signer that does nothing. A new one is refused for it. One that
// is stored says so, since it may be older than that rule, or than the policy.
type caveat struct{ field, fact, remedy string }

func (c caveat) refusal() error { return problem.Field(c.field, "%s; %s", c.fact, c.remedy) }

func (c caveat) sentence() string { return strings.ToUpper(c.fact[:1]) + c.fact[1:] + "." }

// limitCaveats finds the limits that change nothing for some roles under a policy.
func limitCaveats(p *policy.Policy, roles []access.Role, environments, areas []string) (found []caveat) {
	if len(areas) > 0 && !slices.Contains(roles, access.Requester) && !slices.Contains(roles, access.Reviewer) {
		found = append(found, caveat{"areas", "only requesters and reviewers answer for areas, so these give and limit nothing", "leave them out"})
	}
	if len(environments) > 0 && !slices.ContainsFunc(roles, func(role access.Role) bool { return role != access.Viewer }) {
		return append(found, caveat{"environments", "a viewer reads the whole project, so a limit to environments hides nothing",
			"leave it out, or keep what they must not read in another project"})
	}
	for _, pattern := range environments {
		if !slices.ContainsFunc(p.Names, func(name string) bool { return glob.Match(pattern, name) }) {
			found = append(found, caveat{"environments", "the policy has no environment “" + pattern + "”, so nothing is given there",
				"choose among " + text.Short(strings.Join(p.Names, ", "), 200) + ", or add it to the policy first"})
		}
	}
	return found
}

func validReach(p *policy.Policy, roles []access.Role, environments, areas []string) error {
	if found := limitCaveats(p, roles, environments, areas); len(found) > 0 {
		return found[0].refusal()
	}
	return nil
}

// freeText lists the claims of a job that are whatever its repository's owner typed.
var freeText = []string{"sub", "workflow", "environment"}

// claimCaveats finds the claims that look like a list or a pattern, which a grant cannot have. A directory's name
// for one group, such as cn=eng,ou=groups, is no list.
func claimCaveats(grant *record.Grant) (found []caveat) {
	for _, name := range slices.Sorted(maps.Keys(grant.Claims)) {
		value, field := grant.Claims[name], "claims."+name
		switch {
		case strings.Contains(value, "*"):
			found = append(found, caveat{field, fmt.Sprintf("the claim “%s” is matched letter for letter, and * is no pattern there", value), "give the exact value"})
		case strings.Contains(value, ",") && !strings.Contains(value, "=") && (!grant.Workload || !slices.Contains(freeText, name)):
			found = append(found, caveat{field, fmt.Sprintf("the claim “%s” is matched as one name, and not as a list", value), "make a grant for each"})
		}
	}
	return found
}

// validClaims refuses a claim that looks like a list or a pattern, unless someone has signed in with just that value.
func validClaims(ctx context.Context, tx *service.Tx, grant *record.Grant) error {
	found := claimCaveats(grant)
	if len(found) == 0 {
		return nil
	}
	if grant.Workload {
		return found[0].refusal()
	}
	known, err := tx.Q.ListKnownPeople(ctx)
	if err != nil {
		return err
	}
	for _, c := range found {
		name := strings.TrimPrefix(c.field, "claims.")
		has := func(row db.ListKnownPeopleRow) bool {
			return row.Identity.Matches(grant.Issuer, map[string]string{name: grant.Claims[name]})
		}
		if !slices.ContainsFunc(known, has) {
			c.remedy += ", or if that is the very name, have someone who has it sign in first"
			return c.refusal()
		}
	}
	return nil
}

// droppedGrade tells whoever asked for a grade that it was not stored.
func droppedGrade(asked, stored access.Grade) []string {
	if asked == "" || stored != "" {
		return nil
	}
	return []string{"Only a verifier has a grade, so none was given."}
}

// implementing is said of a verifier whose grade does not hold.
const implementing = "It is also an implementer, so its evidence is self-reported, whatever grade it was given."

// asItActs returns a right at the grade that its evidence gets, with its caveats. A machine that
// implements only ever reports on itself.
func asItActs(p *policy.Policy, right access.Right, implements bool, found ...caveat) (access.Right, []string) {
	caveats := service.Map(append(found, limitCaveats(p, []access.Role{right.Role}, right.Environments, right.Areas)...), caveat.sentence)
	if implements && right.Role == access.Verifier && right.Grade != access.SelfReported {
		right.Grade, caveats = access.SelfReported, append(caveats, implementing)
	}
	return right, caveats
}

func grantAsItActs(tx *service.Tx, grant *record.Grant) (access.Right, []string) {
	implements := grant.Workload && tx.Records.Member(standIn(grant), tx.Now).Rights.Has(access.Implementer)
	return asItActs(tx.Policy, grant.Right(), implements, claimCaveats(grant)...)
}

// tokenAsItActs goes by the role that says most of a token, since all its roles share their limits.
func tokenAsItActs(tx *service.Tx, token *record.Token) (access.Right, []string) {
	rights := token.Member().Rights
	verifier := slices.IndexFunc(rights, func(r access.Right) bool { return r.Role == access.Verifier })
	writer := slices.IndexFunc(rights, func(r access.Right) bool { return r.Role != access.Viewer })
	if verifier < 0 {
		return asItActs(tx.Policy, rights[max(writer, 0)], false)
	}
	return asItActs(tx.Policy, rights[verifier], rights.Has(access.Implementer))
}

// standIn returns someone who has a grant's claims and no others. What matches them matches all whom the grant does.
func standIn(grant *record.Grant) access.Identity {
	claims := map[string][]string{}
	for name, value := range grant.Claims {
		claims[name] = []string{value}
	}
	return access.Identity{
		Issuer: grant.Issuer, Subject: grant.Claims["sub"], Email: grant.Claims["email"], EmailVerified: true, Claims: claims, Workload: grant.Workload,
	}
}
