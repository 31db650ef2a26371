package pages_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestBrowserSaysLiveOnlyOfWhatRuns(t *testing.T) {
	t.Parallel()
	b, p := OpenTab(t), NewProject(t)
	Tell(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.Resize(Phone)
	b.Become(p.Requester.SignIn())
	deployer := p.Member("on-call", access.Deployer)
	reads := func(progress api.Progress, toDeploy bool, words ...string) api.Contract {
		t.Helper()
		b.Open(p.Server.URL + p.Path("contracts", Orders))
		b.Sees(words...)
		got := p.Requester.Contract(Orders).OK()
		WantEqual(t, "the progress at "+words[0], got.Progress, progress)
		WantEqual(t, "live in production", slices.Contains(got.LiveIn, Production), progress == api.Live)
		WantEqual(t, "in the deployer's inbox", slices.Contains(deployer.Inbox(), api.ToDeploy), toDeploy)
		return got
	}
	hears := func(words ...string) {
		t.Helper()
		b.Open(p.Server.URL + "/inbox")
		b.SeesUnder("News", words...)
		inbox := Get[api.Inbox](p.Requester.AtRoot(), "/inbox").OK()
		WantEqual(t, "the news at "+words[0], len(inbox.News), 1)
		WantTrue(t, "no follow-up is shown", !slices.ContainsFunc(inbox.Waiting, func(item api.InboxItem) bool { return item.Kind == api.ToClose }))
	}

	first := p.Ship(p.Tested(Promising("totals"))).Release
	reads(api.Released, false, "It was released to production")
	WantTrue(t, "released is the last step", !shows(b, "Live\n"))
	WantEqual(t, "the news of what is only released", len(Get[api.Inbox](p.Requester.AtRoot(), "/inbox").OK().News), 0)
	p.CI.Deploy(first, api.Failed).OK()
	reads(api.Released, true, "It is not live in production: its deployment failed.", "to deploy it to production")
	b.Open(p.Server.URL + "/inbox")
	b.Use("Waiting on others")
	b.Sees("Its deployment failed. It waits for a deployer.")
	p.CI.Deploy(first, api.Succeeded).OK()
	since := reads(api.Live, false, "It went live in production").Presence[0].Since
	hears("Live in production")
	b.Sees("Nothing is waiting for you.")
	WantEqual(t, "the news of someone who did not ask", len(Get[api.Inbox](p.Reviewer.AtRoot(), "/inbox").OK().News), 0)

	p.CI.Upload(p.Submit(Orders), Failing("totals")).OK()
	reads(api.Live, false, "the build that is live")
	WantTrue(t, "a newer build's failure is not the live one's", !shows(b, "Failed"))
	p.CI.Deploy(p.Ship(p.Passed(p.Submit(), "totals")).Release, api.Succeeded).OK()
	WantEqual(t, "since when, after another release", reads(api.Live, false, "It went live").Presence[0].Since, since)

	change := p.Propose(Orders, Promising("totals", "dates"))
	WantEqual(t, "the change", reads(api.Live, false, "It went live in production").Change, api.Asked)
	totals, dates := change.Clauses[0].Obligation.Statement, change.Clauses[1].Obligation.Statement
	b.SeesUnder("What is live", totals)
	b.SeesUnder("What is being changed", "A change is proposed", dates)
	p.Requester.Accept(change).OK()
	second := p.Ship(p.Passed(p.Submit(Orders), "totals", "dates")).Release
	reads(api.Live, true, "The change is released to production, and is not live there until it is deployed.")
	p.CI.Deploy(second, api.Failed).OK()
	reads(api.Live, true, "It went live in production", "The change is not live in production: its deployment failed.")
	p.CI.Deploy(second, api.Succeeded).OK()
	WantEqual(t, "the change, once it is live", reads(api.Live, false, dates).Change, "")

	back := p.CI.RollBack("").Admitted().Release
	reads(api.Released, true, "The change is not live in production: its release was rolled back.")
	hears("out of production", "rolled back")
	p.CI.Deploy(back, api.Succeeded).OK()
	hears("A change was taken out of production", "rolled back")
	WantEqual(t, "the version after the rollback", reads(api.Live, false, "It went live").Current.Version, 1)

	bypass := Post[api.RevisionDeployment](p.CI, "/deployments", api.NewRevisionDeployment{Environment: Production, Revision: "by-hand", Outcome: api.Succeeded}).OK()
	reads(api.Released, true, "something that was not released was deployed there")
	hears("May not be live in production")
	p.Reviewer.SignIn().Open(bypass.URL).Says("by-hand was deployed to production without the gate")
	p.Reviewer.SignIn().Open(p.Path()).Says("What runs here is by-hand")
	p.CI.Deploy(back, api.Succeeded).OK()
	p.CI.WithdrawRelease(back).OK()
	reads(api.Verified, false, "It is not live in production: its release was withdrawn.", "decide whether it goes back to production")
	hears("Taken out of production", "withdrawn")

	revert := p.Agent.Submit(api.NewCandidate{Revision: strings.Repeat("ab", 20), Deleted: api.Names{Orders}}).OK()
	p.CI.Deploy(p.Reviewer.Waive(p.CI.Request(revert, Production).OK(), reason.EvidenceMissing).Admitted().Release, api.Succeeded).OK()
	reads(api.Agreed, false, "a later release took the work out again", "retire it, or ask for it to be put back")
	hears("Taken out of production", "does not have it")
	p.WantAudited()
}
