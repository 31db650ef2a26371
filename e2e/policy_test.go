package e2e

import (
	"fmt"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func TestPolicyIsVersionedAndOnlyAnAdminsToChange(t *testing.T) {
	p := parallelProject(t)
	first := get[api.Policy](p.agent, "/policy").ok()
	looser := policyWith("approvals: 0")
	for _, other := range []*caller{p.agent, p.ci, p.requester, p.reviewer} {
		other.postPolicy(1, looser).refused(problem.Forbidden)
	}
	wantEqual(t, "the new version", p.admin.postPolicy(1, looser).answers(201).Version, 2)
	wantEqual(t, "the same again", p.admin.postPolicy(2, looser).answers(200).Version, 2)
	p.admin.postPolicy(1, policyWith("approvals: 3")).refused(problem.Stale)
	wantEqual(t, "the first version", get[api.Policy](p.agent, "/policy?version=1").ok().Document, first.Document)
	p.ci.request(p.tested(promising("totals")), production).admitted()
}

func TestPolicyErrorsNameTheirLine(t *testing.T) {
	p := parallelProject(t)
	p.storesNothing(func() {
		for _, setting := range []string{
			"aprovals: 1", "approvals: many", "approvals: -1", "min_grade: excellent", "approval_ttl: soon", "hold_ttl: 0s",
			"after: nowhere", "after: production", "waivable: [evidnce_*]", "by_risk: {extreme: {approvals: 3}}", "self_review: maybe",
			"rules: [{name: broken, expr: 'risk =='}]", "rules: [{name: unknown, expr: 'weather == 1'}]", "rules: [{name: text, expr: risk}]",
		} {
			refusal := p.admin.postPolicy(1, "environments:\n  staging: {}\n  production:\n    break_glass: true\n    "+setting+"\n").refused(problem.Invalid)
			wantEqual(t, "the line of "+setting, refusal.Line, 5)
		}
	})
}

func TestPolicyLeftOutIsStrict(t *testing.T) {
	p := parallelProject(t)
	p.setPolicy("environments: {canary: {}}")
	c := p.built(promising("totals").withRisk(contract.Low))
	p.verifier(access.SeparateContext).upload(c, passing("totals")).ok()

	asked := p.ci.request(c, "canary").held(reason.EvidenceGradeLow, reason.ApprovalRequired)
	p.reviewer.waive(asked, reason.EvidenceGradeLow).refused(problem.Invalid)
	wantTrue(t, "the glass cannot be broken", !p.member("on-call", access.Deployer).override(asked).succeeded())
	p.ci.request(c, production).invalid("environment")
}

func TestPolicyAfterNeedsTheSameRevisionAdmittedEarlier(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("after: staging", "approvals: 0")
	p.ci.request(p.tested(promising("totals")), staging).admitted()
	c := p.passed(p.submit(orders), "totals")
	asked := p.ci.request(c, production).held(reason.PriorEnvironment)

	p.ci.request(c, staging).admitted()
	p.reload(asked).admitted()
}

func TestPolicyCapabilityMayNameItsEnforcer(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("capabilities: [{name: no_egress, enforced_by: the firewall}]")
	d := promising("totals")
	d.Capabilities = []string{"no_egress"}
	c := p.tested(d)
	p.gate(c, staging).held(reason.CapabilityUnsupported)
	p.ship(c)
}

func TestPolicyRules(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	c := p.passed(p.agent.submit(api.NewCandidate{
		Revision: freshRevision(), Contracts: api.Names{orders}, Subject: "Show totals", Assumptions: map[string]string{"model": "large"},
	}).ok(), "totals")
	costly := "true"
	for depth := range 9 {
		costly = fmt.Sprintf("[0,1,2,3,4,5,6,7,8,9].all(n%d, %s)", depth, costly)
	}
	for expr, holds := range map[string]bool{
		`environment == "production" && risk == "standard" && attributes.region == "north"`: true,
		`candidate.assumptions.model == "large" && "orders" in candidate.contracts`:         true,
		`now > timestamp("2020-01-01T00:00:00Z") && size(artifacts) == 0`:                   true,
		`candidate.subject.startsWith("Fix")`:                                               false,
		`candidate.assumptions.harness != "none"`:                                           false,
		`1 / size(artifacts) >= 0`:                                                          false,
		costly:                                                                              false,
	} {
		p.setProduction("approvals: 0", "attributes: {region: north}", fmt.Sprintf("rules: [{name: house-rule, expr: %q, message: Follow the house rule.}]", expr))
		if holds {
			p.gate(c, production).admitted()
			continue
		}
		failed := theOnly(t, p.gate(c, production).held(reason.RuleFailed).Reasons)
		wantTrue(t, "the reason names the rule: "+failed.Message, strings.Contains(failed.Message, "Follow the house rule") || strings.Contains(failed.Message, "house-rule"))
	}
}

func TestRiskIsTheHighestThatGoverns(t *testing.T) {
	p := parallelProject(t)
	p.ci.request(p.tested(promising("totals").withRisk(contract.Low)), production).admitted()
	p.agree("payments", promising("charging").withRisk(contract.High))
	asked := p.ci.request(p.passed(p.submit("payments"), "totals", "charging"), production).held(reason.ApprovalRequired)
	wantEqual(t, "approvals required", asked.Approvals.Required, 2)
	p.member("second", access.Reviewer).approve(p.reviewer.approve(asked).ok()).admitted()

	p.agree("wording", promising("tone").withRisk(contract.Low))
	wantEqual(t, "a low claim beside a high standing promise", p.gate(p.submit("wording"), production).ok().Risk, contract.High)
}

func TestRiskIsAtLeastUnclaimedRiskWithoutANewClaim(t *testing.T) {
	p := parallelProject(t)
	d := promising("totals").withRisk(contract.Low)
	first := p.tested(d)
	p.ci.request(first, production).admitted()
	risk := func(c api.Candidate, environment string) contract.Risk { return p.gate(c, environment).ok().Risk }

	wantEqual(t, "the revision that brought it", risk(first, production), contract.Low)
	wantEqual(t, "no claim", risk(p.submit(), production), contract.Standard)
	wantEqual(t, "a claim that another brought", risk(p.submit(orders), production), contract.Standard)
	wantEqual(t, "the same, where it is new", risk(p.submit(orders), staging), contract.Low)
	d.Title = "Past orders"
	p.propose(orders, d)
	wantEqual(t, "a version that only has a new title", risk(p.submit(orders), production), contract.Standard)
	p.setProduction("unclaimed_risk: high")
	wantEqual(t, "as the policy says", risk(p.submit(), production), contract.High)
}
