package conformance_test

import (
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// ownersApproval has an agent's owner, who is no reviewer, approve its action.
func ownersApproval(s scene) api.Candidate {
	approval := "owner"
	switch s.fault {
	case "where-required":
		approval = "required"
	case "held-by-rule":
		s.SetProduction(`effect_rules: [{name: migrations, expr: 'effect.operation == "migrate"', then: hold}]`)
	}
	c, run := s.liveUnder("allow: [{operation: migrate, target: db/*, approval: " + approval + "}]")
	e := s.Agent.AskEffect(run, MigrateDB).Is(record.EffectHeld)
	approver := s.Member("owner", access.Implementer)
	switch s.fault {
	case "by-its-token":
		approver = s.Agent
	case "by-another":
		approver = s.Member("colleague", access.Implementer)
	}
	review := approver.Approve(s.ReviewOf(e).OK())
	if s.faulty() {
		review.Refused(problem.Forbidden)
		s.Agent.ReadEffect(e).Is(record.EffectHeld)
		return c
	}
	review.Admitted()
	s.Agent.DispatchEffect(s.Agent.ReadEffect(e).OK()).Is(record.EffectDispatched)
	return c
}
