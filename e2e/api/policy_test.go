package api_test

import (
	"fmt"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func TestPolicyIsVersionedAndOnlyAnAdminsToChange(t *testing.T) {
	p := ParallelProject(t)
	first := Get[api.Policy](p.Agent, "/policy").OK()
	looser := PolicyWith("approvals: 0")
	for _, other := range []*Caller{p.Agent, p.CI, p.Requester, p.Reviewer} {
		other.PostPolicy(1, looser).Refused(problem.Forbidden)
	}
	WantEqual(t, "the new version", p.Admin.PostPolicy(1, looser).Answers(201).Version, 2)
	WantEqual(t, "the same again", p.Admin.PostPolicy(2, looser).Answers(200).Version, 2)
	p.Admin.PostPolicy(1, PolicyWith("approvals: 2")).Refused(problem.Stale)
	WantEqual(t, "the first version", Get[api.Policy](p.Agent, "/policy?version=1").OK().Document, first.Document)
	p.CI.Request(p.Tested(Promising("totals")), Production).Admitted()
}

func TestPolicyErrorsNameTheirLine(t *testing.T) {
	p := ParallelProject(t)
	p.StoresNothing(func() {
		for _, setting := range []string{
			"aprovals: 1", "approvals: many", "approvals: -1", "min_grade: excellent", "approval_ttl: soon", "hold_ttl: 0s",
			"after: nowhere", "after: production", "waivable: [evidnce_*]", "by_risk: {extreme: {approvals: 3}}", "self_review: maybe",
			"rules: [{name: broken, expr: 'risk =='}]", "rules: [{name: unknown, expr: 'weather == 1'}]", "rules: [{name: text, expr: risk}]",
		} {
			refusal := p.Admin.PostPolicy(1, "environments:\n  staging: {}\n  production:\n    break_glass: true\n    "+setting+"\n").Refused(problem.Invalid)
			WantEqual(t, "the line of "+setting, refusal.Line, 5)
		}
	})
}

func TestPolicyLeftOutIsStrict(t *testing.T) {
	p := ParallelProject(t)
	p.SetPolicy("environments: {canary: {}}")
	c := p.Built(Promising("totals").WithRisk(contract.Low))
	p.Verifier(access.SeparateContext).Upload(c, Passing("totals")).OK()

	asked := p.CI.Request(c, "canary").Held(reason.EvidenceGradeLow, reason.ApprovalRequired)
	p.Reviewer.Waive(asked, reason.EvidenceGradeLow).Refused(problem.Invalid)
	WantTrue(t, "the glass cannot be broken", !p.Member("on-call", access.Deployer).Override(asked).Succeeded())
	p.CI.Request(c, Production).Invalid("environment")
}

func TestPolicyAfterNeedsTheSameRevisionAdmittedEarlier(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("after: staging", "approvals: 0")
	p.CI.Request(p.Tested(Promising("totals")), Staging).Admitted()
	c := p.Passed(p.Submit(Orders), "totals")
	asked := p.CI.Request(c, Production).Held(reason.PriorEnvironment)

	p.CI.Request(c, Staging).Admitted()
	p.Reload(asked).Admitted()
}

func TestPolicyCapabilityMayNameItsEnforcer(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("capabilities: [{name: no_egress, enforced_by: the firewall}]")
	d := Promising("totals")
	d.Capabilities = []string{"no_egress"}
	c := p.Tested(d)
	p.Gate(c, Staging).Held(reason.CapabilityUnsupported)
	p.Ship(c)
}

func TestPolicyRules(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals"))
	c := p.Passed(p.Agent.Submit(api.NewCandidate{
		Revision: FreshRevision(), Contracts: api.Names{Orders}, Subject: "Show totals", Assumptions: map[string]string{"model": "large"},
	}).OK(), "totals")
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
		p.SetProduction("approvals: 0", "attributes: {region: north}", fmt.Sprintf("rules: [{name: house-rule, expr: %q, message: Follow the house rule.}]", expr))
		if holds {
			p.Gate(c, Production).Admitted()
			continue
		}
		failed := TheOnly(t, p.Gate(c, Production).Held(reason.RuleFailed).Reasons)
		WantTrue(t, "the reason names the rule: "+failed.Message, strings.Contains(failed.Message, "Follow the house rule") || strings.Contains(failed.Message, "house-rule"))
	}
}

func TestRiskIsTheHighestThatGoverns(t *testing.T) {
	p := ParallelProject(t)
	p.CI.Request(p.Tested(Promising("totals").WithRisk(contract.Low)), Production).Admitted()
	p.Agree("payments", Promising("charging").WithRisk(contract.High))
	asked := p.CI.Request(p.Passed(p.Submit("payments"), "totals", "charging"), Production).Held(reason.ApprovalRequired)
	WantEqual(t, "approvals required", asked.Approvals.Required, 2)
	p.Member("second", access.Reviewer).Approve(p.Reviewer.Approve(asked).OK()).Admitted()

	p.Agree("wording", Promising("tone").WithRisk(contract.Low))
	WantEqual(t, "a low claim beside a high standing promise", p.Gate(p.Submit("wording"), Production).OK().Risk, contract.High)
}

func TestRiskIsAtLeastUnclaimedRiskWithoutANewClaim(t *testing.T) {
	p := ParallelProject(t)
	d := Promising("totals").WithRisk(contract.Low)
	first := p.Tested(d)
	p.CI.Request(first, Production).Admitted()
	risk := func(c api.Candidate, environment string) contract.Risk { return p.Gate(c, environment).OK().Risk }

	WantEqual(t, "the revision that brought it", risk(first, Production), contract.Low)
	WantEqual(t, "no claim", risk(p.Submit(), Production), contract.Standard)
	WantEqual(t, "a claim that another brought", risk(p.Submit(Orders), Production), contract.Standard)
	WantEqual(t, "the same, where it is new", risk(p.Submit(Orders), Staging), contract.Low)
	d.Title = "Past orders"
	p.Propose(Orders, d)
	WantEqual(t, "a version that only has a new title", risk(p.Submit(Orders), Production), contract.Standard)
	p.SetProduction("unclaimed_risk: high")
	WantEqual(t, "as the policy says", risk(p.Submit(), Production), contract.High)
}
