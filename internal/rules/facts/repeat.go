package facts

import (
	"slices"
	"time"

	"assent/internal/model/record"
)

// Repeated returns the earlier evidence that an upload repeats, with the results that it has yet to
// get. It returns nil if there is none, or if that has expired, been set aside, or weighs less.
func (r *Revision) Repeated(f *Findings, now time.Time) (*record.Evidence, []record.Result) {
	var first *record.Evidence
	for _, earlier := range r.Evidence {
		if earlier.Fingerprint == f.upload.Fingerprint {
			first = earlier
		}
	}
	if first == nil || r.SetAside(first) || r.project.Void(first) && !r.project.Void(f.upload) || r.outranks(f.upload, first) || slices.ContainsFunc(f.Results, func(result record.Result) bool {
		age := f.maxAges[result.Digest]
		return age > 0 && !now.Before(first.At.Add(age)) || result.ValidUntil != nil && !now.Before(*result.ValidUntil)
	}) {
		return nil, f.Results
	}
	has := map[[3]string]bool{}
	for _, result := range r.ResultsOf(first) {
		has[[3]string{result.Contract, result.Digest, result.Attributes}] = true
	}
	return first, slices.DeleteFunc(slices.Clone(f.Results), func(result record.Result) bool {
		return has[[3]string{result.Contract, result.Digest, result.Attributes}]
	})
}

// outranks reports whether a producer's word now weighs more somewhere than it did on earlier evidence.
func (r *Revision) outranks(upload, earlier *record.Evidence) bool {
	now, then := producer(upload), producer(earlier)
	return slices.ContainsFunc(r.project.Reach(upload), func(environment string) bool {
		return !then.VerifierGrade(environment).Meets(now.VerifierGrade(environment)) ||
			r.Attests(earlier) && !then.AttestationGrade(environment).Meets(now.AttestationGrade(environment))
	})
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
