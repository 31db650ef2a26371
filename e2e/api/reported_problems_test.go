package api_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestAProblemIsFixedOnlyWhileItsFixIsLive(t *testing.T) {
	p := ParallelProject(t)
	p.CI.Deploy(p.Ship(p.Tested(Promising("totals"))).Release, api.Succeeded).OK()
	id := p.Requester.ReportProblem("totals", "Page two is not ours.").OK().ID
	WantEqual(t, "the same report again", p.Requester.ReportProblem("totals", "Page two is not ours.").OK().ID, id)
	is := func(when string, status api.ProblemStatus) api.ProblemDetail {
		t.Helper()
		got := p.Admin.ReadProblem(id)
		WantEqual(t, "the problem "+when, got.Status, status)
		WantEqual(t, "whether it is work "+when, len(p.Agent.InboxOf(api.ToBuild)) > 0, status == api.ProblemOpen)
		WantEqual(t, "whether its reporter is asked "+when, len(p.Requester.InboxOf(api.ToConfirm)) > 0, status == api.ProblemFixed)
		return got
	}
	deploy := func(release string) string { return p.CI.Deploy(release, api.Succeeded).OK().ID }

	empty := p.Ship(p.Passed(p.Fixing(id), "totals"))
	WantText(t, "the gate's reply", TheOnly(t, empty.Problems).Here, "shows no new passing test")
	WantEqual(t, "the release's reply", TheOnly(t, p.Release(deploy(empty.Release)).Problems).Text, "Page two is not ours.")
	is("after a claim alone", api.ProblemOpen)

	fix := p.Ship(p.Passed(p.Fixing(id), "totals", "totals of page two")).Release
	is("before the fix is deployed", api.ProblemOpen)
	deploy(fix)
	WantList(t, "where the fix is", is("once it is", api.ProblemFixed).Fix.LiveIn, Production)
	deploy(p.CI.RollBack("").Admitted().Release)
	WantTrue(t, "the fix is lost", is("after a rollback", api.ProblemOpen).Fix.Lost)
	deploy(p.Ship(p.Passed(p.Submit(), "totals", "totals of page two")).Release)
	is("once a later release has the fix", api.ProblemFixed)

	p.Agent.ReopenProblem(id, "It is not.").Refused(problem.Forbidden)
	p.Requester.ReopenProblem(id, "Page three is not ours either.").OK()
	deploy(p.Ship(p.Passed(p.Fixing(id), "totals", "totals of page two")).Release)
	is("after reopening, with the same test", api.ProblemOpen)
	deploy(p.Ship(p.Passed(p.Fixing(id), "totals", "totals of page two", "totals of page three")).Release)
	is("with another", api.ProblemFixed)
	p.Requester.CloseProblem(id, "").OK()
	is("once its reporter says so", api.ProblemClosed)
	WantEqual(t, "the next release's problems", len(p.Ship(p.Passed(p.Submit(), "totals", "totals of page two", "totals of page three")).Problems), 0)
	p.WantVerified()
	p.WantReplayed()
}

func TestTheTestsOfAReleaseThatWasTakenOutShowNoFix(t *testing.T) {
	t.Parallel()
	for name, takeOut := range map[string]func(p *Project, release string){
		"withdrawn":   func(p *Project, release string) { p.CI.WithdrawRelease(release).OK() },
		"rolled back": func(p *Project, _ string) { p.CI.RollBack("").Admitted() },
	} {
		t.Run(name, func(t *testing.T) {
			p := ParallelProject(t)
			p.Ship(p.Tested(Promising("totals")))
			takeOut(p, p.Ship(p.Passed(p.Submit(), "totals", "totals of page two")).Release)
			id := p.Requester.ReportProblem("totals", "Page two was not ours.").OK().ID
			p.Ship(p.Passed(p.Fixing(id), "totals", "totals of page two"))
			WantEqual(t, "the problem, with the same tests", p.Admin.ReadProblem(id).Status, api.ProblemOpen)
			p.Ship(p.Passed(p.Fixing(id), "totals", "totals of page two", "totals of another account"))
			WantEqual(t, "the problem, with a new one", p.Admin.ReadProblem(id).Status, api.ProblemFixed)
			p.WantReplayed()
		})
	}
}

func TestARequestThatIsReleasedOnlyByBeingIncludedCanHaveAProblem(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals"))
	p.Agree("shop", Promising("cart").Including(Orders+"@1"))
	p.Ship(p.Passed(p.Submit("shop"), "cart", "totals"))
	id := p.Requester.ReportProblem("totals", "Page two is not ours.").OK().ID
	later := p.Ship(p.Passed(p.Fixing(id), "cart", "totals")).Release
	WantEqual(t, "what a later release shows", TheOnly(t, Get[api.Release](p.Admin, "/releases/"+later).OK().Problems).ID, id)
	WantEqual(t, "the problem, with the same tests", p.Admin.ReadProblem(id).Status, api.ProblemOpen)
	p.Ship(p.Passed(p.Fixing(id), "cart", "totals", "totals of page two"))
	WantEqual(t, "the problem, with a new one", p.Admin.ReadProblem(id).Status, api.ProblemFixed)
	p.WantReplayed()
}

func TestWhoReportsAndClosesAProblem(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals"))
	p.Requester.ReportProblem("totals", "It is wrong.").Refused(problem.Conflict)
	c := p.Passed(p.Submit(Orders), "totals")
	p.Requester.ReportProblem("dates", "It is wrong.").Invalid("obligation")
	p.Requester.ReportProblem("totals", " ").Invalid("text")
	Post[api.None](p.Requester, "/contracts/"+Orders+"/problems", api.NewProblem{Text: "See this.", Picture: "PHN2Zy8+"}).Invalid("picture")
	p.Agent.Submit(api.NewCandidate{Revision: FreshRevision(), Fixes: api.Names{"problem_none"}}).Invalid("fixes[0]")

	reported := p.Requester.ReportProblem("totals", Customer+" sees the wrong total.").OK()
	held := p.CI.Request(c, Staging).Held(reason.ProblemOpen)
	p.Member("colleague", access.Requester).CloseProblem(reported.ID, "It is fine.").Refused(problem.Forbidden)
	p.Member("owner", access.Reviewer).CloseProblem(reported.ID, "It is fine.").Refused(problem.Forbidden)
	p.Reviewer.CloseProblem(reported.ID, "").Invalid("comment")
	p.Reviewer.CloseProblem(reported.ID, "That is the tax.").OK()
	p.Reload(held).Admitted()
	WantEqual(t, "what its reporter is told", TheOnly(t, ListOf[api.InboxItem](p.Requester.AtRoot(), "/inbox")).Text, "That is the tax.")
	p.Requester.CloseProblem(reported.ID, "").OK()
	WantList(t, "their inbox, once they have taken note", p.Requester.Inbox())

	WantEqual(t, "the picture", Get[json.RawMessage](p.Admin, "/problems/"+reported.ID+"/picture").Status, 200)
	p.Admin.Erase(reported.Comment).OK()
	Get[json.RawMessage](p.Admin, "/problems/"+reported.ID+"/picture").Refused(problem.Gone)
	WantTrue(t, "its words are gone", !strings.Contains(string(MustJSON(p.Admin.ReadProblem(reported.ID)))+string(MustJSON(p.Records())), Customer))
	p.WantVerified()

	p.Requester.ReopenProblem(reported.ID, "It is not the tax.").OK()
	p.Requester.Retire(p.Agent.Contract(Orders).OK()).OK()
	WantEqual(t, "a retired request's problem", p.Admin.ReadProblem(reported.ID).Status, api.ProblemClosed)
	WantList(t, "the implementers' inbox", p.Agent.Inbox())
}

func TestWhatARequesterSaysWaitsForThoseWhoBuild(t *testing.T) {
	p := ParallelProject(t)
	p.Ship(p.Tested(Promising("totals")))
	const request = "/contracts/" + Orders
	p.Reviewer.Comment(request, "It reads well.").OK()
	WantList(t, "after a reviewer's comment", p.Agent.Inbox())
	p.Requester.Comment(request, "Two per cent of what?").OK()
	p.Requester.Comment(request, "And from when?").OK()
	p.Reviewer.Comment(request, "I wonder too.").OK()
	WantText(t, "their one item", TheOnly(t, ListOf[api.InboxItem](p.Agent.AtRoot(), "/inbox")).Text, "of what?", "from when?")
	p.Agent.Comment(request, "Of the total, from May.").OK()
	WantList(t, "after their reply", p.Agent.Inbox())

	question := p.Requester.Ask(Orders, YesOrNo()).OK()
	WantList(t, "the asker's inbox", p.Requester.Inbox())
	WantList(t, "the implementers'", p.Agent.Inbox(), api.ToBuild)
	WantEqual(t, "whose turn it is", TheOnly(t, p.Requester.Contract(Orders).OK().WaitingFor).Role, access.Implementer)
	page := p.Requester.SignIn().Open(p.Path("contracts", Orders)).Says("those who build", "reply to a question")
	WantTrue(t, "the page does not give the asker the turn", !strings.Contains(page.Text(), "Your turn"))
	p.Agent.Comment("/questions/"+question.ID, "They do today. Should they?").OK()
	WantTrue(t, "it is the asker's turn after the reply", TheOnly(t, p.Requester.Contract(Orders).OK().WaitingFor).Yours)
	WantList(t, "the asker's, after the reply", p.Requester.Inbox(), api.ToAnswer)
	WantList(t, "the implementers', after it", p.Agent.Inbox())
}
