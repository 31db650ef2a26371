package facts

import (
	"slices"

	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/rules/revindex"
)

type checkKey struct{ contract, check string }

// found is a stored result, with what it takes to weigh it.
type found struct {
	*record.Result
	weigher *weigher
	reading *record.Reading
}

// resultsByCheck holds one revision's results by check, with its controls kept apart.
type resultsByCheck struct {
	*Revision
	environment       string
	results, controls map[checkKey][]found
}

// results finds the results for each check of a revision in one environment, also on other revisions.
type results struct {
	revision    *Revision
	environment string
	across      revindex.Index
	byRevision  map[string]resultsByCheck // by revision
	// needingNew holds the checks so far that need a new test, by the digest of their patterns.
	needingNew map[string][]*gate.OldTests
}

func (r *Revision) results(environment string) results {
	return results{revision: r, environment: environment, across: revindex.Build(r.project.Records), byRevision: map[string]resultsByCheck{}, needingNew: map[string][]*gate.OldTests{}}
}

func (all results) on(revision string) resultsByCheck {
	if known, ok := all.byRevision[revision]; ok {
		return known
	}
	there, most := all.revision.project.Revision(revision), 0
	for _, reading := range there.Readings {
		most = max(most, len(reading.Results))
	}
	x := resultsByCheck{there, all.environment, make(map[checkKey][]found, most), map[checkKey][]found{}}
	for _, reading := range x.Readings {
		weigher, into := x.weigher(record.Find(x.Evidence, reading.Evidence), all.environment), x.results
		if reading.Control {
			into = x.controls
		}
		each := make([]found, len(reading.Results))
		for i := range reading.Results {
			result := &reading.Results[i]
			key := checkKey{result.Contract, result.Check}
			each[i] = found{result, &weigher, reading}
			if earlier := into[key]; earlier != nil {
				into[key] = append(earlier, each[i])
			} else {
				into[key] = each[i : i+1 : i+1] // most checks have one, which then takes no list of its own
			}
		}
	}
	all.byRevision[revision] = x
	return x
}

func weighed(some []found, method contract.Method) (left []gate.Result) {
	for _, f := range some {
		if result, ok := f.weigher.weigh(f.Result, method); ok {
			left = append(left, result)
		}
	}
	return left
}

// of returns the revision's own results for a check's id, and the attestations that stand for it.
func (all results) of(check Check) []gate.Result {
	key := checkKey{check.Contract, check.ID}
	applying := append(weighed(all.on(all.revision.Name).results[key], check.Method), all.onSameTree(check)...)
	if !takesAttestations(check) {
		return applying
	}
	var lastFailure int64
	for _, entry := range all.across.Find(revindex.LastRefutation(check.Contract, check.Digest)) {
		lastFailure = entry.Position
	}
	stands := func(f found) bool {
		return f.Digest == check.Digest && f.Verdict == evidence.Satisfies && f.reading.Entry >= lastFailure
	}
	lenders := map[int64]string{}
	for _, entry := range all.across.Find(revindex.Lenders(all.revision.Revision, check.Contract, check.Digest)) {
		lenders[entry.Position] = entry.Revision
	}
	for _, entry := range all.across.Find(revindex.Attestations(all.revision.Revision, check.Contract, check.Digest)) {
		earlier := all.on(entry.Revision)
		if len(earlier.admittedTo()) == 0 || earlier.Unsettled(check.Contract, check.Obligation.ID) {
			continue
		}
		standing := slices.DeleteFunc(slices.Clone(earlier.results[key]), func(f found) bool { return !stands(f) })
		applying = append(applying, attestedOn(weighed(standing, check.Method), earlier.Name)...)
		// A squash was released on its branch's attestation, which stands as its own would.
		if name := lenders[entry.Position]; name != "" && name != all.revision.Name && !all.on(name).Unsettled(check.Contract, check.Obligation.ID) {
			applying = append(applying, all.on(name).lentTo(earlier.Revision, check, stands)...)
		}
	}
	return applying
}

func attestedOn(some []gate.Result, from string) []gate.Result {
	for i := range some {
		some[i].AttestedOn = from
	}
	return some
}

// ResultsOf returns all the stored results of an upload, oldest first.
func (r *Revision) ResultsOf(upload *record.Evidence) []record.Result {
	var results []record.Result
	for _, reading := range r.Readings {
		if reading.Evidence == upload.ID {
			results = append(results, reading.Results...)
		}
	}
	return results
}
