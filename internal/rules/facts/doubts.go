package facts

import (
	"slices"
	"time"

	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// Doubts returns, by key, why a release may not do what the contracts that it carries promise. The release may be nil.
func (p *Project) Doubts(release *record.Release, now time.Time) map[string]gate.Doubt {
	if release == nil {
		return nil
	}
	doubts, carried := map[string]gate.Doubt{}, p.Carried(release)
	for _, state := range p.checksAfter(release, now) {
		version := carried[state.Contract]
		if version > 0 && state.Strength == contract.Must && state.Status != gate.Satisfied && p.hasCheck(version, state) {
			doubts[state.Contract] = gate.Unverified
		}
	}
	for key := range carried {
		if p.Revision(release.Revision).reverts(key) {
			doubts[key] = gate.Reverted
		}
	}
	return doubts
}

func (r *Revision) reverts(key string) bool {
	return slices.ContainsFunc(r.Submissions, func(s *record.Submission) bool { return slices.Contains(s.Reverted, key) })
}
