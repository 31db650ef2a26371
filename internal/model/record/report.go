package record

import "assent/internal/model/access"

// Report says how a revision differs from a baseline, with its producer's rights at the time.
type Report struct {
	Header
	Revision  string        `json:"revision"`
	Candidate string        `json:"candidate"`
	Rights    access.Rights `json:"rights"`
	Baseline  string        `json:"baseline"`
	// Live holds the revision of each environment's last release when this was posted.
	Live map[string]string `json:"live,omitempty"`
	// Inputs holds a digest of the files that each check depends on, by contract/check. Patterns
	// holds what those checks depended on when this was posted, which is all that the digest covers.
	Inputs     map[string]string   `json:"inputs,omitempty"`
	Patterns   map[string][]string `json:"patterns,omitempty"`
	Unresolved []string            `json:"unresolved,omitempty"`
	Added      int                 `json:"added"`
	Modified   int                 `json:"modified"`
	Deleted    int                 `json:"deleted"`
	// Fingerprint is the digest of its producer and all that it says.
	Fingerprint string `json:"fingerprint"`
}

// ChangeKind is what happened to a file. A rename is a deletion and an addition.
type ChangeKind string

// Change is one changed file, by its path from the repository's root.
type Change struct {
	Path string     `json:"path"`
	Kind ChangeKind `json:"change"`
}

// Paths lists what a report found changed, sorted and distinct.
type Paths struct {
	Header
	Revision string   `json:"revision"`
	Report   string   `json:"report"`
	Changed  []Change `json:"changed"`
}

// Changed returns a report's paths. Only a revision that is loaded whole has them.
func (r *Revision) Changed(report *Report) []Change {
	for _, paths := range r.Paths {
		if paths.Report == report.ID {
			return paths.Changed
		}
	}
	return nil
}
