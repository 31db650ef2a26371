package evidence

import (
	"cmp"
	"strings"
)

// A warning is an assertion that did not hold, so it is no pass. dotnet test shows it as skipped too.
var nunitOutcomes = map[string]outcome{"passed": passed, "failed": failed, "skipped": skipped, "inconclusive": skipped, "warning": skipped}

// nunitReport reads the results of NUnit 3 and later.
type nunitReport struct {
	xmlRun
	// inReason is the depth of the latest failure or reason. Assertions, which lie deeper, repeat its message.
	inReason int
}

func newNUnitReport() xmlReport { return &nunitReport{} }

func (r *nunitReport) open(e element) {
	switch e.name {
	case "test-run", "test-suite":
		r.noteCancelled(e)
		r.openSuite(e)
	case "test-case":
		r.noteCancelled(e)
		// The full name has a fixture's arguments, which classname lacks.
		class, found := strings.CutSuffix(e.attr("fullname"), "."+e.attr("name"))
		if !found {
			class = e.attr("classname")
		}
		r.openTest(e, class, e.attr("name"), r.outcomeOf(e, "result", nunitOutcomes))
	case "failure", "reason":
		r.inReason = e.depth
	case "message", "stack-trace":
		if e.depth == r.inReason+1 {
			r.capture(e)
		}
	}
}

func (r *nunitReport) noteCancelled(e element) {
	if word(e, "label") == "cancelled" {
		r.file.cutShort("The run was cancelled, so some tests may not have run.")
	}
}

// openSuite looks for a failure that is the suite's own. A failed OneTimeSetUp fails each test under it,
// but a failed OneTimeTearDown, or an assembly that did not load, fails none.
func (r *nunitReport) openSuite(e element) {
	failures := r.failures
	r.enter(e, func(said *failure) {
		if word(e, "result") == "failed" && (r.failures == failures || word(e, "site") == "teardown") {
			r.failOutsideTests(cmp.Or(e.attr("fullname"), e.attr("name")), said)
		}
		if e.depth == 1 {
			r.checkTotals(e, r.listed, r.failures, "failed")
		}
	})
}

func (r *nunitReport) finish() (*File, error) { return r.finishAs(NUnit), nil }
