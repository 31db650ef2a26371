package e2e

import (
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func unacceptedInference(s scene) api.Candidate {
	asked, assumed := testedBy("totals"), testedBy("sorting")
	asked.Origin, assumed.Origin = contract.Requested, contract.Inferred
	version := s.propose(orders, contractOf(asked, assumed))
	s.requester.accept(version, either(s, []string{"terms", "totals", "sorting"}, []string{"terms", "totals"})...).ok()
	c := s.passed(s.submit(orders), "totals", "sorting")

	held := s.attempt(c, reason.ClauseUnaccepted)
	if s.faulty() {
		wantText(s.t, "the reason", theOnly(s.t, held.Reasons).Message, assumed.Statement)
		for _, other := range []*caller{s.agent, s.ci, s.reviewer, s.admin} {
			other.accept(version, "sorting").refused(problem.Forbidden)
		}
		s.requester.accept(version, "sorting").ok()
		s.reload(held).admitted()
	}
	return c
}

func weakenedCheck(s scene) api.Candidate {
	needing := func(cases int) contractDoc { return contractOf(inWords("totals").checked(checkDoc{MinCases: cases})) }
	c := s.passed(s.built(needing(2)), "totals with tax", "totals without tax")
	version := s.propose(orders, needing(either(s, 2, 1)))
	s.resubmit(c, orders)

	held := s.attempt(c, reason.ClauseUnaccepted, reason.EvidenceStale)
	if s.faulty() {
		wantItems(s.t, "what waits", unaccepted(version), "totals")
		s.requester.accept(version).ok()
		s.reload(held).held(reason.EvidenceStale)
		s.passed(c, "totals with tax")
		s.reload(held).admitted()
	}
	return c
}

func droppedObligation(s scene) api.Candidate {
	next, claims, cases := promising("totals", "refunds"), []string{orders}, []string{"totals", "refunds"}
	s.ship(s.tested(next))
	var heldFor reason.Code
	switch s.fault {
	case "by-a-version":
		next, heldFor = promising("totals"), reason.ClauseUnaccepted
	case "by-a-candidate":
		claims, cases, heldFor = nil, []string{"totals"}, reason.EvidenceMissing
	}
	version := s.propose(orders, next)
	c := s.passed(s.submit(claims...), cases...)

	held := s.attempt(c, heldFor)
	if s.faulty() {
		wantText(s.t, "the reason", theOnly(s.t, held.Reasons).Message, inWords("refunds").Statement)
	}
	if s.fault == "by-a-version" {
		wantItems(s.t, "what waits", unaccepted(version), "removed:refunds")
		s.requester.accept(version).ok()
		s.ci.request(c, staging).admitted()
	}
	return c
}

func missingCapability(s scene) api.Candidate {
	listed := map[string]string{"": "[read_only_db, no_egress]", "of-the-contract": "[no_egress]", "of-the-candidate": "[read_only_db]"}
	s.setProduction("capabilities: "+listed[s.fault], `waivable: ["*"]`)
	needy := promising("totals")
	needy.Capabilities = []string{"read_only_db"}
	s.agree(orders, needy)
	c := s.agent.submit(api.NewCandidate{Revision: freshRevision(), Contracts: api.Names{orders}, Capabilities: api.Names{"no_egress"}}).ok()
	s.passed(c, "totals")

	held := s.attempt(c, reason.CapabilityUnsupported)
	if s.faulty() {
		lacking := theOnly(s.t, held.Reasons)
		wantText(s.t, "the reason", lacking.Message, map[string]string{"of-the-contract": "read_only_db", "of-the-candidate": "no_egress"}[s.fault])
		wantEqual(s.t, "waivable", lacking.Waivable, false)
		s.reviewer.waive(held, reason.CapabilityUnsupported).refused(problem.Invalid)
		s.reload(held).held(reason.CapabilityUnsupported)
	}
	return c
}

func staleAnswer(s scene) api.Candidate {
	s.propose(orders, promising("totals", "sorting"))
	seen := s.agent.ask(orders, yesOrNo("totals")).ok()
	reworded := []obligationDoc{testedBy("totals"), testedBy("sorting")}
	reworded[either(s, 1, 0)].Statement = "It works quite another way."
	s.propose(orders, contractOf(reworded...))

	answer := s.requester.answer(seen, "yes")
	if s.faulty() {
		answer.refused(problem.Stale)
		now := s.requester.question(seen).ok()
		wantEqual(s.t, "the question", now.Status, contract.Open)
		answer = s.requester.answer(now, "yes")
	}
	answer.ok()
	s.requester.accept(s.requester.contract(orders).ok()).ok()
	c := s.passed(s.submit(orders), "totals", "sorting")
	s.ship(c)
	return c
}

func unclaiming(s scene) api.Candidate {
	s.agree(orders, promising("totals"))
	s.agree("returns", promising("refunds"))
	first := s.submit(either(s, []string{orders}, []string{orders, "returns"})...)
	c := s.passed(s.resubmit(first, orders), "totals")

	held := s.attempt(c, reason.EvidenceMissing)
	if s.faulty() {
		wantEqual(s.t, "the contract that holds it", theOnly(s.t, held.Reasons).Contract, "returns")
		wantItems(s.t, "the claims", c.Contracts, "orders@1", "returns@1")
	}
	return c
}

func revertedWording(s scene) api.Candidate {
	older := contractOf(testedBy("totals").saying("Totals leave out tax."))
	newer := contractOf(testedBy("totals").saying("Totals include tax."))
	s.agree(orders, older)
	s.agree(orders, newer)
	version := s.propose(orders, either(s, newer, older))
	c := s.passed(s.submit(orders), "totals")

	held := s.attempt(c, reason.ClauseUnaccepted)
	if s.faulty() {
		wantItems(s.t, "what waits", unaccepted(version), "totals")
		s.requester.accept(version).ok()
		s.reload(held).admitted()
	}
	return c
}

func unrelatedQuestion(s scene) api.Candidate {
	s.agree("returns", promising("refunds"))
	s.ship(s.passed(s.submit("returns"), "refunds"))
	s.propose("invoices", promising("numbering"))
	if s.faulty() {
		s.agent.ask("returns", yesOrNo()).ok()
		s.agent.ask("invoices", yesOrNo()).ok()
	}
	c := s.passed(s.built(promising("totals")), "totals", "refunds")
	s.ship(c)
	return c
}
