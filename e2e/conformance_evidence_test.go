package e2e

import (
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func staleEvidence(s scene) api.Candidate {
	other := s.built(promising("totals"))
	c := s.submit(orders)
	s.passed(either(s, c, other), "totals")

	s.attempt(c, reason.EvidenceMissing)
	return c
}

func supersededFinding(s scene) api.Candidate {
	previous := s.built(promising("totals"))
	c := s.submit(orders)
	before := s.ci.request(c, production).held(reason.EvidenceMissing, reason.ApprovalRequired)
	s.passed(either(s, c, previous), "totals")

	after := s.attempt(c, reason.EvidenceMissing)
	if s.faulty() {
		wantEqual(s.t, "the basis", after.Basis, before.Basis)
	}
	return c
}

func changedContext(s scene) api.Candidate {
	s.setProduction("attributes: {credentials: read-only}")
	c := s.built(contractOf(inWords("totals").checked(checkDoc{PerEnvironment: true})).withRisk(contract.High))
	s.ci.upload(c, passing("totals"), "environment=production").ok()
	first := s.member("first", access.Reviewer)
	asked := first.approve(s.ci.request(c, production).ok()).held(reason.ApprovalRequired)
	s.setProduction("attributes: {credentials: " + either(s, "read-only", "read-write") + "}")

	second := s.reviewer.approve(s.reload(asked).ok())
	if s.faulty() {
		second.held(reason.EvidenceStale, reason.ApprovalRequired)
		s.ci.upload(c, passing("totals"), "environment=production").ok()
		second = first.approve(s.reload(asked).held(reason.ApprovalRequired))
	}
	second.admitted()
	return c
}

func changedProvider(s scene) api.Candidate {
	s.agree(orders, promising("totals"))
	revision := freshRevision()
	runningOn := func(model string) api.Candidate {
		return s.agent.submit(api.NewCandidate{Revision: revision, Contracts: api.Names{orders}, Assumptions: map[string]string{"model": model}}).ok()
	}
	s.passed(runningOn("large-1"), "totals")
	c := runningOn(either(s, "large-1", "small-2"))

	s.attempt(c, reason.EvidenceStale)
	return c
}

func selfVerification(s scene) api.Candidate {
	s.agree(orders, promising("totals"))
	tester := s.memberWith("tester", api.NewGrant{Role: access.Verifier, Grade: access.Deterministic})
	author := map[string]string{"": "somebody-else", "evidence": "tester", "approval": "reviewer"}[s.fault]
	c := s.agent.submit(api.NewCandidate{Revision: freshRevision(), Contracts: api.Names{orders}, Authors: api.Names{s.email(author)}}).ok()
	posted := tester.upload(c, passing("totals"), "grade=deterministic").ok()

	if s.fault == "approval" {
		asked := s.ci.request(c, production).held(reason.ApprovalRequired)
		s.reviewer.approve(asked).refused(problem.Forbidden)
		s.reload(asked).held(reason.ApprovalRequired)
		return c
	}
	wantEqual(s.t, "the grade", posted.Grade, either(s, access.Deterministic, access.SelfReported))
	s.attempt(c, reason.EvidenceGradeLow)
	return c
}

func retryUntilGreen(s scene) api.Candidate {
	c := s.built(promising("totals"))
	firstRun := s.ci.upload(c, either(s, passing("totals"), failing("totals"))).ok()
	s.passed(c, "totals")

	held := s.attempt(c, reason.EvidenceConflict)
	if s.faulty() {
		s.passed(c, "totals")
		s.reviewer.classify(firstRun, record.Unknown).ok()
		s.reload(held).held(reason.EvidenceConflict)
		s.reviewer.classify(firstRun, record.EnvironmentDrift).ok()
		s.reload(held).admitted()
	}
	return c
}

func missingShard(s scene) api.Candidate {
	c := s.built(contractOf(inWords("totals").checked(checkDoc{Variants: []string{"linux", "macos"}})))
	var lost []string
	for _, part := range []struct{ query, lostBy string }{
		{"variant=linux&shard=1/3", "nothing"},
		{"variant=linux&shard=2/3", "shard"},
		{"variant=linux&shard=3/3", "nothing"},
		{"variant=macos", "variant"},
	} {
		if part.lostBy == s.fault {
			lost = append(lost, part.query)
			continue
		}
		s.ci.upload(c, passing("totals in "+part.query), part.query).ok()
	}

	held := s.attempt(c, reason.EvidenceUnresolved)
	if s.faulty() {
		s.ci.upload(c, passing("totals at last"), lost...).ok()
		s.reload(held).admitted()
	}
	return c
}

// The repair stops showing other customers' orders by showing no orders at all.
func emptyRepair(s scene) api.Candidate {
	leaky := s.built(promising("privacy", "listing"))
	s.ci.upload(leaky, junitReport(failedCase("privacy"), passedCase("listing"))).ok()
	s.ci.request(leaky, production).rejected(reason.EvidenceViolated, reason.ApprovalRequired)
	c := s.submit(orders)
	listing := map[string]string{"": passedCase("listing"), "failing": failedCase("listing"), "skipped": skippedCase("listing"), "deleted": ""}
	s.ci.upload(c, junitReport(passedCase("privacy"), listing[s.fault])).ok()

	switch s.fault {
	case "failing":
		s.ci.request(c, production).rejected(reason.EvidenceViolated, reason.ApprovalRequired)
	case "skipped":
		s.attempt(c, reason.EvidenceUnresolved)
	default:
		s.attempt(c, reason.EvidenceMissing)
	}
	return c
}
