package conformance_test

import (
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
)

// unmappedRequirement has a spec demand something outside any requirement.
func unmappedRequirement(s scene) api.Candidate {
	s.TestSpecs("id")
	if s.fault != "stray" {
		s.Requester.Accept(s.Agent.PushSpec(Orders, OrdersSpec).OK()).OK()
	}
	v := s.Agent.PushSpec(Orders, either(s, OrdersSpec, OrdersSpec+StrayDemand)).OK()
	c := s.Passed(s.Submit(Orders), "test_fr_1", "test_fr_10")
	if !s.faulty() {
		s.Ship(c)
		return c
	}
	question := TheOnly(s.T, StillOpen(v))
	WantText(s.T, "the question", question.Text+question.Why, "Exports MUST be encrypted")
	s.Agent.WithdrawQuestion(question).Refused(problem.Conflict)
	if s.fault == "withdrawn-since" {
		s.Agent.PushSpec(Orders, OrdersSpec).OK()
		s.Agent.WithdrawQuestion(question).OK()
	}
	asked := s.CI.Request(c, Production).HasStatus("held")
	ReasonWith(s.T, s.Reviewer.Approve(asked).HasStatus("held").Reasons, reason.QuestionOpen)
	WantTrue(s.T, "a held candidate is not released", !s.IsLive(c))
	return c
}

// otherSpecsTest offers, for one spec's requirement, the test of another spec that has the same id.
func otherSpecsTest(s scene) api.Candidate {
	const export = Orders + "-export"
	by, claims, name := "id", []string{Orders, export}, "orders_export.test_fr_1"
	switch s.fault {
	case "longer-key":
		by = "key_and_id"
	case "not-claimed":
		by, claims = "key_and_id", claims[:1]
	case "no-key":
		name = "test_fr_1"
	}
	s.TestSpecs(by)
	for _, key := range []string{Orders, export} {
		s.Requester.Accept(s.Agent.PushSpec(key, OrdersSpec).OK()).OK()
	}
	c := s.Passed(s.Submit(claims...), either(s, "orders.test_fr_1", name), "orders.test_fr_10", "orders_export.test_fr_1_again", "orders_export.test_fr_10")
	if !s.faulty() {
		s.Ship(c)
		return c
	}
	asked := s.CI.Request(c, Production).HasStatus("held")
	WantEqual(s.T, "whose evidence is missing", ReasonWith(s.T, s.Reviewer.Approve(asked).HasStatus("held").Reasons, reason.EvidenceMissing).Contract, Orders)
	return c
}
