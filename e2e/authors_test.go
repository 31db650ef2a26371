package e2e

import (
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// writtenBy submits a candidate's revision again, listing these emails as its authors.
func (p *project) writtenBy(c api.Candidate, emails ...string) api.Candidate {
	p.t.Helper()
	return p.ci.submit(api.NewCandidate{Revision: c.Revision, Authors: emails}).ok()
}

func TestAuthorCannotApprove(t *testing.T) {
	t.Parallel()
	for name, author := range map[string]func(*project, api.Candidate) *caller{
		"listed in another letter case": func(p *project, c api.Candidate) *caller {
			p.writtenBy(c, strings.ToUpper(p.email("ada")))
			return p.member("ada", access.Reviewer)
		},
		"listed under an alias": func(p *project, c api.Candidate) *caller {
			p.writtenBy(c, "7+ada@noreply.example.test")
			return p.memberWith("ada", api.NewGrant{Role: access.Reviewer, Aliases: api.Names{"7+Ada@noreply.example.test"}})
		},
		"listed under an unverified email": func(p *project, c api.Candidate) *caller {
			claims := p.claims("ada")
			claims.EmailVerified = false
			p.admin.grant(api.NewGrant{Role: access.Reviewer, Claims: map[string]string{"sub": claims.Subject}}).ok()
			p.writtenBy(c, claims.Email)
			return p.personWith(claims)
		},
		"listed by another candidate of the revision": func(p *project, c api.Candidate) *caller {
			p.ci.submit(api.NewCandidate{Revision: c.Revision, Authors: api.Names{p.email("ada")}, Assumptions: map[string]string{"model": "other"}}).ok()
			return p.member("ada", access.Reviewer)
		},
		"an implementer who submitted it": func(p *project, c api.Candidate) *caller {
			p.member("ada", access.Implementer).submit(api.NewCandidate{Revision: c.Revision}).ok()
			return p.member("ada", access.Reviewer)
		},
		"the owner of the agent that submitted it": func(p *project, _ api.Candidate) *caller { return p.member("owner", access.Reviewer) },
	} {
		t.Run(name, func(t *testing.T) {
			p := parallelProject(t)
			c := p.tested(promising("totals"))
			ada := author(p, c)
			asked := p.ci.request(c, production).held(reason.ApprovalRequired)
			ada.approve(asked).refused(problem.Forbidden)
			wantItems(t, "the author's reviews to do", ada.inboxOf(api.ToReview))
			wantEqual(t, "self-review", p.reviewer.approve(asked).admitted().SelfReview, false)
		})
	}
}

func TestVerifierWhoSubmitsIsNoAuthor(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	c := p.ci.submit(api.NewCandidate{Revision: freshRevision(), Contracts: api.Names{orders}}).ok()
	wantItems(t, "the authors", c.Authors)
	p.ship(p.passed(c, "totals"))
}

func TestAuthorFoundLaterLosesApprovalAndGrade(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals").withRisk(contract.High))
	p.memberWith("tester", api.NewGrant{Role: access.Verifier, Grade: access.Deterministic}).upload(c, passing("totals")).ok()
	asked := p.member("ada", access.Reviewer).approve(p.ci.request(c, production).ok()).held(reason.ApprovalRequired)
	wantEqual(t, "approvals before", len(asked.Approvals.Counted), 1)

	p.writtenBy(c, p.email("tester"), p.email("ada"))
	p.writtenBy(c)
	p.reviewer.approve(p.reload(asked).ok()).held(reason.EvidenceGradeLow, reason.ApprovalRequired)
}

func TestSelfReviewCountsWhereThePolicySaysSoAndShows(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("self_review: true")
	admitted := p.ship(p.writtenBy(p.tested(promising("totals")), p.email("reviewer")))
	wantTrue(t, "the transition shows it", admitted.SelfReview)
	shown := pluck(listOf[api.Decision](p.admin, "/transitions/"+admitted.ID+"/decisions"), func(d api.Decision) string {
		return map[bool]string{true: "self-reviewed ", false: ""}[d.SelfReview] + string(d.Status)
	})
	wantItems(t, "the decisions", shown, "held", "self-reviewed admitted")
	wantEqual(t, "self-review by someone who is no author", p.ship(p.passed(p.submit(), "totals")).SelfReview, false)
}

func TestStrikeTakesOffAMistakenAuthor(t *testing.T) {
	p := parallelProject(t)
	c := p.writtenBy(p.tested(promising("totals")), p.email("reviewer"))
	strike := api.NewStrike{Author: p.email("reviewer"), Reason: "A merge listed them by mistake."}
	p.reviewer.strike(c, strike).refused(problem.Forbidden)
	p.agent.strike(c, strike).refused(problem.Forbidden)
	p.admin.strike(c, api.NewStrike{Author: strike.Author}).invalid("reason")
	p.reviewer.approve(p.ci.request(c, production).ok()).refused(problem.Forbidden)

	p.admin.strike(c, strike).ok()
	p.ship(c)
}

func TestStrikeTakesOffAMistakenClaimButNoStandingPromise(t *testing.T) {
	p := parallelProject(t)
	p.ci.request(p.tested(promising("totals")), staging).admitted()
	p.propose("returns", promising("refunds"))
	c := p.submit(orders, "returns")
	p.gate(c, staging).held(reason.ClauseUnaccepted, reason.EvidenceMissing)

	struck := p.admin.strike(c, api.NewStrike{Contract: "returns", Reason: "Another branch's file."}).ok()
	wantItems(t, "the claims", struck.Contracts, "orders@1")
	p.admin.strike(c, api.NewStrike{Contract: orders, Reason: "Also a mistake."}).ok()
	wantEqual(t, "what still governs", theOnly(t, p.gate(c, staging).held(reason.EvidenceMissing).Reasons).Contract, orders)
}
