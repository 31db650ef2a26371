package e2e

import (
	"net/http"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestImportedPassesDoNotOutrunTheirImpacts(t *testing.T) {
	t.Parallel()
	for _, outcome := range []record.Outcome{"", record.Retain, record.Retest, record.Repair} {
		t.Run("assessed "+string(outcome), func(t *testing.T) {
			p, theirs := twoProjects(t)
			c := theirs.tested(promising("totals"))
			raised := theirs.ci.raise(c, traceOn("totals")).ok()
			if outcome != "" {
				theirs.reviewer.assess(raised, outcome).ok()
			}
			wantEqual(t, "the impacts that came", p.ci.imports(theirs.parcel()).ok().Impacts, 1)
			p.gate(p.adopt(c), production).held(reason.ImpactUnresolved, reason.ApprovalRequired)
			p.ci.imports(theirs.parcel()).answers(http.StatusOK)
			theirs.ci.imports(p.parcel()).answers(http.StatusOK)
		})
	}
}

func TestALaterImportBringsALaterObjection(t *testing.T) {
	p, theirs := twoProjects(t)
	c := theirs.tested(promising("totals"))
	raised := theirs.ci.raise(c, traceOn("totals")).ok()
	p.ci.imports(theirs.parcel()).ok()
	c = p.adopt(c)
	here := theOnly(t, listOf[api.Impact](p.admin, "/impacts"))
	p.reviewer.signIn().open(p.path("impacts", here.ID)).answers(http.StatusOK)
	p.reviewer.assess(here, record.Retain).ok()
	p.gate(c, production).held(reason.ApprovalRequired)

	theirs.reviewer.assess(raised, record.Repair).ok()
	p.ci.imports(theirs.parcel()).ok()
	p.gate(c, production).held(reason.ImpactUnresolved, reason.ApprovalRequired)
	verifiesOffline(t, p)
}

func TestAnImporterCannotWithdrawAQuestion(t *testing.T) {
	p, theirs := twoProjects(t)
	questionBy(theirs, theirs.requester)
	p.agent.imports(theirs.parcel()).ok()
	question := theOnly(t, listOf[api.Question](p.admin, "/questions"))
	wantText(t, "the refusal", p.agent.withdrawQuestion(question).refused(problem.Forbidden).Detail, "imported")
	p.requester.answer(question, "yes").ok()
}

func TestCoverageThatWasSetAsideThereCoversNothingHere(t *testing.T) {
	p, theirs := twoProjects(t)
	c := theirs.measured(contract.Coverage)
	report := theirs.ci.upload(c, lcovOf("src/cart.js", "++++")).ok()
	p.ci.imports(theirs.parcel()).ok()
	p.gate(p.adopt(c), production).held(reason.ApprovalRequired)

	theirs.reviewer.classify(report, record.VerifierDefect).ok()
	for _, importer := range []*project{p, newProject(t)} {
		importer.ci.imports(theirs.parcel()).ok()
		if importer != p {
			importer.adopt(c)
		}
		importer.gate(importer.arrived(c), production).held(reason.EvidenceUnresolved, reason.ApprovalRequired)
	}
	verifiesOffline(t, p)
}
