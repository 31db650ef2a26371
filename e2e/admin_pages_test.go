package e2e

import (
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
)

// gaps names each action that too few can take, with its areas and environments.
func (p *project) gaps() (gaps []string) {
	p.t.Helper()
	for _, a := range get[api.Access](p.requester, "/access").ok().Abilities {
		if a.Gap != "" {
			gaps = append(gaps, strings.Join(slices.Concat([]string{string(a.Action)}, a.Areas, a.Environments), " "))
		}
	}
	wantEqual(p.t, "the overview's gaps", len(p.overview().Gaps), len(gaps))
	return gaps
}

func TestAccessFlagsTooFewReviewers(t *testing.T) {
	p := parallelProject(t)
	wantText(t, "the gap", theOnly(t, p.overview().Gaps), "high risk", "needs 2 approvals")
	p.admin.grant(api.NewGrant{Role: access.Reviewer, Claims: map[string]string{"email": strings.ToUpper(p.email("reviewer"))}}).ok()
	p.memberWith("stager", api.NewGrant{Role: access.Reviewer, Environments: api.Names{"stag*"}})
	wantItems(t, "with the same person twice, and one for staging", p.gaps(), "approve production")
	second := p.member("second", access.Reviewer)
	wantItems(t, "with two", p.gaps())
	p.revoke(second)
	wantItems(t, "with one revoked", p.gaps(), "approve production")
	p.admin.grant(api.NewGrant{Role: access.Reviewer, Claims: map[string]string{"groups": p.key}}).ok()
	wantItems(t, "with a group", p.gaps())
}

func TestAccessFlagsWhatNobodyCanDo(t *testing.T) {
	p := parallelProject(t)
	p.member("second", access.Reviewer)
	proposed := p.propose(orders, contractOf(testedBy("totals").inArea("money")))
	wantItems(t, "an area that nobody has", p.gaps(), "accept money")

	page := p.admin.signIn().open(p.path("access")).answers(200)
	wantText(t, "the page", page.text(), "Nobody can accept commitments about money", p.email("reviewer"), "ci (a token)")
	page.form("/grants").set("claims[email]", p.email("accountant")).set("role", "requester").set("areas", "money").submit().follow().answers(200)
	wantItems(t, "once someone has it", p.gaps())
	p.person("accountant").accept(proposed).ok()

	p.revoke(p.ci)
	p.verifier(access.SeparateContext)
	p.machine(api.NewToken{Name: "both", Roles: []access.Role{access.Implementer, access.Verifier}, Grade: access.Deterministic})
	wantItems(t, "without CI", p.gaps(), "release staging", "verify production", "release production")
}

func TestTokenIsMadeAndRevokedInPages(t *testing.T) {
	p := parallelProject(t)
	v := p.admin.signIn()
	made := v.open(p.path("tokens")).form("/tokens").set("name", "nightly").set("roles", "verifier").set("environments", staging).submit().answers(201)
	wantText(t, "the new token", made.text(), "ASSENT_TOKEN=assent_")
	wantText(t, "the list", v.open(p.path("tokens")).text(), "nightly", "Checked separately", "Only in staging")
	id := listOf[api.Token](p.admin, "/tokens")[0].ID
	v.open(p.path("tokens", id)).form("/tokens/"+id).set("compromised", "true").submit().follow().answers(200)
	wantEqual(t, "its status", get[api.Token](p.admin, "/tokens/"+id).ok().Status, api.Compromised)
}

func TestPolicyIsSummedUpInPlainWords(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("after: staging", "self_review: true", "approval_ttl: 36h")
	wantText(t, "the page", p.requester.signIn().open(p.path("policy")).answers(200).text(),
		"No approval is needed.", "1 reviewer must approve; none at low risk; 2 at high risk.", "released to staging first",
		"Authors may approve their own change.", "lasts 36 hours", "trusted automated run", "“Not checked yet”")
	wantEqual(t, "a default, in the API", get[api.Policy](p.ci, "/policy").ok().Environments[0].HoldTTL.String(), "30d")
}

func TestPolicyHistoryShowsWhoChangedWhat(t *testing.T) {
	p := parallelProject(t)
	p.setProduction()
	p.setProduction("approvals: 3")
	newest := get[api.List[api.PolicyChange]](p.requester, "/policy/versions?limit=1").ok()
	change := theOnly(t, newest.Items)
	wantTrue(t, "the admin made version 3", change.Version == 3 && change.By.Email == p.email("admin"))
	wantList(t, "the environments", change.Environments, production)
	wantList(t, "the lines", slices.DeleteFunc(change.Lines, func(l api.ChangedLine) bool { return l.Change == api.LineKept }),
		api.ChangedLine{Change: api.LineRemoved, Text: "    approvals: 1"}, api.ChangedLine{Change: api.LineAdded, Text: "    approvals: 3"})
	older := listOf[api.PolicyChange](p.requester, "/policy/versions?cursor="+*newest.Next)
	wantList(t, "the rest", pluck(older, func(c api.PolicyChange) int { return c.Version }), 2, 1)
	wantEqual(t, "the first line of all", older[1].Lines[0], api.ChangedLine{Change: api.LineAdded, Text: "environments:"})
	wantText(t, "the page", p.requester.signIn().open(p.path("policy", "versions")).answers(200).text(), "Admin", "It changed production.", "Added: approvals: 3")
}

func TestPolicyEditorKeepsWhatWasTypedAndShowsWhatChanged(t *testing.T) {
	p := parallelProject(t)
	p.setProduction()
	editor := p.admin.signIn().open(p.path("policy")).form("/policy")
	p.setProduction("approvals: 3")

	mistyped := policyWith("approvals_ttl: 2d")
	refused := editor.set("document", strings.ReplaceAll(mistyped, "\n", "\r\n")).submit().answers(422)
	wantText(t, "the fault", refused.text(), "On line 5", "At fault: approvals_ttl: 2d")
	wantEqual(t, "what was typed", refused.form("/policy").fields.Get("document"), mistyped)

	mended := policyWith("approval_ttl: 2d")
	stale := refused.form("/policy").set("document", mended).submit().answers(409)
	wantText(t, "what changed", stale.text(), "in production", "removed “approvals: 1”", "added “approvals: 3”")
	wantEqual(t, "what was typed", stale.form("/policy").fields.Get("document"), mended)
	wantText(t, "the receipt", stale.form("/policy").submit().follow().answers(200).text(), "Version 4 of the policy is in force.")

	wantText(t, "the API's refusal", p.admin.postPolicy(3, policyWith()).refused(problem.Stale).Detail, "added “approval_ttl: 2d”")
	for _, base := range []int{-1, 0, 99} {
		p.admin.postPolicy(base, policyWith()).refused(problem.Stale)
	}
}
