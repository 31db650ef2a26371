package conformance_test

import (
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func blindTest(s scene) api.Candidate {
	s.SetProduction("negative_controls: true")
	c := s.Tested(Promising("totals"))
	heldFor := reason.ControlMissing
	switch s.fault {
	case "":
		s.CI.Upload(c, Failing("totals"), AsControl).OK()
	case "passing":
		s.CI.Upload(c, JunitReport(PassedCase("totals"), FailedCase("unrelated")), AsControl).OK()
		heldFor = reason.ControlInsensitive
	case "unbuilt":
		s.CI.Upload(c, JunitReport(SuiteError), AsControl).OK()
	case "self-reported":
		s.Agent.Upload(c, Failing("totals"), AsControl).OK()
	}

	s.attempt(c, heldFor)
	return c
}

// missingArm has a low risk, so that the policy itself asks for no approval.
func missingArm(s scene) api.Candidate {
	s.SetProduction("watch_cases: true", "unclaimed_risk: low")
	first := s.Built(Promising("totals").WithRisk(contract.Low))
	both := []string{"totals of none", "totals of many"}
	s.CI.Upload(first, Passing(both...), "variant=pg15").OK()
	s.CI.Upload(first, Passing(both...), "variant=pg17").OK()
	s.CI.Request(first, Production).Admitted()

	c, now := s.Submit(), map[string][]byte{
		"":               Passing(append(both, "totals of one")...),
		"replaced":       Passing("totals of none", "totals of one"),
		"skipped":        JunitReport(PassedCase("totals of none"), SkippedCase("totals of many")),
		"in-one-variant": Passing("totals of none"),
	}[s.fault]
	s.CI.Upload(c, now, "variant=pg17").OK()
	if s.fault == "in-one-variant" {
		now = Passing(both...)
	}
	s.CI.Upload(c, now, "variant=pg15").OK()

	asked := s.CI.Request(c, Production)
	if !s.faulty() {
		asked.Admitted()
		return c
	}
	held := asked.Held(reason.CasesVanished)
	WantText(s.T, "the reason", held.Reasons[0].Message, "totals of many (pg17)")
	WantList(s.T, "the reviewer's inbox", s.Reviewer.Inbox(), api.ToReview)
	s.Reviewer.Approve(held).Admitted()
	return c
}

// The security scanner stops running, and only the linter's clean run is left.
func otherTool(s scene) api.Candidate {
	s.SetProduction("unclaimed_risk: low")
	first := s.Built(ContractOf(ByMethod("scan", contract.Analysis, contract.Criteria{})).WithRisk(contract.Low))
	s.CI.Upload(first, ScanBy("eslint")).OK()
	s.CI.Upload(first, ScanBy("semgrep")).OK()
	s.CI.Request(first, Production).Admitted()

	c := s.Submit()
	s.CI.Upload(c, ScanBy("eslint")).OK()
	if s.faulty() {
		held := s.CI.Request(c, Production).Held(reason.CasesVanished)
		WantText(s.T, "the reason", held.Reasons[0].Message, "semgrep")
	}
	s.CI.Upload(c, ScanBy("semgrep")).OK()
	s.CI.Request(c, Production).Admitted()
	return c
}
