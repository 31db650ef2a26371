package evidence

import (
	"cmp"
	"fmt"
	"strings"
)

// unnamed stands for the name of a test that has none.
const unnamed = "(unnamed)"

// junitReport gathers what the elements of a JUnit document mean, as they stream past.
type junitReport struct {
	file    File
	cases   caseList
	tests   []openTest  // the enclosing testcase elements, innermost last
	suites  []openSuite // likewise for suites
	failure *failure    // the failure or error whose text is being read
	failed  bool        // some case failed
	claim   string      // the first failure that totals count, and no retry explains
	shown   shown
}

type openTest struct {
	depth, index  int
	outcome       outcome
	message       string
	skips         int // its skipped elements
	todo, untimed bool
	doubt         string // why the test cannot count as passed, though nothing says that it did not
}

// note records one sign of how the test ended. The worst wins, in any order.
func (t *openTest) note(sign outcome) { t.outcome = max(t.outcome, sign) }

func newJUnitReport() xmlReport { return &junitReport{} }

func (r *junitReport) open(e element) {
	switch e.name {
	case "testsuite", "testsuites":
		r.openSuite(e)
	case "testcase":
		r.openTest(e)
	case "failure", "error", "rerunfailure", "rerunerror":
		// Surefire and nextest write the rerun elements only when every attempt failed.
		r.note(failed)
		if r.failure == nil {
			r.failure = newFailure(e)
		}
	case "flakyfailure", "flakyerror":
		r.note(flaky)
		r.shown.excused++
	case "skipped":
		r.note(skipped)
		r.shown.skips++
		if test := last(r.tests); test != nil {
			test.skips++
			test.todo = test.todo || e.attr("type") == "todo"
		}
	}
}

func (r *junitReport) note(sign outcome) {
	if test := last(r.tests); test != nil {
		test.note(sign)
	}
}

func (r *junitReport) text(data []byte) {
	if r.failure != nil {
		r.failure.write(data)
	}
	r.noteAttachments(data)
}

func (r *junitReport) close(depth int) {
	if r.failure != nil && r.failure.depth == depth {
		r.closeFailure()
	}
	if test := last(r.tests); test != nil && test.depth == depth {
		r.closeTest(*test)
	}
	if suite := last(r.suites); suite.depth == depth {
		r.closeSuite(suite)
		r.suites = r.suites[:len(r.suites)-1]
	}
}

func (r *junitReport) openSuite(e element) {
	if outer := last(r.suites); outer != nil {
		outer.hasSuites = true
	}
	r.suites = append(r.suites, newSuite(e, r.shown))
}

func (r *junitReport) openTest(e element) {
	class, name := e.attr("classname"), e.attr("name")
	test := openTest{depth: e.depth, index: r.cases.add(plain(class), cmp.Or(plain(name), unnamed))}
	test.untimed = e.attr("time") == "0"
	r.shown.cases++
	if class == "" && name == "" {
		// This is what pytest leaves of the test that it was running when it was interrupted.
		test.doubt = fmt.Sprintf("The test on line %d has no name, as when a run is interrupted.", e.line)
	}
	for _, a := range e.attrs {
		if !strings.EqualFold(a.Name.Local, "status") && !strings.EqualFold(a.Name.Local, "result") {
			continue
		}
		if sign, known := outcomeOfWord(a.Value); known {
			test.note(sign)
		} else {
			test.doubt = fmt.Sprintf("The test on line %d has %s=%s, which does not say that it passed.", e.line, a.Name.Local, quote(a.Value))
		}
	}
	r.tests = append(r.tests, test)
}

func (r *junitReport) closeTest(test openTest) {
	r.tests = r.tests[:len(r.tests)-1]
	suite := last(r.suites)
	switch {
	case test.outcome == failed && test.todo:
		test.outcome, test.message = skipped, ""
		r.shown.excused++
	case test.outcome == failed:
		r.failed = true
		r.note(failed) // an enclosing test fails with its part
	case test.doubt != "" && test.outcome != skipped:
		test.outcome = skipped
		r.file.Broken = addNote(r.file.Broken, test.doubt)
	case test.outcome == passed && suite.tests == 0:
		test.outcome = skipped
	case test.outcome == passed && test.untimed && suite.tests > 0:
		suite.untimed = append(suite.untimed, test.index)
	}
	if test.outcome == skipped && test.skips == 0 {
		r.shown.skips++
	}
	r.cases.settle(test.index, test.outcome, test.message)
}

func (r *junitReport) closeFailure() {
	failure := r.failure
	r.failure = nil
	if test := last(r.tests); test != nil {
		if test.message == "" {
			test.message = failure.message()
		}
		return
	}
	message := cmp.Or(failure.message(), "The suite reported an error, without a message.")
	if suite := shorten(plain(last(r.suites).name), 200); suite != "" {
		message = suite + ": " + message
	}
	r.file.suiteFailed = true
	r.file.Broken = addNote(r.file.Broken, message)
}

func (r *junitReport) casesSoFar() int { return r.shown.cases }

func (r *junitReport) finish() (*File, error) {
	file := r.file
	file.Format, file.Cases = JUnit, r.cases.all()
	if r.claim != "" && !r.failed && !file.suiteFailed {
		file.cutShort(r.claim)
	}
	for i := range file.Cases {
		if file.Cases[i].Class == "test" { // as node has it for every case
			file.noteTestless(&file.Cases[i])
		}
	}
	file.noteUnloaded()
	return &file, nil
}

// outcomeOfWord reads the status or result attribute of a testcase.
func outcomeOfWord(word string) (sign outcome, known bool) {
	switch strings.ToLower(plain(word)) {
	case "", "run", "completed", "pass", "passed", "ok", "success", "successful", "succeeded":
		return passed, true
	case "skip", "skipped", "disabled", "notrun", "suppressed", "ignored", "pending", "untested":
		return skipped, true
	case "fail", "failed", "failure", "error", "errored", "broken", "crashed", "timeout", "timedout":
		return failed, true
	default:
		return passed, false
	}
}

func last[T any](stack []T) *T {
	if len(stack) == 0 {
		return nil
	}
	return &stack[len(stack)-1]
}
