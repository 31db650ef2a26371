package e2e

import (
	"encoding/json"

	"assent/internal/api"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// runSome leaves runs and effects in each state, on a contract and on production's release.
func (p busyProject) runSome(key string) {
	effects := ordinaryEffects()
	effects.Verify = []contract.Condition{{ID: "first", Statement: awkward("The rows add up")}, {ID: longWord, Statement: awkward("None is lost")}}
	effects.Budget = contract.Budget{Effects: new(500), Cost: new(12.5)}
	p.agree(key, awkwardContract(testedBy(p.cases[0])).withEffects(effects))
	release := p.ship(p.passed(p.build(key), p.cases...)).Release
	said := api.Comment{Comment: awkward("It had to be")}
	start := func(by *caller) api.Run {
		return by.startRun(api.NewRun{Release: release, Purpose: awkward("Tidy the list"), Session: freshRevision()}).ok()
	}
	write := func(name string) api.NewEffect {
		parameters := json.RawMessage(`{"note": "` + awkward("<b>Two rows</b>") + `"}`)
		return api.NewEffect{EffectSpec: api.EffectSpec{Operation: "write", Target: "account/ours/./" + key + awkward(name), Parameters: parameters, PreState: longWord}, Cost: 0.1}
	}

	// The admin's own runs show the forms of an owner.
	own := start(p.admin)
	for _, condition := range effects.Verify {
		post[api.Run](p.reviewer, "/runs/"+own.ID+"/confirmations", api.NewConfirmation{Contract: key, Condition: condition.ID}).ok()
	}
	p.admin.sendEffect(start(p.admin), write("started"))
	post[api.Run](p.agent, "/runs/"+start(p.agent).ID+"/partial", api.EndPartial{Missing: []string{awkward("Page two")}, Comment: said.Comment}).ok()
	post[api.Run](p.agent, "/runs/"+start(p.agent).ID+"/cancel", said).ok()

	spoilt := start(p.agent)
	undo := write("undone")
	undo.Undoes = p.agent.observeEffect(p.agent.sendEffect(spoilt, undo), record.SeenConfirmed, awkward("Changed")).ok().ID
	p.agent.observeEffect(p.agent.sendEffect(spoilt, undo), record.SeenConfirmed, awkward("Still changed")).ok()

	run := start(p.agent)
	p.agent.startRun(api.NewRun{Parent: run.ID, Allow: []action.Permit{{Operation: "read", Target: "account/ours/" + longWord}}}).ok()
	p.agent.askEffect(run, readList).is(record.EffectAllowed)
	p.agent.askEffect(run, api.EffectSpec{Operation: longWord, Target: awkward("elsewhere")}).is(record.EffectDenied)
	p.agent.askEffect(run, migrateDB).is(record.EffectHeld)
	p.agent.observeEffect(p.agent.sendEffect(run, write("doubted")), record.SeenUncertain, "").is(record.EffectInDoubt)

	post[api.Run](p.agent, "/runs/"+start(p.agent).ID+"/await", api.AwaitPerson{Person: p.email("requester"), Comment: awkward("Sign in again")}).ok()
}
