package e2e

import (
	"slices"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// passOn returns a file with one satisfying result for a check of the contract "orders".
func passOn(check string, grounds evidence.Grounds, cases ...caseDoc) []byte {
	return resultsFile(resultDoc{Contract: orders, Check: check, Verdict: evidence.Satisfies, Grounds: grounds, Cases: cases})
}

func conditionalProof(s scene) api.Candidate {
	sorted := byMethod("sorted", contract.Proof, contract.Criteria{})
	sorted.Strength = contract.Should
	inputs := testedBy("inputs")
	inputs.Strength = contract.Should
	c := s.built(contractOf(byMethod("totals", contract.Proof, contract.Criteria{}), sorted, inputs))
	s.ci.upload(c, passOn("totals", evidence.Grounds{Premises: []string{"sorted"}})).ok()
	premise := "inputs"
	if s.fault == "cycle" {
		premise = "totals"
	}
	s.ci.upload(c, passOn("sorted", evidence.Grounds{Premises: []string{premise}})).ok()
	if s.fault != "unchecked" {
		s.passed(c, "inputs")
	}

	if held := s.attempt(c, reason.PremiseOpen); s.faulty() {
		wantText(s.t, "the reason", held.Reasons[0].Message, "about totals", "about sorted", "about "+premise)
	}
	return c
}

func proofTimeout(s scene) api.Candidate {
	c := s.built(contractOf(byMethod("totals", contract.Proof, contract.Criteria{})))
	s.ci.upload(c, verdictOn("totals", either(s, evidence.Satisfies, evidence.Unresolved))).ok()

	s.attempt(c, reason.EvidenceUnresolved)
	return c
}

func changedAxiom(s scene) api.Candidate {
	c := s.built(contractOf(byMethod("totals", contract.Proof, contract.Criteria{Axioms: []string{"propext", "choice"}})))
	result := resultDoc{Contract: orders, Check: "totals", Verdict: evidence.Satisfies, Grounds: evidence.Grounds{Axioms: []string{"propext", either(s, "choice", "sorryAx")}}}
	if s.fault == "in-a-refutation" {
		result.Verdict = evidence.Violates
	}
	posted := s.ci.upload(c, resultsFile(result)).ok()
	wantEqual(s.t, "the upload's verdict", posted.Summary.Verdict, either(s, evidence.Satisfies, evidence.Unresolved))

	if held := s.attempt(c, reason.EvidenceUnresolved); s.faulty() {
		wantText(s.t, "the reason", held.Reasons[0].Message, "not agreed: “sorryAx”.")
	}
	return c
}

func modelVerdict(s scene) api.Candidate {
	c := s.built(contractOf(byMethod("tone", contract.Judgment, contract.Criteria{})))
	judge := func() { s.ci.upload(c, passOn("tone", evidence.Grounds{Evaluator: "judge@1"})).ok() }
	if s.fault != "approved-before-it" {
		judge()
	}
	asked := s.ci.request(c, production).ok()
	switch s.fault {
	case "":
		s.reviewer.approve(asked).admitted()
	case "nobody-looked":
		s.reload(asked).held(reason.ModelVerdictOnly, reason.ApprovalRequired)
	default:
		s.reviewer.approve(asked).held(reason.EvidenceMissing)
		judge()
		s.reload(asked).held(reason.ModelVerdictOnly)
		wantList(s.t, "the reviewer's inbox", s.reviewer.inbox(), api.ToReview)
		wantText(s.t, "the page", s.reviewer.signIn().open(s.path("transitions", asked.ID)).text(), "Go to your decision", "One more is needed")
	}
	return c
}

func changedJudge(s scene) api.Candidate {
	c := s.built(contractOf(byMethod("tone", contract.Judgment, contract.Criteria{Evaluator: "judge@1", Rubric: "tone@1"})))
	grounds := map[string]evidence.Grounds{
		"": {Evaluator: "judge@1", Rubric: "tone@1"}, "evaluator": {Evaluator: "judge@2", Rubric: "tone@1"}, "rubric": {Evaluator: "judge@1"},
	}[s.fault]
	wantEqual(s.t, "the warnings", len(s.ci.upload(c, passOn("tone", grounds)).ok().Warnings), either(s, 0, 1))

	asked := s.ci.request(c, production).held(either(s, reason.ModelVerdictOnly, reason.EvidenceStale), reason.ApprovalRequired)
	s.reviewer.approve(asked).hasStatus(either(s, record.Admitted, record.Held))
	return c
}

func wrongRoute(s scene) api.Candidate {
	c := s.built(contractOf(byMethod("closing", contract.State, contract.Criteria{Path: []string{"requested", "dispatched", "closed"}})))
	route := []string{"requested", "packed", "dispatched", "closed"}
	if s.fault == "out-of-order" {
		route = []string{"dispatched", "requested", "closed"}
	}
	file := passOn("closing", evidence.Grounds{}, pluck(route, func(step string) caseDoc {
		if step == "dispatched" && s.fault == "skipped" {
			return caseDoc{step, evidence.Skipped}
		}
		return caseDoc{step, evidence.Passed}
	})...)
	if s.fault == "in-a-certificate" {
		file = certificateOf("matches_expectations", slices.Delete(route, 2, 3)...)
	} else if !s.faulty() {
		s.ci.upload(c, certificateOf("matches_expectations", route...)).ok()
	}
	wantEqual(s.t, "the verdict", theOnly(s.t, s.ci.upload(c, file).ok().Results).Verdict, either(s, evidence.Satisfies, evidence.Unresolved))

	if held := s.attempt(c, reason.EvidenceUnresolved); s.faulty() {
		wantText(s.t, "the reason", held.Reasons[0].Message, "the step “dispatched”")
	}
	return c
}
