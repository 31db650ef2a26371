package gate

import (
	"fmt"
	"slices"
	"strconv"

	"assent/internal/base/glob"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// mostCases is how many cases a reason lists.
const mostCases = 100

// casesVanished gives a reason for each check that has lost tests or analyzers which passed in the last release.
func casesVanished(t *evaluator) (reasons []reason.Reason) {
	if !t.Environment.WatchesCases() {
		return nil
	}
	testOf := glob.WithoutParameters
	if t.ExactNames {
		testOf = func(name string) string { return name }
	}
	for i := range t.tallies {
		c := &t.tallies[i]
		gone, left := c.vanished(testOf)
		if len(gone) == 0 {
			continue
		}
		r := c.about(reason.CasesVanished)
		r.ClearedBy, r.Cases = access.Reviewer, first(names(gone), mostCases)
		what := "Tests that passed in the last release are now absent or skipped"
		if c.check.Method == contract.Analysis {
			what = "Analyzers that passed in the last release have not reported now"
		}
		r.Message = fmt.Sprintf("%s, for this commitment: “%s” What has gone: %s.", what, c.check.Statement, listed(names(gone)))
		r.Remedy = "If they were renamed or removed for good reason, approve the release. If not, have them run again."
		facts := quotedCases(gone)
		if left > 0 {
			facts = append(facts, strconv.Itoa(left))
		}
		reasons = append(reasons, identified(r, facts...))
	}
	return reasons
}

func quotedCases(cases []testCase) []string {
	return describe(cases, func(c testCase) string { return fmt.Sprintf("%q %q", c.name, c.variant) })
}

// vanished returns the cases that passed in the last release and have neither passed nor failed now, and how
// many new cases their tests have instead. A test that has gained as many cases as it lost has lost none, so
// names that change with each run hold nothing. Nor has a check that has no evidence yet.
func (c *tally) vanished(testOf func(name string) string) (gone []testCase, replacements int) {
	if len(c.check.Released) == 0 || len(c.whole)+len(c.short) == 0 {
		return nil, 0
	}
	released := make([]*Result, len(c.check.Released))
	for i := range released {
		released[i] = &c.check.Released[i]
	}
	then, now := c.trusted(released), c.trusted(slices.Concat(c.whole, c.short))
	lost := passedOnlyIn(then, now)
	for _, f := range slices.Concat(c.failed, c.setAside) {
		delete(lost, testCase{name: f.name, variant: f.variant})
	}
	if len(lost) == 0 {
		return nil, 0
	}

	lostBy, gainedBy := map[testCase][]testCase{}, map[testCase]int{}
	for was := range lost {
		test := testCase{name: testOf(was.name), variant: was.variant}
		lostBy[test] = append(lostBy[test], was)
	}
	for is := range passedOnlyIn(now, then) {
		gainedBy[testCase{name: testOf(is.name), variant: is.variant}]++
	}
	for test, cases := range lostBy {
		if gainedBy[test] < len(cases) {
			gone = append(gone, cases...)
			replacements += gainedBy[test]
		}
	}
	return gone, replacements
}

func passedOnlyIn(some, others []*Result) map[testCase]bool {
	only := map[testCase]bool{}
	for _, r := range some {
		for _, name := range r.Passed {
			if c := (testCase{name: name, variant: r.Variant}); !passed(others, c, access.SelfReported) {
				only[c] = true
			}
		}
	}
	return only
}

// trusted keeps the results at the required grade, so that an author's word neither hides a loss nor
// invents one. If there are none, a release could rest only on the others, and so they are kept.
func (c *tally) trusted(results []*Result) []*Result {
	low := func(r *Result) bool { return !r.Grade.Meets(c.required) }
	if kept := slices.DeleteFunc(slices.Clone(results), low); len(kept) > 0 {
		return kept
	}
	return results
}
