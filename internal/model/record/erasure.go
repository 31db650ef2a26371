package record

import "assent/internal/model/access"

// Erasure takes away a comment's text, or an evidence file with its messages. No rule reads either.
type Erasure struct {
	Header
	// Subject is the id of the comment or the upload.
	Subject string `json:"subject"`
	// File is the upload's digest. Every upload of that file in the project loses it, also a later one.
	File string `json:"file,omitempty"`
	// Leaf is the comment's, if it had no Digest.
	Leaf   string        `json:"leaf,omitempty"`
	Reason string        `json:"reason"`
	Rights access.Rights `json:"rights"`
}
