package facts

import (
	"cmp"
	"fmt"
	"slices"

	"assent/internal/access"
	"assent/internal/evidence"
	"assent/internal/gate"
	"assent/internal/record"
	"assent/internal/valid"
)

// failingCases returns the names of a test report's failing cases, sorted.
func failingCases(file *evidence.File) (names []string) {
	if !file.Format.HasTests() {
		return nil
	}
	for _, c := range file.Cases {
		if c.Status == evidence.Failed {
			names = append(names, c.FullName())
		}
	}
	return valid.Set(names)
}

// Failing returns the failing cases of a test report, or nil if there are none or they were not recorded.
func (r *Revision) Failing(upload *record.Evidence) []string {
	for _, reading := range r.Readings {
		if reading.Evidence == upload.ID && len(reading.Failing) > 0 {
			return reading.Failing
		}
	}
	return nil
}

// unmatched returns the revision's failing tests that count against none of the checks which govern it here.
func (all results) unmatched(contracts []gate.Contract) (found []gate.Unmatched) {
	r := all.revision
	var digests map[checkKey]string
	for _, upload := range r.Evidence {
		if upload.Control || !upload.Summary.Format.HasTests() || cmp.Or(upload.Environment, all.environment) != all.environment {
			continue
		}
		if upload.Summary.Failed == 0 && r.Failing(upload) == nil || producer(upload).RanElsewhere() && all.hasTrustedTests() {
			continue
		}
		if digests == nil {
			digests = digestsOf(contracts)
		}
		counted := countedFailures(r.ResultsOf(upload), digests)
		cases := slices.DeleteFunc(r.allFailing(upload), func(name string) bool { return counted[name] })
		if len(cases) > 0 {
			found = append(found, gate.Unmatched{Variant: upload.Variant, Cases: cases})
		}
	}
	return found
}

func digestsOf(contracts []gate.Contract) map[checkKey]string {
	digests := map[checkKey]string{}
	for _, c := range contracts {
		for i := range c.Checks {
			digests[checkKey{c.Key, c.Checks[i].ID}] = c.Checks[i].Digest
		}
	}
	return digests
}

// countedFailures returns the failing cases that the governing checks match, and their parents, which fail with
// them. If the upload was never read under a check's present wording, what it matched under an earlier one
// is all that is known.
func countedFailures(results []record.Result, digests map[checkKey]string) map[string]bool {
	readAgain := map[checkKey]bool{}
	for _, result := range results {
		key := checkKey{result.Contract, result.Check}
		readAgain[key] = readAgain[key] || result.Digest == digests[key]
	}
	counted := map[string]bool{}
	for _, result := range results {
		key := checkKey{result.Contract, result.Check}
		if digest, governs := digests[key]; governs && (result.Digest == digest || !readAgain[key]) {
			for _, name := range result.Failed {
				counted[name] = true
				for i, r := range name {
					if r == '/' || r == '.' {
						counted[name[:i]] = true
					}
				}
			}
		}
	}
	return counted
}

// allFailing returns a test report's failing cases. Release 1.0.0 recorded only the names that a check
// matched, so of its uploads the rest are known by their number.
func (r *Revision) allFailing(upload *record.Evidence) (names []string) {
	if failing := r.Failing(upload); failing != nil {
		return slices.Clone(failing)
	}
	for _, result := range r.ResultsOf(upload) {
		names = append(names, result.Failed...)
	}
	names = valid.Set(names)
	if unnamed := upload.Summary.Failed - len(names); unnamed > 0 {
		names = append(names, fmt.Sprintf("%d in %s", unnamed, cmp.Or(upload.Name, upload.ID)))
	}
	return names
}

// hasTrustedTests reports whether an independent source has run tests on the revision.
func (all results) hasTrustedTests() bool {
	r := all.revision
	return slices.ContainsFunc(r.Evidence, func(upload *record.Evidence) bool {
		return !upload.Control && upload.Summary.Format.HasTests() && upload.Summary.Passed > 0 && !r.project.Void(upload) &&
			r.EvidenceGrade(upload, all.environment) != access.SelfReported
	})
}
