package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

func (in *Interpretation) observe(check facts.Check, s evidence.Statement, result *record.Result) {
	for _, name := range check.Material {
		value, given := s.Observed[name]
		if !given {
			warning := fmt.Sprintf("The result for %s/%s gives nothing under observed for the material field %q.", check.Contract, check.ID, name)
			if !slices.Contains(in.Warnings, warning) {
				in.Warnings = append(in.Warnings, warning)
			}
			continue
		}
		if result.Observed == nil {
			result.Observed = map[string]string{}
		}
		if earlier, twice := result.Observed[name]; twice {
			value = earlier + ", " + value
		}
		result.Observed[name] = value
	}
}

type observation struct {
	*record.Result
	upload *record.Evidence
}

// observations returns the earlier results for the same check in the same place, the last first.
func (in *Interpretation) observations(result *record.Result) (earlier []observation) {
	r, upload := in.revision, in.upload
	uploads := map[string]*record.Evidence{}
	for _, e := range r.Evidence {
		if !e.Control && e.Environment == upload.Environment && e.Variant == upload.Variant && e.Shard == upload.Shard {
			uploads[e.ID] = e
		}
	}
	for _, reading := range slices.Backward(r.Readings) {
		for i := range reading.Results {
			if then := &reading.Results[i]; uploads[reading.Evidence] != nil && then.Contract == result.Contract && then.Digest == result.Digest && !then.Silent {
				earlier = append(earlier, observation{then, uploads[reading.Evidence]})
			}
		}
	}
	return earlier
}

// Compare compares the upload, which is not yet stored, with earlier observations. It returns an impact for each
// check that passes with other material fields than it last did, and whether the upload only renews what is still fresh.
func (in *Interpretation) Compare(now time.Time) (impacts []*record.Impact, immaterial bool) {
	r, watched := in.revision, 0
	immaterial = true
	results := make(map[[2]string]*record.Result, len(in.Results))
	for i := range in.Results {
		results[[2]string{in.Results[i].Contract, in.Results[i].Digest}] = &in.Results[i]
	}
	for _, governing := range r.Governing(r.Project().Policy.Names...) {
		for _, check := range governing.Checks() {
			result := results[[2]string{check.Contract, check.Digest}]
			if len(check.Material) == 0 || result == nil || result.Silent {
				continue
			}
			earlier := in.observations(result)
			watched, immaterial = watched+1, immaterial && len(earlier) > 0 && in.renews(result, earlier[0], now)
			changes := materialChanges(check, result, earlier)
			if changes == "" || slices.ContainsFunc(impacts, func(other *record.Impact) bool {
				return other.Contract == check.Contract && other.Obligation == check.Obligation.ID && other.Reason == changes
			}) {
				continue
			}
			impacts = append(impacts, &record.Impact{
				Revision: r.Name, Candidate: in.upload.Candidate, Contract: check.Contract, Version: governing.Number,
				Obligation: check.Obligation.ID, Clause: check.Clause, Basis: record.ByBinding, Reason: changes,
			})
		}
	}
	return impacts, immaterial && watched > 0 && !slices.ContainsFunc(in.Results, func(result record.Result) bool { return len(result.Observed) == 0 })
}

// renews reports whether a result says nothing that the gate could tell from the last, which still applies.
func (in *Interpretation) renews(result *record.Result, last observation, now time.Time) bool {
	r, age := in.revision, in.maxAges[result.Digest]
	fresh := (age == 0 || now.Before(last.upload.At.Add(age))) && facts.Later(last.ValidUntil, &now) && facts.Later(result.ValidUntil, &now)
	return fresh && last.upload.Imported == nil && last.upload.By.ID == in.upload.By.ID && last.upload.Assumptions == in.upload.Assumptions && !r.Outranks(in.upload, last.upload) &&
		!r.SetAside(last.upload) && !slices.ContainsFunc(r.Assessments, func(a *record.Assessment) bool { return a.Entry > last.upload.Entry }) &&
		last.Attributes == result.Attributes && last.Verdict == result.Verdict && maps.Equal(last.Observed, result.Observed) &&
		slices.Equal(last.Passed, result.Passed) && slices.Equal(last.Failed, result.Failed) && slices.Equal(last.Premises, result.Premises)
}

// materialChanges says how a pass differs from the last pass, or nothing. A failure speaks for itself.
func materialChanges(check facts.Check, result *record.Result, earlier []observation) string {
	const most = 5
	i := slices.IndexFunc(earlier, func(o observation) bool { return o.Verdict == evidence.Satisfies })
	if i < 0 || result.Verdict != evidence.Satisfies {
		return ""
	}
	var changes []string
	for _, name := range check.Material {
		if was, is := earlier[i].Observed[name], result.Observed[name]; was != is && len(changes) < most {
			changes = append(changes, fmt.Sprintf("%s was %.200s, and is now %.200s", name, cmp.Or(was, "not given"), cmp.Or(is, "not given")))
		}
	}
	if len(changes) == 0 {
		return ""
	}
	return "What the check " + check.ID + " observes has changed: " + strings.Join(changes, "; ") + "."
}
