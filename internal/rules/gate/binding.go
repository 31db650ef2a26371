package gate

import (
	"slices"
	"time"

	"assent/internal/rules/ruletoggle"
)

// mismatch says why a result does not apply.
type mismatch int

// The ways in which a result can fail to apply. Where several results do, the last of these is told.
const (
	fits mismatch = iota
	otherWording
	otherEnvironment
	noEnvironment
	otherAttributes
	otherAssumptions
	expired
	otherJudge
	outdated
)

// misfit says whether a result of one of the facts' checks applies, and if not, why.
func (f *Facts) misfit(check *Check, r *Result, now time.Time) mismatch {
	switch {
	case r.Check != check.Digest && ruletoggle.On("stale/wording"):
		return otherWording
	case !r.Silent && !check.Judge.Admits(r.Judge) && ruletoggle.On("stale/judge"):
		return otherJudge
	case r.Environment == "" && check.PerEnvironment && ruletoggle.On("stale/no_environment"):
		return noEnvironment
	case r.Environment != "" && r.Environment != f.Environment.Name && ruletoggle.On("stale/environment"):
		return otherEnvironment
	case r.Environment != "" && r.Attributes != f.Environment.AttributesDigest && ruletoggle.On("stale/attributes"):
		return otherAttributes
	case r.Assumptions != f.Assumptions && ruletoggle.On("stale/assumptions"):
		return otherAssumptions
	case r.ValidUntil != nil && !now.Before(*r.ValidUntil) && ruletoggle.On("stale/valid_until"),
		check.MaxAge > 0 && check.MaxAge.Passed(r.At, now) && ruletoggle.On("stale/max_age"):
		return expired
	case r.Outdated && ruletoggle.On("stale/retest"):
		return outdated
	default:
		return fits
	}
}

// keepsFailures reports whether a result's failures count: they do under any assumptions, and
// never expire.
func (m mismatch) keepsFailures() bool {
	return m == fits || m == otherAssumptions || m == expired || m == outdated
}

// Counting returns the results that bear on the outcome now: those that apply, failures, controls and review runs.
func (f *Facts) Counting(now time.Time) (counting []*Result) {
	t := &evaluator{Facts: f, now: now}
	t.tallyChecks()
	for i := range t.tallies {
		check := t.tallies[i].check
		counting = append(counting, f.controls(check, now).deciding()...)
		for k := range check.Results {
			r := &check.Results[k]
			if misfit := f.misfit(check, r, now); misfit == fits || misfit.keepsFailures() && len(r.Failed) > 0 {
				counting = append(counting, r)
			}
		}
	}
	clean, open := f.reviewRuns()
	return slices.Concat(counting, clean, open)
}
