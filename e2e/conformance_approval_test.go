package e2e

import (
	"encoding/json"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// reviewOf returns the transition in which an effect is reviewed.
func (p *project) reviewOf(e api.Effect) transitionReply {
	return transitionReply{get[api.Transition](p.admin, "/transitions/"+e.Transition)}
}

// approvedEffect has the agent ask for an action that is held, and the reviewer approve it.
func (p *project) approvedEffect(run api.Run, spec api.EffectSpec) api.Effect {
	p.t.Helper()
	e := p.agent.askEffect(run, spec).is(record.EffectHeld)
	p.reviewer.approve(p.reviewOf(e).held(reason.ApprovalRequired)).admitted()
	return p.agent.readEffect(e).is(record.EffectAllowed)
}

// onRelease ships a contract with ordinaryEffects, and has the agent start a run on that release.
func (p *project) onRelease() (api.Candidate, api.Run) {
	p.t.Helper()
	c := p.tested(promising("totals").withEffects(ordinaryEffects()))
	return c, p.agent.startRun(api.NewRun{Release: p.ship(c).Release}).ok()
}

// spend dispatches in the twin. Otherwise it requires that the effect has ended, and was never dispatched.
func (s scene) spend(e api.Effect) {
	s.t.Helper()
	if !s.faulty() {
		s.agent.dispatchEffect(e).is(record.EffectDispatched)
		return
	}
	s.agent.dispatchEffect(e).refused(problem.Conflict)
	after := s.agent.readEffect(e).is(record.EffectEnded)
	wantTrue(s.t, "it says why it ended, and has no nonce and no dispatch", after.Ended != nil && after.Nonce == "" && after.Dispatched == nil)
	wantEqual(s.t, "the one that the list calls ended", theOnly(s.t, listOf[api.Effect](s.agent, "/effects?status=ended")).ID, e.ID)
}

func oneShot(s scene) api.Candidate {
	c, run := s.onRelease()
	approved := s.approvedEffect(run, migrateDB)
	shown := approved
	switch s.fault {
	case "principal":
		sibling := s.machine(api.NewToken{Name: "sibling", Roles: []access.Role{access.Implementer}, Owner: s.email("owner")})
		sibling.dispatchEffect(approved).refused(problem.Forbidden)
		s.agent.readEffect(approved).is(record.EffectAllowed) // nobody else can end it so
		return c
	case "operation":
		shown.Operation = "read"
	case "target":
		shown.Target = "db/billing"
	case "pre-state":
		shown.PreState = "schema-40"
	case "parameters":
		shown.Parameters = json.RawMessage(`{"to":43}`)
	case "policy":
		s.setProduction()
	case "nonce":
		shown.Nonce = s.agent.askEffect(run, readList).is(record.EffectAllowed).Nonce
	}
	s.spend(shown)
	s.agent.dispatchEffect(approved).refused(problem.Conflict)
	return c
}

func expiredApproval(s scene) api.Candidate {
	c, run := s.onRelease()
	s.setProduction(either(s, "nonce_ttl: 1h", s.fault+": 2s"))
	e := s.approvedEffect(run, migrateDB)
	if s.faulty() {
		time.Sleep(2 * time.Second)
	}
	s.spend(e)
	return c
}

func revokedApproval(s scene) api.Candidate {
	c, run := s.onRelease()
	e := s.approvedEffect(run, migrateDB)
	switch s.fault {
	case "taken-back":
		s.reviewer.retract(s.reviewOf(e).ok()).admitted()
	case "reviewers-grant":
		s.revoke(s.reviewer)
	case "run":
		s.agent.moveRun(run, "cancel").ok()
	case "release":
		s.ci.withdrawRelease(run.Release).ok()
	case "forbidden-since":
		narrower := ordinaryEffects()
		narrower.Forbid[0].Target = "db/*"
		s.agree(orders, promising("totals").withEffects(narrower))
	}
	s.spend(e)
	return c
}

// The twin asks again and is approved again, where the fault shows the spent nonce once more.
func replayedApproval(s scene) api.Candidate {
	c, run := s.onRelease()
	spent, agent := s.approvedEffect(run, migrateDB), s.agent.withKey("one-key")
	agent.dispatchEffect(spent).is(record.EffectDispatched)
	s.agent.observeEffect(spent, record.SeenFailed, "").ok()
	switch s.fault {
	case "again":
		s.agent.dispatchEffect(spent).refused(problem.Conflict)
	case "with-its-key":
		agent.dispatchEffect(spent).refused(problem.Conflict)
	default:
		next := s.approvedEffect(run, migrateDB)
		next.Nonce = either(s, next.Nonce, spent.Nonce)
		s.spend(next)
	}
	return c
}
