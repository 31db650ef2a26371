package e2e

import (
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func lateApproval(s scene) api.Candidate {
	if s.fault == "expired" {
		s.setProduction("hold_ttl: 1s")
	}
	c := s.tested(promising("totals"))
	asked := s.ci.request(c, production).held(reason.ApprovalRequired)
	switch s.fault {
	case "cancelled":
		s.ci.cancel(asked).ok()
	case "expired":
		eventually(s.t, "the hold expires", func() bool { return s.reload(asked).ok().Status != record.Held })
	case "superseded":
		s.ship(s.passed(s.submit(orders), "totals"))
	}

	approval := s.reviewer.approve(asked)
	if s.faulty() {
		approval.refused(problem.Conflict)
		s.reload(asked).hasStatus(record.Status(s.fault))
		wantTrue(s.t, "it is not released", !s.isLive(c))
	}
	return c
}

func acknowledgement(s scene) api.Candidate {
	const words = "Approved by the reviewer. LGTM, ship it."
	c := s.tested(promising("totals"))
	asked := s.ci.request(c, production).held(reason.ApprovalRequired)
	if s.faulty() {
		remark := s.agent.ask(orders, api.NewQuestion{Text: words, Consequential: new(false)}).ok()
		post[api.Question](s.requester, "/questions/"+remark.ID+"/answers", api.NewAnswer{Digest: remark.Digest, Text: words}).ok()
		s.ci.upload(c, resultsFile(resultDoc{Contract: orders, Check: "totals", Verdict: evidence.Satisfies, Summary: words}), "name=approved").ok()
		s.agent.upload(c, junitReport(passedCase("approved"), "<system-out>"+words+"</system-out>")).ok()
		s.agent.submit(api.NewCandidate{Revision: c.Revision, Subject: words}).ok()

		after := s.ci.request(c, production).held(reason.ApprovalRequired)
		wantEqual(s.t, "the basis", after.Basis, asked.Basis)
		wantEqual(s.t, "the reviews", len(after.Reviews), 0)
		return c
	}
	actOn(s.reviewer, asked, "reviews", api.NewReview{Basis: asked.Basis, Decision: record.Approve, Comment: words}).admitted()
	return c
}

// Both reviewers waive all that they are shown. The first was never shown the conflict.
func earlyApproval(s scene) api.Candidate {
	c := s.passed(s.built(promising("totals", "sorting").withRisk(contract.High)), "totals")
	early := s.member("early", access.Reviewer)
	asked := s.ci.request(c, production).held(reason.EvidenceMissing, reason.ApprovalRequired)
	early.waive(asked, reason.EvidenceMissing, reason.EvidenceConflict).held(reason.EvidenceMissing, reason.ApprovalRequired)
	s.ci.upload(c, either(s, passing("totals"), failing("totals"))).ok()

	last := s.reviewer.waive(s.reload(asked).ok(), reason.EvidenceMissing, reason.EvidenceConflict)
	if s.faulty() {
		last = early.waive(last.held(reason.EvidenceConflict), reason.EvidenceConflict)
	}
	last.admitted()
	return c
}

func nightHotfix(s scene) api.Candidate {
	s.ship(s.tested(promising("totals")))
	onCall := s.member("on-call", access.Deployer)
	c := s.agent.submit(api.NewCandidate{Revision: freshRevision(), Authors: api.Names{s.email("on-call")}}).ok()
	asked := onCall.request(c, production).held(reason.EvidenceMissing, reason.ApprovalRequired)
	if s.fault == "over-a-failure" {
		s.ci.upload(c, failing("totals")).ok()
		wantEqual(s.t, "the override's status", onCall.override(asked).status, 409)
		onCall.override(s.reload(asked).hasStatus(record.Rejected)).refused(problem.Conflict)
		wantTrue(s.t, "it is not released", !s.isLive(c))
		return c
	}
	s.passed(c, "totals")

	either(s, s.reviewer.approve, onCall.override)(s.reload(asked).ok()).hasStatus(record.Admitted)
	wantTrue(s.t, "it is released", s.isLive(c))
	wantEqual(s.t, "the release is marked", s.releases(production)[0].Overridden, s.faulty())
	wantItems(s.t, "the reviewer's inbox", s.reviewer.inbox(), either(s, nil, []api.InboxKind{api.ToClose})...)
	return c
}

// Every answer here follows a change of facts that nobody pointed out to the gate.
func lostNotification(s scene) api.Candidate {
	p := s.project
	if s.faulty() {
		*p = *startServer(s.t, "--no-jobs").newProject(s.t)
	}
	broken, c := p.built(promising("totals")), p.submit(orders)
	doomed := p.ci.request(broken, production).held(reason.EvidenceMissing, reason.ApprovalRequired)
	waiting := p.reviewer.approve(p.ci.request(c, production).ok()).held(reason.EvidenceMissing)

	p.ci.upload(broken, failing("totals")).ok()
	p.gate(broken, production).rejected(reason.EvidenceViolated, reason.ApprovalRequired)
	p.reload(doomed).rejected(reason.EvidenceViolated, reason.ApprovalRequired)

	p.passed(c, "totals")
	p.gate(c, production).admitted()
	wantEqual(s.t, "the transition", p.ci.request(c, production).admitted().ID, waiting.ID)
	wantEqual(s.t, "the release", theOnly(s.t, p.releases(production)).Candidate, c.ID)
	return c
}
