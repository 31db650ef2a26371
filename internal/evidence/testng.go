package evidence

import (
	"cmp"
	"fmt"
)

var testngOutcomes = map[string]outcome{"pass": passed, "fail": failed, "skip": skipped}

// testngReport reads testng-results.xml. A method's cases share its name, since its parameters are
// written with toString, which may differ in each run.
type testngReport struct {
	xmlRun
	class string
	// retried has the message of each method of the open class with a failed attempt that TestNG forgave, and order their names.
	retried map[string]string
	order   []string
	retries int
}

func newTestNGReport() xmlReport { return &testngReport{retried: map[string]string{}} }

func (r *testngReport) open(e element) {
	switch e.name {
	case "testng-results":
		// Its total also counts methods that are not listed.
		r.enter(e, func(*failure) {
			r.settleRetries(r.listed)
			r.checkFailures(e, r.failures+r.retries, "failed")
		})
	case "suite", "test":
		if e.attr("url") != "" {
			r.file.cutShort(fmt.Sprintf("The results on line %d are in another file, %s. Set the reporter's fileFragmentationLevel to 1.", e.line, quote(e.attr("url"))))
		}
	case "class":
		r.openClass(e)
	case "test-method":
		r.openMethod(e)
	case "full-stacktrace", "short-stacktrace": // each starts with the message
		r.capture(e)
	case "exception":
		last(r.scopes).said.kind = e.attr("class")
	}
}

func (r *testngReport) openClass(e element) {
	r.class = plain(e.attr("name"))
	if in := plain(e.attr("package")); in != "" && in != "[default]" {
		r.class = in + "." + r.class
	}
	first := r.listed
	r.enter(e, func(*failure) { r.settleRetries(first) })
}

func (r *testngReport) openMethod(e element) {
	name, status := cmp.Or(plain(e.attr("name")), unnamed), word(e, "status")
	switch {
	case word(e, "is-config") == "true":
		how := r.outcomeOf(e, "status", testngOutcomes)
		r.enter(e, func(said *failure) {
			if how == failed {
				r.failOutsideTests(Case{Class: r.class, Name: name}.FullName(), said)
			}
		})
	case word(e, "retried") == "true", status == "success_percentage_failure":
		r.retries++
		r.enter(e, func(said *failure) {
			if _, seen := r.retried[name]; !seen {
				r.order = append(r.order, name)
			}
			r.retried[name] = said.message()
		})
	default:
		r.openTest(e, r.class, name, r.outcomeOf(e, "status", testngOutcomes))
	}
}

// settleRetries marks a pass of each retried method as flaky, among the cases from first on. Attempts that start
// in the same millisecond come in any order. A method with no later pass or failure has failed.
func (r *testngReport) settleRetries(first int) {
	for i := first; i < r.listed && len(r.retried) > 0; i++ {
		c, name := &r.cases.packed[i], r.cases.name(i).name
		if _, was := r.retried[name]; was && c.outcome != skipped {
			c.outcome = max(c.outcome, flaky)
			delete(r.retried, name)
		}
	}
	for _, name := range r.order {
		if message, left := r.retried[name]; left {
			r.cases.settle(r.cases.add(r.class, name), failed, message)
			r.listed++
			r.failures++
			delete(r.retried, name)
		}
	}
	r.order = r.order[:0]
}

func (r *testngReport) finish() (*File, error) { return r.finishAs(TestNG), nil }
