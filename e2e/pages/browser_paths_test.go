package pages_test

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// TestBrowserPathsNeedNoScriptAndNoMouse walks each path twice. Every press, use and choose is one click.
func TestBrowserPathsNeedNoScriptAndNoMouse(t *testing.T) {
	t.Parallel()
	b := OpenTab(t)
	for _, way := range []struct {
		name     string
		keysOnly bool
	}{{"without JavaScript", false}, {"by keyboard alone", true}} {
		for _, path := range []struct {
			name string
			walk func(*Tab, *Project)
		}{
			{"a request is made", makeRequest},
			{"a question takes three clicks, and acceptance two more", answerAndAccept},
			{"an approval takes two clicks", approveRelease},
			{"a failure is classified and a gap waived", classifyAndWaive},
			{"a release is rejected", rejectRelease},
		} {
			t.Run(way.name+"/"+path.name, func(t *testing.T) {
				b := b.In(t)
				b.KeysOnly = way.keysOnly
				Tell(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !way.keysOnly})
				path.walk(b, NewProject(t))
				WantEqual(t, "whether scripts ran", shows(b, "Pause live updates"), way.keysOnly)
			})
		}
	}
	b.WantQuietConsole()
}

func makeRequest(b *Tab, p *Project) {
	const wish = "Customers should see what they have ordered"
	b.OpenInboxOf(p.Requester)
	b.Press("Project " + p.Key)
	b.Press("Requests")
	b.Fill("What do you need", wish)
	b.Press("Send the request")
	b.Sees(wish)
	WantEqual(b.T, "the implementers' work", p.Agent.Inbox(), []api.InboxKind{api.ToBuild})
}

func answerAndAccept(b *Tab, p *Project) {
	p.Propose(Orders, Promising("totals"))
	question := p.Agent.Ask(Orders, YesOrNo()).OK()
	b.OpenInboxOf(p.Requester)
	b.Press("Answer the question")
	b.Choose("No")
	b.Press("Send my answer")
	WantEqual(b.T, "the answer", p.Agent.Question(question).OK().Answer.Option, "no")

	b.Press("Check and accept")
	b.Press("Accept 1 commitment and the general terms")
	WantList(b.T, "the clauses that still wait", Unaccepted(p.Agent.Contract(Orders).OK()))
}

func approveRelease(b *Tab, p *Project) {
	held := p.CI.Request(p.Tested(Promising("totals")), Production).Held(reason.ApprovalRequired)
	b.OpenInboxOf(p.Reviewer)
	b.Press("Review the release")
	b.Press("Approve and release")
	p.Reload(held).Admitted()
}

func classifyAndWaive(b *Tab, p *Project) {
	c := p.Passed(p.Built(Promising("totals", "dates")), "totals")
	p.CI.Upload(c, Failing("totals")).OK()
	held := p.CI.Request(c, Production).Held(reason.EvidenceConflict, reason.EvidenceMissing, reason.ApprovalRequired)
	b.OpenInboxOf(p.Reviewer)
	b.Press("Review the release")
	b.Use("Say what caused this")
	b.Choose("The test environment had changed")
	b.Fill("How do you know", "The disk was full.")
	b.Press("Record the cause")
	missing := ReasonWith(b.T, p.Reload(held).Held(reason.EvidenceMissing, reason.ApprovalRequired).Reasons, reason.EvidenceMissing)

	b.Use("Waive this requirement")
	b.Choose(missing.Message)
	b.Fill("Comment", "I checked the dates by hand.")
	b.Press("Approve")
	WantList(b.T, "what was waived", TheOnly(b.T, p.Reload(held).Admitted().Reviews).Waive, missing.ID)
}

func rejectRelease(b *Tab, p *Project) {
	const why = "The totals leave out tax."
	held := p.CI.Request(p.Tested(Promising("totals")), Production).Held(reason.ApprovalRequired)
	b.OpenInboxOf(p.Reviewer)
	b.Press("Review the release")
	b.Use("Reject it instead")
	b.Fill("Why do you reject", why)
	b.Press("Reject this release")
	WantEqual(b.T, "the reason", TheOnly(b.T, p.Reload(held).HasStatus(record.Rejected).Reviews).Comment, why)
}
