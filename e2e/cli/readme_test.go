//go:build self

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "assent/e2e/harness"
)

// TestAssentGatesItself follows the README on Assent's own commit and contracts, and requires the
// verdict to agree with the tests. It needs the junit.xml and the exit code of a finished run, so
// `make test` runs it after the others, under the tag `self`, whether they passed or failed.
func TestAssentGatesItself(t *testing.T) {
	exit, err := strconv.Atoi(os.Getenv("ASSENT_TESTS_EXIT"))
	if err != nil {
		t.Fatal("ASSENT_TESTS_EXIT must be the exit code of the run that wrote junit.xml. Run: make test")
	}
	report := string(ContentOf(t, "../../junit.xml"))
	WantEqual(t, fmt.Sprintf("whether a run that exited %d reports a failure", exit), strings.Contains(report, "<failure"), exit != 0)

	t.Run("this run", func(t *testing.T) {
		t.Parallel()
		w := submitOwnRun(t, report, exit)
		if exit != 0 {
			wantRejected(w, "core/all-tests")
			return
		}
		WantText(t, "the evidence", w.evidence, "core/conformance: satisfies", "core/all-tests: satisfies")
		w.admit()
	})

	// The command exits 0, so the one failed case is all that the gate has to go by.
	t.Run("with a conformance case failed", func(t *testing.T) {
		t.Parallel()
		opening := regexp.MustCompile(`<testcase [^>]*name="TestConformance/[^"]*"[^>]*>`).FindString(report)
		WantTrue(t, "the report has a conformance case", opening != "")
		failed := strings.Replace(report, opening, opening+`<failure message="It admitted the release."/>`, 1)
		wantRejected(submitOwnRun(t, failed, 0), "core/conformance")
	})
}

// submitOwnRun works in a clone, since the README's steps write to the checkout. Its test command
// only repeats a report and an exit code.
func submitOwnRun(t *testing.T, report string, exit int) walkthrough {
	t.Helper()
	source, err := filepath.Abs("../..")
	NoError(t, err)
	term := NewTerminal(t, "assent")
	term.Run(0, "git config --global safe.directory '*' && git clone --quiet "+Quoted(source)+" . && rm -r .assent && cp -R "+Quoted(source+"/.assent")+" .")
	term.Write("../report.xml", report)
	return setUpByReadme(term, fmt.Sprintf("sh -c 'cp ../report.xml junit.xml; exit %d'", exit)).tested(exit)
}

func wantRejected(w walkthrough, check string) {
	w.T.Helper()
	WantText(w.T, "the evidence", w.evidence, check+": violates")
	w.accept(false)
	WantText(w.T, "what the gate said", w.Run(2, w.gate), "Rejected:")
}
