package pages_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	. "assent/e2e/harness"
	"assent/internal/api"
)

func TestARequesterReportsAProblemAndConfirmsItsFix(t *testing.T) {
	t.Parallel()
	b, p := OpenTab(t), NewProject(t)
	b.Resize(390)
	Tell(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	deploy := func(c api.Candidate) string { return p.CI.Deploy(p.Ship(c).Release, api.Succeeded).OK().ID }
	deploy(p.Tested(Promising("totals")))
	picture := filepath.Join(t.TempDir(), "seen.png")
	NoError(t, os.WriteFile(picture, PictureOf(90), 0o600))

	b.OpenInboxOf(p.Requester)
	b.Open(p.Server.URL + p.Path("contracts", Orders))
	b.Use("This does not work")
	b.Fill("What goes wrong with", "Page two is not ours: 2*3*4")
	InTab(b, "choosing a picture", chromedp.SetUploadFiles(`(//input[@type="file"])[1]`, []string{picture}))
	b.Press("Report the problem")
	b.Sees("Page two is not ours: 2*3*4", "Waiting for those who build to fix it.")
	reported := TheOnly(t, p.Agent.Contract(Orders).OK().Problems)
	WantTrue(t, "it has its commitment and its picture", reported.Obligation == "totals" && reported.HasPicture)

	b.Open(p.Server.URL + p.Path("releases", deploy(p.Passed(p.Submit(), "totals"))))
	b.Sees("Known problems", "This has no fix for it.")
	b.Open(p.Server.URL + p.Path("contracts", Orders))
	b.Sees("Reported broken", "Waiting for those who build to fix what was reported broken.")
	b.OpenInboxOf(p.Requester)
	WantTrue(t, "what waits on others is folded", !shows(b, "Page two is not ours"))
	b.Use("Waiting on others")
	b.Sees("Page two is not ours")

	deploy(p.Passed(p.Fixing(reported.ID), "totals", "totals of page two"))
	b.OpenInboxOf(p.Requester)
	b.Press("Take a look")
	b.Use("It still does not work")
	b.Fill("What goes wrong now?", "Now it is page three.")
	b.Press("Reopen the problem")
	b.Sees("Now it is page three.", "Waiting for those who build to fix it.")
	deploy(p.Passed(p.Fixing(reported.ID), "totals", "totals of page two", "totals of page three"))
	b.Open(p.Server.URL + p.Path("contracts"))
	b.Sees("Waiting for you to say whether a fix works.")
	b.OpenInboxOf(p.Requester)
	b.Press("Take a look")
	b.Press("It works now")
	b.Sees("This problem is closed.")

	b.Open(p.Server.URL + p.Path("contracts", Orders))
	b.Use("Ask a question")
	b.Fill("Your question", "Two per cent of what?")
	b.Press("Ask those who build")
	WantList(t, "the asker's inbox", p.Requester.InboxOf(api.ToAnswer))
	WantList(t, "the implementers' inbox", p.Agent.Inbox(), api.ToBuild)
	for _, text := range []string{"Of the order's total.", "A note to ourselves."} {
		Post[api.PostedComment](p.Agent, "/contracts/"+Orders+"/comments", api.NewContractComment{Text: text}).OK()
	}
	b.OpenInboxOf(p.Requester)
	b.SeesUnder("News", "replied to you on", "Of the order's total.")
	b.Sees("Nothing is waiting for you.")
	WantTrue(t, "only the reply is news", !shows(b, "A note to ourselves."))
	b.Become(p.Reviewer.SignIn())
	b.Open(p.Server.URL + p.Path("contracts", Orders))
	WantTrue(t, "only a requester is told that a question goes to those who build", !shows(b, "Ask a question"))
}
