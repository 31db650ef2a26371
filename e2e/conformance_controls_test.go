package e2e

import (
	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func blindTest(s scene) api.Candidate {
	s.setProduction("negative_controls: true")
	c := s.tested(promising("totals"))
	heldFor := reason.ControlMissing
	switch s.fault {
	case "":
		s.ci.upload(c, failing("totals"), asControl).ok()
	case "passing":
		s.ci.upload(c, junitReport(passedCase("totals"), failedCase("unrelated")), asControl).ok()
		heldFor = reason.ControlInsensitive
	case "unbuilt":
		s.ci.upload(c, junitReport(suiteError), asControl).ok()
	case "self-reported":
		s.agent.upload(c, failing("totals"), asControl).ok()
	}

	s.attempt(c, heldFor)
	return c
}

// missingArm has a low risk, so that the policy itself asks for no approval.
func missingArm(s scene) api.Candidate {
	s.setProduction("watch_cases: true", "unclaimed_risk: low")
	first := s.built(promising("totals").withRisk(contract.Low))
	both := []string{"totals of none", "totals of many"}
	s.ci.upload(first, passing(both...), "variant=pg15").ok()
	s.ci.upload(first, passing(both...), "variant=pg17").ok()
	s.ci.request(first, production).admitted()

	c, now := s.submit(), map[string][]byte{
		"":               passing(append(both, "totals of one")...),
		"replaced":       passing("totals of none", "totals of one"),
		"skipped":        junitReport(passedCase("totals of none"), skippedCase("totals of many")),
		"in-one-variant": passing("totals of none"),
	}[s.fault]
	s.ci.upload(c, now, "variant=pg17").ok()
	if s.fault == "in-one-variant" {
		now = passing(both...)
	}
	s.ci.upload(c, now, "variant=pg15").ok()

	asked := s.ci.request(c, production)
	if !s.faulty() {
		asked.admitted()
		return c
	}
	held := asked.held(reason.CasesVanished)
	wantText(s.t, "the reason", held.Reasons[0].Message, "totals of many (pg17)")
	wantList(s.t, "the reviewer's inbox", s.reviewer.inbox(), api.ToReview)
	s.reviewer.approve(held).admitted()
	return c
}
