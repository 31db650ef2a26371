package e2e

import (
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestAnAuthorIsNotAskedForACheckThatWouldNotCount(t *testing.T) {
	p := parallelProject(t)
	c := p.built(contractOf(inWords("tone")))
	owner := p.member("owner", access.Requester)
	p.member("owner", access.Reviewer)
	seen := owner.contract(orders).ok()
	turn := theOnly(t, seen.WaitingFor)
	wantTrue(t, "it is another requester's turn", !turn.Yours && len(turn.Names) == 1)
	wantTrue(t, "no waiver is offered", strings.HasSuffix(seen.ToCheck.Caveat, "must check it."))
	wantEqual(t, "what others are told", p.requester.contract(orders).ok().ToCheck.Caveat, "")

	p.setProduction("self_review: true")
	wantText(t, "the page", owner.signIn().open(p.path("contracts", orders)).text(), "is not enough for production", "you can waive the check", "Waiting for you to waive")
	held := owner.approve(p.ci.request(c, production).ok()).ok()
	wantList(t, "the inbox after approving", owner.inbox(), api.ToReview)
	owner.waive(held, reason.EvidenceMissing).ok()
	wantEqual(t, "the request", owner.contract(orders).ok().Progress, api.Live)
}

func TestWhoseTurnItIsWaitsForNoJob(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--no-jobs").newProject(t)
	version := p.propose(orders, promising("totals"))
	p.ci.request(p.passed(p.submit(orders), "totals"), production).ok()
	wantEqual(t, "whose turn it is", theOnly(t, p.requester.accept(version).ok().WaitingFor).Role, access.Reviewer)
}

func TestAnOldFileDoesNotSilentlyDropWhatAPersonProposed(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	const words = "Nothing is sent at night."
	added := post[api.Contract](p.requester, "/contracts/"+orders+"/obligations", api.NewObligation{Base: 1, Statement: words}).ok()
	wantTrue(t, "a person's own version leaves nothing out", added.LeftOut == nil)
	wantList(t, "what the old file leaves out", p.propose(orders, promising("totals")).LeftOut.Statements, words)
	next := p.propose(orders, promising("totals", "dates"))
	for _, address := range []string{p.path("contracts", orders), api.VersionPath(p.key, orders, next.Version)} {
		wantText(t, address, p.requester.signIn().open(address).text(), "leaves out words that Requester proposed", words)
	}
	wantTrue(t, "accepting ends the notice", p.requester.accept(next).ok().LeftOut == nil)
}

func TestATokensOwnerExplainsItsQuestionUnlessTheDoubtIsTheirs(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	owner := p.member("owner", access.Requester)
	question := p.agent.ask(orders, yesOrNo()).ok()
	path := "/questions/" + question.ID

	p.requester.unsure(question, "What is cancelled?").ok()
	wantText(t, "what the owner is asked", theOnly(t, get[api.Inbox](owner.atRoot(), "/inbox").ok().Items).Detail, "Have agent explain")
	p.reviewer.comment(path, "I wonder too.").ok()
	wantTrue(t, "a bystander's comment leaves the doubt", p.requester.question(question).ok().Unsure != nil)
	owner.comment(path, "Paid, then refunded.").ok()
	wantTrue(t, "the owner's meets it", p.requester.question(question).ok().Unsure == nil)

	owner.unsure(question, "Or is it?").ok()
	owner.comment(path, "I really cannot tell.").ok()
	wantList(t, "the asker's inbox", p.agent.inbox(), api.ToBuild)
}
