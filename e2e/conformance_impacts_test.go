package e2e

import (
	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func supersededMapping(s scene) api.Candidate {
	c := s.tested(promising("totals"))
	settled := s.reviewer.assess(s.ci.raise(c, traceOn("totals")).ok(), record.Retain).ok()
	s.gate(c, staging).admitted()

	if s.fault == "of-a-revision" {
		c = s.submit(orders)
		settled = s.ci.raise(c, api.NewImpact{Obligation: orders + "/totals", Observation: settled.Observation, Basis: settled.Basis, Reason: settled.Reason}).answers(201)
	} else {
		s.agree(orders, contractOf(testedBy("totals").saying("Totals include tax.")))
		c = s.resubmit(c, orders)
	}
	s.passed(c, "totals")
	wantEqual(s.t, "the impact's status", s.admin.impact(settled).Status, api.ImpactOpen)
	if !s.faulty() {
		s.reviewer.assess(s.reviewer.impact(settled), record.Retain).ok()
	}
	s.attempt(c, reason.ImpactUnresolved)
	return c
}

func saturatedEvaluator(s scene) api.Candidate {
	const raised = 12
	c := s.tested(promising("totals"))
	var pile []api.Impact
	for range raised {
		pile = append(pile, s.ci.raise(c, traceOn("totals")).ok())
	}
	backlog := s.admin.backlog()
	wantEqual(s.t, "the backlog", backlog.Waiting, raised)
	wantTrue(s.t, "its age is that of the first", backlog.Since.Equal(pile[0].At) && backlog.Oldest[0].ID == pile[0].ID)
	wantText(s.t, "the backlog's page", s.reviewer.signIn().open(s.path("impacts")).text(), "12 impacts are waiting to be assessed. The oldest was raised")
	wantList(s.t, "the reviewer's inbox", s.reviewer.inbox(), api.ToAssess)

	evaluator := s.verifier("separate_context")
	for _, impact := range pile[either(s, 0, 1):] {
		evaluator.assess(impact, record.Retain).ok()
	}
	wantEqual(s.t, "what is left", s.admin.backlog().Waiting, either(s, 0, 1))
	s.attempt(c, reason.ImpactUnresolved)
	return c
}
