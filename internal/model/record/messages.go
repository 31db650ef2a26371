package record

import (
	"assent/internal/evidence"
	"assent/internal/evidence/jsonexpr"
)

// Messages are the words in an evidence file that people read and no rule does. They are kept
// beside the records, so that the gate never loads them.
type Messages struct {
	Tools        []string                    `json:"tools,omitempty"`
	Grounds      map[string]evidence.Grounds `json:"grounds,omitempty"` // by contract/check
	Observations *evidence.Observations      `json:"observations,omitempty"`
	// Evaluated holds what the expression of a data check read, by the check's digest.
	Evaluated map[string]jsonexpr.Outcome `json:"evaluated,omitempty"`

	Failures []Message `json:"failures,omitempty"` // named by case, once for each different message
	Retried  []string  `json:"retried,omitempty"`  // the cases that passed only on a retry
	Results  []Message `json:"results,omitempty"`  // named as contract/check
	Broken   []string  `json:"broken,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	// Untested holds the least covered files, or the surviving mutants.
	Untested []Message  `json:"untested,omitempty"`
	Attested []Attested `json:"attested,omitempty"`
}

// Empty reports whether there is nothing to keep, as with most reports that pass.
func (r Messages) Empty() bool {
	return r.Observations == nil &&
		len(r.Tools)+len(r.Evaluated)+len(r.Grounds)+len(r.Failures)+len(r.Retried)+len(r.Results)+len(r.Broken)+len(r.Findings)+len(r.Untested)+len(r.Attested) == 0
}

// Message is what a file says about one case or check.
type Message struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
	URL  string `json:"url,omitempty"`
}
