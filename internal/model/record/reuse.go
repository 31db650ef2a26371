package record

import "strconv"

// Reuse says that a release was admitted on an earlier revision's evidence for a check.
type Reuse struct {
	Contract string   `json:"contract"`
	Check    string   `json:"check"`
	Rule     string   `json:"rule"`
	Revision string   `json:"revision"`
	Evidence []string `json:"evidence"`
}

// ShortRevision returns a revision as people quote it: a commit's hash is cut to eight characters.
func ShortRevision(revision string) string {
	if match := snapshotName().FindStringSubmatch(revision); match != nil {
		return Snapshot(match[1][:8], match[2][:8])
	}
	if len(revision) == 40 || len(revision) == 64 {
		if _, err := strconv.ParseUint(revision[:8], 16, 32); err == nil {
			return revision[:8]
		}
	}
	return revision
}
