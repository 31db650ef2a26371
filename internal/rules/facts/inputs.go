package facts

import (
	"strings"

	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/record"
)

// The kinds of lead by which results are reused. Each key ends in a digest of a check's inputs.
const (
	shown    = "shown"    // a revision has results for a check, in some wording
	failed   = "failed"   // it has a failure of a check, in any wording
	impacted = "impacted" // it has an impact on an obligation
)

func reusable(check Check) bool { return len(check.DependsOn) > 0 && !check.EveryRevision }

// inputsOf returns the distinct digests that some reports give for the files that a check depends on.
func inputsOf(reports []*record.Report, check Check) (digests []string) {
	for _, report := range reports {
		if inputs := InputOf(report, check); inputs != "" {
			digests = append(digests, inputs)
		}
	}
	return validate.Set(digests)
}

// inputOffers pairs some of a revision's readings and impacts with all its reports, whether or not
// those count: that can change, and a lead cannot.
func inputOffers(revision *record.Revision, readings []*record.Reading, impacts []*record.Impact) (leads []Lead) {
	offered := map[string]bool{}
	offer := func(kind, contract, about, inputs string) {
		if key := leadKey(kind, contract, about+" "+inputs); inputs != "" && !offered[key] {
			leads, offered[key] = append(leads, Lead{key, revision.Candidates[0].Revision, submitted(revision)}), true
		}
	}
	for _, report := range revision.Reports {
		for _, reading := range readings {
			if reading.Control {
				continue
			}
			for i := range reading.Results {
				result := &reading.Results[i]
				inputs := report.Inputs[result.Contract+"/"+result.Check]
				if len(result.Passed)+len(result.Coverage) > 0 {
					offer(shown, result.Contract, result.Digest, inputs)
				}
				if len(result.Failed) > 0 || coversTooLittle(result) {
					offer(failed, result.Contract, result.Check, inputs)
				}
			}
		}
		for _, impact := range impacts {
			for name, inputs := range report.Inputs {
				if check, ok := strings.CutPrefix(name, impact.Contract+"/"); ok {
					offer(impacted, impact.Contract, check+" "+impact.Obligation, inputs)
				}
			}
		}
	}
	return leads
}

// coversTooLittle reports whether a coverage report is below the minimum by itself. Only with the
// revision's other reports is that a failure, or none.
func coversTooLittle(result *record.Result) bool {
	return len(result.Coverage) > 0 && result.Verdict != evidence.Satisfies
}

// inputWants asks for the earlier revisions that have results on some inputs, and for every revision
// that had trouble with them: one more than the window, to tell when it is full.
func (r *Revision) inputWants(check Check, inputs string) (sources, failures, impacts Want) {
	key := func(kind, about string) string { return leadKey(kind, check.Contract, about+" "+inputs) }
	return Want{Key: key(shown, check.Digest), Before: submitted(r.Revision), Most: Window, Whole: true},
		Want{Key: key(failed, check.ID), Before: ever, Most: Window + 1, Whole: true},
		Want{Key: key(impacted, check.ID+" "+check.Obligation.ID), Before: ever, Most: Window + 1}
}

func (r *Revision) reuseWants(check Check) []Want {
	if !reusable(check) {
		return nil
	}
	inputs := inputsOf(r.Reports, check)
	if len(inputs) != 1 {
		return nil
	}
	sources, failures, impacts := r.inputWants(check, inputs[0])
	return []Want{sources, failures, impacts}
}
