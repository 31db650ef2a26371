package evidence

import (
	"fmt"
	"strings"
)

var trxOutcomes = map[string]outcome{
	"passed": passed,
	"failed": failed, "error": failed, "timeout": failed, "notrunnable": failed,
	"notexecuted": skipped, "inconclusive": skipped,
}

// trxReport reads Visual Studio's test results. A result names its test by id, and the definitions give the class.
type trxReport struct {
	xmlRun
	names    []string          // the open elements
	testIDs  []string          // by case
	classes  map[string]string // by test id
	defining string            // the id of the open definition
	class    string            // the latest, which the next definition is likely to share
	summary  *element
	counters element
}

func newTRXReport() xmlReport { return &trxReport{classes: map[string]string{}} }

func (r *trxReport) open(e element) {
	r.names = append(r.names[:e.depth-1], e.name)
	if e.depth == 1 {
		return
	}
	switch parent := r.names[e.depth-2]; {
	case parent == "results" && e.depth == 3, parent == "innerresults":
		r.openTest(e, "", e.attr("testName"), r.outcomeOf(e, "outcome", trxOutcomes))
		r.testIDs = append(r.testIDs, e.attr("testId"))
	case parent == "errorinfo", parent == "runinfo" && e.name == "text":
		r.capture(e)
	case parent == "testdefinitions":
		r.defining = e.attr("id")
	case e.name == "testmethod" && r.defining != "":
		r.define(e.attr("className"))
	case e.name == "resultsummary" && e.depth == 2:
		r.summary = &e
	case e.name == "counters" && parent == "resultsummary":
		r.counters = e
	case e.name == "runinfo" && word(e, "outcome") != "warning" && word(e, "outcome") != "passed":
		r.enter(e, r.noteRunError)
	}
}

func (r *trxReport) define(className string) {
	// MSTest's own runner adds the assembly, after a comma and a space.
	class, _, _ := strings.Cut(className, ", ")
	if class != r.class {
		r.class = plain(class)
	}
	r.classes[r.defining] = r.class
}

// noteRunError takes in an error of the run, such as a crash of the test host. xUnit.net also logs one for each failed test.
func (r *trxReport) noteRunError(said *failure) {
	message := said.message()
	if !strings.HasPrefix(message, "[xUnit.net ") || !strings.HasSuffix(message, "[FAIL]") {
		r.file.cutShort(strings.TrimSpace("The run reported an error. " + message))
	}
}

func (r *trxReport) checkSummary() {
	if r.summary == nil {
		r.file.cutShort("The report has no ResultSummary, so the run may not have ended.")
		return
	}
	r.checkTotals(r.counters, r.listed, r.failures, "failed", "error", "timeout", "aborted")
	switch how := word(*r.summary, "outcome"); {
	case how == "completed", how == "passed", how == "warning", how == "inconclusive", how == "notexecuted":
	case how == "failed" && r.failures > 0:
	default:
		r.file.cutShort(fmt.Sprintf("The run's outcome is %s, which no test's result explains.", quote(r.summary.attr("outcome"))))
	}
}

func (r *trxReport) finish() (*File, error) {
	r.checkSummary()
	file := r.finishAs(TRX)
	for i := range file.Cases {
		c := &file.Cases[i]
		c.Class = r.classes[r.testIDs[i]]
		c.Name = withoutClass(c.Name, c.Class)
	}
	return file, nil
}
