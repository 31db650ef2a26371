package gate

import (
	"fmt"

	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// Unmatched is the failing tests of one upload that no check matches.
type Unmatched struct {
	Variant string   `json:"variant,omitempty"`
	Cases   []string `json:"cases"`
}

// failuresUnmatched has a reviewer look at failures that nothing else would hold the release for.
func failuresUnmatched(t *evaluator) []reason.Reason {
	var failed []testCase
	for _, upload := range t.Unmatched {
		for _, name := range upload.Cases {
			failed = append(failed, testCase{name: name, variant: upload.Variant})
		}
	}
	if len(failed) == 0 {
		return nil
	}
	shown := names(failed)
	return []reason.Reason{identified(reason.Reason{
		Code: reason.FailuresUnmatched, ClearedBy: access.Reviewer, Cases: first(shown, mostCases),
		Message: fmt.Sprintf("Tests failed that no commitment covers: %s.", listed(shown)),
		Remedy:  "Read the failures. If they do not matter to this release, approve it. If they do, have them fixed in a new revision.",
	}, quotedCases(failed)...)}
}
