package ingest

import (
	"slices"
	"time"

	"assent/internal/model/record"
)

// Repeats returns the earlier evidence that an upload repeats, with the results that it has yet to
// get. It returns nil if there is none, or if that has expired, been set aside, or weighs less.
func (in *Interpretation) Repeats(now time.Time) (*record.Evidence, []record.Result) {
	r := in.revision
	var first *record.Evidence
	for _, earlier := range r.Evidence {
		if earlier.Fingerprint == in.upload.Fingerprint {
			first = earlier
		}
	}
	if first == nil || r.SetAside(first) || r.Project().Void(first) && !r.Project().Void(in.upload) || r.Outranks(in.upload, first) || slices.ContainsFunc(in.Results, func(result record.Result) bool {
		age := in.maxAges[result.Digest]
		return age > 0 && !now.Before(first.At.Add(age)) || result.ValidUntil != nil && !now.Before(*result.ValidUntil)
	}) {
		return nil, in.Results
	}
	has := map[[3]string]bool{}
	for _, result := range r.ResultsOf(first) {
		has[[3]string{result.Contract, result.Digest, result.Attributes}] = true
	}
	fresh := slices.DeleteFunc(slices.Clone(in.Results), func(result record.Result) bool {
		return has[[3]string{result.Contract, result.Digest, result.Attributes}]
	})
	if len(fresh) > 0 && len(in.Evaluated) > 0 {
		return nil, in.Results // the earlier evidence shows what another expression read
	}
	return first, fresh
}
