package pages_test

import (
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestAnAuthorIsNotAskedForACheckThatWouldNotCount(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(ContractOf(InWords("tone")))
	owner := p.Member("owner", access.Requester)
	p.Member("owner", access.Reviewer)
	seen := owner.Contract(Orders).OK()
	turn := TheOnly(t, seen.WaitingFor)
	WantTrue(t, "it is another requester's turn", !turn.Yours && len(turn.Names) == 1)
	WantTrue(t, "no waiver is offered", strings.HasSuffix(seen.ToCheck.Caveat, "must check it."))
	WantEqual(t, "what others are told", p.Requester.Contract(Orders).OK().ToCheck.Caveat, "")

	p.SetProduction("self_review: true")
	WantText(t, "the page", owner.SignIn().Open(p.Path("contracts", Orders)).Text(), "is not enough for production", "you can waive the check", "Waiting for you to waive")
	held := owner.Approve(p.CI.Request(c, Production).OK()).OK()
	WantList(t, "the inbox after approving", owner.Inbox(), api.ToReview)
	owner.Waive(held, reason.EvidenceMissing).OK()
	WantEqual(t, "the request", owner.Contract(Orders).OK().Progress, api.Released)
}

func TestWhoseTurnItIsWaitsForNoJob(t *testing.T) {
	t.Parallel()
	p := StartServer(t, "--no-jobs").NewProject(t)
	version := p.Propose(Orders, Promising("totals"))
	p.CI.Request(p.Passed(p.Submit(Orders), "totals"), Production).OK()
	WantEqual(t, "whose turn it is", TheOnly(t, p.Requester.Accept(version).OK().WaitingFor).Role, access.Reviewer)
}

func TestAnOldFileDoesNotSilentlyDropWhatAPersonProposed(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals"))
	const words = "Nothing is sent at night."
	added := Post[api.Contract](p.Requester, "/contracts/"+Orders+"/obligations", api.NewObligation{Base: 1, Statement: words}).OK()
	WantTrue(t, "a person's own version leaves nothing out", added.LeftOut == nil)
	WantList(t, "what the old file leaves out", p.Propose(Orders, Promising("totals")).LeftOut.Statements, words)
	next := p.Propose(Orders, Promising("totals", "dates"))
	for _, address := range []string{p.Path("contracts", Orders), api.VersionPath(p.Key, Orders, next.Version)} {
		WantText(t, address, p.Requester.SignIn().Open(address).Text(), "leaves out words that Requester proposed", words)
	}
	WantTrue(t, "accepting ends the notice", p.Requester.Accept(next).OK().LeftOut == nil)
}

func TestATokensOwnerExplainsItsQuestionUnlessTheDoubtIsTheirs(t *testing.T) {
	p := ParallelProject(t)
	p.Propose(Orders, Promising("totals"))
	owner := p.Member("owner", access.Requester)
	question := p.Agent.Ask(Orders, YesOrNo()).OK()
	path := "/questions/" + question.ID

	p.Requester.Unsure(question, "What is cancelled?").OK()
	WantText(t, "what the owner is asked", TheOnly(t, Get[api.Inbox](owner.AtRoot(), "/inbox").OK().Items).Detail, "Have agent explain")
	p.Reviewer.Comment(path, "I wonder too.").OK()
	WantTrue(t, "a bystander's comment leaves the doubt", p.Requester.Question(question).OK().Unsure != nil)
	owner.Comment(path, "Paid, then refunded.").OK()
	WantTrue(t, "the owner's meets it", p.Requester.Question(question).OK().Unsure == nil)

	owner.Unsure(question, "Or is it?").OK()
	owner.Comment(path, "I really cannot tell.").OK()
	WantList(t, "the asker's inbox", p.Agent.Inbox(), api.ToBuild)
}

func TestADeclineComesFromWhoeverDeclined(t *testing.T) {
	p := ParallelProject(t)
	p.Requester.Decline(p.Propose(Orders, Promising("totals")), "No totals.", "totals").OK()
	WantEqual(t, "who it is from", TheOnly(t, Get[api.Inbox](p.Agent.AtRoot(), "/inbox").OK().Items).By.Name, "Requester")
}
