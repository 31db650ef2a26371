package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// impacted returns a candidate that lacks nothing in staging but the assessment of an impact.
func (p *project) impacted() (api.Candidate, api.Impact) {
	p.t.Helper()
	c := p.tested(promising("totals", "dates"))
	impact := p.ci.raise(c, traceOn("totals")).answers(http.StatusCreated)
	wantEqual(p.t, "the reason's impact", theOnly(p.t, p.gate(c, staging).held(reason.ImpactUnresolved).Reasons).Impact, impact.ID)
	return c, impact
}

func TestRepeatedImpactsAreMerged(t *testing.T) {
	p := parallelProject(t)
	c, in := p.tested(promising("totals")), traceOn("totals")
	together(func() { p.ci.raise(c, in).ok() }, func() { p.agent.raise(c, in).ok() }, func() { p.reviewer.raise(c, in).ok() })
	impact := theOnly(t, listOf[api.Impact](p.admin, "/impacts"))
	p.reviewer.assess(impact, record.Retain).answers(http.StatusCreated)
	p.reviewer.assess(impact, record.Retain).answers(http.StatusOK)
	wantEqual(t, "a repeat", p.ci.raise(c, in).answers(http.StatusOK).ID, impact.ID)
	p.gate(c, staging).admitted()

	in.Reason = "And a third page."
	p.ci.raise(c, in).answers(http.StatusCreated)
	p.gate(c, staging).held(reason.ImpactUnresolved)
}

func TestAnImpactNamesWhatIsWrongWithIt(t *testing.T) {
	p := parallelProject(t)
	c, other := p.built(promising("totals")), p.submit(orders)
	report, upload := p.ci.report(other, changesSince("base")).ok(), p.ci.upload(other, passing("totals")).ok()
	for _, wrong := range []struct {
		field string
		spoil func(*api.NewImpact)
	}{
		{"obligation", func(in *api.NewImpact) { in.Obligation = orders + "/terms" }},
		{"obligation", func(in *api.NewImpact) { in.Obligation = "totals" }},
		{"basis", func(in *api.NewImpact) { in.Basis = "hunch" }},
		{"reason", func(in *api.NewImpact) { in.Reason = " " }},
		{"observation", func(in *api.NewImpact) { in.Observation = "" }},
		{"observation", func(in *api.NewImpact) { in.Report = report.ID }},
		{"report", func(in *api.NewImpact) { in.Observation, in.Report = "", report.ID }},
		{"evidence", func(in *api.NewImpact) { in.Observation, in.Evidence = "", upload.ID }},
	} {
		in := traceOn("totals")
		wrong.spoil(&in)
		p.ci.raise(c, in).invalid(wrong.field)
	}
	wantEqual(t, "the backlog", p.admin.backlog().Waiting, 0)
}

func TestWhoMayAssess(t *testing.T) {
	p := parallelProject(t)
	c, impact := p.impacted()
	p.member("owner", access.Reviewer).assess(impact, record.Retain).refused(problem.Forbidden)
	p.verifier(access.SelfReported).assess(impact, record.Retain).refused(problem.Forbidden)

	impact = p.verifier(access.SeparateContext, staging).assess(impact, record.Retain).ok()
	wantList(t, "where it still waits", impact.OpenIn, production)
	wantEqual(t, "the backlog", p.admin.backlog().Waiting, 1)
	p.gate(c, staging).admitted()
	p.gate(c, production).held(reason.ImpactUnresolved, reason.ApprovalRequired)

	seen := impact
	impact = p.reviewer.assess(impact, record.Retest).ok()
	p.member("second", access.Reviewer).assess(seen, record.Retain).refused(problem.Stale)
	p.ci.assess(impact, record.Retain).refused(problem.Conflict)
}

func TestADiscreditedAssessorClearsNothingAndSilencesNothing(t *testing.T) {
	t.Parallel()
	for outcome, want := range map[record.Outcome]api.ImpactStatus{record.Retain: api.ImpactOpen, record.Retest: api.ImpactOpen, record.Repair: "repair"} {
		p := newProject(t)
		c, impact := p.impacted()
		if outcome != record.Retain {
			impact = p.ci.assess(impact, record.Retain).ok()
		}
		p.reviewer.assess(impact, outcome).ok()
		p.agent.submit(api.NewCandidate{Revision: c.Revision, Authors: api.Names{p.email("reviewer")}}).ok()
		wantEqual(t, "the status after "+string(outcome), p.admin.impact(impact).Status, want)
		wantTrue(t, "it is not admitted", p.gate(c, staging).ok().Outcome != record.Admitted)
	}

	p := newProject(t)
	c, impact := p.impacted()
	evaluator := p.verifier(access.Deterministic)
	evaluator.assess(impact, record.Retain).ok()
	p.admin.delete("/tokens/" + evaluator.id + "?compromised=true").answers(http.StatusNoContent)
	p.gate(c, staging).held(reason.ImpactUnresolved)
}

func TestRetestTakesOnlyLaterPassesAndKeepsWhatWentWrong(t *testing.T) {
	p := parallelProject(t)
	c, impact := p.impacted()
	early := passing("totals")
	p.ci.upload(c, early).ok()
	p.reviewer.assess(impact, record.Retest).ok()
	p.ci.upload(c, early).ok()
	wantEqual(t, "the check to run again", theOnly(t, p.gate(c, staging).held(reason.EvidenceStale).Reasons).Check, "totals")
	p.gate(p.passed(c, "totals"), staging).admitted()

	for want, before := range map[reason.Code][]byte{
		reason.EvidenceConflict: failing("totals"), reason.EvidenceUnresolved: junitReport(passedCase("totals"), suiteError),
	} {
		c = p.passed(p.submit(orders), "dates")
		p.ci.upload(c, before, "check=orders/totals").ok()
		p.reviewer.assess(p.ci.raise(c, traceOn("totals")).ok(), record.Retest).ok()
		p.gate(p.passed(c, "totals"), staging).held(want)
	}
}

func TestRepairRejectsUntilItIsTakenBack(t *testing.T) {
	p := parallelProject(t)
	c, impact := p.impacted()
	held := p.ci.request(c, staging).held(reason.ImpactUnresolved)
	impact = p.reviewer.assess(impact, record.Repair).ok()
	wantText(t, "the reason", theOnly(t, p.reload(held).rejected(reason.EvidenceViolated).Reasons).Message, "I read the trace.")
	p.gate(p.passed(c, "totals"), staging).rejected(reason.EvidenceViolated)
	wantEqual(t, "the check", p.admin.checkState(c, staging, "totals").Status, reason.EvidenceViolated)

	p.reviewer.assess(impact, record.Retain).ok()
	p.ci.request(c, staging).admitted()
}

func TestAQuestionHoldsAndThenAsksForAnotherAssessment(t *testing.T) {
	p := parallelProject(t)
	p.ship(p.tested(promising("totals")))
	c := p.passed(p.submit(), "totals")
	impact := p.reviewer.assess(p.ci.raise(c, traceOn("totals")).ok(), record.AskQuestion).ok()
	p.gate(c, production).held(reason.QuestionOpen, reason.ApprovalRequired)
	wantList(t, "the requester's inbox", p.requester.inbox(), api.ToAnswer)
	wantEqual(t, "the backlog", p.admin.backlog().Waiting, 0)

	p.requester.dismiss(api.Question{ID: impact.Assessments[0].Question}).ok()
	p.gate(c, production).held(reason.ImpactUnresolved, reason.ApprovalRequired)
	wantEqual(t, "the backlog", p.admin.backlog().Waiting, 1)
	p.ci.assess(impact, record.Retain).ok()
	p.ship(c)
}

func TestAnImpactFollowsItsObligation(t *testing.T) {
	p := parallelProject(t)
	c, impact := p.impacted()
	optional := testedBy("totals")
	optional.Strength = contract.Should
	p.agree(orders, contractOf(optional, testedBy("dates")))
	p.gate(p.resubmit(c, orders), staging).admitted()
	p.reviewer.assess(impact, record.Retain).refused(problem.Stale)
	wantTrue(t, "it waits under the new wording", theOnly(t, p.admin.backlog().Oldest).Reworded)

	p.agree(orders, promising("dates"))
	p.resubmit(c, orders)
	wantEqual(t, "its status", p.admin.impact(impact).Status, api.ImpactLapsed)
	p.reviewer.assess(impact, record.Retain).refused(problem.Conflict)
}

func TestAnImpactIsAssessedOnTheHeldPage(t *testing.T) {
	p := parallelProject(t)
	c, reviewer := p.tested(promising("totals")), p.reviewer.signIn()
	reviewer.open(p.path("candidates", c.ID)).form("/impacts").set("obligation", "orders/totals").set("observation", "The log of <b>Monday</b>").
		set("basis", "trace").set("reason", "Two pages were read.").submit().follow().answers(http.StatusOK)
	held := p.ci.request(c, staging).held(reason.ImpactUnresolved)
	page := reviewer.open(p.path("transitions", held.ID))
	refused := page.form("/assessments").set("reason", "Both are tested.").submit().answers(http.StatusUnprocessableEntity)
	refused.form("/assessments").set("outcome", "retain").submit().answers(http.StatusSeeOther)
	p.reload(held).admitted()

	detail := get[api.CandidateDetail](p.admin, "/candidates/"+c.ID).ok()
	wantText(t, "the impact's page", reviewer.open(theOnly(t, detail.Impacts).URL).text(), "The evidence stands", "Both are tested.", "The log of <b>Monday</b>")
	edges := strings.Join(pluck(detail.Lineage.Edges, func(e api.Edge) string {
		return strings.Split(e.From, "_")[0] + " " + e.Relation + " " + strings.Split(e.To, "_")[0]
	}), ", ")
	wantText(t, "the lineage", edges, "candidate raises impact", "impact assessed_by assessment", "assessment weighed_in decision")
	events := pluck(detail.Timeline, func(e api.Event) api.EventKind { return e.Kind })
	wantTrue(t, "the timeline has both", slices.Contains(events, api.EventImpact) && slices.Contains(events, api.EventAssessed))
}

func TestAnImpactIsToldWithNothingHeld(t *testing.T) {
	p := parallelProject(t)
	c, hooks := p.tested(promising("totals")), startReceiver(t, http.StatusOK)
	p.addChannel(record.Slack, hooks)
	p.ci.raise(c, traceOn("totals")).ok()
	eventually(t, "the channel hears of it", func() bool {
		return slices.ContainsFunc(hooks.all(), func(h hook) bool { return strings.Contains(string(h.body), "A second page is now read.") })
	})

	p.ship(p.passed(p.submit(orders), "totals"))
	wantList(t, "the inbox, once a release has passed it by", p.reviewer.inbox())
	wantEqual(t, "the backlog", p.admin.backlog().Waiting, 1)
}

func TestAnImpactKeepsAnAttestationFromStanding(t *testing.T) {
	p := parallelProject(t)
	first := p.built(contractOf(inWords("tone")))
	p.requester.upload(first, verdictOn("tone", evidence.Satisfies)).ok()
	p.ci.request(first, staging).admitted()
	next := p.submit()
	p.gate(next, staging).admitted()

	impact := p.ci.raise(first, traceOn("tone")).ok()
	p.gate(next, staging).held(reason.EvidenceMissing)
	p.reviewer.assess(impact, record.Retain).ok()
	p.gate(next, staging).admitted()
}

func TestAnImpactThatWaitsAgainIsBackInTheBacklog(t *testing.T) {
	p := parallelProject(t)
	_, impact := p.impacted()
	assessor := p.verifier(access.Deterministic)
	assessor.assess(impact, record.Retain).ok()
	p.ship(p.passed(p.submit(orders), "totals", "dates"))
	wantEqual(t, "the backlog", p.admin.backlog().Waiting, 0)
	p.admin.delete("/tokens/" + assessor.id + "?compromised=true").answers(http.StatusNoContent)
	wantEqual(t, "the backlog, though a release has passed it by", theOnly(t, p.admin.backlog().Oldest).ID, impact.ID)
}
