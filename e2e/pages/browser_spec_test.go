package pages_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	. "assent/e2e/harness"
)

func attach(b *Tab, label, text string) {
	b.T.Helper()
	name := filepath.Join(b.T.TempDir(), "spec.md")
	NoError(b.T, os.WriteFile(name, []byte(text), 0o600))
	InTab(b, "choosing a file for "+label, chromedp.SetUploadFiles(`//*[@id=`+LabelStarting(label)+`/@for]`, []string{name}))
}

func TestBrowserUploadsASpecAndOnlyTheEditComesBack(t *testing.T) {
	t.Parallel()
	b, p := OpenTab(t), NewProject(t)
	Tell(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.Resize(Phone)
	b.OpenInboxOf(p.Requester)
	b.Press("Project " + p.Key)
	b.Press("Requests")
	attach(b, "Or upload a document", UnsettledSpec)
	b.Press("Start a request from it")
	b.Sees("Order history", "on line 7 of spec.md", "Read from spec.md", "date. (to be clarified)")
	WantEqual(t, "how often the question is shown", strings.Count(InTab(b, "reading", chromedp.Text("//main")), "in which time zone?"), 1)

	b.Press("Answer the question")
	b.Fill("Your answer", "The customer's own.")
	b.Press("Send my answer")
	b.Press("Check and accept")
	b.Press("Accept 2 commitments and the general terms")
	b.Sees("version 1 is now agreed", "date. (in which time zone? Answer: The customer's own.)")

	b.Use("Upload the document again")
	attach(b, "The document", strings.Replace(UnsettledSpec, "total", "total with tax", 1))
	b.Press("Propose it as the next version")
	b.Sees("Your turn: 1 commitment to accept")
	b.Press("Check and accept")
	b.SeesUnder("For you to accept", "total with tax")
	b.Sees("Already accepted, and unchanged (2)")
	b.WantQuietConsole()
}
