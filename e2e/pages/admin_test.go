package pages_test

import (
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
)

// gaps names each action that too few can take, with its areas and environments.
func gaps(p *Project) (gaps []string) {
	p.T.Helper()
	for _, a := range Get[api.Access](p.Requester, "/access").OK().Abilities {
		if a.Gap != "" {
			gaps = append(gaps, strings.Join(slices.Concat([]string{string(a.Action)}, a.Areas, a.Environments), " "))
		}
	}
	WantEqual(p.T, "the overview's gaps", len(overview(p).Gaps), len(gaps))
	return gaps
}

func TestAccessFlagsTooFewReviewers(t *testing.T) {
	p := ParallelProject(t)
	WantText(t, "the gap", TheOnly(t, overview(p).Gaps), "high risk", "needs 2 approvals")
	p.Admin.Grant(api.NewGrant{Role: access.Reviewer, Claims: map[string]string{"email": strings.ToUpper(p.Email("reviewer"))}}).OK()
	p.MemberWith("stager", api.NewGrant{Role: access.Reviewer, Environments: api.Names{"stag*"}})
	WantItems(t, "with the same person twice, and one for staging", gaps(p), "approve production")
	second := p.Member("second", access.Reviewer)
	WantItems(t, "with two", gaps(p))
	p.Revoke(second)
	WantItems(t, "with one revoked", gaps(p), "approve production")
	p.Admin.Grant(api.NewGrant{Role: access.Reviewer, Claims: map[string]string{"groups": p.Key}}).OK()
	WantItems(t, "with a group", gaps(p))
}

func TestAccessFlagsWhatNobodyCanDo(t *testing.T) {
	p := ParallelProject(t)
	p.Member("second", access.Reviewer)
	proposed := p.Propose(Orders, ContractOf(TestedBy("totals").InArea("money")))
	WantItems(t, "an area that nobody has", gaps(p), "accept money")

	page := p.Admin.SignIn().Open(p.Path("access")).Answers(200)
	WantText(t, "the page", page.Text(), "Nobody can accept commitments about money", p.Email("reviewer"), "ci (a token)")
	page.Form("/grants").Set("claims[email]", p.Email("accountant")).Set("role", "requester").Set("areas", "money").Submit().Follow().Answers(200)
	WantItems(t, "once someone has it", gaps(p))
	p.Person("accountant").Accept(proposed).OK()

	p.Revoke(p.CI)
	p.Verifier(access.SeparateContext)
	p.Machine(api.NewToken{Name: "both", Roles: []access.Role{access.Implementer, access.Verifier}, Grade: access.Deterministic})
	WantItems(t, "without CI", gaps(p), "release staging", "verify production", "release production")
}

func TestTokenIsMadeAndRevokedInPages(t *testing.T) {
	p := ParallelProject(t)
	v := p.Admin.SignIn()
	made := v.Open(p.Path("tokens")).Form("/tokens").Set("name", "nightly").Set("roles", "verifier").Set("environments", Staging).Submit().Answers(201)
	WantText(t, "the new token", made.Text(), "ASSENT_TOKEN=assent_")
	WantText(t, "the list", v.Open(p.Path("tokens")).Text(), "nightly", "Checked separately", "Only in staging")
	id := ListOf[api.Token](p.Admin, "/tokens")[0].ID
	v.Open(p.Path("tokens", id)).Form("/tokens/"+id).Set("compromised", "true").Submit().Follow().Answers(200)
	WantEqual(t, "its status", Get[api.Token](p.Admin, "/tokens/"+id).OK().Status, api.Compromised)
}

func TestPolicyIsSummedUpInPlainWords(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("after: staging", "self_review: true", "approval_ttl: 36h")
	WantText(t, "the page", p.Requester.SignIn().Open(p.Path("policy")).Answers(200).Text(),
		"No approval is needed.", "1 reviewer must approve; none at low risk; 2 at high risk.", "released to staging first",
		"Authors may approve their own change.", "lasts 36 hours", "trusted automated run", "“Not checked yet”")
	WantEqual(t, "a default, in the API", Get[api.Policy](p.CI, "/policy").OK().Environments[0].HoldTTL.String(), "30d")
}

func TestPolicyHistoryShowsWhoChangedWhat(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction()
	p.SetProduction("approvals: 2")
	newest := Get[api.List[api.PolicyChange]](p.Requester, "/policy/versions?limit=1").OK()
	change := TheOnly(t, newest.Items)
	WantTrue(t, "the admin made version 3", change.Version == 3 && change.By.Email == p.Email("admin"))
	WantList(t, "the environments", change.Environments, Production)
	WantList(t, "the lines", slices.DeleteFunc(change.Lines, func(l api.ChangedLine) bool { return l.Change == api.LineKept }),
		api.ChangedLine{Change: api.LineRemoved, Text: "    approvals: 1"}, api.ChangedLine{Change: api.LineAdded, Text: "    approvals: 2"})
	older := ListOf[api.PolicyChange](p.Requester, "/policy/versions?cursor="+*newest.Next)
	WantList(t, "the rest", Pluck(older, func(c api.PolicyChange) int { return c.Version }), 2, 1)
	WantEqual(t, "the first line of all", older[1].Lines[0], api.ChangedLine{Change: api.LineAdded, Text: "environments:"})
	WantText(t, "the page", p.Requester.SignIn().Open(p.Path("policy", "versions")).Answers(200).Text(), "Admin", "It changed production.", "Added: approvals: 2")
}

func TestPolicyEditorKeepsWhatWasTypedAndShowsWhatChanged(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction()
	editor := p.Admin.SignIn().Open(p.Path("policy")).Form("/policy")
	p.SetProduction("approvals: 2")

	mistyped := PolicyWith("approvals_ttl: 2d")
	refused := editor.Set("document", strings.ReplaceAll(mistyped, "\n", "\r\n")).Submit().Answers(422)
	WantText(t, "the fault", refused.Text(), "On line 5", "At fault: approvals_ttl: 2d")
	WantEqual(t, "what was typed", refused.Form("/policy").Fields.Get("document"), mistyped)

	mended := PolicyWith("approval_ttl: 2d")
	stale := refused.Form("/policy").Set("document", mended).Submit().Answers(409)
	WantText(t, "what changed", stale.Text(), "in production", "removed “approvals: 1”", "added “approvals: 2”")
	WantEqual(t, "what was typed", stale.Form("/policy").Fields.Get("document"), mended)
	WantText(t, "the receipt", stale.Form("/policy").Submit().Follow().Answers(200).Text(), "Version 4 of the policy is in force.")

	WantText(t, "the API's refusal", p.Admin.PostPolicy(3, PolicyWith()).Refused(problem.Stale).Detail, "added “approval_ttl: 2d”")
	for _, base := range []int{-1, 0, 99} {
		p.Admin.PostPolicy(base, PolicyWith()).Refused(problem.Stale)
	}
}
