package e2e

import (
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func (p *project) revokeAsCompromised(machine *caller) {
	p.t.Helper()
	p.admin.delete("/tokens/" + machine.id + "?compromised=true").answers(204)
}

func TestTokenCannotHoldAPersonsRole(t *testing.T) {
	p := parallelProject(t)
	p.storesNothing(func() {
		for _, role := range []access.Role{access.Requester, access.Reviewer, access.Admin, "owner"} {
			post[api.Token](p.admin, "/tokens", api.NewToken{Name: "bot", Roles: []access.Role{access.Viewer, role}}).invalid("roles")
		}
	})
}

func TestTokenGradeFollowsFromItsRoles(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	wearsBothHats := p.machine(api.NewToken{Name: "both", Roles: []access.Role{access.Verifier, access.Implementer}, Grade: access.Deterministic})
	for _, row := range []struct {
		name     string
		producer *caller
		grade    access.Grade
	}{
		{"an implementer", p.agent, access.SelfReported},
		{"an implementer who did not submit it", p.member("other", access.Implementer), access.SelfReported},
		{"a machine that also implements", wearsBothHats, access.SelfReported},
		{"a verifier, by default", p.verifier(""), access.SeparateContext},
	} {
		wantEqual(t, row.name, row.producer.upload(c, passing("totals"), "grade=deterministic").ok().Grade, row.grade)
	}
	p.gate(c, staging).admitted()
	p.gate(c, production).held(reason.EvidenceGradeLow, reason.ApprovalRequired)
}

func TestTokenEndsWhenRevokedOrExpired(t *testing.T) {
	p := parallelProject(t)
	brief := p.machine(api.NewToken{Name: "brief", Roles: []access.Role{access.Viewer}, ExpiresAt: shortly()})
	c := p.tested(promising("totals"))
	p.revoke(p.ci)
	p.ci.readProject().refused(problem.Unauthenticated)
	p.gate(c, production).held(reason.ApprovalRequired)

	eventually(t, "the token expires", func() bool { return !brief.readProject().succeeded() })
	brief.readProject().refused(problem.Unauthenticated)
}

func TestTokenCompromisedLosesItsPassesAndKeepsItsFailures(t *testing.T) {
	p := parallelProject(t)
	leaked := p.verifier(access.Deterministic)
	good, bad := p.built(promising("totals")), p.submit(orders)
	pass := leaked.upload(good, passing("totals")).ok()
	leaked.upload(bad, failing("totals")).ok()
	p.gate(good, staging).admitted()

	p.revoke(leaked)
	p.revokeAsCompromised(leaked)
	wantEqual(t, "the gate", p.gate(good, staging).ok().Outcome, record.Held)
	wantTrue(t, "the evidence shows as void", get[api.Evidence](p.admin, "/evidence/"+pass.ID).ok().Void)
	wantEqual(t, "the token", get[api.Token](p.admin, "/tokens/"+leaked.id).ok().Status, api.Compromised)
	p.gate(bad, staging).rejected(reason.EvidenceViolated)
	p.gate(p.passed(good, "totals"), staging).admitted()
}

func TestTokenCompromisedLosesItsClassifications(t *testing.T) {
	p := parallelProject(t)
	leaked, c := p.verifier(access.Deterministic), p.tested(promising("totals"))
	leaked.classify(p.ci.upload(c, failing("totals")).ok(), record.DependencyFailure).ok()
	p.gate(c, staging).admitted()

	p.revokeAsCompromised(leaked)
	p.gate(c, staging).held(reason.EvidenceConflict)
}

func TestBearerMustBeOurs(t *testing.T) {
	p := parallelProject(t)
	altered := func(change func(*authtest.Claims)) string {
		claims := p.claims("admin")
		change(&claims)
		return p.server.provider.Token(claims)
	}
	for name, token := range map[string]string{
		"a mistyped token":    p.ci.token + "x",
		"for another client":  altered(func(c *authtest.Claims) { c.Audience = "another-client" }),
		"without a subject":   altered(func(c *authtest.Claims) { c.Subject = "" }),
		"expired":             altered(func(c *authtest.Claims) { c.Expiry = time.Now().Add(-time.Hour) }),
		"of another provider": authtest.Start(t).Token(p.claims("admin")),
	} {
		t.Run(name, func(t *testing.T) {
			stranger := p.anonymous()
			stranger.t, stranger.token = t, token
			stranger.readProject().refused(problem.Unauthenticated)
		})
	}
	p.anonymous().readProject().refused(problem.Unauthenticated)
}

func TestProjectsAreApart(t *testing.T) {
	p, other := parallelProject(t), newProject(t)
	c := p.built(promising("totals"))
	failure, asked := p.ci.upload(c, junitReport(suiteError)).ok(), p.ci.request(c, production).ok()
	question := p.agent.ask(orders, yesOrNo()).ok()

	for _, outsider := range []*caller{other.ci.in(p), other.admin.in(p)} {
		outsider.readProject().refused(problem.NotFound)
		outsider.request(c, staging).refused(problem.NotFound)
	}
	other.ci.upload(c, passing("totals")).refused(problem.NotFound)
	other.reviewer.approve(asked).refused(problem.NotFound)
	other.reviewer.classify(failure, record.TestDefect).refused(problem.NotFound)
	other.requester.answer(question, "yes").refused(problem.NotFound)
	other.admin.delete("/tokens/" + p.ci.id).refused(problem.NotFound)
	get[api.Entry](other.admin, "/ledger/"+c.ID).refused(problem.NotFound)
	wantTrue(t, "another project's candidate is refused", !other.ci.request(c, staging).succeeded())
	wantEqual(t, "the listed project", theOnly(t, listOf[api.Project](other.requester.atRoot(), "/projects")).Key, other.key)
}

func TestTokenCompromisedLosesItsShards(t *testing.T) {
	p := parallelProject(t)
	leaked, c := p.verifier(access.Deterministic), p.built(promising("totals"))
	p.ci.upload(c, passing("totals"), "shard=1/2").ok()
	leaked.upload(c, passing("other"), "shard=2/2").ok()
	p.gate(c, staging).admitted()

	p.revokeAsCompromised(leaked)
	p.gate(c, staging).held(reason.EvidenceUnresolved)
}
