package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// forAreas returns a further person with a role in these areas.
func (p *project) forAreas(name string, role access.Role, areas ...string) *caller {
	p.t.Helper()
	return p.memberWith(name, api.NewGrant{Role: role, Areas: areas})
}

func TestAreaNeedsAGrantThatNamesIt(t *testing.T) {
	p := parallelProject(t)
	officer := p.forAreas("officer", access.Requester, "privacy")
	version := p.propose(orders, contractOf(testedBy("totals"), testedBy("consent").inArea("privacy")))

	p.forAreas("accountant", access.Requester, "money").accept(version, "consent").refused(problem.Forbidden)
	p.requester.decline(version, "Not needed.", "consent").refused(problem.Forbidden)
	p.requester.accept(version).refused(problem.Forbidden)
	wantItems(t, "what waits after all or nothing", unaccepted(p.requester.contract(orders).ok()), "totals", "consent", "terms")

	p.requester.accept(version, "terms").ok()
	wantTrue(t, "an area adds to a requester's authority", officer.accept(version, "consent", "totals").ok().Accepted)
}

func TestAreaOfAChangedObligationIsBothOldAndNew(t *testing.T) {
	p := parallelProject(t)
	officer, accountant := p.forAreas("officer", access.Requester, "privacy"), p.forAreas("accountant", access.Requester, "money")
	officer.accept(p.propose(orders, contractOf(testedBy("consent").inArea("privacy")))).ok()

	shed := p.propose(orders, promising("consent"))
	p.requester.accept(shed).refused(problem.Forbidden)

	moved := p.propose(orders, contractOf(testedBy("consent").inArea("money")))
	officer.accept(moved).refused(problem.Forbidden)
	accountant.accept(moved).refused(problem.Forbidden)
	wantTrue(t, "accepted", p.forAreas("director", access.Requester, "privacy", "money").accept(moved).ok().Accepted)

	wantTrue(t, "the old area is let go", accountant.accept(p.propose(orders, promising("consent"))).ok().Accepted)
}

func TestAreaGuardsWhatWouldEndItsPromise(t *testing.T) {
	t.Parallel()
	both := contractOf(testedBy("totals"), testedBy("consent").inArea("privacy"), testedBy("refunds").inArea("money"))
	for name, end := range map[string]func(*project, *caller) reply[api.Contract]{
		"removing": func(p *project, by *caller) reply[api.Contract] {
			return by.accept(p.propose(orders, promising("totals")))
		},
		"narrowing": func(p *project, by *caller) reply[api.Contract] {
			return by.accept(p.propose(orders, both.onlyIn(staging)))
		},
		"retiring": func(_ *project, by *caller) reply[api.Contract] { return by.retire(by.contract(orders).ok()) },
		"retiring after a proposal without areas": func(p *project, by *caller) reply[api.Contract] {
			return by.retire(p.propose(orders, promising("totals")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := parallelProject(t)
			director := p.forAreas("director", access.Requester, "privacy", "money")
			director.accept(p.propose(orders, both)).ok()
			end(p, p.requester).refused(problem.Forbidden)
			end(p, p.forAreas("officer", access.Requester, "privacy")).refused(problem.Forbidden)
			end(p, director).ok()
		})
	}
}

func TestAreaIsNotNeededToWidenEnvironments(t *testing.T) {
	p := parallelProject(t)
	guarded := contractOf(testedBy("consent").inArea("privacy"))
	p.forAreas("officer", access.Requester, "privacy").accept(p.propose(orders, guarded.onlyIn(staging))).ok()
	wantTrue(t, "accepted", p.agree(orders, guarded).Accepted)
}

func TestAreaDecidesWhoAnswers(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, contractOf(testedBy("totals"), testedBy("consent").inArea("privacy")))
	onTotals, onConsent, onAll := p.agent.ask(orders, yesOrNo("totals")).ok(), p.agent.ask(orders, yesOrNo("consent")).ok(), p.agent.ask(orders, yesOrNo()).ok()

	p.requester.answer(onTotals, "yes").ok()
	for _, guarded := range []api.Question{onConsent, onAll} {
		p.requester.answer(guarded, "yes").refused(problem.Forbidden)
		p.requester.dismiss(guarded).refused(problem.Forbidden)
	}
	officer := p.forAreas("officer", access.Requester, "privacy")
	officer.answer(onConsent, "yes").ok()
	officer.dismiss(onAll).ok()
}

func TestReviewerAcceptsAChangeOfChecksOnly(t *testing.T) {
	p := parallelProject(t)
	consent := testedBy("consent").inArea("privacy")
	stricter := consent.checked(checkDoc{MinCases: 2})
	expert := p.forAreas("expert", access.Reviewer, "privacy")
	first := p.propose(orders, contractOf(consent))
	expert.accept(first, "consent").refused(problem.Forbidden)
	p.forAreas("officer", access.Requester, "privacy").accept(first).ok()

	expert.accept(p.propose(orders, contractOf(stricter.saying("Consent is assumed.")))).refused(problem.Forbidden)

	checksOnly := p.propose(orders, contractOf(stricter))
	p.reviewer.accept(checksOnly).refused(problem.Forbidden)
	accepted := expert.accept(checksOnly).ok()
	wantTrue(t, "accepted", accepted.Accepted)
	wantEqual(t, "the role signed under", accepted.Clauses[0].Commitment.Role, access.Reviewer)
	p.gate(p.passed(p.submit(orders), "consent asked", "consent kept"), production).held(reason.ApprovalRequired)
}

func TestReviewerCannotAcceptChecksOfTheirOwnMaking(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	proposer := p.member("proposer", access.Reviewer)
	p.member("proposer", access.Implementer)
	looser := proposer.propose(orders, 1, contractOf(inWords("totals").checked(checkDoc{Match: []string{"*"}}))).ok()
	p.agent.submit(api.NewCandidate{Revision: freshRevision(), Contracts: api.Names{orders}, Authors: api.Names{p.email("writer")}}).ok()

	for _, interested := range []*caller{proposer, p.member("writer", access.Reviewer), p.member("owner", access.Reviewer)} {
		interested.accept(looser).refused(problem.Forbidden)
	}
	p.reviewer.accept(looser).ok()
}
