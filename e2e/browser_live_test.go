package e2e

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

const outdatedForm = "this form is from before"

// refresh has the page fetch itself now, as it does every few seconds, and waits for the outcome.
func (b *tab) refresh() {
	b.t.Helper()
	inTab(b, "refreshing", chromedp.Evaluate[bool](`new Promise((resolve) => {
		document.addEventListener("htmx:afterRequest", () => setTimeout(resolve, 0, true), { once: true });
		htmx.trigger("#main", "refresh");
	})`, chromedp.EvalAwaitPromise))
}

func (b *tab) shows(words string) bool {
	b.t.Helper()
	return inTab(b, "looking for "+words, chromedp.Evaluate[bool](`document.body.innerText.includes(`+string(mustJSON(words))+`)`))
}

// typing returns what the field that has the focus holds.
func (b *tab) typing() string {
	b.t.Helper()
	return inTab(b, "reading the focused field", chromedp.Evaluate[string](`document.activeElement.value ?? "no field has the focus"`))
}

// isRefusedAsStale presses a form's button, and requires that nothing comes of it.
func (b *tab) isRefusedAsStale(button string) {
	b.t.Helper()
	b.loadAnswering(http.StatusConflict, "pressing "+button, b.activating(controlNamed(button)))
	b.sees("This changed while you were looking")
}

func TestBrowserKeepsOpenPagesUpToDate(t *testing.T) {
	t.Parallel()
	b := openTab(t)
	const typed = "I read it all"
	run := func(name string, test func(*testing.T, *tab, *project)) {
		t.Run(name, func(t *testing.T) { test(t, b.in(t), newProject(t)) })
	}
	// reviewing opens a release that lacks only an approval. What it returns changes the facts.
	reviewing := func(b *tab, p *project) (api.Transition, func()) {
		c := p.tested(promising("totals"))
		held := p.ci.request(c, production).held(reason.ApprovalRequired)
		b.become(p.reviewer.signIn())
		b.open(held.URL)
		return held, func() {
			p.ci.upload(c, passing("totals"), "name=late.xml").ok()
			p.setProduction("min_grade: self_reported")
			wantTrue(p.t, "the basis has changed", p.reload(held).ok().Basis != held.Basis)
		}
	}

	run("a change appears, unless updates are paused", func(t *testing.T, b *tab, p *project) {
		p.propose(orders, promising("totals"))
		b.become(p.requester.signIn())
		b.open(p.server.url + "/inbox")
		question := p.agent.ask(orders, yesOrNo()).ok()
		b.use("Pause live updates")
		wantTrue(t, "a paused page asks for nothing", inTab(b, "refreshing", chromedp.Evaluate[bool](`{
			let sent = false;
			document.addEventListener("htmx:beforeSend", () => { sent = true; });
			htmx.trigger("#main", "refresh");
			!sent }`)))
		b.use("Resume live updates")
		b.refresh()
		b.sees(question.Text)
	})

	run("typed text, the focus and open folds stay", func(t *testing.T, b *tab, p *project) {
		held, _ := reviewing(b, p)
		b.use("Reject it instead")
		b.fill("Why do you reject", typed)
		p.ci.request(api.Candidate{ID: held.Candidate}, staging).admitted()
		b.refresh()
		b.sees("staging", "Reject this release")
		inTab(b, "typing on", chromedp.KeyEvent("."))
		wantEqual(t, "the focused field", b.typing(), typed+".")
		wantTrue(t, "a form on the same facts is not called outdated", !b.shows(outdatedForm))
		b.press("Reject this release")
		wantEqual(t, "the review's comment", theOnly(t, p.reload(held).hasStatus(record.Rejected).Reviews).Comment, typed+".")
	})

	run("an untouched approval stays on the facts that were shown", func(_ *testing.T, b *tab, p *project) {
		held, change := reviewing(b, p)
		change()
		b.refresh()
		b.refresh()
		b.sees("late.xml", outdatedForm)
		b.isRefusedAsStale("Approve and release")
		p.reload(held).held(reason.ApprovalRequired)
	})

	run("its reader can update it, and keeps their words", func(t *testing.T, b *tab, p *project) {
		held, change := reviewing(b, p)
		b.fill("Comment", typed)
		change()
		b.refresh()
		b.use("Update the form")
		b.press("Approve and release")
		wantEqual(t, "the review's comment", theOnly(t, p.reload(held).admitted().Reviews).Comment, typed)
	})

	run("text outlives its form", func(t *testing.T, b *tab, p *project) {
		held, _ := reviewing(b, p)
		b.fill("Comment", typed)
		p.ci.cancel(held).ok()
		b.refresh()
		b.sees("Copy what you typed")
		wantEqual(t, "the focused field", b.typing(), typed)
	})

	run("an acceptance stays on the answers that were shown", func(t *testing.T, b *tab, p *project) {
		p.propose(orders, promising("totals"))
		question := p.requester.answer(p.agent.ask(orders, yesOrNo()).ok(), "yes").ok()
		b.become(p.requester.signIn())
		b.open(p.server.url + api.VersionPath(p.key, orders, 1))
		p.member("colleague", access.Requester).answer(question, "no").ok()
		b.refresh()
		b.sees(outdatedForm)
		b.isRefusedAsStale("Accept 2 commitments")
		wantEqual(t, "the clauses that still wait", len(unaccepted(p.agent.contract(orders).ok())), 2)
	})

	run("an answer stays in sight, and on the wording that was shown", func(t *testing.T, b *tab, p *project) {
		p.propose(orders, promising("totals"))
		question := p.agent.ask(orders, yesOrNo()).ok()
		b.become(p.requester.signIn())
		b.open(question.URL)
		b.choose("Yes")
		p.member("colleague", access.Requester).answer(question, "no").ok()
		b.refresh()
		b.sees("Colleague", "Send my answer")
		p.propose(orders, contractOf(testedBy("totals").saying("Totals are rounded.")))
		b.refresh()
		b.sees(outdatedForm)
		b.isRefusedAsStale("Send my answer")
		wantEqual(t, "the answer", p.agent.question(question).ok().Answer.Option, "no")
	})
	b.wantQuietConsole()

	// This comes last, since the browser rightly logs its 401 as an error.
	run("a page says when its sign-in has ended", func(_ *testing.T, b *tab, p *project) {
		b.become(p.requester.signIn())
		b.open(p.server.url + "/inbox")
		p.requester.atRoot().delete("/me/sessions").ok()
		b.refresh()
		b.sees("no longer kept up to date")
	})
}
