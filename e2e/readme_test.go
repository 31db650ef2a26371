//go:build self

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

// TestAssentGatesItself follows the README on Assent's own commit and contracts. It needs the
// junit.xml of a finished run, so `make test` runs it after the others, under the tag `self`. It
// works in a clone, since the steps write to the checkout.
func TestAssentGatesItself(t *testing.T) {
	source, err := filepath.Abs("..")
	noError(t, err)
	term := newTerminal(t, "assent")
	term.run(0, "git config --global safe.directory '*' && git clone --quiet "+quoted(source)+" . && rm -r .assent && cp -R "+quoted(source+"/.assent")+" .")
	report, err := os.ReadFile("../junit.xml")
	noError(t, err)
	term.write("junit.xml", string(report))

	walk := followReadme(term)
	wantText(t, "the evidence", walk.evidence, "core/conformance: satisfies", "core/all-tests: satisfies")
	walk.admit()
}
