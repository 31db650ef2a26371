package pages_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
)

func TestBrowserARequestersWordsLast(t *testing.T) {
	t.Parallel()
	tab := OpenTab(t)
	Tell(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	tab.Resize(Phone)
	run := func(name string, walk func(*testing.T, *Tab, *Project)) {
		t.Run(name, func(t *testing.T) {
			b, p := tab.In(t), NewProject(t)
			b.Become(p.Requester.SignIn())
			walk(t, b, p)
		})
	}
	open := func(b *Tab, p *Project, c api.Contract) {
		b.Open(p.Server.URL + api.VersionPath(p.Key, c.Key, c.Version))
	}
	add := func(p *Project, c api.Contract, statement string) {
		Post[api.Contract](p.Requester, "/contracts/"+c.Key+"/obligations", api.NewObligation{Base: c.Version, Statement: statement}).OK()
	}

	run("a decline stands", func(t *testing.T, b *Tab, p *Project) {
		document := Promising("totals", "dates")
		first := p.Propose(Orders, document)
		stale := p.Requester.SignIn().Open(api.VersionPath(p.Key, Orders, 1)).Form("/commitments")
		p.Requester.Decline(first, "No dates.", "dates").OK()
		WantText(t, "an older page", stale.Submit().Answers(409).Text(), "has been declined by Requester")

		document.Title = "Orders, renamed"
		open(b, p, p.Propose(Orders, document))
		b.SeesUnder("Declined", "No dates.")
		b.LoadAnswering(200, "accepting the rest", chromedp.Click(`//section[contains(@class, "decision")]//button`))
		WantList(t, "what waits", Unaccepted(p.Agent.Contract(Orders).OK()), "dates")
		WantItems(t, "the requester's inbox", p.Requester.Inbox())
		WantText(t, "the agent's task", TheOnly(t, ListOf[api.InboxItem](p.Agent.AtRoot(), "/inbox")).Detail, "No dates.")

		open(b, p, p.Agent.Contract(Orders).OK())
		b.Use("Accept what was declined after all")
		b.Choose("The promise about dates")
		b.Press("Accept these after all")
		WantTrue(t, "it is agreed", p.Agent.Contract(Orders).OK().Accepted)
	})

	run("what was agreed is kept", func(t *testing.T, b *Tab, p *Project) {
		agreed := ContractOf(InWords("totals").Checked(CheckDoc{MinCases: 3}))
		p.Ship(p.Passed(p.Built(agreed), "totals1", "totals2", "totals3"))
		open(b, p, p.Propose(Orders, Promising("totals")))
		b.Press("Keep what we agreed")
		b.Sees("back to what was agreed")
		kept := p.Agent.Contract(Orders).OK()
		WantTrue(t, "the three cases are back, and accepted", kept.Accepted && kept.Clauses[0].Obligation.Checks[0].Cases() == 3)
		WantItems(t, "the agent's inbox", p.Agent.Inbox())
		for _, cases := range []int{1, 2} {
			again := p.Propose(Orders, ContractOf(InWords("totals").Checked(CheckDoc{MinCases: cases})))
			p.Reviewer.Accept(again).Refused(problem.Forbidden)
		}
	})

	run("an agent's changes are marked", func(t *testing.T, b *Tab, p *Project) {
		const words = "Customers need every order. Old ones too."
		request := Post[api.Contract](p.Requester, "/requests", api.NewRequest{Text: words}).OK()
		add(p, request, "Nothing is lost.")
		add(p, p.Agent.Contract(request.Key).OK(), "It is quick.")
		weaker, kept, own := InWords("nothing-is-lost").Saying("Little is lost."), TestedBy("quick").Saying("It is quick."), InWords("adverts")
		weaker.Strength, own.Origin = contract.Should, contract.Requested
		next := p.Propose(request.Key, ContractOf(weaker, kept, own))
		open(b, p, next)
		b.Sees("Not as you proposed it", "It becomes optional", "Assent cannot tell", "Said to be asked for", "Old ones too")
		WantEqual(t, "the labels", strings.Count(InTab(b, "reading", chromedp.Text("//main")), "You asked for this"), 1)
		p.Requester.Accept(next).OK()
		b.Open(next.URL)
		b.Sees(words, "put it in other words")
	})

	run("an answer replaces nothing unseen", func(t *testing.T, b *Tab, p *Project) {
		p.Propose(Orders, Promising("totals"))
		asked := withWording("Totals are net.")
		asked.Options[1].Statement = "Totals are gross."
		question := p.Agent.Ask(Orders, asked).OK()
		b.Open(question.URL)
		colleague := p.Member("colleague", access.Requester)
		colleague.Answer(question, "yes").OK()
		const typed = "Totals are net, and in euros."
		reword(colleague, 2, "totals", typed).OK()
		question.Digest = p.Requester.Question(question).OK().Digest
		p.Requester.Answer(question, "no").Refused(problem.Stale)

		b.Open(question.URL)
		b.Use("Change the answer")
		b.Sees("it stays “" + typed + "”")
		b.Choose("No")
		b.Press("Send my answer")
		b.Sees("Requester replaced what Colleague had answered: “Yes”")
		WantEqual(t, "the wording", p.Agent.Contract(Orders).OK().Clauses[0].Obligation.Statement, typed)
		WantText(t, "the first answerer's inbox", colleague.SignIn().Open("/inbox").Text(), "Requester replaced your answer")
	})

	run("a spec keeps what was typed", func(t *testing.T, b *Tab, p *Project) {
		const spec = "# Feature Specification: Orders\n\n## Requirements\n\n- **FR-001**: It MUST list orders.\n- **FR-002**: It MUST show totals.\n"
		const added, reworded = "Nothing is sent at night.", "It lists all orders, old ones too."
		add(p, p.Agent.PushSpec(Orders, spec).OK(), added)
		reword(p.Requester, 2, "FR-001", reworded).OK()
		upload := func(text string) {
			b.Open(p.Server.URL + p.Path("contracts", Orders))
			b.Use("Upload the document again")
			attach(b, "The document", text)
			b.Press("Propose it as the next version")
		}
		upload(spec)
		b.Sees("nothing changed")
		upload(strings.Replace(spec, "totals", "sums", 1))
		found := p.Agent.MatchSpec(strings.Replace(spec, "totals", "amounts", 1))
		statements := Pluck(p.Agent.Version(Orders, found.Version).OK().Clauses[:3], func(c api.Clause) string { return c.Obligation.Statement })
		WantList(t, "the statements", statements, reworded, "It MUST show amounts.", added)

		upload(strings.Replace(spec, "list orders", "list new orders", 1))
		open(b, p, p.Agent.Contract(Orders).OK())
		b.Sees("What changed since you proposed it", "old ones too", added)
	})
}
