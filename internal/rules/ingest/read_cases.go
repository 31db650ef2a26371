package ingest

import (
	"slices"

	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// readCases gives each test check the cases that it matches. A run that broke off speaks to all.
func (in *Interpretation) readCases(file *evidence.File) reader {
	broken := len(file.Broken) > 0
	return func(check facts.Check) (record.Result, bool) {
		result, spoke, index := record.Result{CutShort: broken}, broken, in.index()
		for i := range index.takenBy(check) {
			count(&result, index.names[i], index.cases[i].Status, index.cases[i].Flaky)
			spoke = true
		}
		return result, spoke
	}
}

func count(result *record.Result, name string, status evidence.Status, flaky bool) {
	switch status {
	case evidence.Passed:
		result.Passed = append(result.Passed, name)
		if flaky {
			result.Flaky = append(result.Flaky, name)
		}
	case evidence.Failed:
		result.Failed = append(result.Failed, name)
	case evidence.Skipped:
	}
}

func failingCases(file *evidence.File) (names []string) {
	if !file.Format.HasTests() {
		return nil
	}
	for _, c := range file.Cases {
		if c.Status == evidence.Failed {
			names = append(names, c.FullName())
		}
	}
	return sortedSet(names)
}

// recoveredCases returns the cases that pass in a test report after failing, sorted: on the test tool's own retry,
// or after an earlier report of the same variant. No other record shows that a test which no check matches has passed.
func (in *Interpretation) recoveredCases(file *evidence.File) (names []string) {
	if !file.Format.HasTests() {
		return nil
	}
	failed := map[string]bool{}
	for _, reading := range in.revision.Readings {
		if len(reading.Failing) > 0 && record.Find(in.revision.Evidence, reading.Evidence).Variant == in.upload.Variant {
			for _, name := range reading.Failing {
				failed[name] = true
			}
		}
	}
	for _, c := range file.Cases {
		if c.Status == evidence.Passed && (c.Flaky || len(failed) > 0 && failed[c.FullName()]) {
			names = append(names, c.FullName())
		}
	}
	return slices.DeleteFunc(sortedSet(names), func(name string) bool {
		_, fails := slices.BinarySearch(in.Failing, name)
		return fails
	})
}
