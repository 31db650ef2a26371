package pages_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

const outdatedForm = "this form is from before"

// refresh has the page fetch itself now, as it does every few seconds, and waits for the outcome.
func refresh(b *Tab) {
	b.T.Helper()
	InTab(b, "refreshing", chromedp.Evaluate[bool](`new Promise((resolve) => {
		document.addEventListener("htmx:afterRequest", () => setTimeout(resolve, 0, true), { once: true });
		htmx.trigger("#main", "refresh");
	})`, chromedp.EvalAwaitPromise))
}

func shows(b *Tab, words string) bool {
	b.T.Helper()
	return InTab(b, "looking for "+words, chromedp.Evaluate[bool](`document.body.innerText.includes(`+string(MustJSON(words))+`)`))
}

// typing returns what the field that has the focus holds.
func typing(b *Tab) string {
	b.T.Helper()
	return InTab(b, "reading the focused field", chromedp.Evaluate[string](`document.activeElement.value ?? "no field has the focus"`))
}

// isRefusedAsStale presses a form's button, and requires that nothing comes of it.
func isRefusedAsStale(b *Tab, button string) {
	b.T.Helper()
	b.LoadAnswering(http.StatusConflict, "pressing "+button, b.Activating(ControlNamed(button)))
	b.Sees("This changed while you were looking")
}

func TestBrowserKeepsOpenPagesUpToDate(t *testing.T) {
	t.Parallel()
	b := OpenTab(t)
	const typed = "I read it all"
	run := func(name string, test func(*testing.T, *Tab, *Project)) {
		t.Run(name, func(t *testing.T) { test(t, b.In(t), NewProject(t)) })
	}
	// reviewing opens a release that lacks only an approval. What it returns changes the facts.
	reviewing := func(b *Tab, p *Project) (api.Transition, func()) {
		c := p.Tested(Promising("totals"))
		held := p.CI.Request(c, Production).Held(reason.ApprovalRequired)
		b.Become(p.Reviewer.SignIn())
		b.Open(held.URL)
		return held, func() {
			p.CI.Upload(c, Passing("totals"), "name=late.xml").OK()
			p.SetProduction("min_grade: self_reported")
			WantTrue(p.T, "the basis has changed", p.Reload(held).OK().Basis != held.Basis)
		}
	}

	run("a change appears, unless updates are paused", func(t *testing.T, b *Tab, p *Project) {
		p.Propose(Orders, Promising("totals"))
		b.Become(p.Requester.SignIn())
		b.Open(p.Server.URL + "/inbox")
		question := p.Agent.Ask(Orders, YesOrNo()).OK()
		b.Use("Pause live updates")
		WantTrue(t, "a paused page asks for nothing", InTab(b, "refreshing", chromedp.Evaluate[bool](`{
			let sent = false;
			document.addEventListener("htmx:beforeSend", () => { sent = true; });
			htmx.trigger("#main", "refresh");
			!sent }`)))
		b.Use("Resume live updates")
		refresh(b)
		b.Sees(question.Text)
	})

	run("typed text, the focus and open folds stay", func(t *testing.T, b *Tab, p *Project) {
		held, _ := reviewing(b, p)
		b.Use("Reject it instead")
		b.Fill("Why do you reject", typed)
		p.Agent.Comment("/transitions/"+held.ID, "Any news?").OK()
		refresh(b)
		b.Sees("Any news?", "Reject this release")
		InTab(b, "typing on", chromedp.KeyEvent("."))
		WantEqual(t, "the focused field", typing(b), typed+".")
		WantTrue(t, "a form on the same facts is not called outdated", !shows(b, outdatedForm))
		b.Press("Reject this release")
		WantEqual(t, "the review's comment", TheOnly(t, p.Reload(held).HasStatus(record.Rejected).Reviews).Comment, typed+".")
	})

	run("an untouched approval stays on the facts that were shown", func(_ *testing.T, b *Tab, p *Project) {
		held, change := reviewing(b, p)
		change()
		refresh(b)
		refresh(b)
		b.Sees("late.xml", outdatedForm)
		isRefusedAsStale(b, "Approve and release")
		p.Reload(held).Held(reason.ApprovalRequired)
	})

	run("its reader can update it, and keeps their words", func(t *testing.T, b *Tab, p *Project) {
		held, change := reviewing(b, p)
		b.Fill("Comment", typed)
		change()
		refresh(b)
		b.Use("Update the form")
		b.Press("Approve and release")
		WantEqual(t, "the review's comment", TheOnly(t, p.Reload(held).Admitted().Reviews).Comment, typed)
	})

	run("text outlives its form", func(t *testing.T, b *Tab, p *Project) {
		held, _ := reviewing(b, p)
		b.Fill("Comment", typed)
		p.CI.Cancel(held).OK()
		refresh(b)
		b.Sees("Copy what you typed")
		WantEqual(t, "the focused field", typing(b), typed)
	})

	run("an acceptance stays on the answers that were shown", func(t *testing.T, b *Tab, p *Project) {
		p.Propose(Orders, Promising("totals"))
		question := p.Requester.Answer(p.Agent.Ask(Orders, YesOrNo()).OK(), "yes").OK()
		b.Become(p.Requester.SignIn())
		b.Open(p.Server.URL + api.VersionPath(p.Key, Orders, 1))
		p.Member("colleague", access.Requester).Answer(question, "no").OK()
		refresh(b)
		b.Sees(outdatedForm)
		isRefusedAsStale(b, "Accept 1 commitment and the general terms")
		WantEqual(t, "the clauses that still wait", len(Unaccepted(p.Agent.Contract(Orders).OK())), 2)
	})

	run("an answer stays in sight, and on the wording that was shown", func(t *testing.T, b *Tab, p *Project) {
		p.Propose(Orders, Promising("totals"))
		question := p.Agent.Ask(Orders, YesOrNo()).OK()
		b.Become(p.Requester.SignIn())
		b.Open(question.URL)
		b.Choose("Yes")
		p.Member("colleague", access.Requester).Answer(question, "no").OK()
		refresh(b)
		b.Sees("Colleague", "Send my answer")
		p.Propose(Orders, ContractOf(TestedBy("totals").Saying("Totals are rounded.")))
		refresh(b)
		b.Sees(outdatedForm)
		isRefusedAsStale(b, "Send my answer")
		WantEqual(t, "the answer", p.Agent.Question(question).OK().Answer.Option, "no")
	})
	b.WantQuietConsole()

	// This comes last, since the browser rightly logs its 401 as an error.
	run("a page says when its sign-in has ended", func(_ *testing.T, b *Tab, p *Project) {
		b.Become(p.Requester.SignIn())
		b.Open(p.Server.URL + "/inbox")
		p.Requester.AtRoot().Delete("/me/sessions").OK()
		refresh(b)
		b.Sees("no longer kept up to date")
	})
}
