package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// checksIn lists the checks that govern a candidate in an environment.
func (p *project) checksIn(c api.Candidate, environment string) (checks []string) {
	p.t.Helper()
	for _, state := range p.gate(c, environment).ok().Checks {
		checks = append(checks, state.Check)
	}
	return checks
}

func TestCandidateIsARevisionWithCapabilitiesAndAssumptions(t *testing.T) {
	p := parallelProject(t)
	wanted := api.NewCandidate{Revision: freshRevision(), Capabilities: api.Names{"a", "b"}, Assumptions: map[string]string{"model": "large"}}
	first := p.agent.submit(wanted).answers(201)
	wanted.Capabilities = api.Names{"b", "a"}
	wantEqual(t, "the same again", p.agent.submit(wanted).answers(200).ID, first.ID)

	second := p.agent.submit(api.NewCandidate{Revision: first.Revision, Assumptions: map[string]string{"model": "small"}}).answers(201)
	wantItems(t, "capabilities left out", second.Capabilities, "a", "b")
	wantEqual(t, "both left out", p.resubmit(first).ID, second.ID)
	third := p.agent.submit(api.NewCandidate{Revision: first.Revision, Capabilities: api.Names{}}).answers(201)
	wantItems(t, "capabilities given as none", third.Capabilities)

	p.submit()
	listed := listOf[api.Candidate](p.agent, "/candidates?revision="+first.Revision)
	wantList(t, "the revision's candidates", pluck(listed, func(c api.Candidate) string { return c.ID }), third.ID, second.ID, first.ID)
}

func TestClaimIsTheLatestVersionEverNamed(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.propose(orders, promising("totals", "sorting"))
	wantItems(t, "after a proposal", p.resubmit(c).Contracts, "orders@1")
	wantItems(t, "a bare key", p.resubmit(c, orders).Contracts, "orders@2")
	wantItems(t, "an older version", p.resubmit(c, "orders@1").Contracts, "orders@2")
	p.storesNothing(func() {
		for _, claim := range []string{"unheard-of", "orders@3", "orders@0", "orders@two"} {
			p.agent.submit(api.NewCandidate{Revision: freshRevision(), Contracts: api.Names{claim}}).invalid("contracts")
		}
	})
}

func TestPromiseStandsOnlyWhereItWasReleased(t *testing.T) {
	p := parallelProject(t)
	c, hotfix := p.tested(promising("totals")), p.submit()
	p.gate(hotfix, staging).held(reason.NoContract)

	p.ci.request(c, staging).admitted()
	wantItems(t, "where it stands", p.agent.contract(orders).ok().StandingIn, staging)
	p.gate(hotfix, staging).held(reason.EvidenceMissing)
	p.gate(hotfix, production).held(reason.NoContract, reason.ApprovalRequired)

	p.agree(orders, promising("totals", "sorting"))
	p.ci.request(p.passed(hotfix, "totals"), staging).admitted()
}

func TestPromiseOutlivesWithdrawalAndRollback(t *testing.T) {
	p := parallelProject(t)
	old := p.tested(promising("totals"))
	p.ci.request(old, staging).admitted()
	newer := p.ci.request(p.tested(promising("totals", "sorting")), staging).admitted()

	p.ci.withdrawRelease(newer.Release).ok()
	wantItems(t, "after a withdrawal", p.checksIn(p.submit(), staging), "totals", "sorting")
	p.reviewer.waive(p.ci.request(old, staging).held(reason.ContractSuperseded), reason.ContractSuperseded).admitted()
	wantItems(t, "after a rollback", p.checksIn(p.submit(), staging), "totals", "sorting")
}

func TestClaimIsSupersededByALaterAcceptedVersionUnlessItStands(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	p.ci.request(c, staging).admitted()
	later := p.propose(orders, promising("totals", "sorting"))
	p.gate(c, production).held(reason.ApprovalRequired)

	p.requester.accept(later).ok()
	p.gate(c, staging).admitted()
	p.gate(c, production).held(reason.ContractSuperseded, reason.ApprovalRequired)

	p.requester.answer(p.agent.ask(orders, yesOrNo("sorting")).ok(), "no").ok()
	wantEqual(t, "the later version is accepted", p.agent.contract(orders).ok().Accepted, false)
	p.gate(c, production).held(reason.ContractSuperseded, reason.ApprovalRequired)
}

func TestVersionGivesReasonsOnlyInItsEnvironments(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	p.propose("audit", promising("logging").withRisk(contract.High).onlyIn("prod*"))
	p.agent.ask("audit", yesOrNo()).ok()
	c := p.passed(p.submit(orders, "audit"), "totals")

	wantEqual(t, "the risk in staging", p.gate(c, staging).admitted().Risk, contract.Standard)
	p.gate(c, production).held(reason.ClauseUnaccepted, reason.QuestionOpen, reason.EvidenceMissing, reason.ApprovalRequired)
	p.gate(p.submit("audit"), staging).held(reason.NoContract)
}

func TestNarrowedVersionGovernsWhereTheStandingOneDoesUntilAccepted(t *testing.T) {
	p := parallelProject(t)
	p.ci.request(p.tested(promising("totals")), staging).admitted()
	narrowed := p.propose(orders, promising("totals").onlyIn(production))
	c := p.submit(orders)
	p.gate(c, staging).held(reason.ClauseUnaccepted, reason.EvidenceMissing)

	p.requester.accept(narrowed).ok()
	wantItems(t, "the checks once it is accepted", p.checksIn(c, staging))
}

func TestOlderClaimGovernsWhereTheStandingVersionDoes(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals").onlyIn(production))
	p.ci.request(p.tested(promising("totals")), staging).admitted()
	p.gate(p.submit("orders@1"), staging).held(reason.ContractSuperseded, reason.EvidenceMissing)
}

func TestUnacceptedVersionDoesNotStandAfterAnOverride(t *testing.T) {
	p := parallelProject(t)
	p.ship(p.tested(promising("totals", "sorting")))
	p.propose(orders, promising("totals"))
	onCall := p.member("on-call", access.Deployer)
	onCall.override(onCall.request(p.submit(orders), production).ok()).hasStatus(record.Admitted)

	wantItems(t, "the standing checks", p.checksIn(p.submit(), production), "totals", "sorting")
}
