package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func commitIDs(commits []record.Commit) []string {
	return pluck(commits, func(c record.Commit) string { return c.ID })
}

func changeWords(changes []api.ChangedCommitment) []string {
	return pluck(changes, func(c api.ChangedCommitment) string { return fmt.Sprint(c.Change, " ", c.Obligation) })
}

func TestWhatIsNewSinceTheLastRelease(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("dates", "same", "speed", "totals"))
	old := p.agent.submit(api.NewCandidate{Revision: freshRevision(), Subject: "List the orders", Contracts: api.Names{orders},
		Authors: api.Names{p.email("ann")}, Commits: []record.Commit{{ID: "aaaaaaa", Subject: "Start"}}}).ok()
	first := p.ship(p.passed(old, "dates", "same", "speed", "totals"))
	wantTrue(t, "a first release has nothing before it", first.SinceRelease.Since == nil)

	optional := testedBy("speed")
	optional.Strength = contract.Should
	p.agree(orders, contractOf(testedBy("same"), optional, testedBy("taxes"), testedBy("totals").saying("Totals include tax.")).withRisk(contract.Low))
	c := p.agent.submit(api.NewCandidate{Revision: freshRevision(), Subject: "Add tax", Contracts: api.Names{orders}, CommitsLeftOut: 3,
		Authors: api.Names{p.email("ann"), p.email("bob")},
		Commits: []record.Commit{{ID: "BBBBBBB", Subject: "Look up rates"}, {ID: old.Revision}, {ID: "aaaaaaa"}}}).ok()
	upload := p.ci.upload(c, passing("same", "totals")).ok()
	held := p.ci.request(c, production).hasStatus(record.Held)

	check := func(since api.SinceRelease) {
		t.Helper()
		wantEqual(t, "the release compared with", since.Release, first.Release)
		wantList(t, "the commitments", changeWords(since.Commitments), "dropped dates", "weakened speed", "weakened ", "changed totals", "added taxes")
		wantList(t, "the commits", commitIDs(since.Commits), c.Revision, "bbbbbbb")
		wantList(t, "the authors", since.Authors, p.email("bob"))
		wantList(t, "the evidence", since.Evidence, upload.ID)
	}
	check(held.SinceRelease)
	p.reviewer.signIn().open(held.URL).says("What is new in production", "List the orders", "No longer promised", "about dates", "It becomes optional",
		"The terms of", "The risk goes down", "include tax", "Add tax", "Look up rates", "And 3 more commits", p.email("bob"))
	wantTrue(t, "staging has had no release", p.ci.request(c, staging).ok().SinceRelease.Since == nil)

	released := p.reviewer.waive(held, held.Reasons[0].Code).admitted()
	check(released.SinceRelease)
	wantList(t, "a hotfix changes no commitment", changeWords(p.ci.request(p.submit(), production).ok().SinceRelease.Commitments))
	p.ci.withdrawRelease(released.Release).ok()
	wantEqual(t, "the release before a withdrawn one", p.ci.request(p.submit(), production).ok().SinceRelease.Release, first.Release)
}

func TestCommitsAreNoPartOfACandidate(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	held := p.ci.request(c, production).hasStatus(record.Held)
	again := api.NewCandidate{Revision: c.Revision, Commits: []record.Commit{{ID: "abcdef1"}, {ID: "ABCDEF1"}}}
	wantEqual(t, "the candidate", p.agent.submit(again).answers(http.StatusOK).ID, c.ID)
	records := len(p.ledger())
	p.agent.submit(again).ok()
	wantEqual(t, "the records after the same again", len(p.ledger()), records)
	wantList(t, "the commits", commitIDs(p.reviewer.approve(held).admitted().SinceRelease.Commits), c.Revision, "abcdef1")

	p.agent.submit(api.NewCandidate{Revision: c.Revision, Commits: make([]record.Commit, api.MaxCommits+1)}).invalid("commits")
	p.agent.submit(api.NewCandidate{Revision: c.Revision, Commits: []record.Commit{{ID: "a", Subject: "two\nlines"}}}).invalid("commits[0].subject")
	p.agent.submit(api.NewCandidate{Revision: c.Revision, CommitsLeftOut: -1}).invalid("commits_left_out")
}

// timePasses moves every look in the project an hour back, which ends its visit.
func (p *project) timePasses() {
	p.t.Helper()
	_, err := p.server.sql(p.t).Exec(p.t.Context(),
		"UPDATE looks SET latest_at = latest_at - interval '1 hour', earlier_at = earlier_at - interval '1 hour' WHERE project = $1", p.key)
	noError(p.t, err)
}

func TestWhatIsNewSinceALookLastsTheVisit(t *testing.T) {
	const news = "New since you last looked"
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	held, v := p.ci.request(c, production).hasStatus(record.Held), p.reviewer.signIn()
	path := "/transitions/" + held.ID
	sinceLook := func(by *caller, query string) *api.SinceLook {
		return get[api.Transition](by, path+query).ok().SinceLook
	}
	refresh := func() webPage { return v.do(http.MethodGet, held.URL, nil, http.Header{"Hx-Request": {"true"}}) }

	refresh()
	v.open(held.URL + "/reviews")
	for range 2 {
		wantTrue(t, "neither a refresh, a part nor a program's read is a look", sinceLook(p.reviewer, "") == nil)
	}
	records := len(p.ledger())
	v.open(held.URL).neverSays(news)
	wantEqual(t, "the records after a look", len(p.ledger()), records)
	p.timePasses()

	p.agree(orders, promising("totals", "taxes"))
	p.agent.submit(api.NewCandidate{Revision: c.Revision, Contracts: api.Names{orders}, Authors: api.Names{p.email("bob")},
		Commits: []record.Commit{{ID: "abcdef1", Subject: "Look up rates"}}}).ok()
	upload := p.ci.upload(c, passing("totals"), "name=nightly.xml").ok()
	remark := p.agent.comment(path, "Taxes are next.").ok()
	p.reviewer.comment(path, "My own words are no news.").ok()
	look := sinceLook(p.reviewer, "")
	wantList(t, "the commitments", changeWords(look.Commitments), "added taxes")
	wantList(t, "the commits", commitIDs(look.Commits), "abcdef1")
	wantList(t, "the authors", look.Authors, p.email("bob"))
	wantList(t, "the evidence", look.Evidence, upload.ID)
	wantList(t, "the comments", look.Comments, remark.ID)
	wantEqual(t, "the new reasons", len(look.Reasons), 1)

	all := []string{news, "about taxes", "Look up rates", p.email("bob"), "nightly.xml", "1 new comment", "What holds it", "New to you"}
	page := v.open(held.URL).says(all...)
	refresh().says(all...)
	v.open(held.URL).says(all...)
	p.timePasses()
	refresh().says(all...)
	page.form("/comments").submit().answers(http.StatusUnprocessableEntity).says(all...)

	// What only a refresh has shown is still new on the next visit.
	p.ci.upload(c, passing("totals"), "name=later.xml").ok()
	refresh().says(news, "later.xml", "nightly.xml", "What holds it")
	v.open(held.URL).says(news, "later.xml", "What holds it").neverSays("New to you")
	p.timePasses()
	v.open(held.URL).neverSays(news).says("Nothing is new since")

	other := p.member("second", access.Reviewer)
	wantTrue(t, "a look is one person's", sinceLook(other, "?look=true") == nil)
	wantTrue(t, "a person can look through the API", sinceLook(other, "") != nil)
	wantTrue(t, "a machine never looks", sinceLook(p.ci, "?look=true") == nil && sinceLook(p.ci, "") == nil)
}

// scriptNews prints the subjects of the commits that an environment's newest transition adds to it.
func scriptNews(ts *testscript.TestScript, p *project, args []string) {
	newest := p.reload(api.Transition{TransitionSummary: listOf[api.TransitionSummary](p.admin, "/transitions?environment="+args[0])[0]}).ok()
	_, err := fmt.Fprintln(ts.Stdout(), pluck(newest.SinceRelease.Commits, func(c record.Commit) string { return c.Subject }))
	ts.Check(err)
}

// The gate does not load a retired contract, so whatever looks back must.
func TestAContractThatWasRetiredSinceIsStillSeenInThePast(t *testing.T) {
	p := parallelProject(t)
	p.ship(p.tested(promising("totals")))
	p.agree("dates", promising("dates"))
	held := p.ci.request(p.passed(p.submit("dates"), "dates"), production).held(reason.EvidenceMissing, reason.ApprovalRequired)
	look := func() api.Transition {
		return get[api.Transition](p.reviewer, "/transitions/"+held.ID+"?look=true").ok()
	}
	look()

	p.requester.retire(p.agent.contract(orders).ok()).ok()
	wantList(t, "the changes since the last release", changeWords(p.reload(held).ok().SinceRelease.Commitments), "dropped totals", "added dates")
	wantList(t, "the changes since the last look", changeWords(look().SinceLook.Commitments), "dropped totals")
	wantEqual(t, "the decisions that the same policy would change", len(p.try(policyWith()).Decisions), 0)
}
