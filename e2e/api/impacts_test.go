package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// impacted returns a candidate that lacks nothing in staging but the assessment of an impact.
func impacted(p *Project) (api.Candidate, api.Impact) {
	p.T.Helper()
	c := p.Tested(Promising("totals", "dates"))
	impact := p.CI.Raise(c, TraceOn("totals")).Answers(http.StatusCreated)
	WantEqual(p.T, "the reason's impact", TheOnly(p.T, p.Gate(c, Staging).Held(reason.ImpactUnresolved).Reasons).Impact, impact.ID)
	return c, impact
}

func TestRepeatedImpactsAreMerged(t *testing.T) {
	p := ParallelProject(t)
	c, in := p.Tested(Promising("totals")), TraceOn("totals")
	Together(func() { p.CI.Raise(c, in).OK() }, func() { p.Agent.Raise(c, in).OK() }, func() { p.Reviewer.Raise(c, in).OK() })
	impact := TheOnly(t, ListOf[api.Impact](p.Admin, "/impacts"))
	p.Reviewer.Assess(impact, record.Retain).Answers(http.StatusCreated)
	p.Reviewer.Assess(impact, record.Retain).Answers(http.StatusOK)
	WantEqual(t, "a repeat", p.CI.Raise(c, in).Answers(http.StatusOK).ID, impact.ID)
	p.Gate(c, Staging).Admitted()

	in.Reason = "And a third page."
	p.CI.Raise(c, in).Answers(http.StatusCreated)
	p.Gate(c, Staging).Held(reason.ImpactUnresolved)
}

func TestAnImpactNamesWhatIsWrongWithIt(t *testing.T) {
	p := ParallelProject(t)
	c, other := p.Built(Promising("totals")), p.Submit(Orders)
	report, upload := p.CI.Report(other, ChangesSince("base")).OK(), p.CI.Upload(other, Passing("totals")).OK()
	for _, wrong := range []struct {
		field string
		spoil func(*api.NewImpact)
	}{
		{"obligation", func(in *api.NewImpact) { in.Obligation = Orders + "/terms" }},
		{"obligation", func(in *api.NewImpact) { in.Obligation = "totals" }},
		{"basis", func(in *api.NewImpact) { in.Basis = "hunch" }},
		{"reason", func(in *api.NewImpact) { in.Reason = " " }},
		{"observation", func(in *api.NewImpact) { in.Observation = "" }},
		{"observation", func(in *api.NewImpact) { in.Report = report.ID }},
		{"report", func(in *api.NewImpact) { in.Observation, in.Report = "", report.ID }},
		{"evidence", func(in *api.NewImpact) { in.Observation, in.Evidence = "", upload.ID }},
	} {
		in := TraceOn("totals")
		wrong.spoil(&in)
		p.CI.Raise(c, in).Invalid(wrong.field)
	}
	WantEqual(t, "the backlog", p.Admin.Backlog().Waiting, 0)
}

func TestWhoMayAssess(t *testing.T) {
	p := ParallelProject(t)
	c, impact := impacted(p)
	p.Member("owner", access.Reviewer).Assess(impact, record.Retain).Refused(problem.Forbidden)
	p.Verifier(access.SelfReported).Assess(impact, record.Retain).Refused(problem.Forbidden)

	impact = p.Verifier(access.SeparateContext, Staging).Assess(impact, record.Retain).OK()
	WantList(t, "where it still waits", impact.OpenIn, Production)
	WantEqual(t, "the backlog", p.Admin.Backlog().Waiting, 1)
	p.Gate(c, Staging).Admitted()
	p.Gate(c, Production).Held(reason.ImpactUnresolved, reason.ApprovalRequired)

	seen := impact
	impact = p.Reviewer.Assess(impact, record.Retest).OK()
	p.Member("second", access.Reviewer).Assess(seen, record.Retain).Refused(problem.Stale)
	p.CI.Assess(impact, record.Retain).Refused(problem.Conflict)
}

func TestRepairRejectsUntilItIsTakenBack(t *testing.T) {
	p := ParallelProject(t)
	c, impact := impacted(p)
	held := p.CI.Request(c, Staging).Held(reason.ImpactUnresolved)
	impact = p.Reviewer.Assess(impact, record.Repair).OK()
	WantText(t, "the reason", TheOnly(t, p.Reload(held).Rejected(reason.EvidenceViolated).Reasons).Message, "I read the trace.")
	p.Gate(p.Passed(c, "totals"), Staging).Rejected(reason.EvidenceViolated)
	WantEqual(t, "the check", p.Admin.CheckState(c, Staging, "totals").Status, reason.EvidenceViolated)

	p.Reviewer.Assess(impact, record.Retain).OK()
	p.CI.Request(c, Staging).Admitted()
}

func TestAQuestionHoldsAndThenAsksForAnotherAssessment(t *testing.T) {
	p := ParallelProject(t)
	p.Ship(p.Tested(Promising("totals")))
	c := p.Passed(p.Submit(), "totals")
	impact := p.Reviewer.Assess(p.CI.Raise(c, TraceOn("totals")).OK(), record.AskQuestion).OK()
	p.Gate(c, Production).Held(reason.QuestionOpen, reason.ApprovalRequired)
	WantList(t, "the requester's inbox", p.Requester.Inbox(), api.ToAnswer)
	WantEqual(t, "the backlog", p.Admin.Backlog().Waiting, 0)

	p.Requester.Dismiss(api.Question{ID: impact.Assessments[0].Question}).OK()
	p.Gate(c, Production).Held(reason.ImpactUnresolved, reason.ApprovalRequired)
	WantEqual(t, "the backlog", p.Admin.Backlog().Waiting, 1)
	p.CI.Assess(impact, record.Retain).OK()
	p.Ship(c)
}

func TestAnImpactFollowsItsObligation(t *testing.T) {
	p := ParallelProject(t)
	c, impact := impacted(p)
	optional := TestedBy("totals")
	optional.Strength = contract.Should
	p.Agree(Orders, ContractOf(optional, TestedBy("dates")))
	p.Gate(p.Resubmit(c, Orders), Staging).Admitted()
	p.Reviewer.Assess(impact, record.Retain).Refused(problem.Stale)
	WantTrue(t, "it waits under the new wording", TheOnly(t, p.Admin.Backlog().Oldest).Reworded)

	p.Agree(Orders, Promising("dates"))
	p.Resubmit(c, Orders)
	WantEqual(t, "its status", p.Admin.Impact(impact).Status, api.ImpactLapsed)
	p.Reviewer.Assess(impact, record.Retain).Refused(problem.Conflict)
}

func TestAnImpactIsAssessedOnTheHeldPage(t *testing.T) {
	p := ParallelProject(t)
	c, reviewer := p.Tested(Promising("totals")), p.Reviewer.SignIn()
	reviewer.Open(p.Path("candidates", c.ID)).Form("/impacts").Set("obligation", "orders/totals").Set("observation", "The log of <b>Monday</b>").
		Set("basis", "trace").Set("reason", "Two pages were read.").Submit().Follow().Answers(http.StatusOK)
	held := p.CI.Request(c, Staging).Held(reason.ImpactUnresolved)
	page := reviewer.Open(p.Path("transitions", held.ID))
	refused := page.Form("/assessments").Set("reason", "Both are tested.").Submit().Answers(http.StatusUnprocessableEntity)
	refused.Form("/assessments").Set("outcome", "retain").Submit().Confirm().Answers(http.StatusSeeOther)
	p.Reload(held).Admitted()

	detail := Get[api.CandidateDetail](p.Admin, "/candidates/"+c.ID).OK()
	WantText(t, "the impact's page", reviewer.Open(TheOnly(t, detail.Impacts).URL).Text(), "The evidence stands", "Both are tested.", "The log of <b>Monday</b>")
	edges := strings.Join(Pluck(detail.Lineage.Edges, func(e api.Edge) string {
		return strings.Split(e.From, "_")[0] + " " + e.Relation + " " + strings.Split(e.To, "_")[0]
	}), ", ")
	WantText(t, "the lineage", edges, "candidate raises impact", "impact assessed_by assessment", "assessment weighed_in decision")
	events := Pluck(detail.Timeline, func(e api.Event) api.EventKind { return e.Kind })
	WantTrue(t, "the timeline has both", slices.Contains(events, api.EventImpact) && slices.Contains(events, api.EventAssessed))
}

func TestAnImpactIsToldWithNothingHeld(t *testing.T) {
	t.Parallel()
	p := StartServer(t, AllowLoopback).NewProject(t)
	c, hooks := p.Tested(Promising("totals")), StartReceiver(t, http.StatusOK)
	p.AddChannel(record.Slack, hooks)
	p.CI.Raise(c, TraceOn("totals")).OK()
	Eventually(t, "the channel hears of it", func() bool {
		return slices.ContainsFunc(hooks.All(), func(h WebhookCall) bool { return strings.Contains(string(h.Body), "A second page is now read.") })
	})

	p.Ship(p.Passed(p.Submit(Orders), "totals"))
	WantList(t, "the inbox, once a release has passed it by", p.Reviewer.Inbox())
	WantEqual(t, "the backlog", p.Admin.Backlog().Waiting, 1)
}

func TestAnImpactThatWaitsAgainIsBackInTheBacklog(t *testing.T) {
	p := ParallelProject(t)
	_, impact := impacted(p)
	assessor := p.Verifier(access.Deterministic)
	assessor.Assess(impact, record.Retain).OK()
	p.Ship(p.Passed(p.Submit(Orders), "totals", "dates"))
	WantEqual(t, "the backlog", p.Admin.Backlog().Waiting, 0)
	p.Admin.Delete("/tokens/" + assessor.ID + "?compromised=true").Answers(http.StatusNoContent)
	WantEqual(t, "the backlog, though a release has passed it by", TheOnly(t, p.Admin.Backlog().Oldest).ID, impact.ID)
}
