package facts

import (
	"slices"

	"assent/internal/base/digest"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/rules/revindex"
)

// addComparisons gives a version's checks their negative controls and their results in the last release, where the policy reads those.
func (all results) addComparisons(into []gate.Check, checks []Check) {
	environment := all.revision.project.Policy.Environment(all.environment)
	var last *record.Release
	var assumptions string
	if environment.WatchesCases() {
		last = all.revision.lastRelease(all.environment)
	}
	if last != nil {
		assumptions = digest.OfPairs(record.Find(all.on(last.Revision).Candidates, last.Candidate).Assumptions)
	}
	for i, check := range checks {
		if environment.NegativeControls && mustTest(check) {
			into[i].Controls = all.controls(check)
		}
		if last != nil && watched(check) {
			into[i].Released = all.released(last, assumptions, check)
		}
	}
}

// watched reports whether a check's cases are compared with the last release's. An analysis check has one for each tool.
func watched(check Check) bool {
	return mustTest(check) || check.Method == contract.Analysis && check.Obligation.Strength != contract.Should
}

// controls returns the revision's own controls for a check, then earlier revisions', the nearest first.
func (all results) controls(check Check) []gate.Result {
	of := func(revision string) (some []gate.Result) {
		for _, f := range all.on(revision).controls[checkKey{check.Contract, check.ID}] {
			if f.Digest != check.Digest || f.weigher.void {
				continue
			}
			control, _ := f.weigher.weigh(f.Result, check.Method)
			if f.weigher.author {
				control.Grade = access.SelfReported // even if it was cut short, since a control's failure counts in the revision's favour
			}
			some = append(some, control)
		}
		return some
	}
	controls := of(all.revision.Name)
	for _, entry := range all.across.Find(revindex.Controls(all.revision.Revision, check.Contract, check.Digest)) {
		controls = append(controls, attestedOn(of(entry.Revision), entry.Revision)...)
	}
	return controls
}

// released returns the results that a release's candidate has here under a check's id, in any wording,
// with those that it reused. They must have been gathered under its assumptions, given by their digest.
func (all results) released(release *record.Release, assumptions string, check Check) []gate.Result {
	then, key := all.on(release.Revision), checkKey{check.Contract, check.ID}
	had := weighed(then.results[key], check.Method)
	for _, reuse := range release.Reused {
		if key == (checkKey{reuse.Contract, reuse.Check}) {
			had = append(had, weighed(all.on(reuse.Revision).results[key], check.Method)...)
		}
	}
	return slices.DeleteFunc(had, func(r gate.Result) bool {
		return len(r.Passed) == 0 || r.Assumptions != assumptions || r.Environment != "" && r.Environment != all.environment
	})
}

// HasReviewFindings reports whether an upload is a revmux run that found something. That stands in
// the way of an independent review, even if it speaks to no check.
func HasReviewFindings(upload *record.Evidence) bool {
	return upload.Summary.Format == evidence.Revmux && upload.Summary.Verdict == evidence.Violates
}

// reviewRuns returns each revmux run of the revision as a result: a clean one passes, and one with
// findings fails.
func (r *Revision) reviewRuns(environment string) (runs []gate.Result) {
	for _, upload := range r.Evidence {
		var stored record.Result
		switch {
		case HasReviewFindings(upload):
			// A classification may name the cases under which its findings fail checks.
			for _, result := range r.ResultsOf(upload) {
				stored.Failed = append(stored.Failed, result.Failed...)
			}
			if len(stored.Failed) == 0 {
				stored.Failed = []string{string(evidence.Revmux)}
			}
		case upload.Summary.Format == evidence.Revmux && upload.Summary.Verdict == evidence.Satisfies && upload.Shard.Of <= 1:
			stored.Passed = []string{string(evidence.Revmux)}
		default:
			continue
		}
		weigher := r.weigher(upload, environment)
		if run, left := weigher.weigh(&stored, contract.Analysis); left {
			runs = append(runs, run)
		}
	}
	return runs
}
