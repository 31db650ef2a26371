package record

import "assent/internal/evidence"

// Remarks are the words in an evidence file that people read and no rule does. They are kept
// beside the records, so that the gate never loads them.
type Remarks struct {
	Tools        []string                    `json:"tools,omitempty"`
	Grounds      map[string]evidence.Grounds `json:"grounds,omitempty"` // by contract/check
	Observations *evidence.Observations      `json:"observations,omitempty"`

	Failures []Remark  `json:"failures,omitempty"` // named by case
	Results  []Remark  `json:"results,omitempty"`  // named as contract/check
	Broken   []string  `json:"broken,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	// Untested holds the least covered files, or the surviving mutants.
	Untested []Remark   `json:"untested,omitempty"`
	Attested []Attested `json:"attested,omitempty"`
}

// Empty reports whether there is nothing to keep, as with most reports that pass.
func (r Remarks) Empty() bool {
	return r.Observations == nil &&
		len(r.Tools)+len(r.Grounds)+len(r.Failures)+len(r.Results)+len(r.Broken)+len(r.Findings)+len(r.Untested)+len(r.Attested) == 0
}

// Remark is what a file says about one case or check.
type Remark struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
	URL  string `json:"url,omitempty"`
}
