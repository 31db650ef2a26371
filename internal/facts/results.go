package facts

import (
	"maps"
	"slices"

	"assent/internal/contract"
	"assent/internal/evidence"
	"assent/internal/gate"
	"assent/internal/record"
)

type checkKey struct{ contract, check string }

// found is a stored result, with what it takes to weigh it.
type found struct {
	*record.Result
	weigher  weigher
	revision *Revision
}

// results finds what bears on each check of a revision, in one environment.
type results struct {
	revision *Revision
	own      map[checkKey][]found
	attested map[checkKey][]found // of other revisions
}

func (r *Revision) results(environment string) results {
	all := results{revision: r, own: map[checkKey][]found{}, attested: map[checkKey][]found{}}
	r.index(all.own, r.Readings, environment)
	for _, other := range r.project.attested(r.Name) {
		other.index(all.attested, attestations(other.Readings), environment)
	}
	return all
}

func (r *Revision) index(into map[checkKey][]found, readings []*record.Reading, environment string) {
	for _, reading := range readings {
		weigher := r.weigher(record.Find(r.Evidence, reading.Evidence), environment)
		for i := range reading.Results {
			result := &reading.Results[i]
			key := checkKey{result.Contract, result.Check}
			into[key] = append(into[key], found{result, weigher, r})
		}
	}
}

// attested returns the other revisions of which someone has attested a review check.
func (p *Project) attested(except string) []*Revision {
	var revisions []*Revision
	for _, name := range slices.Sorted(maps.Keys(p.Records.Revisions)) {
		if name != except && len(attestations(p.Records.Revisions[name].Readings)) > 0 {
			revisions = append(revisions, p.Revision(name))
		}
	}
	return revisions
}

func attestations(readings []*record.Reading) []*record.Reading {
	var attesting []*record.Reading
	for _, reading := range readings {
		if reading.Attests {
			attesting = append(attesting, reading)
		}
	}
	return attesting
}

// of returns the revision's own results for a check's id, and the attestations that stand for it.
func (all results) of(check Check) []gate.Result {
	key := checkKey{check.Contract, check.ID}
	var weighed []gate.Result
	for _, f := range all.own[key] {
		if result, left := f.weigher.weigh(f.Result, check.Method); left {
			weighed = append(weighed, result)
		}
	}
	if check.Method != contract.Review || check.EveryRevision {
		return weighed
	}
	var lastFailure int64
	for _, f := range slices.Concat(all.own[key], all.attested[key]) {
		if f.Digest == check.Digest && f.Verdict == evidence.Violates {
			lastFailure = max(lastFailure, f.weigher.evidence.Entry)
		}
	}
	for _, f := range all.attested[key] {
		stands := f.Digest == check.Digest && f.Verdict == evidence.Satisfies && f.weigher.evidence.Entry > lastFailure
		if result, left := f.weigher.weigh(f.Result, check.Method); left && stands && f.revision.releasedBefore(all.revision) {
			result.AttestedOn = f.revision.Name
			weighed = append(weighed, result)
		}
	}
	return weighed
}

// releasedBefore reports whether a revision has a release that was not withdrawn, and was first
// submitted before another.
func (r *Revision) releasedBefore(other *Revision) bool {
	return len(r.admittedTo()) > 0 && r.Candidates[0].Entry < other.Candidates[0].Entry
}
