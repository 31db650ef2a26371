package e2e

import (
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
)

// unmappedRequirement has a spec demand something outside any requirement.
func unmappedRequirement(s scene) api.Candidate {
	s.testSpecs("id")
	if s.fault != "stray" {
		s.requester.accept(s.agent.pushSpec(orders, ordersSpec).ok()).ok()
	}
	v := s.agent.pushSpec(orders, either(s, ordersSpec, ordersSpec+strayDemand)).ok()
	c := s.passed(s.submit(orders), "test_fr_1", "test_fr_10")
	if !s.faulty() {
		s.ship(c)
		return c
	}
	question := theOnly(s.t, stillOpen(v))
	wantText(s.t, "the question", question.Text+question.Why, "Exports MUST be encrypted")
	s.agent.withdrawQuestion(question).refused(problem.Conflict)
	if s.fault == "withdrawn-since" {
		s.agent.pushSpec(orders, ordersSpec).ok()
		s.agent.withdrawQuestion(question).ok()
	}
	asked := s.ci.request(c, production).hasStatus("held")
	reasonWith(s.t, s.reviewer.approve(asked).hasStatus("held").Reasons, reason.QuestionOpen)
	wantTrue(s.t, "a held candidate is not released", !s.isLive(c))
	return c
}
