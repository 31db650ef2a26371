package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestOfManyDispatchesAndARetractionAtOnceOneSucceeds(t *testing.T) {
	p := parallelProject(t)
	run := p.running(ordinaryEffects())
	for _, retracting := range []bool{false, true, true} {
		e := p.approvedEffect(run, migrateDB)
		review, statuses := p.reviewOf(e).ok(), make([]int, 20)
		var calls []func()
		for i := range statuses {
			calls = append(calls, func() { statuses[i] = p.agent.dispatchEffect(e).status })
		}
		if retracting {
			calls[0] = func() { statuses[0] = p.reviewer.retract(review).status }
		}
		together(calls...)
		slices.Sort(statuses)
		wantList(t, "the answers", statuses, append([]int{http.StatusOK}, slices.Repeat([]int{http.StatusConflict}, 19)...)...)
		if p.agent.readEffect(e).ok().Status == record.EffectDispatched {
			p.agent.observeEffect(e, record.SeenConfirmed, "").ok()
		}
	}
}

func TestNoPartyToAnEffectApprovesItEvenUnderSelfReview(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("self_review: true", "approvals: 0")
	run, owner := p.running(ordinaryEffects()), p.member("owner", access.Reviewer)
	held := p.reviewOf(p.agent.askEffect(run, migrateDB).ok()).held(reason.ApprovalRequired)
	owner.approve(held).refused(problem.Forbidden)
	wantList(t, "the owner's inbox", owner.inbox())
	wantList(t, "the reviewer's inbox", p.reviewer.inbox(), api.ToReview)
	p.member("night", access.Deployer).override(held).refused(problem.Forbidden)
	p.reviewer.waive(held, reason.ApprovalRequired).invalid("waive[0]")
	p.memberWith("elsewhere", api.NewGrant{Role: access.Reviewer, Environments: []string{staging}}).approve(held).refused(problem.Forbidden)
	p.reviewer.approve(held).admitted()

	person := p.member("owner", access.Implementer)
	own := person.askEffect(person.startRun(onOrders).ok(), migrateDB).ok()
	person.approve(p.reviewOf(own).ok()).refused(problem.Forbidden)
}

func TestAnEffectNeedsAsManyApprovalsAsItsRisk(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals").withRisk(contract.High).withEffects(ordinaryEffects()))
	run := p.agent.startRun(onOrders).ok()
	e, second := p.agent.askEffect(run, migrateDB).ok(), p.member("second", access.Reviewer)
	held := p.reviewOf(e).ok()
	p.reviewer.approve(held).held(reason.ApprovalRequired)
	p.reviewer.approve(held).held(reason.ApprovalRequired)
	p.agent.dispatchEffect(e).refused(problem.Conflict)
	p.reviewer.retract(held).held(reason.ApprovalRequired)
	second.approve(held).held(reason.ApprovalRequired)
	p.reviewer.approve(held).admitted()
	wantEqual(t, "what asking again gives", p.agent.askEffect(run, migrateDB).is(record.EffectAllowed).ID, e.ID)
}

func TestAHeldEffectEndsWithoutTouchingARelease(t *testing.T) {
	p := parallelProject(t)
	c, run := p.onRelease()
	ask := func() (api.Effect, api.Transition) {
		e := p.agent.askEffect(run, migrateDB).is(record.EffectHeld)
		return e, p.reviewOf(e).ok()
	}
	e, held := ask()
	wantEqual(t, "the overview's", theOnly(t, get[api.Overview](p.admin, "").ok().HeldEffects).ID, held.ID)
	wantEqual(t, "the list's", theOnly(t, listOf[api.TransitionSummary](p.admin, "/transitions?type=effect")).Effect.ID, e.ID)
	p.reviewer.reject(held).rejected(reason.ReviewerRejected, reason.ApprovalRequired)
	p.agent.readEffect(e).is(record.EffectDenied)
	wantTrue(t, "the release is not rejected", !slices.Contains(openCodes(p.gate(c, production).ok().Reasons), reason.ReviewerRejected))

	e, held = ask()
	p.ci.cancel(held).refused(problem.Forbidden)
	p.agent.cancel(held).hasStatus(record.Cancelled)
	p.agent.readEffect(e).is(record.EffectEnded)

	e, held = ask()
	p.setProduction("hold_ttl: 2s")
	p.agent.readEffect(e).is(record.EffectEnded)
	p.reviewer.approve(held).refused(problem.Conflict)

	e, _ = ask()
	eventually(t, "the hold expires", func() bool { return p.agent.readEffect(e).ok().Status == record.EffectEnded })
	p.reviewOf(e).hasStatus(record.Expired)
}

func TestANonceReachesOnlyItsRequester(t *testing.T) {
	p := parallelProject(t)
	run, keyed := p.running(ordinaryEffects()), p.agent.withKey("ask")
	wantEqual(t, "a held effect's nonce", p.agent.askEffect(run, migrateDB).ok().Nonce, "")
	allowed := keyed.askEffect(run, readList).ok()
	wantEqual(t, "a repeat's nonce", keyed.askEffect(run, readList).ok().Nonce, allowed.Nonce)
	for _, e := range []api.Effect{allowed, p.approvedEffect(run, migrateDB)} {
		wantTrue(t, "it has a nonce", len(e.Nonce) > 20)
		wantEqual(t, "an admin's view of it", p.admin.readEffect(e).ok().Nonce, "")
		p.agent.dispatchEffect(e).is(record.EffectDispatched)
		wantTrue(t, "neither the ledger nor the log has it", !strings.Contains(string(mustJSON(p.ledger()))+p.server.log(), e.Nonce))
	}
}

func TestAReviewerSeesExactlyWhatWouldBeDone(t *testing.T) {
	p := parallelProject(t)
	spec := api.EffectSpec{Operation: "migrate", Target: "db/orders\u202e<b>", Parameters: json.RawMessage("{\"to\":\"4\u200b2\"}"), PreState: "schema\u00a041"}
	e := p.agent.askEffect(p.running(ordinaryEffects()), spec).is(record.EffectHeld)
	v := p.reviewer.signIn()
	v.open("/").says("Holds a run", "migrate db/orders<U+202E><b>", "Review the action")
	v.open(p.path()).says("Held actions", "migrate db/orders")
	page := v.open(e.TransitionURL).says("Held: this action", "characters that cannot be seen", "migrate", "db/ordersU+202E<b>", `"to": "4U+200B2"`, "schemaU+00A041", "only with an approval")
	wantTrue(t, "no hidden character is left", !strings.ContainsAny(page.html, "\u202e\u200b"))
	approved := page.form("/reviews").submit().follow().says("Approved, for one dispatch")
	p.agent.readEffect(e).is(record.EffectAllowed)
	approved.form("/retract").set("comment", "Not today.").submit().follow().says("ended before it was used")
	wantText(t, "why it ended", p.agent.readEffect(e).is(record.EffectEnded).Ended.Comment, "Not today.")
}
