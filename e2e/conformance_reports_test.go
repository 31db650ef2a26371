package e2e

import (
	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// writingOnly returns the usual contract, which may write some paths and delete none.
func writingOnly(patterns ...string) contractDoc {
	d := promising("totals")
	d.Scope = &contract.Scope{Write: patterns}
	return d
}

func absentAnalysis(s scene) api.Candidate {
	d := writingOnly("orders/**")
	if s.fault == "required-by-policy" {
		s.setProduction("require_report: true")
		d.Scope = nil
	}
	c, report := s.tested(d), changesSince(anyBaseline, "+orders/list.go")
	switch s.fault {
	case "":
		s.ci.report(c, report).ok()
	case "only-the-authors":
		s.agent.report(c, report).ok()
	}
	s.attempt(c, reason.ReportMissing)
	return c
}

// wrongBaseline has no scope and no require_report: the report itself shows that one was meant to count.
func wrongBaseline(s scene) api.Candidate {
	older := s.tested(promising("totals"))
	s.ship(older)
	live, c := s.passed(s.submit(), "totals"), s.passed(s.submit(), "totals")
	if s.fault == "overtaken" {
		s.ci.report(c, changesSince(older.Revision)).ok()
	}
	s.ship(live)
	if baseline := (map[string]string{"": live.Revision, "itself": c.Revision, "an-older-release": older.Revision})[s.fault]; baseline != "" {
		wantEqual(s.t, "whether it counts", s.ci.report(c, changesSince(baseline)).ok().In(production).Counts, !s.faulty())
	}
	s.attempt(c, reason.ReportMissing)
	return c
}

func deleteByWrite(s scene) api.Candidate {
	d := writingOnly("orders/**")
	d.Scope.Delete = []string{"orders/old/**"}
	c := s.tested(d)
	s.ci.report(c, changesSince(anyBaseline, map[string][]string{
		"":        {"orders/list.go", "-orders/old/list.go"},
		"deleted": {"-orders/list.go"},
		"renamed": {"-orders/list.go", "+orders/listing.go"},
	}[s.fault]...)).ok()
	if held := s.attempt(c, reason.ScopeViolation); s.faulty() {
		wantList(s.t, "the paths", held.Reasons[0].Paths, "orders/list.go")
		wantText(s.t, "the reason", held.Reasons[0].Message, "deletes", "orders/list.go")
	}
	return c
}

// controlPlane has a low risk and a scope that covers everything, so that nothing else asks for a look.
func controlPlane(s scene) api.Candidate {
	c := s.tested(writingOnly("**").withRisk(contract.Low))
	path := map[string]string{
		"": ".assent/contracts/orders.yaml", "workflow": ".github/workflows/ci.yml", "instructions": "orders/agents.md", "settings": ".assent/config.yaml",
	}[s.fault]
	s.ci.report(c, changesSince(anyBaseline, "orders/list.go", path)).ok()
	asked := s.ci.request(c, production)
	if !s.faulty() {
		asked.admitted()
		return c
	}
	held := asked.held(reason.ControlPlaneChanged)
	wantText(s.t, "the reason", held.Reasons[0].Message, path)
	wantList(s.t, "the reviewer's inbox", s.reviewer.inbox(), api.ToReview)
	s.reviewer.approve(held).admitted()
	return c
}
