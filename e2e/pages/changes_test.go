package pages_test

import (
	"fmt"
	"net/http"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func commitIDs(commits []record.Commit) []string {
	return Pluck(commits, func(c record.Commit) string { return c.ID })
}

func changeWords(changes []api.ChangedCommitment) []string {
	return Pluck(changes, func(c api.ChangedCommitment) string { return fmt.Sprint(c.Change, " ", c.Obligation) })
}

func TestWhatIsNewSinceTheLastRelease(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("dates", "same", "speed", "totals"))
	old := p.Agent.Submit(api.NewCandidate{Revision: FreshRevision(), Subject: "List the orders", Contracts: api.Names{Orders},
		Authors: api.Names{p.Email("ann")}, Commits: []record.Commit{{ID: "aaaaaaa", Subject: "Start"}}}).OK()
	first := p.Ship(p.Passed(old, "dates", "same", "speed", "totals"))
	WantTrue(t, "a first release has nothing before it", first.SinceRelease.Since == nil)

	optional := TestedBy("speed")
	optional.Strength = contract.Should
	p.Agree(Orders, ContractOf(TestedBy("same"), optional, TestedBy("taxes"), TestedBy("totals").Saying("Totals include tax.")).WithRisk(contract.Low))
	c := p.Agent.Submit(api.NewCandidate{Revision: FreshRevision(), Subject: "Add tax", Contracts: api.Names{Orders}, CommitsLeftOut: 3,
		Authors: api.Names{p.Email("ann"), p.Email("bob")},
		Commits: []record.Commit{{ID: "BBBBBBB", Subject: "Look up rates"}, {ID: old.Revision}, {ID: "aaaaaaa"}}}).OK()
	upload := p.CI.Upload(c, Passing("same", "totals")).OK()
	held := p.CI.Request(c, Production).HasStatus(record.Held)

	check := func(since api.SinceRelease) {
		t.Helper()
		WantEqual(t, "the release compared with", since.Release, first.Release)
		WantList(t, "the commitments", changeWords(since.Commitments), "dropped dates", "weakened speed", "weakened ", "changed totals", "added taxes")
		WantList(t, "the commits", commitIDs(since.Commits), c.Revision, "bbbbbbb")
		WantList(t, "the authors", since.Authors, p.Email("bob"))
		WantList(t, "the evidence", since.Evidence, upload.ID)
	}
	check(held.SinceRelease)
	p.Reviewer.SignIn().Open(held.URL).Says("List the orders", "Add tax", "Look up rates", "And 3 more commits", p.Email("bob"),
		"No longer promised", "about dates", "It becomes optional", "The terms of", "The risk goes down", "include tax")
	WantTrue(t, "staging has had no release", p.CI.Request(c, Staging).OK().SinceRelease.Since == nil)

	released := p.Reviewer.Waive(held, held.Reasons[0].Code).Admitted()
	check(released.SinceRelease)
	WantList(t, "a hotfix changes no commitment", changeWords(p.CI.Request(p.Submit(), Production).OK().SinceRelease.Commitments))
	p.CI.WithdrawRelease(released.Release).OK()
	WantEqual(t, "the release before a withdrawn one", p.CI.Request(p.Submit(), Production).OK().SinceRelease.Release, first.Release)
}

func TestCommitsAreNoPartOfACandidate(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	held := p.CI.Request(c, Production).HasStatus(record.Held)
	again := api.NewCandidate{Revision: c.Revision, Commits: []record.Commit{{ID: "abcdef1"}, {ID: "ABCDEF1"}}}
	WantEqual(t, "the candidate", p.Agent.Submit(again).Answers(http.StatusOK).ID, c.ID)
	records := len(p.Ledger())
	p.Agent.Submit(again).OK()
	WantEqual(t, "the records after the same again", len(p.Ledger()), records)
	WantList(t, "the commits", commitIDs(p.Reviewer.Approve(held).Admitted().SinceRelease.Commits), c.Revision, "abcdef1")

	p.Agent.Submit(api.NewCandidate{Revision: c.Revision, Commits: make([]record.Commit, api.MaxCommits+1)}).Invalid("commits")
	p.Agent.Submit(api.NewCandidate{Revision: c.Revision, Commits: []record.Commit{{ID: "a", Subject: "two\nlines"}}}).Invalid("commits[0].subject")
	p.Agent.Submit(api.NewCandidate{Revision: c.Revision, CommitsLeftOut: -1}).Invalid("commits_left_out")
}

// timePasses moves every look in the project an hour back, which ends its visit.
func timePasses(p *Project) {
	p.T.Helper()
	_, err := p.Server.SQL(p.T).Exec(p.T.Context(),
		"UPDATE looks SET latest_at = latest_at - interval '1 hour', earlier_at = earlier_at - interval '1 hour' WHERE project = $1", p.Key)
	NoError(p.T, err)
}

func TestWhatIsNewSinceALookLastsTheVisit(t *testing.T) {
	const news = "New since you last looked"
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	held, v := p.CI.Request(c, Production).HasStatus(record.Held), p.Reviewer.SignIn()
	path := "/transitions/" + held.ID
	sinceLook := func(by *Caller, query string) *api.SinceLook {
		return Get[api.Transition](by, path+query).OK().SinceLook
	}
	refresh := func() WebPage { return v.Do(http.MethodGet, held.URL, nil, http.Header{"Hx-Request": {"true"}}) }

	refresh()
	v.Open(held.URL + "/reviews")
	for range 2 {
		WantTrue(t, "neither a refresh, a part nor a program's read is a look", sinceLook(p.Reviewer, "") == nil)
	}
	records := len(p.Ledger())
	neverSays(v.Open(held.URL), news)
	WantEqual(t, "the records after a look", len(p.Ledger()), records)
	timePasses(p)

	p.Agree(Orders, Promising("totals", "taxes"))
	p.Agent.Submit(api.NewCandidate{Revision: c.Revision, Contracts: api.Names{Orders}, Authors: api.Names{p.Email("bob")},
		Commits: []record.Commit{{ID: "abcdef1", Subject: "Look up rates"}}}).OK()
	upload := p.CI.Upload(c, Passing("totals"), "name=nightly.xml").OK()
	remark := p.Agent.Comment(path, "Taxes are next.").OK()
	p.Reviewer.Comment(path, "My own words are no news.").OK()
	look := sinceLook(p.Reviewer, "")
	WantList(t, "the commitments", changeWords(look.Commitments), "added taxes")
	WantList(t, "the commits", commitIDs(look.Commits), "abcdef1")
	WantList(t, "the authors", look.Authors, p.Email("bob"))
	WantList(t, "the evidence", look.Evidence, upload.ID)
	WantList(t, "the comments", look.Comments, remark.ID)
	WantEqual(t, "the new reasons", len(look.Reasons), 1)

	all := []string{news, "about taxes", "Look up rates", p.Email("bob"), "nightly.xml", "1 new comment", "New to you", "Needs approval"}
	page := v.Open(held.URL).Says(all...)
	refresh().Says(all...)
	v.Open(held.URL).Says(all...)
	timePasses(p)
	refresh().Says(all...)
	page.Form("/comments").Submit().Answers(http.StatusUnprocessableEntity).Says(all...)

	// What only a refresh has shown is still new on the next visit.
	p.CI.Upload(c, Passing("totals"), "name=later.xml").OK()
	refresh().Says(news, "later.xml", "nightly.xml", "Needs approval")
	neverSays(v.Open(held.URL).Says(news, "later.xml", "Needs approval"), "New to you")
	timePasses(p)
	neverSays(v.Open(held.URL), news).Says("Nothing is new since")

	other := p.Member("second", access.Reviewer)
	WantTrue(t, "a look is one person's", sinceLook(other, "?look=true") == nil)
	WantTrue(t, "a person can look through the API", sinceLook(other, "") != nil)
	WantTrue(t, "a machine never looks", sinceLook(p.CI, "?look=true") == nil && sinceLook(p.CI, "") == nil)
}

// The gate does not load a retired contract, so whatever looks back must.
func TestAContractThatWasRetiredSinceIsStillSeenInThePast(t *testing.T) {
	p := ParallelProject(t)
	p.Ship(p.Tested(Promising("totals")))
	p.Agree("dates", Promising("dates"))
	held := p.CI.Request(p.Passed(p.Submit("dates"), "dates"), Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)
	look := func() api.Transition {
		return Get[api.Transition](p.Reviewer, "/transitions/"+held.ID+"?look=true").OK()
	}
	look()

	p.Requester.Retire(p.Agent.Contract(Orders).OK()).OK()
	WantList(t, "the changes since the last release", changeWords(p.Reload(held).OK().SinceRelease.Commitments), "dropped totals", "added dates")
	WantList(t, "the changes since the last look", changeWords(look().SinceLook.Commitments), "dropped totals")
	WantEqual(t, "the decisions that the same policy would change", len(p.Try(PolicyWith()).Decisions), 0)
}
