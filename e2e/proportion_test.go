package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func TestATypoShipsWithNoClickBesideAnUntouchedContract(t *testing.T) {
	p := parallelProject(t)
	docs := promising("spelling").withRisk(contract.Low)
	docs.Scope = &contract.Scope{Write: []string{"*.txt"}}
	p.agree("docs", docs)
	p.agree("misc", promising("spelling").withRisk(contract.Low))
	p.agree(orders, inFolders("totals").withRisk(contract.High))
	first := p.passed(p.having(p.submit(orders, "docs", "misc"), "totals=1"), "totals", "spelling")
	p.member("second", access.Reviewer).approve(p.reviewer.approve(p.ci.request(first, production).ok()).ok()).admitted()

	riskOf := func(inputs string, claims ...string) contract.Risk {
		return p.gate(p.passed(p.having(p.submit(claims...), inputs), "totals", "spelling"), production).ok().Risk
	}
	wantEqual(t, "the docs alone, though every test ran", riskOf("totals=1", "docs"), contract.Low)
	wantEqual(t, "no claim", riskOf("totals=1"), contract.Standard)
	wantEqual(t, "a claim without a scope", riskOf("totals=1", "docs", "misc"), contract.Standard)
	wantEqual(t, "other inputs", riskOf("totals=2", "docs"), contract.High)
	wantEqual(t, "a claim on the risky contract", riskOf("totals=1", "docs", orders), contract.High)

	whyNotLow := func(inputs string, claims ...string) string {
		return theOnly(t, p.gate(p.passed(p.having(p.submit(claims...), inputs), "totals", "spelling"), production).ok().Reasons).Remedy
	}
	wantText(t, "a claim without a scope", whyNotLow("totals=1", "docs", "misc"), "The risk is standard", "not all of it has a scope")
	wantText(t, "other inputs", whyNotLow("totals=3", "docs"), "The risk is high", "untouched")
	wantText(t, "a claim on the risky contract", whyNotLow("totals=1", "docs", orders), "The risk is high", "also for")

	unreported := p.passed(p.submit("docs"), "totals", "spelling")
	wantEqual(t, "no report", p.gate(unreported, production).held(reason.ReportMissing, reason.ApprovalRequired).Risk, contract.High)

	typo := p.ci.request(p.passed(p.having(p.submit("docs"), "totals=1"), "spelling"), production).admitted()
	wantList(t, "what is untouched", pluck(typo.Untouched, func(c api.Claim) string { return c.Contract }), orders)
	wantText(t, "the page", p.reviewer.signIn().open(typo.URL).text(), "Untouched, so no part of the risk")
}

func TestAContractThatStandsOnAnAttestationIsUntouched(t *testing.T) {
	t.Parallel()
	for everyRevision, want := range map[bool]contract.Risk{false: contract.Standard, true: contract.High} {
		p := newProject(t)
		p.setProduction("by_risk: {}")
		first := p.built(contractOf(inWords("totals").checked(checkDoc{Method: contract.Review, EveryRevision: everyRevision})).withRisk(contract.High))
		p.requester.attest(first, evidence.Satisfies).ok()
		p.ship(first)
		next := p.submit()
		p.requester.attest(next, evidence.Satisfies).ok()
		wantEqual(t, "the risk", p.gate(next, production).held(reason.ApprovalRequired).Risk, want)
	}
}

func TestSubmittingAChangeTwiceDoesNotLeaveItsContractUntouched(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, inFolders("totals").withRisk(contract.High))
	second := p.member("second", access.Reviewer)
	ship := func(c api.Candidate) {
		second.approve(p.reviewer.approve(p.ci.request(c, production).ok()).ok()).admitted()
	}
	ship(p.passed(p.having(p.submit(orders), "totals=1"), "totals"))
	p.agree("misc", promising("spelling").withRisk(contract.Low))
	unreviewed := p.passed(p.having(p.submit(), "totals=2"), "totals")

	again := p.passed(p.having(p.submit("misc"), "totals=2"), "spelling")
	p.wantReused(again, "totals", unreviewed)
	wantEqual(t, "files that differ from what is live", p.gate(again, production).ok().Risk, contract.High)
	ship(again)
	wantEqual(t, "once they are live", p.gate(p.having(p.submit(), "totals=2"), production).ok().Risk, contract.Standard)
	wantEqual(t, "going back to older files", p.gate(p.having(p.submit(), "totals=1"), production).ok().Risk, contract.High)
}
