package e2e

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// TestBrowserPathsNeedNoScriptAndNoMouse walks each path twice. Every press, use and choose is one click.
func TestBrowserPathsNeedNoScriptAndNoMouse(t *testing.T) {
	t.Parallel()
	b := openTab(t)
	for _, way := range []struct {
		name     string
		keysOnly bool
	}{{"without JavaScript", false}, {"by keyboard alone", true}} {
		for _, path := range []struct {
			name string
			walk func(*tab, *project)
		}{
			{"a request is made", makeRequest},
			{"a question takes three clicks, and acceptance two more", answerAndAccept},
			{"an approval takes two clicks", approveRelease},
			{"a failure is classified and a gap waived", classifyAndWaive},
			{"a release is rejected", rejectRelease},
		} {
			t.Run(way.name+"/"+path.name, func(t *testing.T) {
				b := b.in(t)
				b.keysOnly = way.keysOnly
				tell(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !way.keysOnly})
				path.walk(b, newProject(t))
				wantEqual(t, "whether scripts ran", b.shows("Pause live updates"), way.keysOnly)
			})
		}
	}
	b.wantQuietConsole()
}

func (b *tab) openInboxOf(person *caller) {
	b.t.Helper()
	b.become(person.signIn())
	b.open(person.server.url + "/inbox")
}

func makeRequest(b *tab, p *project) {
	const wish = "Customers should see what they have ordered"
	b.openInboxOf(p.requester)
	b.press("Project " + p.key)
	b.press("Requests")
	b.fill("What do you need", wish)
	b.press("Send the request")
	b.sees(wish)
	wantEqual(b.t, "the implementers' work", p.agent.inbox(), []api.InboxKind{api.ToBuild})
}

func answerAndAccept(b *tab, p *project) {
	p.propose(orders, promising("totals"))
	question := p.agent.ask(orders, yesOrNo()).ok()
	b.openInboxOf(p.requester)
	b.press("Answer the question")
	b.choose("No")
	b.press("Send my answer")
	wantEqual(b.t, "the answer", p.agent.question(question).ok().Answer.Option, "no")

	b.press("Check and accept")
	b.press("Accept 2 commitments")
	wantList(b.t, "the clauses that still wait", unaccepted(p.agent.contract(orders).ok()))
}

func approveRelease(b *tab, p *project) {
	held := p.ci.request(p.tested(promising("totals")), production).held(reason.ApprovalRequired)
	b.openInboxOf(p.reviewer)
	b.press("Review the release")
	b.press("Approve and release")
	p.reload(held).admitted()
}

func classifyAndWaive(b *tab, p *project) {
	c := p.passed(p.built(promising("totals", "dates")), "totals")
	p.ci.upload(c, failing("totals")).ok()
	held := p.ci.request(c, production).held(reason.EvidenceConflict, reason.EvidenceMissing, reason.ApprovalRequired)
	b.openInboxOf(p.reviewer)
	b.press("Review the release")
	b.use("Say what caused this")
	b.choose("The test environment had changed")
	b.fill("How do you know", "The disk was full.")
	b.press("Record the cause")
	missing := reasonWith(b.t, p.reload(held).held(reason.EvidenceMissing, reason.ApprovalRequired).Reasons, reason.EvidenceMissing)

	b.choose(missing.Message)
	b.fill("Comment", "I checked the dates by hand.")
	b.press("Approve")
	wantList(b.t, "what was waived", theOnly(b.t, p.reload(held).admitted().Reviews).Waive, missing.ID)
}

func rejectRelease(b *tab, p *project) {
	const why = "The totals leave out tax."
	held := p.ci.request(p.tested(promising("totals")), production).held(reason.ApprovalRequired)
	b.openInboxOf(p.reviewer)
	b.press("Review the release")
	b.use("Reject it instead")
	b.fill("Why do you reject", why)
	b.press("Reject this release")
	wantEqual(b.t, "the reason", theOnly(b.t, p.reload(held).hasStatus(record.Rejected).Reviews).Comment, why)
}
