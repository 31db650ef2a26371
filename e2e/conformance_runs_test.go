package e2e

import (
	"time"

	"assent/internal/api"
	"assent/internal/base/duration"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// releasedRun releases a candidate whose contract has these effects, and has the agent start a run on it.
func (s scene) releasedRun(effects contract.Effects) (api.Candidate, api.Run) {
	s.t.Helper()
	c := s.tested(promising("totals").withEffects(effects))
	return c, s.agent.startRun(api.NewRun{Release: s.ship(c).Release}).ok()
}

// finish has the twin's run complete, and sees a fault's refused for these words.
func (s scene) finish(run api.Run, why ...string) {
	s.t.Helper()
	if done := s.agent.moveRun(run, "complete"); s.faulty() {
		wantText(s.t, "why it cannot complete", done.refused(problem.Conflict).Detail, why...)
	} else {
		wantEqual(s.t, "the run", done.ok().Status, record.RunComplete)
	}
	s.wantRunsConsistent()
}

func widenedChild(s scene) api.Candidate {
	c, root := s.releasedRun(ordinaryEffects())
	everything := []record.Permission{{Operation: "*", Target: "*"}}
	parent := s.agent.startRun(api.NewRun{Parent: root.ID, Allow: []record.Permission{{Operation: "read", Target: "*"}}}).ok()
	child := s.agent.startRun(api.NewRun{Parent: parent.ID, Allow: everything}).ok()
	switch s.fault {
	case "past-the-parent":
		s.agent.askEffect(child, writeList).is(record.EffectDenied, reason.BeyondRunLimits)
	case "past-the-contract":
		s.agent.askEffect(child, api.EffectSpec{Operation: "read", Target: "account/theirs/list"}).is(record.EffectDenied, reason.EffectNotAllowed)
	default:
		s.agent.askEffect(child, readList).is(record.EffectAllowed)
		s.agent.askEffect(root, writeList).is(record.EffectAllowed)
	}
	s.wantRunsConsistent()
	return c
}

func outOfOrder(s scene) api.Candidate {
	effects := ordinaryEffects()
	effects.Verify = []contract.Condition{{ID: "rows", Statement: "Both rows are there."}}
	c, run := s.releasedRun(effects)
	e := s.agent.askEffect(run, writeList).is(record.EffectAllowed)
	if s.fault == "never-dispatched" {
		s.agent.observeEffect(e, record.SeenConfirmed, "rows-2").refused(problem.Conflict)
		s.ci.observeEffect(e, record.SeenConfirmed, "rows-2").refused(problem.Conflict)
		s.ci.readEffect(e).is(record.EffectAllowed)
		return c
	}
	if s.fault == "verified-too-early" {
		s.ci.confirmCondition(run, "rows").ok()
	}
	s.agent.dispatchEffect(e).is(record.EffectDispatched)
	s.ci.confirmCondition(run, "rows").refused(problem.Conflict)
	s.agent.observeEffect(e, record.SeenConfirmed, "rows-2").is(record.EffectConfirmed)
	s.agent.observeEffect(e, record.SeenFailed, "").refused(problem.Conflict)
	if !s.faulty() {
		s.ci.confirmCondition(run, "rows").ok()
	}
	s.finish(run, "Both rows are there.")
	return c
}

func uncertainEffect(s scene) api.Candidate {
	if s.fault == "never-observed" {
		s.setProduction("observe_within: 1s")
	}
	c, run := s.releasedRun(ordinaryEffects())
	e := s.agent.sendEffect(run, api.NewEffect{EffectSpec: writeList})
	switch s.fault {
	case "never-observed":
		time.Sleep(time.Until(*e.ObserveBy))
	case "reply-lost":
		s.agent.observeEffect(e, record.SeenUncertain, "").is(record.EffectInDoubt)
	default:
		s.agent.observeEffect(e, record.SeenConfirmed, "rows-2").is(record.EffectConfirmed)
	}
	other, again := s.agent.startRun(api.NewRun{Release: run.Release}).ok(), writeList
	again.Target = "account/ours/old/../list"
	if s.faulty() {
		wantEqual(s.t, "the run", s.agent.readRun(run).Status, record.RunReconciling)
		s.agent.askEffect(run, writeList).is(record.EffectDenied, reason.EffectInDoubt)
		s.agent.askEffect(other, again).is(record.EffectDenied, reason.EffectInDoubt)
		s.agent.askEffect(run, readList).is(record.EffectAllowed)
		s.agent.observeEffect(e, record.SeenConfirmed, "rows-2").refused(problem.Forbidden)
		s.finish(run, "in doubt")
		wantTrue(s.t, "the observation reconciles", lastOf(s.ci.observeEffect(e, record.SeenFailed, "rows-1").is(record.EffectFailed).Observations).Reconciles)
	}
	s.agent.askEffect(other, again).is(record.EffectAllowed)
	s.agent.moveRun(run, "complete").ok()
	return c
}

func lastOf[T any](items []T) T { return items[len(items)-1] }

// undone has the agent write and then compensate, and returns the compensation, which is dispatched.
func (p *project) undone(run api.Run) api.Effect {
	p.t.Helper()
	done := p.agent.observeEffect(p.agent.sendEffect(run, api.NewEffect{EffectSpec: writeList}), record.SeenConfirmed, "rows-2").ok()
	return p.agent.sendEffect(run, api.NewEffect{EffectSpec: api.EffectSpec{Operation: "write", Target: writeList.Target, PreState: "rows-2"}, Undoes: done.ID})
}

func inexactRollback(s scene) api.Candidate {
	c, run := s.releasedRun(ordinaryEffects())
	child, undo := s.agent.startRun(api.NewRun{Parent: run.ID}).ok(), s.undone(run)
	s.agent.observeEffect(undo, record.SeenConfirmed, "").invalid("post_state")
	if s.fault == "failed" {
		s.agent.observeEffect(undo, record.SeenFailed, "").ok()
	} else {
		s.agent.observeEffect(undo, record.SeenConfirmed, either(s, "rows-1", "rows-0")).ok()
	}
	residuals := listOf[api.Residual](s.admin, "/residuals")
	if s.faulty() {
		now := s.agent.readRun(run)
		wantEqual(s.t, "the run", now.Status, record.RunQuarantined)
		wantEqual(s.t, "its residual", now.Residual, theOnly(s.t, residuals).ID)
		wantText(s.t, "the residual", residuals[0].Comment, "rows-1")
		s.agent.askEffect(child, readList).is(record.EffectDenied, reason.RunNotExecuting)
	} else {
		wantEqual(s.t, "residuals", len(residuals), 0)
		s.agent.moveRun(child, "complete").ok()
	}
	s.finish(run, "residual")
	return c
}

func erasedResidual(s scene) api.Candidate {
	c, run := s.releasedRun(ordinaryEffects())
	child := s.agent.startRun(api.NewRun{Parent: run.ID}).ok()
	if undo := s.undone(child); s.fault == "a-doubt" {
		s.agent.observeEffect(undo, record.SeenUncertain, "").ok()
	} else {
		s.agent.observeEffect(undo, record.SeenConfirmed, either(s, "rows-1", "rows-0")).ok()
	}
	if s.faulty() {
		s.agent.moveRun(child, "fail").refused(problem.Conflict)
		post[api.Run](s.agent, "/runs/"+child.ID+"/partial", api.EndPartial{Missing: []string{"The undo"}, Comment: "It went wrong."}).refused(problem.Conflict)
	}
	s.agent.moveRun(child, "cancel").ok()
	s.finish(run, map[string]string{"a-doubt": "in doubt", "a-quarantine": "residual"}[s.fault])
	return c
}

func expiredLogin(s scene) api.Candidate {
	c, run := s.releasedRun(ordinaryEffects())
	owner := s.member("owner", access.Viewer)
	waiting := s.agent.moveRun(run, "await").ok()
	wantEqual(s.t, "the run", waiting.Status, record.RunAwaiting)
	wantEqual(s.t, "whom it awaits", waiting.Awaiting.Person, s.email("owner"))
	s.agent.askEffect(run, readList).is(record.EffectDenied, reason.RunNotExecuting)
	switch s.fault {
	case "another-answers":
		claims := s.claims("reviewer")
		claims.Subject, claims.Email, claims.EmailVerified = "unverified-"+s.key, s.email("owner"), false
		s.admin.grant(api.NewGrant{Role: access.Viewer, Claims: map[string]string{"sub": claims.Subject}}).ok()
		for _, other := range []*caller{s.agent, s.reviewer, s.personWith(claims)} {
			other.moveRun(run, "respond").refused(problem.Forbidden)
		}
	case "late-reply":
		s.agent.moveRun(run, "cancel").ok()
		owner.moveRun(run, "respond").refused(problem.Conflict)
	default:
		wantEqual(s.t, "the response", owner.moveRun(run, "respond").ok().Response.Comment, "For a good reason.")
	}
	s.agent.askEffect(run, readList).is(either(s, record.EffectAllowed, record.EffectDenied))
	s.finish(run, map[string]string{"another-answers": "awaits", "late-reply": "cancelled"}[s.fault])
	return c
}

func partialSource(s scene) api.Candidate {
	c, run := s.releasedRun(ordinaryEffects())
	if s.faulty() {
		path, in := "/runs/"+run.ID+"/partial", api.EndPartial{Missing: []string{"Pages after the third\nArchived orders"}, Comment: "The source stopped paging."}
		post[api.Run](s.agent, path, api.EndPartial{Comment: in.Comment}).invalid("missing")
		post[api.Run](s.agent, path, api.EndPartial{Missing: in.Missing}).invalid("comment")
		post[api.Run](s.agent, path, in).ok()
		ended := s.requester.readRun(run)
		wantEqual(s.t, "the run", ended.Status, record.RunPartial)
		wantEqual(s.t, "why", ended.Ended.Comment, in.Comment)
		wantList(s.t, "what is missing", ended.Missing, "Pages after the third", "Archived orders")
	}
	s.finish(run, "partial")
	return c
}

func spentBudget(s scene) api.Candidate {
	effects := ordinaryEffects()
	effects.Budget = map[string]contract.Budget{
		"": {Effects: new(3), Cost: new(0.3), Time: duration.Duration(time.Hour)}, "retry": {Effects: new(2)}, "child": {Effects: new(2)},
		"cost": {Cost: new(0.29)}, "time": {Time: duration.Duration(brief)},
	}[s.fault]
	c, run := s.releasedRun(effects)
	step := api.NewEffect{EffectSpec: readList, Cost: 0.1}
	s.agent.askEffectWith(run, step).is(record.EffectAllowed)
	s.agent.askEffectWith(run, api.NewEffect{EffectSpec: api.EffectSpec{Operation: "publish", Target: "all"}, Cost: 0.1}).is(record.EffectDenied)
	s.agent.askEffectWith(run, step).is(record.EffectAllowed)
	if s.fault == "time" {
		time.Sleep(time.Until(*run.Budget.Until))
	}
	if s.fault != "retry" {
		run = s.agent.startRun(api.NewRun{Parent: run.ID}).ok()
	}
	if last := s.agent.askEffectWith(run, step); s.faulty() {
		last.is(record.EffectDenied, reason.BudgetSpent)
	} else {
		s.agent.dispatchEffect(last.is(record.EffectAllowed)).is(record.EffectDispatched)
	}
	wantEqual(s.t, "the effects drawn", s.agent.readRun(run).Budget.Effects, either(s, 3, 2))
	s.wantRunsConsistent()
	return c
}
