package pages_test

import (
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func wantInOrder(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%s lacks %q at its place: %s", what, part, text)
		}
		rest = after
	}
}

func TestQueueTellsHeldReleasesApart(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals", "dates").WithRisk(contract.High))
	submit := func(subject string) api.Candidate {
		return p.Agent.Submit(api.NewCandidate{Revision: FreshRevision(), Contracts: []string{Orders}, Subject: subject, Authors: api.Names{p.Email("requester")}}).OK()
	}
	green := p.CI.Request(p.Passed(submit("Show the totals"), "totals", "dates"), Production).OK()
	p.Member("second", access.Reviewer).Approve(green).OK()
	p.CI.Request(submit("Try it out"), Staging).OK()
	p.CI.Request(submit("Sort by date"), Production).OK()
	conflicted := p.Passed(submit("Round the totals"), "totals")
	p.CI.Upload(conflicted, Failing("totals")).OK()
	p.CI.Request(conflicted, Production).OK()

	v := p.Reviewer.SignIn()
	for _, path := range []string{"/inbox", p.Path("transitions"), p.Path("transitions") + "?limit=1", p.Path()} {
		wantInOrder(t, path, v.Open(path).Answers(200).Text(), "3 releases held",
			"Round the totals", "Requester", "Both failed and passed, and 1 more", "High risk", "1 of 2 checks failed", "0 of 2 approvals",
			"Sort by date", "Not checked yet", "0 of 2 checks passed",
			"Show the totals", "Needs only approval", "2 checks passed", "1 of 2 approvals")
	}
	for _, query := range []string{"?q=try", "?environment=staging"} {
		text := v.Open(p.Path("transitions")+query).Says("1 release held for staging", "Try it out").Text()
		WantTrue(t, query+" leaves the other queue out", !strings.Contains(text, "Sort by date"))
	}
}

func TestRequestersMeetNoRevisionIdInTheInboxOrTheOverview(t *testing.T) {
	p := ParallelProject(t)
	claimed, bare := p.Tested(Promising("totals")), p.Submit()
	p.CI.Request(claimed, Production).OK()
	p.CI.Request(bare, Production).OK()
	title := p.Requester.Contract(Orders).OK().Title
	for _, path := range []string{"/inbox", p.Path()} {
		text := p.Requester.SignIn().Open(path).Says(title).Says("a change with no description").Text()
		for _, words := range []string{api.ShortRevision(claimed.Revision), api.ShortRevision(bare.Revision), "0 of 1 approval"} {
			WantTrue(t, path+" lacks "+words, !strings.Contains(text, words))
		}
	}
	p.Reviewer.SignIn().Open("/inbox").Says(title + " (revision " + api.ShortRevision(claimed.Revision) + ")")
}

func TestARequestThatGoesLiveAgainIsNews(t *testing.T) {
	p := ParallelProject(t)
	ship := func(c api.Candidate) { p.CI.Deploy(p.Ship(c).Release, api.Succeeded).OK() }
	news := func() api.News { return Get[api.Inbox](p.Requester.AtRoot(), "/inbox").OK().News[0] }
	ship(p.Tested(Promising("totals")))
	p.Agree("returns", Promising("refunds"))
	ship(p.Passed(p.Submit("returns"), "totals", "refunds"))
	first := news()
	WantText(t, "the first news", first.Title, "Live in production")

	p.CI.Deploy(p.CI.RollBack("").Admitted().Release, api.Succeeded).OK()
	out := news()
	WantText(t, "the news of the rollback", out.Title, "Taken out of production")
	mended := p.Reviewer.Approve(p.CI.Request(p.Passed(p.Submit("returns"), "totals", "refunds"), Production).OK()).Admitted()
	p.CI.Deploy(mended.Release, api.Succeeded).OK()
	again := news()
	WantText(t, "the news of its return", again.Title, "Live again in production")
	WantTrue(t, "it is dated by its return", again.URL == first.URL && again.At.After(out.At))
	ship(p.Passed(p.Submit(), "totals", "refunds"))
	WantEqual(t, "the news after another release", news(), again)
}

func TestFollowUpsAndRunsAreNamedByWhatTheyAreAbout(t *testing.T) {
	p := ParallelProject(t)
	title := p.Agree(Orders, Promising("totals").WithEffects(OrdinaryEffects())).Title
	c := p.Agent.Submit(api.NewCandidate{Revision: FreshRevision(), Contracts: []string{Orders}, Subject: "Show the totals"}).OK()
	release := p.Reviewer.Waive(p.CI.Request(c, Production).OK(), reason.EvidenceMissing).Admitted().Release
	v := p.Reviewer.SignIn()
	v.Open("/inbox").Says("A check was waived to release “Show the totals” to production")
	for _, path := range []string{p.Path(), p.Path("residuals"), TheOnly(t, ListOf[api.Residual](p.Reviewer, "/residuals")).URL} {
		v.Open(path).Says("A waiver let “Show the totals” into production")
	}

	p.Agent.StartRun(api.NewRun{Release: release}).OK()
	run := p.Agent.StartRun(api.NewRun{Contract: Orders, Environment: Production}).OK()
	first := p.Agent.AskEffect(run, ReadList).OK()
	p.Agent.AskEffect(run, WriteList).OK()
	named := "Work on “" + title + "”, starting with " + first.Operation + " " + first.Target
	v.Open(p.Path("runs")).Says(named, "Work on the release in production")
	v.Open(run.URL).Says(named)
}
