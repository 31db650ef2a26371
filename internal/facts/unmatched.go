package facts

import (
	"assent/internal/evidence"
	"assent/internal/record"
	"assent/internal/valid"
)

// failingCases returns the names of a test report's failing cases, sorted.
func failingCases(file *evidence.File) (names []string) {
	if file.Certificate != nil {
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
