package api_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestOfManyDispatchesAndARetractionAtOnceOneSucceeds(t *testing.T) {
	p := ParallelProject(t)
	run := p.Running(OrdinaryEffects())
	for _, retracting := range []bool{false, true, true} {
		e := p.ApprovedEffect(run, MigrateDB)
		review, statuses := p.ReviewOf(e).OK(), make([]int, 20)
		var calls []func()
		for i := range statuses {
			calls = append(calls, func() { statuses[i] = p.Agent.DispatchEffect(e).Status })
		}
		if retracting {
			calls[0] = func() { statuses[0] = p.Reviewer.Retract(review).Status }
		}
		Together(calls...)
		slices.Sort(statuses)
		WantList(t, "the answers", statuses, append([]int{http.StatusOK}, slices.Repeat([]int{http.StatusConflict}, 19)...)...)
		if p.Agent.ReadEffect(e).OK().Status == record.EffectDispatched {
			p.Agent.ObserveEffect(e, record.SeenConfirmed, "").OK()
		}
	}
}

func TestNoPartyToAnEffectApprovesItEvenUnderSelfReview(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("self_review: true", "approvals: 0")
	run, owner := p.Running(OrdinaryEffects()), p.Member("owner", access.Reviewer)
	held := p.ReviewOf(p.Agent.AskEffect(run, MigrateDB).OK()).Held(reason.ApprovalRequired)
	owner.Approve(held).Refused(problem.Forbidden)
	WantList(t, "the owner's inbox", owner.Inbox())
	WantList(t, "the reviewer's inbox", p.Reviewer.Inbox(), api.ToReview)
	p.Member("night", access.Deployer).Override(held).Refused(problem.Forbidden)
	p.Reviewer.Waive(held, reason.ApprovalRequired).Invalid("waive[0]")
	p.MemberWith("elsewhere", api.NewGrant{Role: access.Reviewer, Environments: []string{Staging}}).Approve(held).Refused(problem.Forbidden)
	p.Reviewer.Approve(held).Admitted()

	person := p.Member("owner", access.Implementer)
	own := person.AskEffect(person.StartRun(OnOrders).OK(), MigrateDB).OK()
	person.Approve(p.ReviewOf(own).OK()).Refused(problem.Forbidden)
}

func TestAnEffectNeedsAsManyApprovalsAsItsRisk(t *testing.T) {
	p := ParallelProject(t)
	p.Agree(Orders, Promising("totals").WithRisk(contract.High).WithEffects(OrdinaryEffects()))
	run := p.Agent.StartRun(OnOrders).OK()
	e, second := p.Agent.AskEffect(run, MigrateDB).OK(), p.Member("second", access.Reviewer)
	held := p.ReviewOf(e).OK()
	p.Reviewer.Approve(held).Held(reason.ApprovalRequired)
	p.Reviewer.Approve(held).Held(reason.ApprovalRequired)
	p.Agent.DispatchEffect(e).Refused(problem.Conflict)
	p.Reviewer.Retract(held).Held(reason.ApprovalRequired)
	second.Approve(held).Held(reason.ApprovalRequired)
	p.Reviewer.Approve(held).Admitted()
	WantEqual(t, "what asking again gives", p.Agent.AskEffect(run, MigrateDB).Is(record.EffectAllowed).ID, e.ID)
}

func TestAHeldEffectEndsWithoutTouchingARelease(t *testing.T) {
	p := ParallelProject(t)
	c, run := p.OnRelease()
	ask := func() (api.Effect, api.Transition) {
		e := p.Agent.AskEffect(run, MigrateDB).Is(record.EffectHeld)
		return e, p.ReviewOf(e).OK()
	}
	e, held := ask()
	WantEqual(t, "the overview's", TheOnly(t, Get[api.Overview](p.Admin, "").OK().HeldEffects).ID, held.ID)
	WantEqual(t, "the list's", TheOnly(t, ListOf[api.TransitionSummary](p.Admin, "/transitions?type=effect")).Effect.ID, e.ID)
	p.Reviewer.Reject(held).Rejected(reason.ReviewerRejected, reason.ApprovalRequired)
	p.Agent.ReadEffect(e).Is(record.EffectDenied)
	WantTrue(t, "the release is not rejected", !slices.Contains(OpenCodes(p.Gate(c, Production).OK().Reasons), reason.ReviewerRejected))

	e, held = ask()
	p.CI.Cancel(held).Refused(problem.Forbidden)
	p.Agent.Cancel(held).HasStatus(record.Cancelled)
	p.Agent.ReadEffect(e).Is(record.EffectEnded)

	e, held = ask()
	p.SetProduction("hold_ttl: 2s")
	p.Agent.ReadEffect(e).Is(record.EffectEnded)
	p.Reviewer.Approve(held).Refused(problem.Conflict)

	e, _ = ask()
	Eventually(t, "the hold expires", func() bool { return p.Agent.ReadEffect(e).OK().Status == record.EffectEnded })
	p.ReviewOf(e).HasStatus(record.Expired)
}

func TestANonceReachesOnlyItsRequester(t *testing.T) {
	p := ParallelProject(t)
	run, keyed := p.Running(OrdinaryEffects()), p.Agent.WithKey("ask")
	WantEqual(t, "a held effect's nonce", p.Agent.AskEffect(run, MigrateDB).OK().Nonce, "")
	allowed := keyed.AskEffect(run, ReadList).OK()
	WantEqual(t, "a repeat's nonce", keyed.AskEffect(run, ReadList).OK().Nonce, allowed.Nonce)
	for _, e := range []api.Effect{allowed, p.ApprovedEffect(run, MigrateDB)} {
		WantTrue(t, "it has a nonce", len(e.Nonce) > 20)
		WantEqual(t, "an admin's view of it", p.Admin.ReadEffect(e).OK().Nonce, "")
		p.Agent.DispatchEffect(e).Is(record.EffectDispatched)
		WantTrue(t, "neither the ledger nor the log has it", !strings.Contains(string(MustJSON(p.Ledger()))+p.Server.Log(), e.Nonce))
	}
}

func TestAReviewerSeesExactlyWhatWouldBeDone(t *testing.T) {
	p := ParallelProject(t)
	spec := api.EffectSpec{Operation: "migrate", Target: "db/orders\u202e<b>", Parameters: json.RawMessage("{\"to\":\"4\u200b2\"}"), PreState: "schema\u00a041"}
	e := p.Agent.AskEffect(p.Running(OrdinaryEffects()), spec).Is(record.EffectHeld)
	v := p.Reviewer.SignIn()
	v.Open("/").Says("1 action held in production", "Review the action", "migrate db/orders<U+202E><b>")
	v.Open(p.Path()).Says("1 action held", "migrate db/orders")
	page := v.Open(e.TransitionURL).Says("Held: this action", "characters that cannot be seen", "migrate", "db/ordersU+202E<b>", `"to": "4U+200B2"`, "schemaU+00A041", "” allows this only with an approval")
	WantTrue(t, "no hidden character is left", !strings.ContainsAny(page.HTML, "\u202e\u200b"))
	approved := page.Form("/reviews").Submit().Follow().Says("Approved, for one dispatch")
	p.Agent.ReadEffect(e).Is(record.EffectAllowed)
	approved.Form("/retract").Set("comment", "Not today.").Submit().Follow().Says("ended before it was used")
	WantText(t, "why it ended", p.Agent.ReadEffect(e).Is(record.EffectEnded).Ended.Comment, "Not today.")
}
