package evidence

import (
	"cmp"
	"fmt"
	"strings"
)

// xmlRun is what the readers of TRX, NUnit, xUnit.net and TestNG share. Each adds its own open and finish.
type xmlRun struct {
	file   File
	cases  caseList
	scopes []scope // innermost last
	// capturing is the depth of the element whose text goes to the innermost scope, or 0.
	capturing int
	// listed counts the cases. failures counts the failed ones, and errors of the run itself.
	listed, passes, failures int
}

// scope is an open element that is judged when it closes, with the failure text that it held.
type scope struct {
	depth int
	said  failure
	end   func(said *failure)
}

func (r *xmlRun) enter(e element, end func(said *failure)) {
	r.scopes = append(r.scopes, scope{depth: e.depth, end: end})
}

// capture adds an element's text to the message of the innermost scope.
func (r *xmlRun) capture(e element) {
	if r.capturing == 0 && len(r.scopes) > 0 {
		r.capturing = e.depth
	}
}

func (r *xmlRun) text(data []byte) {
	if r.capturing > 0 {
		last(r.scopes).said.write(data)
	}
}

func (r *xmlRun) close(depth int) {
	if r.capturing == depth {
		r.text([]byte("\n"))
		r.capturing = 0
	}
	if innermost := last(r.scopes); innermost != nil && innermost.depth == depth {
		innermost.end(&innermost.said)
		r.scopes = r.scopes[:len(r.scopes)-1]
	}
}

// outcomeOf looks up a test's result, in lower case. An unknown one is no pass, and cuts the run short.
func (r *xmlRun) outcomeOf(e element, attribute string, known map[string]outcome) outcome {
	how, found := known[word(e, attribute)]
	if !found || repeats(e, attribute) {
		r.file.cutShort(fmt.Sprintf("The test on line %d has %s=%s, so its result is not known.", e.line, attribute, quote(e.attr(attribute))))
		return max(how, skipped)
	}
	return how
}

// openTest adds a case. A test fails with its parts, and is skipped if none of them passed.
func (r *xmlRun) openTest(e element, class, name string, how outcome) {
	index := r.cases.add(plain(class), cmp.Or(plain(name), unnamed))
	r.listed++
	listed, passes, failures := r.listed, r.passes, r.failures
	r.enter(e, func(said *failure) {
		switch {
		case how == failed || r.failures > failures:
			r.failures++
			r.cases.settle(index, failed, said.message())
		case how == skipped || r.listed > listed && r.passes == passes:
			r.cases.settle(index, skipped, "")
		default:
			r.passes++
		}
	})
}

// failOutsideTests notes a failure that no case stands for, such as a fixture's.
func (r *xmlRun) failOutsideTests(name string, said *failure) {
	r.failures++
	message := cmp.Or(said.message(), "It failed outside any test, without a message.")
	r.file.failRun(shorten(cmp.Or(plain(name), "The run"), 200) + ": " + message)
}

// checkTotals cuts the run short if an element counts more tests than were listed, or a failure where none was.
func (r *xmlRun) checkTotals(e element, listed, failures int, failureCounts ...string) {
	if total(e.attr("total")) > listed {
		r.file.cutShort(fmt.Sprintf("The totals on line %d have total=%s, but the report lists %d tests.", e.line, quote(e.attr("total")), listed))
	}
	r.checkFailures(e, failures, failureCounts...)
}

func (r *xmlRun) checkFailures(e element, failures int, failureCounts ...string) {
	for _, name := range failureCounts {
		if failures == 0 && total(e.attr(name)) > 0 {
			r.file.cutShort(fmt.Sprintf("The totals on line %d have %s=%s, but the report lists no failure.", e.line, name, quote(e.attr(name))))
		}
	}
}

func (r *xmlRun) casesSoFar() int { return r.listed }

func (r *xmlRun) finishAs(format Format) *File {
	file := r.file
	file.Format, file.Cases = format, r.cases.all()
	return &file
}

// word returns an attribute that holds a keyword, in lower case.
func word(e element, attribute string) string {
	return strings.ToLower(strings.TrimSpace(e.attr(attribute)))
}

// withoutClass shortens a test's name that starts with its class.
func withoutClass(name, class string) string {
	rest, found := strings.CutPrefix(name, class+".")
	if !found || class == "" || rest == "" {
		return name
	}
	return rest
}
