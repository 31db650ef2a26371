package contract

import "assent/internal/base/validate"

// Scope limits the files that a change may touch. Each list holds patterns of files, and an empty
// one holds no file.
type Scope struct {
	// Write is what may be added or modified. It never permits deleting.
	Write []string `json:"write,omitempty"`
	// Delete is what may be deleted.
	Delete []string `json:"delete,omitempty"`
	// Protected may not be touched at all, whatever any other list says.
	Protected []string `json:"protected,omitempty"`
}

func (s *Scope) validate(field string) error {
	if s == nil {
		return nil
	}
	return validate.First(
		validate.PathPatterns(field+".write", s.Write),
		validate.PathPatterns(field+".delete", s.Delete),
		validate.PathPatterns(field+".protected", s.Protected),
	)
}
