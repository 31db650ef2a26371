package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

func (b *tab) attach(label, text string) {
	b.t.Helper()
	name := filepath.Join(b.t.TempDir(), "spec.md")
	noError(b.t, os.WriteFile(name, []byte(text), 0o600))
	inTab(b, "choosing a file for "+label, chromedp.SetUploadFiles(`//*[@id=`+labelStarting(label)+`/@for]`, []string{name}))
}

func TestBrowserUploadsASpecAndOnlyTheEditComesBack(t *testing.T) {
	t.Parallel()
	b, p := openTab(t), newProject(t)
	tell(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.openInboxOf(p.requester)
	b.press("Project " + p.key)
	b.press("Requests")
	b.use("Upload a spec")
	b.attach("The spec", unsettledSpec)
	b.press("Start a request from it")
	b.sees("Order history", "on line 7 of spec.md", "Read from spec.md")

	b.press("Answer the question")
	b.fill("Your answer", "The customer's own.")
	b.press("Send my answer")
	b.press("Check and accept")
	b.press("Accept 3 commitments")
	b.sees("version 1 is now agreed")

	b.use("Upload the spec again")
	b.attach("The spec", strings.Replace(unsettledSpec, "total", "total with tax", 1))
	b.press("Propose it as the next version")
	b.sees("Your turn: 1 commitment to accept")
	b.press("Check and accept")
	b.seesUnder("For you to accept", "total with tax")
	b.sees("Already accepted, and unchanged (2)")
	b.wantQuietConsole()
}
