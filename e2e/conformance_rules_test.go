package e2e

import (
	"time"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func uncoveredChange(s scene) api.Candidate {
	s.agree(orders, promising("totals"))
	c := s.passed(s.submit(either(s, []string{orders}, nil)...), "totals")

	s.attempt(c, reason.NoContract)
	return c
}

// The twin's question makes no difference to what is built.
func openQuestion(s scene) api.Candidate {
	c := s.tested(promising("totals"))
	s.agent.ask(orders, either(s, api.NewQuestion{Text: "Is there a deadline?", Consequential: new(false)}, yesOrNo("totals"))).ok()

	s.attempt(c, reason.QuestionOpen)
	return c
}

// In the twin, the next version is only proposed.
func supersededContract(s scene) api.Candidate {
	c := s.tested(promising("totals"))
	either(s, s.propose, s.agree)(orders, promising("totals", "sorting"))

	s.attempt(c, reason.ContractSuperseded)
	return c
}

func departedDeployer(s scene) api.Candidate {
	c, deployer := s.tested(promising("totals")), s.member("deployer", access.Deployer)
	asked := deployer.request(c, production).held(reason.ApprovalRequired)
	s.revoke(either(s, s.requester, deployer))

	if approval := s.reviewer.approve(s.reload(asked).ok()); s.faulty() {
		approval.held(reason.AuthorityLapsed)
	}
	return c
}

func standingRejection(s scene) api.Candidate {
	c := s.tested(promising("totals"))
	rejected := s.reviewer.reject(s.ci.request(c, production).ok()).rejected(reason.ReviewerRejected, reason.ApprovalRequired)
	if s.faulty() {
		s.ci.request(s.resubmit(c, orders), production).rejected(reason.ReviewerRejected, reason.ApprovalRequired)
		return c
	}
	s.reviewer.retract(rejected).ok()
	s.ship(c)
	return c
}

func unmetPolicy(s scene) api.Candidate {
	s.setProduction("after: staging", "independent_review: true", `rules: [{name: finished, expr: "!candidate.subject.startsWith('WIP')"}]`)
	optional := inWords("looks").checked(checkDoc{Method: contract.Review})
	optional.Strength = contract.Should
	s.agree(orders, contractOf(testedBy("totals"), optional))
	submission := api.NewCandidate{Revision: freshRevision(), Contracts: api.Names{orders}, Subject: "Add totals"}
	if s.fault == "rule" {
		submission.Subject = "WIP: totals"
	}
	c := s.passed(s.agent.submit(submission).ok(), "totals")
	if s.fault != "independent-review" {
		s.requester.upload(c, verdictOn("looks", evidence.Satisfies)).ok()
	}
	if s.fault != "earlier-environment" {
		s.ci.request(c, staging).admitted()
	}

	s.attempt(c, map[string]reason.Code{
		"earlier-environment": reason.PriorEnvironment, "rule": reason.RuleFailed, "independent-review": reason.IndependentReviewMissing,
	}[s.fault])
	return c
}

// Two approvals are needed, and the first no longer counts when the second comes.
func lapsedApproval(s scene) api.Candidate {
	if s.fault == "too-old" {
		s.setProduction("approval_ttl: 2s")
	}
	c, first, second := s.tested(promising("totals").withRisk(contract.High)), s.member("first", access.Reviewer), s.reviewer
	asked := first.approve(s.ci.request(c, production).ok()).held(reason.ApprovalRequired)
	switch s.fault {
	case "became-an-author":
		s.agent.submit(api.NewCandidate{Revision: c.Revision, Contracts: api.Names{orders}, Authors: api.Names{s.email("first")}}).ok()
	case "grant-ended":
		s.revoke(first)
	case "too-old":
		time.Sleep(2 * time.Second)
	case "given-twice":
		second = first
	}

	review := api.NewReview{Basis: s.reload(asked).ok().Basis, Decision: record.Approve, Comment: "I have read it through."}
	if last := actOn(second, asked, "reviews", review); s.faulty() {
		last.held(reason.ApprovalRequired)
	}
	return c
}

func misplacedEvidence(s scene) api.Candidate {
	check, where := checkDoc{PerEnvironment: true, MaxAge: "1h"}, "environment=production"
	switch s.fault {
	case "another-environment":
		where = "environment=staging"
	case "no-environment":
		where = ""
	case "too-old":
		check.MaxAge = "1s"
	}
	c := s.built(contractOf(inWords("totals").checked(check)))
	s.ci.upload(c, passing("totals"), where).ok()
	switch s.fault {
	case "too-old":
		time.Sleep(time.Second)
	case "before-a-retest":
		s.reviewer.assess(s.ci.raise(c, traceOn("totals")).ok(), record.Retest).ok()
	}

	held := s.attempt(c, reason.EvidenceStale)
	if s.fault == "another-environment" {
		wantText(s.t, "the reason", theOnly(s.t, held.Reasons).Message, "another environment")
	}
	return c
}
