package record

import "assent/internal/model/access"

// Problem says that a commitment, or a request as a whole, does not work. It is filed under its contract, and so
// outlives the revision in which it was seen.
type Problem struct {
	Header
	Contract string `json:"contract"`
	// Obligation is empty if it is about the whole request.
	Obligation string `json:"obligation,omitempty"`
	// Broken lists the revisions in which it may have been seen. A fix needs a passing case that none of them has.
	Broken []string `json:"broken,omitempty"`
	// Comment holds the reporter's words, so that they can be erased. Picture is the digest of what they attached.
	Comment     string `json:"comment,omitempty"`
	Picture     string `json:"picture,omitempty"`
	PictureSize int64  `json:"picture_size,omitempty"`
	// The rest is set in place of those if an assessment opened it. Finding is the assessor's reason.
	Impact   string `json:"impact,omitempty"`
	Revision string `json:"revision,omitempty"`
	Finding  string `json:"finding,omitempty"`
	// NewTest is set if the assessor asked for a new test, and found no fault.
	NewTest bool `json:"new_test,omitempty"`
}

// ProblemStep closes a problem, or reopens it.
type ProblemStep struct {
	Header
	Contract string `json:"contract"`
	Problem  string `json:"problem"`
	Closes   bool   `json:"closes,omitempty"`
	// Comment holds its maker's words. Assessment is set instead if the problem's impact was assessed again.
	Comment    string `json:"comment,omitempty"`
	Assessment string `json:"assessment,omitempty"`
	// Broken adds to the problem's, if this reopens it.
	Broken []string      `json:"broken,omitempty"`
	Rights access.Rights `json:"rights"`
}

// Fix says that a release has the fix for a problem. Every such release gets one until the problem is closed, so
// the fix is live wherever a release that has one is.
type Fix struct {
	Header
	Contract    string `json:"contract"`
	Problem     string `json:"problem"`
	Revision    string `json:"revision"`
	Release     string `json:"release"`
	Environment string `json:"environment"`
	// Cases are the passing ones that show it.
	Cases []string `json:"cases"`
}
