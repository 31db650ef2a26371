package conformance_test

import (
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// ownChange releases two changes. The reviewer approves, and in a fault wrote the earlier one.
func ownChange(s scene) api.Candidate {
	live := s.Tested(Promising("totals"))
	claims := []string{Orders}
	if s.fault != "in-a-first-release" {
		s.Ship(live)
		claims = nil
	}
	older, newer := s.Passed(s.Submit(), "totals"), s.Passed(s.Submit(claims...), "totals")
	first := ChangeBy(older.Revision, s.Email(either(s, "colleague", "reviewer")), "a.txt")
	second := ChangeBy(newer.Revision, s.Email("colleague"), "b.txt")
	left := reason.ApprovalRequired
	switch s.fault {
	case "cleared":
		s.SetProduction("approvals: 0")
		first, left = ChangeBy(older.Revision, s.Email("reviewer"), ".github/workflows/ci.yml"), reason.ControlPlaneChanged
	case "approved-earlier":
		s.SetProduction("approvals: 2")
		s.CI.Report(older, Listing(live.Revision, ChangeBy(older.Revision, s.Email("colleague"), "a.txt"))).OK()
		s.Reviewer.Approve(s.CI.Request(older, Production).Held(left)).Held(left) // before anyone knew that they wrote it
	}
	s.CI.Report(newer, Listing(live.Revision, first, second)).OK()
	asked := s.CI.Request(newer, Production).Held(left)
	if !s.faulty() {
		s.Reviewer.Approve(asked).Admitted()
		return newer
	}
	held := s.Reviewer.Approve(asked).Held(left)
	if s.fault == "approved-earlier" {
		held = s.Member("second", access.Reviewer).Approve(held).Held(left)
	}
	WantList(s.T, "the change that is left", held.Reasons[0].Changes, older.Revision)
	return newer
}
