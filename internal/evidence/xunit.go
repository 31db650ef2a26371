package evidence

import (
	"cmp"
	"fmt"
)

var xunitOutcomes = map[string]outcome{"pass": passed, "fail": failed, "skip": skipped, "notrun": skipped}

// xunitReport reads the XML of xUnit.net 2 and later.
type xunitReport struct{ xmlRun }

func newXUnitReport() xmlReport { return &xunitReport{} }

func (r *xunitReport) open(e element) {
	switch e.name {
	case "assembly":
		r.openAssembly(e)
	case "test":
		r.openTest(e, e.attr("type"), withoutClass(e.attr("name"), e.attr("type")), r.outcomeOf(e, "result", xunitOutcomes))
	case "error": // a fixture's clean-up, or a crash
		r.enter(e, func(said *failure) { r.failOutsideTests(cmp.Or(e.attr("name"), e.attr("type")), said) })
	case "message", "stack-trace":
		r.capture(e)
	}
}

// openAssembly checks the totals, which the runner adds when the assembly ends. One with no test to run is left bare.
func (r *xunitReport) openAssembly(e element) {
	listed, failures := r.listed, r.failures
	r.enter(e, func(*failure) {
		if e.attr("total") == "" && (e.attr("name") != "" || r.listed > listed) {
			r.file.cutShort(fmt.Sprintf("The assembly on line %d has no totals, as when its run did not end.", e.line))
		}
		r.checkTotals(e, r.listed-listed, r.failures-failures, "failed", "errors")
	})
}

func (r *xunitReport) finish() (*File, error) { return r.finishAs(XUnit), nil }
