package conformance_test

import (
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// The policy asks for an approval from security. In the fault, the reviewer has another area.
func missingArea(s scene) api.Candidate {
	s.SetProduction("approvals_from: [security]")
	c := s.Tested(Promising("totals"))
	reviewer := s.ForAreas("guard", access.Reviewer, either(s, "Security", "billing"))
	if last := reviewer.Approve(s.CI.Request(c, Production).OK()); s.faulty() {
		WantList(s.T, "the areas that it lacks", last.Held(reason.ApprovalRequired).Approvals.AreasLacking, "security")
	}
	return c
}
