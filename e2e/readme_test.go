//go:build self

package e2e

import (
	"path/filepath"
	"testing"
)

// TestAssentGatesItself follows the README on Assent's own commit and contracts. It needs the
// junit.xml of a finished run, so `make test` runs it after the others, under the tag `self`. Its
// test command only copies that report. It works in a clone, since the steps write to the checkout.
func TestAssentGatesItself(t *testing.T) {
	source, err := filepath.Abs("..")
	noError(t, err)
	term := newTerminal(t, "assent")
	term.run(0, "git config --global safe.directory '*' && git clone --quiet "+quoted(source)+" . && rm -r .assent && cp -R "+quoted(source+"/.assent")+" .")

	walk := followReadme(term, "cp "+quoted(source+"/junit.xml")+" junit.xml")
	wantText(t, "the evidence", walk.evidence, "core/conformance: satisfies", "core/all-tests: satisfies")
	walk.admit()
}
