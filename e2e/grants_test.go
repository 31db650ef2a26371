package e2e

import (
	"strings"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// readProject is the least that any role allows.
func (c *caller) readProject() reply[api.Project] { return get[api.Project](c, "") }

// shortly returns a time that is soon past.
func shortly() *time.Time { return new(time.Now().Add(2 * time.Second)) }

func TestGrantMatchesEveryOneOfItsClaims(t *testing.T) {
	p := parallelProject(t)
	// The team is this project's own, so that the grant lets in no other test's people.
	p.admin.grant(api.NewGrant{Role: access.Viewer, Claims: map[string]string{"groups": p.key, "org.site": "leeds"}}).answers(201)
	leeds := map[string]string{"site": "leeds"}
	for _, row := range []struct {
		name   string
		extra  map[string]any
		status int
	}{
		{"a string and a nested path", map[string]any{"groups": p.key, "org": leeds}, 200},
		{"one of a list", map[string]any{"groups": []string{"staff", p.key}, "org": leeds}, 200},
		{"a list under a path", map[string]any{"groups": p.key, "org": map[string][]string{"site": {"york", "leeds"}}}, 200},
		{"one claim missing", map[string]any{"groups": p.key}, 404},
		{"one claim different", map[string]any{"groups": p.key, "org": map[string]string{"site": "york"}}, 404},
		{"part of a value", map[string]any{"groups": p.key + "-guests", "org": leeds}, 404},
		{"another letter case", map[string]any{"groups": strings.ToUpper(p.key), "org": leeds}, 404},
		{"not nested", map[string]any{"groups": p.key, "site": "leeds"}, 404},
	} {
		wantEqual(t, row.name, p.personWith(authtest.Claims{Subject: p.key + "-someone", Extra: row.extra}).readProject().status, row.status)
	}
}

func TestGrantNamesAnIssuerThatTheServerKnows(t *testing.T) {
	p := parallelProject(t)
	p.admin.grant(api.NewGrant{Role: access.Viewer, Claims: p.emailClaim("guest"), Issuer: "https://login.example.test"}).invalid("issuer")
	p.memberWith("guest", api.NewGrant{Role: access.Viewer, Issuer: p.server.provider.Issuer}).readProject().ok()
}

func TestGrantByEmailIgnoresCaseAndNeedsVerification(t *testing.T) {
	p := parallelProject(t)
	p.admin.grant(api.NewGrant{Role: access.Viewer, Claims: p.emailClaim("Mary.Ann")}).ok()
	claims := p.claims("mARY.aNN")
	claims.Email = strings.ToUpper(claims.Email)
	p.personWith(claims).readProject().ok()

	claims.EmailVerified = false
	p.personWith(claims).readProject().refused(problem.NotFound)
	unverifiedOperator := p.server.person(t, authtest.Claims{Subject: "not-the-operator", Email: operatorEmail})
	post[api.Project](unverifiedOperator, "/projects", api.NewProject{Key: p.key + "-b"}).refused(problem.Forbidden)
}

func TestGrantByEmailTrustsAProviderWhenTold(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--oidc-trust-email").newProject(t)
	claims := p.claims("requester")
	claims.EmailVerified = false
	wantItems(t, "the roles", p.personWith(claims).readProject().ok().Roles, access.Requester)
}

func TestGrantExpires(t *testing.T) {
	p := parallelProject(t)
	p.memberWith("lasting", api.NewGrant{Role: access.Viewer, ExpiresAt: new(time.Now().Add(time.Hour))}).readProject().ok()
	brief := p.memberWith("brief", api.NewGrant{Role: access.Viewer, ExpiresAt: shortly()})
	eventually(t, "the grant expires", func() bool { return !brief.readProject().succeeded() })
	brief.readProject().refused(problem.NotFound)
	wantEqual(t, "its status", get[api.Grant](p.admin, "/grants/"+brief.id).ok().Status, api.Expired)
}

func TestGrantRevokedEndsAtOnceAndItsPastActsStand(t *testing.T) {
	p := parallelProject(t)
	tester := p.memberWith("tester", api.NewGrant{Role: access.Verifier, Grade: access.Deterministic})
	p.propose(orders, promising("totals"))
	p.requester.answer(p.agent.ask(orders, yesOrNo()).ok(), "yes").ok()
	p.requester.accept(p.requester.contract(orders).ok()).ok()
	c := p.submit(orders)
	tester.upload(c, passing("totals")).ok()

	p.member("tester", access.Viewer)
	p.revoke(tester)
	p.revoke(p.requester)
	p.requester.readProject().refused(problem.NotFound)
	tester.upload(c, passing("totals")).refused(problem.Forbidden)
	wantEqual(t, "its status", get[api.Grant](p.admin, "/grants/"+tester.id).ok().Status, api.Revoked)
	p.ship(c)
}

func TestGrantReachesOnlyItsEnvironments(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	limited := func(role access.Role) *caller {
		return p.memberWith(string(role)+"-in-staging", api.NewGrant{Role: role, Environments: api.Names{"stag*"}})
	}
	deployer := limited(access.Deployer)

	p.verifier(access.Deterministic, "stag*").upload(c, passing("totals")).ok()
	wantEqual(t, "the grade in staging", p.admin.checkState(c, staging, "totals").Grade, access.Deterministic)
	asked := p.ci.request(c, production).held(reason.EvidenceGradeLow, reason.ApprovalRequired)

	limited(access.Reviewer).approve(asked).refused(problem.Forbidden)
	deployer.request(c, production).refused(problem.Forbidden)
	deployer.cancel(asked).refused(problem.Forbidden)
	deployer.override(asked).refused(problem.Forbidden)
	deployer.request(c, staging).admitted()

	requester := limited(access.Requester)
	requester.accept(p.propose("everywhere", promising("refunds"))).refused(problem.Forbidden)
	requester.accept(p.propose("trial", promising("refunds").onlyIn(staging))).ok()
}

func TestRolesImplyNoOthers(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	asked := p.ci.request(c, production).ok()
	for _, other := range []*caller{p.admin, p.server.operator(t).in(p), p.member("viewer", access.Viewer)} {
		other.propose("returns", 0, promising("refunds")).refused(problem.Forbidden)
		other.upload(c, passing("totals")).refused(problem.Forbidden)
		other.request(c, production).refused(problem.Forbidden)
		other.approve(asked).refused(problem.Forbidden)
	}
	post[api.Project](p.admin.atRoot(), "/projects", api.NewProject{Key: p.key + "-b"}).refused(problem.Forbidden)
}

func TestAuthorityLapsesWithTheRequestersGrant(t *testing.T) {
	p := parallelProject(t)
	c, leaver := p.tested(promising("totals")), p.member("leaver", access.Deployer)
	asked := leaver.request(c, production).held(reason.ApprovalRequired)
	p.revoke(leaver)

	p.reviewer.approve(p.reload(asked).ok()).held(reason.AuthorityLapsed)
	wantEqual(t, "the transition that another deployer takes over", p.ci.request(c, production).admitted().ID, asked.ID)
}

func TestAuthorityOutlastsTheIDTokenThatAsked(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	claims := p.member("deployer", access.Deployer).claims
	claims.Expiry = time.Now().Add(4 * time.Second)
	deployer := p.personWith(claims)
	asked := deployer.request(c, production).ok()

	eventually(t, "the ID token expires", func() bool { return !deployer.readProject().succeeded() })
	p.reviewer.approve(asked).admitted()
}

func TestApprovalEndsWhenItsGrantExpires(t *testing.T) {
	p := parallelProject(t)
	asked := p.ci.request(p.tested(promising("totals").withRisk(contract.High)), production).ok()
	p.memberWith("locum", api.NewGrant{Role: access.Reviewer, ExpiresAt: new(time.Now().Add(4 * time.Second))}).approve(asked).ok()

	eventually(t, "the approval stops counting", func() bool { return len(p.reload(asked).ok().Approvals.Counted) == 0 })
	p.reviewer.approve(asked).held(reason.ApprovalRequired)
}

func TestApprovalEndsWithItsGrant(t *testing.T) {
	p := parallelProject(t)
	leaver := p.member("leaver", access.Reviewer)
	asked := leaver.approve(p.ci.request(p.tested(promising("totals").withRisk(contract.High)), production).ok()).ok()
	p.revoke(leaver)

	asked = p.reviewer.approve(p.reload(asked).ok()).held(reason.ApprovalRequired)
	p.member("third", access.Reviewer).approve(asked).admitted()
}
