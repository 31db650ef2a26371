package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// halfApproved returns a tested candidate that needs two approvals, and its transition with the reviewer's.
func (p *project) halfApproved() (api.Candidate, api.Transition) {
	p.t.Helper()
	c := p.tested(promising("totals").withRisk(contract.High))
	return c, p.reviewer.approve(p.ci.request(c, production).ok()).held(reason.ApprovalRequired)
}

func TestReviewerCountsOnceAndLeavesTheBasisAlone(t *testing.T) {
	p := parallelProject(t)
	seen := p.ci.request(p.tested(promising("totals").withRisk(contract.High)), production).ok()
	p.reviewer.approve(seen).held(reason.ApprovalRequired)
	p.member("reviewer", access.Reviewer).approve(seen).held(reason.ApprovalRequired)
	p.member("second", access.Reviewer).approve(seen).admitted()
}

func TestApprovalLastsWhileItsBindingsDo(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		change  func(*project, api.Candidate)
		counted int
	}{
		"more evidence":                {func(p *project, c api.Candidate) { p.passed(c, "totals again") }, 1},
		"an unclaimed proposal":        {func(p *project, _ api.Candidate) { p.propose(orders, promising("sorting")) }, 1},
		"another environment's policy": {func(p *project, _ api.Candidate) { p.setPolicy(policyWith() + "  canary: {}\n") }, 1},
		"this environment's policy":    {func(p *project, _ api.Candidate) { p.setProduction("break_glass: false") }, 0},
		"a further claim": {func(p *project, c api.Candidate) {
			p.agree("returns", promising("refunds"))
			p.passed(p.resubmit(c, "returns"), "refunds")
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			p := parallelProject(t)
			p.setProduction()
			c, seen := p.halfApproved()
			row.change(p, c)
			wantEqual(t, "approvals", len(p.reload(seen).held(reason.ApprovalRequired).Approvals.Counted), row.counted)

			second := p.member("second", access.Reviewer).approve(seen)
			if row.counted == 0 {
				second.refused(problem.Stale)
			} else {
				second.admitted()
			}
		})
	}
}

func TestApprovalExpires(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("approval_ttl: 1s")
	_, asked := p.halfApproved()
	eventually(t, "the approval expires", func() bool { return len(p.reload(asked).ok().Approvals.Counted) == 0 })
	p.member("second", access.Reviewer).approve(asked).held(reason.ApprovalRequired)
}

func TestApprovalRetractedStopsCounting(t *testing.T) {
	p := parallelProject(t)
	_, asked := p.halfApproved()
	second := p.member("second", access.Reviewer)
	wantTrue(t, "another reviewer has nothing to take back", !second.retract(asked).succeeded())
	wantTrue(t, "it shows as retracted", theOnly(t, p.reviewer.retract(asked).ok().Reviews).Retracted)

	second.approve(asked).held(reason.ApprovalRequired)
	p.reviewer.approve(asked).admitted()
}

func TestRejectionFollowsTheRevisionUntilTakenBack(t *testing.T) {
	t.Parallel()
	for name, retractor := range map[string]func(*project) *caller{
		"by its reviewer": func(p *project) *caller { return p.reviewer },
		"by an admin":     func(p *project) *caller { return p.admin },
	} {
		t.Run(name, func(t *testing.T) {
			p := parallelProject(t)
			c := p.tested(promising("totals"))
			asked := p.ci.request(c, production).ok()
			actOn(p.reviewer, asked, "reviews", api.NewReview{Basis: asked.Basis, Decision: record.Reject, Comment: " "}).invalid("comment")
			rejected := p.reviewer.reject(asked).rejected(reason.ReviewerRejected, reason.ApprovalRequired)
			wantText(t, "the reason", reasonWith(t, rejected.Reasons, reason.ReviewerRejected).Message, "The totals are wrong")

			p.ci.request(c, production, imageArtifact("b")).hasStatus(record.Rejected)
			p.ci.request(p.assuming(c, "another"), production).hasStatus(record.Rejected)
			p.gate(c, staging).admitted()
			wantTrue(t, "another reviewer cannot take it back", !p.member("second", access.Reviewer).retract(rejected).succeeded())

			retractor(p).retract(rejected).hasStatus(record.Rejected)
			p.ship(c)
		})
	}
}

func TestApprovalIsNotEvidenceAndAWaiverLeavesAResidual(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	asked := p.reviewer.approve(p.ci.request(c, production).ok()).held(reason.EvidenceMissing)
	missing := theOnly(t, asked.Reasons)
	review := func(comment, waive string) transitionReply {
		return actOn(p.reviewer, asked, "reviews", api.NewReview{Basis: asked.Basis, Decision: record.Approve, Comment: comment, Waive: []string{waive}})
	}
	review("", missing.ID).invalid("comment")
	review("It is fine.", "no-such-reason").invalid("waive")

	admitted := review("I added it up by hand.", missing.ID).admitted()
	wantTrue(t, "the reason shows as waived", theOnly(t, admitted.Reasons).Waived)
	wantEqual(t, "the check", theOnly(t, admitted.Checks).Status, reason.EvidenceMissing)
	wantEqual(t, "the release's waivers", theOnly(t, p.releases(production)).Waivers, 1)

	residual := theOnly(t, listOf[api.Residual](p.agent, "/residuals"))
	wantEqual(t, "the residual", [2]string{residual.Owner, residual.Comment}, [2]string{p.email("reviewer"), "I added it up by hand."})
	p.ci.closeResidual(residual).refused(problem.Forbidden)
	p.admin.closeResidual(residual).refused(problem.Forbidden)
	wantEqual(t, "closed", p.reviewer.closeResidual(residual).ok().Status, api.ResidualClosed)
	p.gate(p.submit(), production).held(reason.EvidenceMissing, reason.ApprovalRequired)
}

func TestWaiverTakesAsManyReviewersAsApprovals(t *testing.T) {
	p := parallelProject(t)
	second := p.member("second", access.Reviewer)
	asked := p.ci.request(p.built(promising("totals").withRisk(contract.High)), production).ok()
	p.reviewer.waive(asked, reason.EvidenceMissing).held(reason.EvidenceMissing, reason.ApprovalRequired)
	p.reviewer.waive(asked, reason.EvidenceMissing).held(reason.EvidenceMissing, reason.ApprovalRequired)
	p.reviewer.approve(asked).ok()
	second.approve(asked).held(reason.EvidenceMissing)
	second.waive(asked, reason.EvidenceMissing).admitted()

	wantItems(t, "the first to waive", p.reviewer.inbox())
	wantItems(t, "the last to waive", second.inbox(), api.ToClose)
	p.reviewer.closeResidual(theOnly(t, listOf[api.Residual](p.reviewer, "/residuals"))).ok()
	wantItems(t, "once another reviewer closed it", second.inbox())
}

func TestWaiverClearsOnlyThatVeryReason(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	question := p.agent.ask(orders, yesOrNo()).ok()
	asked := p.reviewer.waive(p.ci.request(c, staging).ok(), reason.EvidenceMissing).held(reason.QuestionOpen)

	p.ci.upload(c, junitReport(suiteError)).ok()
	p.requester.dismiss(question).ok()
	p.reload(asked).held(reason.EvidenceUnresolved)
	wantEqual(t, "residuals before any release", len(listOf[api.Residual](p.reviewer, "/residuals")), 0)
}

func TestWaiverNeedsBothThePolicyAndTheKindOfReason(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("after: staging")
	c := p.tested(promising("totals"))
	p.reviewer.waive(p.ci.request(c, production).ok(), reason.PriorEnvironment).refused(problem.Invalid)
	p.setProduction("after: staging", `waivable: ["*"]`)
	p.reviewer.waive(p.ci.request(c, production).ok(), reason.PriorEnvironment).admitted()

	p.propose("returns", promising("refunds"))
	p.agent.ask("returns", yesOrNo()).ok()
	asked := p.ci.request(p.submit("returns"), production).ok()
	for _, code := range []reason.Code{reason.ClauseUnaccepted, reason.QuestionOpen, reason.ApprovalRequired} {
		p.reviewer.waive(asked, code).refused(problem.Invalid)
	}
	wantEqual(t, "reviews kept", len(p.reload(asked).ok().Reviews), 0)
}

func TestOverrideIsAPersonsInWritingOnWhatTheySaw(t *testing.T) {
	p := parallelProject(t)
	onCall := p.member("on-call", access.Deployer)
	p.member("on-call", access.Reviewer)
	c := p.built(promising("totals"))
	asked := p.ci.request(c, production).ok()
	for _, unfit := range []*caller{p.ci, p.reviewer, p.admin} {
		unfit.override(asked).refused(problem.Forbidden)
	}
	actOn(onCall, asked, "override", api.NewOverride{Basis: asked.Basis}).invalid("comment")
	p.agent.ask(orders, yesOrNo()).ok()
	onCall.override(asked).refused(problem.Stale)

	forced := onCall.override(p.reload(asked).ok()).hasStatus(record.Admitted)
	wantEqual(t, "who broke the glass", forced.Override.By.Email, p.email("on-call"))
	residual := theOnly(t, listOf[api.Residual](p.admin, "/residuals"))
	wantItems(t, "what it overrode", pluck(residual.Reasons, func(r reason.Reason) reason.Code { return r.Code }),
		reason.EvidenceMissing, reason.QuestionOpen, reason.ApprovalRequired)
	wantItems(t, "their own inbox", onCall.inbox())
	wantItems(t, "a later reviewer's inbox", p.member("second", access.Reviewer).inbox(), api.ToClose)
	onCall.closeResidual(residual).refused(problem.Forbidden)
	p.reviewer.closeResidual(residual).ok()
	wantTrue(t, "the release stays marked", theOnly(t, p.releases(production)).Overridden)
}
