package e2e

import (
	"fmt"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

func TestSelfReviewLetsOnlyAnOwnerInPersonVouch(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("self_review: true")
	effects := ordinaryEffects()
	effects.Verify = []contract.Condition{{ID: "rows", Statement: "One row is there."}}
	p.running(effects)
	owner := p.memberWith("owner", api.NewGrant{Role: access.Reviewer, Aliases: api.Names{p.email("work"), p.email("home")}})
	token := func(name, owner string, roles ...access.Role) *caller {
		return p.machine(api.NewToken{Name: name, Roles: append(roles, access.Verifier), Owner: p.email(owner)})
	}
	doer := token("doer", "work", access.Implementer)
	run := doer.startRun(onOrders).ok()
	e := doer.observeEffect(doer.sendEffect(run, api.NewEffect{EffectSpec: writeList}), record.SeenUncertain, "").ok()
	for _, party := range []*caller{doer, token("same", "work"), token("main", "owner"), token("other", "home")} {
		party.observeEffect(e, record.SeenConfirmed, "").refused(problem.Forbidden)
		party.confirmCondition(run, "rows").refused(problem.Forbidden)
	}
	owner.observeEffect(e, record.SeenConfirmed, "").is(record.EffectConfirmed)
	owner.confirmCondition(run, "rows").ok()

	atHome := p.member("home", access.Reviewer)
	atHome.approve(p.reviewOf(doer.askEffect(run, migrateDB).ok()).ok()).refused(problem.Forbidden)

	person := p.member("owner", access.Implementer)
	own := person.startRun(onOrders).ok()
	e = person.observeEffect(person.sendEffect(own, api.NewEffect{EffectSpec: writeList}), record.SeenUncertain, "").ok()
	for _, self := range []*caller{person, atHome} {
		self.observeEffect(e, record.SeenConfirmed, "").refused(problem.Forbidden)
		self.confirmCondition(own, "rows").refused(problem.Forbidden)
	}
	p.reviewer.observeEffect(e, record.SeenConfirmed, "").ok()
}

func TestAFamilyHoldsAtMostAHundredEffects(t *testing.T) {
	p := parallelProject(t)
	root := p.running(ordinaryEffects())
	child := p.agent.startRun(api.NewRun{Parent: root.ID}).ok()
	migrate := func(i int) api.EffectSpec { return api.EffectSpec{Operation: "migrate", Target: fmt.Sprint("db/", i)} }
	var last api.Effect
	for i := range 100 {
		last = p.agent.askEffect(root, migrate(i)).is(record.EffectHeld)
	}
	wantText(t, "the refusal", p.agent.askEffect(child, migrate(100)).refused(problem.Conflict).Detail, "100 actions")
	wantEqual(t, "what asking again gives", p.agent.askEffect(root, migrate(99)).ok().ID, last.ID)
	p.agent.askEffect(child, readList).is(record.EffectAllowed)
	p.agent.askEffect(p.agent.startRun(onOrders).ok(), migrate(100)).is(record.EffectHeld)
	p.reviewer.reject(p.reviewOf(last).ok()).ok()
	p.agent.askEffect(child, migrate(100)).is(record.EffectHeld)
}

func mailTellsOfAHeldEffect(t *testing.T, p *project, box *mailbox) {
	p.member("owner", access.Reviewer)
	held := p.agent.askEffect(p.running(ordinaryEffects()), migrateDB).is(record.EffectHeld)
	got := box.await(t, p.email("reviewer"), 1)[0]
	wantText(t, "the subject", got.subject, "migrate db/orders")
	wantText(t, "the body", got.body, held.TransitionURL)
	wantItems(t, "who was sent it", recipients(p.awaitDeliveries("q=migrate", 1)), "reviewer")
}
