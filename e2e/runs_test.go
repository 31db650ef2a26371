package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestARunNeedsAcceptedTermsOrAnActiveRelease(t *testing.T) {
	p := parallelProject(t)
	p.agent.startRun(api.NewRun{}).invalid("release")
	p.agent.startRun(onOrders).refused(problem.NotFound)
	proposed := p.propose(orders, promising("totals").withEffects(ordinaryEffects()).onlyIn(production))
	p.agent.startRun(onOrders).refused(problem.Conflict)
	p.requester.accept(proposed).ok()
	p.agent.startRun(api.NewRun{Contract: orders}).invalid("environment")
	p.agent.startRun(api.NewRun{Contract: orders, Environment: staging}).invalid("environment")
	p.machine(api.NewToken{Name: "staging", Roles: []access.Role{access.Implementer}, Environments: api.Names{staging}}).startRun(onOrders).refused(problem.Forbidden)
	p.agent.postRaw("/runs", `{"contract": "orders", "environment": "production", "allow": []}`).invalid("allow")

	release := p.ship(p.passed(p.submit(orders), "totals")).Release
	run := p.agent.startRun(api.NewRun{Release: release}).answers(http.StatusCreated)
	p.ci.askEffect(run, readList).refused(problem.Forbidden)
	p.ci.startRun(api.NewRun{Parent: run.ID}).refused(problem.Forbidden)
	p.ci.withdrawRelease(release).ok()
	p.agent.askEffect(run, readList).is(record.EffectDenied, reason.ReleaseNotActive)
	p.agent.startRun(api.NewRun{Release: release}).refused(problem.Conflict)
	post[api.Release](p.ci, "/releases/"+release+"/restore", api.Comment{Comment: "A false alarm."}).ok()
	p.agent.askEffect(run, readList).is(record.EffectAllowed)
	p.ship(p.passed(p.submit(), "totals"))
	p.agent.askEffect(run, readList).is(record.EffectDenied, reason.ReleaseNotActive)
	newProject(t).agent.askEffect(run, readList).refused(problem.NotFound)
	p.wantRunsConsistent()
}

func TestARunKeepsItsVersionAndHeedsLaterForbids(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals").withEffects(ordinaryEffects()))
	release, run := p.ship(c).Release, p.agent.startRun(onOrders).ok()
	publish, wider := api.EffectSpec{Operation: "publish", Target: "news"}, ordinaryEffects()
	wider.Allow, wider.Forbid = append(wider.Allow, action.Permit{Operation: "publish", Target: "*"}), []action.Ban{{Operation: "write"}}
	proposed := p.propose(orders, promising("totals").withEffects(wider))
	p.agent.askEffect(run, writeList).is(record.EffectAllowed)
	p.requester.accept(proposed).ok()
	p.agent.askEffect(run, publish).is(record.EffectDenied, reason.EffectNotAllowed)
	p.agent.askEffect(run, writeList).is(record.EffectDenied, reason.EffectForbidden)
	p.agent.askEffect(p.agent.startRun(onOrders).ok(), publish).is(record.EffectAllowed)

	p.resubmit(c, orders+"@2")
	wantList(t, "the versions of a release whose revision claims more since", p.agent.startRun(api.NewRun{Release: release}).ok().Contracts, record.Claim{Contract: orders, Version: 1})

	p.agree("chores", promising("tidy").withEffects(contract.Effects{Allow: []action.Permit{{Operation: "*", Target: "*"}}}))
	chores := p.agent.startRun(api.NewRun{Contract: "chores", Environment: production}).ok()
	p.agent.askEffect(chores, api.EffectSpec{Operation: "read", Target: "account/ours/secrets"}).is(record.EffectDenied, reason.EffectForbidden)
	p.wantRunsConsistent()
}

func TestRulesSeeTheWholeFamilysEffects(t *testing.T) {
	p := parallelProject(t)
	p.setProduction(`effect_rules: [{name: one-way, then: deny, expr: 'effect.operation == "write" && earlier.exists(e, e.operation == "read")'}]`)
	run := p.running(ordinaryEffects())
	p.agent.askEffect(run, api.EffectSpec{Operation: "read", Target: "elsewhere"}).is(record.EffectDenied)
	p.agent.askEffect(run, writeList).is(record.EffectAllowed)
	p.agent.askEffect(p.agent.startRun(api.NewRun{Parent: run.ID}).ok(), readList).is(record.EffectAllowed)
	p.agent.askEffect(run, api.EffectSpec{Operation: "read", Target: "elsewhere"}).is(record.EffectDenied)
	p.agent.askEffect(run, writeList).is(record.EffectDenied, reason.RuleFailed)
	p.agent.askEffect(p.agent.startRun(onOrders).ok(), writeList).is(record.EffectAllowed)
	p.wantRunsConsistent()
}

func TestRequestsAtOnceStayWithinTheBudget(t *testing.T) {
	p := parallelProject(t)
	effects := ordinaryEffects()
	effects.Budget.Effects = new(5)
	root := p.running(effects)
	family := []api.Run{root, p.agent.startRun(api.NewRun{Parent: root.ID}).ok()}
	calls := make([]func(), 16)
	for i := range calls {
		calls[i] = func() { p.agent.askEffect(family[i%2], readList) }
	}
	together(calls...)
	wantEqual(t, "allowed", len(listOf[api.Effect](p.admin, "/effects?status=allowed")), 5)
	wantEqual(t, "denied", len(listOf[api.Effect](p.admin, "/effects?status=denied")), 11)
	p.wantRunsConsistent()
}

func TestEndingARunStopsItsDescendantsAndTheirReviews(t *testing.T) {
	p := parallelProject(t)
	root := p.running(ordinaryEffects())
	child := p.agent.startRun(api.NewRun{Parent: root.ID}).ok()
	grandchild := p.agent.startRun(api.NewRun{Parent: child.ID}).ok()
	held, sent := p.agent.askEffect(grandchild, migrateDB).is(record.EffectHeld), p.agent.sendEffect(child, api.NewEffect{EffectSpec: writeList})
	wantEqual(t, "the effect of asking again", p.agent.askEffect(grandchild, migrateDB).ok().ID, held.ID)
	wantText(t, "why not", p.agent.moveRun(root, "complete").refused(problem.Conflict).Detail, child.ID, sent.ID)
	p.member("owner", access.Viewer).moveRun(root, "cancel").ok()
	wantEqual(t, "the grandchild", p.agent.readRun(grandchild).Status, record.RunCancelled)
	p.agent.readEffect(held).is(record.EffectEnded)
	wantEqual(t, "the reviewer's inbox", len(p.reviewer.inbox()), 0)
	p.agent.askEffect(grandchild, readList).is(record.EffectDenied, reason.RunNotExecuting)
	p.agent.startRun(api.NewRun{Parent: child.ID}).refused(problem.Conflict)
	p.agent.moveRun(root, "cancel").refused(problem.Conflict)
	p.agent.observeEffect(sent, record.SeenConfirmed, "rows-2").is(record.EffectConfirmed)
	wantEqual(t, "the child, after its outcome came in", p.agent.readRun(child).Status, record.RunCancelled)
	p.wantRunsConsistent()
}

func TestASessionHasOneRunAndStaysCancelled(t *testing.T) {
	p := parallelProject(t)
	p.running(ordinaryEffects())
	in := api.NewRun{Contract: orders, Environment: production, Session: "one"}
	first := p.agent.startRun(in).answers(http.StatusCreated)
	wantEqual(t, "the same session's run", p.agent.startRun(in).answers(http.StatusOK).ID, first.ID)
	p.ci.startRun(in).answers(http.StatusCreated)
	wantEqual(t, "the run", p.agent.moveRun(first, "fail").ok().Status, record.RunFailed)
	p.reviewer.moveRun(p.agent.startRun(in).answers(http.StatusCreated), "cancel").ok()
	wantEqual(t, "a cancelled session's run", p.agent.startRun(in).answers(http.StatusOK).Status, record.RunCancelled)
}

func TestOnlySomeoneIndependentVouchesForARun(t *testing.T) {
	p := parallelProject(t)
	effects := ordinaryEffects()
	effects.Verify = []contract.Condition{{ID: "rows", Statement: "One row is there."}}
	run := p.running(effects)
	undo := p.agent.observeEffect(p.undone(run), record.SeenUncertain, "").ok()
	owner := p.member("owner", access.Reviewer)
	parties := []*caller{p.agent, owner, p.machine(api.NewToken{Name: "sibling", Roles: []access.Role{access.Verifier}, Owner: strings.ToUpper(p.email("owner"))})}
	p.memberWith("alias", api.NewGrant{Role: access.Viewer, Aliases: api.Names{p.email("owner")}})
	parties = append(parties, p.machine(api.NewToken{Name: "cousin", Roles: []access.Role{access.Verifier}, Owner: p.email("alias")}), p.verifier(access.Deterministic, staging))
	for _, party := range parties {
		party.observeEffect(undo, record.SeenConfirmed, "rows-1").refused(problem.Forbidden)
		party.confirmCondition(run, "rows").refused(problem.Forbidden)
	}
	p.ci.observeEffect(undo, record.SeenUncertain, "").refused(problem.Conflict)
	p.reviewer.signIn().open(undo.URL).form("/observations").set("outcome", "confirmed").set("post_state", "rows-0").submit().answers(http.StatusSeeOther)

	residual := theOnly(t, listOf[api.Residual](p.admin, "/residuals?status=open"))
	wantEqual(t, "the residual's run", residual.Run, run.ID)
	wantText(t, "the reviewer's inbox", theOnly(t, p.reviewer.inboxOf(api.ToClose)), "quarantined")
	wantEqual(t, "the owner's inbox", len(owner.inboxOf(api.ToClose)), 0)
	wantText(t, "its page", p.reviewer.signIn().open(residual.URL).answers(http.StatusOK).text(), "quarantined", "rows-0", "rows-1")
	owner.closeResidual(residual).refused(problem.Forbidden)
	p.wantRunsConsistent()
	p.reviewer.closeResidual(residual).ok()
	p.agent.askEffect(run, readList).is(record.EffectAllowed)

	p.ci.confirmCondition(run, "columns").invalid("condition")
	p.ci.confirmCondition(run, "rows").answers(http.StatusCreated)
	p.admin.delete("/tokens/" + p.ci.id + "?compromised=true").ok()
	p.agent.moveRun(run, "complete").refused(problem.Conflict)
	p.reviewer.confirmCondition(run, "rows").ok()
	wantList(t, "the timeline", pluck(p.agent.moveRun(run, "complete").ok().Timeline, func(e api.RunEvent) api.RunEventKind { return e.Kind }),
		api.RunStarted, api.EffectRequested, api.EffectSent, api.EffectObserved, api.EffectRequested, api.EffectSent, api.EffectObserved,
		api.EffectReconciled, api.RunMoved, api.RunMoved, api.EffectRequested, api.RunVerified, api.RunVerified, api.RunMoved)
}

func TestABadRequestForAnEffectNamesItsField(t *testing.T) {
	p := parallelProject(t)
	run := p.running(ordinaryEffects())
	const read = `"operation": "read", "target": "account/ours/list"`
	for body, field := range map[string]string{
		`"target": "a"`: "operation", `"operation": "read"`: "target", read + `, "cost": -1`: "cost", read + `, "undoes": "effect_none"`: "undoes",
		read + `, "parameters": {"id": 9007199254740993}`: "parameters", read + `, "parameters": [1e-999999999]`: "parameters",
		read + `, "parameters": [1e999]`:                                         "parameters",
		`"operation": "read", "target": "` + strings.Repeat("a", 64<<10+1) + `"`: "target",
	} {
		p.agent.postRaw("/runs/"+run.ID+"/effects", "{"+body+"}").invalid(field)
	}
	p.member("builder", access.Implementer).signIn().post(p.path("runs", run.ID, "effects"), url.Values{
		"operation": {"read"}, "target": {"a"}, "parameters": {"{not JSON"},
	}).answers(http.StatusUnprocessableEntity)
	wantEqual(t, "effects stored", p.agent.readRun(run).EffectCount, 0)
	spec := writeList
	spec.Parameters = json.RawMessage(`{"b": 1.50, "a": [0.1, 1e21, 9007199254740992, "\u00e9"]}`)
	e := p.agent.askEffect(run, spec).is(record.EffectAllowed)
	wantEqual(t, "the parameters", string(p.ci.readEffect(e).ok().Parameters), `{"a":[0.1,1e+21,9007199254740992,"é"],"b":1.5}`)
	p.agent.askEffectWith(run, api.NewEffect{EffectSpec: writeList, Undoes: e.ID}).refused(problem.Conflict)
}
