package pages_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
)

func TestWhatWouldDoNothingIsRefused(t *testing.T) {
	p := ParallelProject(t)
	ada, lacking := p.EmailClaim("ada"), api.Names{Staging, "prod"}
	group := func(name string) map[string]string { return map[string]string{"groups": name} }
	key := Get[api.Signer](p.Admin, "/signers/"+p.Signer("builder").ID).OK().Key
	p.StoresNothing(func() {
		for _, row := range []struct {
			field string
			grant api.NewGrant
		}{
			{"environments", api.NewGrant{Role: access.Reviewer, Claims: ada, Environments: lacking}},
			{"environments", api.NewGrant{Role: access.Reviewer, Claims: ada, Environments: api.Names{"api-*"}}},
			{"environments", api.NewGrant{Role: access.Viewer, Claims: ada, Environments: api.Names{Staging}}},
			{"areas", api.NewGrant{Role: access.Viewer, Claims: ada, Areas: api.Names{"privacy"}}},
			{"areas", api.NewGrant{Role: access.Deployer, Claims: ada, Areas: api.Names{"privacy"}}},
			{"claims.groups", api.NewGrant{Role: access.Reviewer, Claims: group("eng, qa")}},
			{"claims.email", api.NewGrant{Role: access.Viewer, Claims: map[string]string{"email": "*@example.test"}}},
			{"claims.ref", api.NewGrant{Role: access.Verifier, Issuer: Forge.Issuer, Claims: map[string]string{"repository_id": p.Key, "ref": "refs/heads/*"}}},
		} {
			p.Admin.Grant(row.grant).Invalid(row.field)
		}
		Post[api.Token](p.Admin, "/tokens", api.NewToken{Name: "ci", Roles: []access.Role{access.Deployer}, Environments: lacking}).Invalid("environments")
		Post[api.Token](p.Admin, "/tokens", api.NewToken{Name: "ci", Roles: []access.Role{access.Viewer}, Environments: api.Names{Staging}}).Invalid("environments")
		Post[api.Signer](p.Admin, "/signers", api.NewSigner{Name: "other", Key: key, Environments: lacking}).Invalid("environments")
	})
	p.Admin.SignIn().Open(p.Path("grants")).Form("/grants").Set("claims[email]", p.Email("ada")).Set("role", "reviewer").Set("environments", "prod").
		Submit().Answers(422).Says("no environment “prod”", "choose among staging, production")

	p.Admin.Grant(api.NewGrant{Role: access.Viewer, Claims: group("cn=" + p.Key + ",ou=groups")}).OK()
	sales, seller := api.NewGrant{Role: access.Viewer, Claims: group("Sales, " + p.Key)}, p.Claims("seller")
	WantText(t, "the way out", p.Admin.Grant(sales).Refused(problem.Invalid).Detail, "make a grant for each", "sign in first")
	seller.Extra = map[string]any{"groups": []string{"Sales, " + p.Key}}
	visitor := p.PersonWith(seller).SignIn()
	p.Admin.Grant(sales).OK()
	visitor.Open(p.Path()).Answers(200)
}

func TestWhatHasComeToDoNothingSaysSo(t *testing.T) {
	p := ParallelProject(t)
	stager := p.MemberWith("stager", api.NewGrant{Role: access.Reviewer, Environments: api.Names{Staging}})
	token, signer := p.Verifier(access.Deterministic, Staging), p.Signer("builder", Staging)
	WantList(t, "while the policy has it", Get[api.Grant](p.Admin, "/grants/"+stager.ID).OK().Caveats)
	p.SetPolicy("environments: {production: {}}")
	v := p.Admin.SignIn()
	for _, page := range []string{"access", "grants", "grants/" + stager.ID, "tokens", "tokens/" + token.ID, "signers", "signers/" + signer.ID} {
		v.Open(p.Path() + "/" + page).Says("The policy has no environment “staging”")
	}
}

func TestAMachineThatImplementsNeverShowsAsTrusted(t *testing.T) {
	p := ParallelProject(t)
	both := p.Machine(api.NewToken{Name: "both", Roles: []access.Role{access.Implementer, access.Verifier}, Grade: access.Deterministic})
	jobs := p.GrantJobs(Forge, access.Implementer, access.Verifier)
	WantEqual(t, "the token's grade", Get[api.Token](p.Admin, "/tokens/"+both.ID).OK().Grade, access.SelfReported)
	WantEqual(t, "the jobs' grade", jobs.Grade, access.SelfReported)
	WantEqual(t, "a mere verifier's", Get[api.Token](p.Admin, "/tokens/"+p.CI.ID).OK().Grade, access.Deterministic)
	v := p.Admin.SignIn()
	for _, page := range []string{"access", "tokens", "tokens/" + both.ID, "grants/" + jobs.ID} {
		v.Open(p.Path() + "/" + page).Says("also an implementer, so its evidence is self-reported")
	}
}

func TestAGradeForNoVerifierIsNotDroppedUnsaid(t *testing.T) {
	p := ParallelProject(t)
	const said = "Only a verifier has a grade, so none was given."
	token := Post[api.Token](p.Admin, "/tokens", api.NewToken{Name: "deploy", Roles: []access.Role{access.Deployer}, Grade: access.Deterministic}).OK()
	WantList(t, "a token's caveats", token.Caveats, said)
	grant := p.Admin.Grant(api.NewGrant{Role: access.Deployer, Claims: p.EmailClaim("ada"), Grade: access.Deterministic}).OK()
	WantList(t, "a grant's caveats", grant.Caveats, said)
	p.Admin.SignIn().Open(p.Path("tokens")).Form("/tokens").Set("name", "reader").Set("roles", "viewer").Set("grade", "deterministic").Submit().Says(said)
}

func TestRevokingAGrantSaysWhatIsLeft(t *testing.T) {
	p := ParallelProject(t)
	v := p.Admin.SignIn()
	open := func(id string) WebPage { return v.Open(p.Path("grants", id)).Answers(200) }
	revoke := func(id string) WebPage { return open(id).Form("/grants/" + id).Submit().Follow().Answers(200) }

	v.Open(p.Path("grants")).Form("/grants").Set("claims[email]", strings.ToUpper(p.Email("reviewer"))).Set("role", "reviewer").
		Submit().Follow().Says("They had that role already")
	second := ListOf[api.Grant](p.Admin, "/grants")[0].ID
	open(second).Says("would leave them the role")
	revoke(second).Says("They still have the role of reviewer")
	WantEqual(t, "what else gives it", len(Get[api.Grant](p.Admin, "/grants/"+p.Reviewer.ID).OK().AlsoHeld), 0)

	grouped := p.Claims("reviewer")
	grouped.Extra = map[string]any{"groups": p.Key}
	p.PersonWith(grouped).SignIn()
	p.Admin.Grant(api.NewGrant{Role: access.Reviewer, Claims: map[string]string{"groups": p.Key}}).OK()
	revoke(p.Reviewer.ID).Says("They still have this role", "Anyone with groups: "+p.Key)
	WantEqual(t, "what a requester learns of their groups", len(Get[api.Grant](p.Requester, "/grants/"+p.Reviewer.ID).OK().AlsoHeld), 0)

	viewer := p.Member("admin", access.Viewer)
	open(p.Admin.ID).Says("You will no longer be one")
	revoke(viewer.ID)
	open(p.Admin.ID).Says("your own last role here", "Revoke my own role")
	revoke(p.Admin.ID).Says("with it your access to " + p.Key)
}

func TestSomeoneWithNoRoleIsToldWhatTheirSignInLacks(t *testing.T) {
	p := ParallelProject(t)
	unverified := p.Claims("operator")
	unverified.Email, unverified.EmailVerified = OperatorEmail, false
	admin := p.PersonWith(unverified)
	admin.SignIn().Open(p.Path()).Answers(404).Says("does not say that " + OperatorEmail + " is verified")
	WantText(t, "the refusal", Post[api.Project](admin.AtRoot(), "/projects", api.NewProject{Key: p.Key + "-2"}).Refused(problem.Forbidden).Detail, "Verify it there")

	crowded := p.Claims("crowded")
	crowded.Extra = map[string]any{
		"_claim_names": map[string]string{"groups": "src1"}, "_claim_sources": map[string]map[string]string{"src1": {"endpoint": p.Server.URL}},
	}
	v := p.PersonWith(crowded).SignIn()
	v.Open(p.Path()).Answers(404).Says("left out your groups")
	v.Open("/projects/unheard-of").Answers(404).Says("left out your groups")
	p.Member("crowded", access.Viewer)
	WantText(t, "the refusal of more", p.PersonWith(crowded).PostPolicy(1, PolicyWith()).Refused(problem.Forbidden).Detail, "left out your groups")
	p.Person("loner").SignIn().Open(p.Path()).Answers(404).Says("sent no groups")
}

func TestAPolicyKeepsItsCommentsAndItsOrderOfRisk(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("approvals: 2")
	held := p.CI.Request(p.Tested(Promising("totals")), Production).OK()
	p.Reviewer.Approve(held).OK()
	v := p.Admin.SignIn()
	save := func(text string) WebPage {
		return v.Open(p.Path("policy")).Form("/policy").Set("document", strings.ReplaceAll(text, "\n", "\r\n")).Submit()
	}
	commented := "# Agreed with audit\n" + PolicyWith("approvals: 2")
	save(commented).Follow().Says("Version 3 of the policy is in force.", "# Agreed with audit")
	save(commented).Follow().Says("Nothing was changed")
	document := Get[api.Policy](p.Admin, "/policy").OK().Document
	WantText(t, "after the same as JSON", Post[api.Policy](p.Admin, "/policy", api.NewPolicy{Base: 3, Document: document}).Answers(200).YAML, "# Agreed with audit")
	p.Member("second", access.Reviewer).Approve(held).Admitted()

	save(PolicyWith("approvals: 3")).Answers(422).Says("high risk would need fewer approvals (2) than one of standard risk (3)")
}

func TestSigningInAgainLeadsBackToThePage(t *testing.T) {
	p := ParallelProject(t)
	wanted := p.Path("policy") + "?version=1"
	leadsBack := func(what string, page WebPage) {
		t.Helper()
		WantText(t, what, page.HTML, `href="/auth/login?return=`+url.QueryEscape(wanted)+`"`)
	}
	v := p.Admin.SignIn()
	page := v.Open(wanted).Answers(200)
	signedOut := page.Form("/auth/logout").Submit().Follow().Says("Sign in again")
	WantTrue(t, "after signing out, the next person is not led to the last one's page", !strings.Contains(signedOut.HTML, url.QueryEscape(p.Path())))
	leadsBack("after a form that came too late", page.Form("/policy").Submit().Answers(http.StatusUnauthorized))

	slow := p.Admin.Visit()
	slow.Open(wanted).Location()
	leadsBack("after a sign-in that took too long", slow.Open("/auth/callback?state=forgotten").Answers(http.StatusUnauthorized))
}
