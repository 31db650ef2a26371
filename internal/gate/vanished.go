package gate

import (
	"fmt"
	"slices"

	"assent/internal/access"
	"assent/internal/reason"
)

// casesVanished gives a reason for each check that has lost cases which passed in the last release.
func casesVanished(t *trial) (reasons []reason.Reason) {
	const most = 100
	if !t.Environment.WatchCases {
		return nil
	}
	for i := range t.tallies {
		c := &t.tallies[i]
		gone := c.vanished()
		if len(gone) == 0 {
			continue
		}
		r := c.about(reason.CasesVanished)
		r.ClearedBy, r.Cases = access.Reviewer, first(names(gone), most)
		r.Message = fmt.Sprintf("Tests that passed in the last release are now absent or skipped, for this commitment: “%s” What has gone: %s.", c.check.Statement, listed(names(gone)))
		r.Remedy = "If they were renamed or removed for good reason, approve the release. If not, have them run again."
		reasons = append(reasons, identified(r, describe(gone, func(c testCase) string { return fmt.Sprintf("%q %q", c.name, c.variant) })...))
	}
	return reasons
}

// vanished returns the cases that passed in the last release, and have neither passed nor failed
// now. A check that has no evidence yet has lost none.
func (c *tally) vanished() (gone []testCase) {
	if len(c.check.Released) == 0 || len(c.whole)+len(c.short) == 0 {
		return nil
	}
	then := make([]*Result, len(c.check.Released))
	for i := range then {
		then[i] = &c.check.Released[i]
	}
	failed := map[testCase]bool{}
	for _, f := range slices.Concat(c.failed, c.setAside) {
		failed[testCase{name: f.name, variant: f.variant}] = true
	}
	now := c.trusted(slices.Concat(c.whole, c.short))
	for _, r := range c.trusted(then) {
		for _, name := range r.Passed {
			if was := (testCase{name: name, variant: r.Variant}); !failed[was] && !passed(now, was, access.SelfReported) {
				gone = append(gone, was)
			}
		}
	}
	return gone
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
