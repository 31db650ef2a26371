package work

import (
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/evidence"
)

// AfterSubmit says what to do with a candidate, which may lack the claim of a contract that the agent proposed.
func (n Names) AfterSubmit(unclaimed bool) string {
	next := fmt.Sprintf("Run the tests, post their report on this candidate with %s, and then use %s.", n.PostEvidence, n.ReadGate)
	if unclaimed {
		return "First heed the warning: this does not claim an accepted contract that you proposed. " + next
	}
	return next
}

// AfterEvidence says what to do once some reports are posted.
func (n Names) AfterEvidence(posted []api.Evidence) string {
	switch {
	case slices.ContainsFunc(posted, func(e api.Evidence) bool { return e.Control }):
		return fmt.Sprintf("Undo what you broke, and use %s to see whether the control counts.", n.ReadGate)
	case slices.ContainsFunc(posted, func(e api.Evidence) bool { return e.Summary.Verdict == evidence.Violates }):
		return "Mend what failed, run the tests again, and post the new report. The url has all the failures."
	default:
		return fmt.Sprintf("Use %s to see what is still missing.", n.ReadGate)
	}
}
