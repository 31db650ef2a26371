package e2e

import (
	"maps"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

const actors = "implementer deployer"

func init() {
	onOwnRun := func(p *project, by *caller) routeCall { return commentOn(runOf(p, by).ID) }
	maps.Copy(writeRules, map[string]writeRule{
		"POST P/runs": {actors, func(p *project, _ *caller) routeCall {
			p.agree(orders, promising("totals"))
			return callWith("", onOrders)
		}},
		"POST P/runs/{id}/complete": {actors, onOwnRun},
		"POST P/runs/{id}/fail":     {actors, onOwnRun},
		"POST P/runs/{id}/cancel":   {"requester reviewer admin", func(p *project, _ *caller) routeCall { return commentOn(runOf(p, p.agent).ID) }},
		"POST P/runs/{id}/await": {actors, func(p *project, by *caller) routeCall {
			return callWith(runOf(p, by).ID, api.AwaitPerson{Person: p.email("owner"), Comment: "Sign in again."})
		}},
		"POST P/runs/{id}/respond": {"viewer " + allButViewers + " person", func(p *project, by *caller) routeCall {
			run := runOf(p, p.agent)
			post[api.Run](p.agent, "/runs/"+run.ID+"/await", api.AwaitPerson{Person: by.claims.Email, Comment: "Sign in again."}).ok()
			return commentOn(run.ID)
		}},
		"POST P/runs/{id}/partial": {actors, func(p *project, by *caller) routeCall {
			return callWith(runOf(p, by).ID, api.EndPartial{Missing: []string{"The last page"}, Comment: "It timed out."})
		}},
		"POST P/runs/{id}/effects": {actors, func(p *project, by *caller) routeCall {
			return callWith(runOf(p, by).ID, api.NewEffect{EffectSpec: readList})
		}},
		"POST P/tool-calls": {actors, func(p *project, by *caller) routeCall {
			return callWith("", api.NewToolCall{Run: runOf(p, by).ID, Parts: []api.CallPart{{Operation: "edit", Target: "list.go"}}, WholeCall: api.WholeCall{Tool: "Write"}})
		}},
		"POST P/runs/{id}/confirmations": {"verifier reviewer", func(p *project, _ *caller) routeCall {
			run := p.running(contract.Effects{Verify: []contract.Condition{{ID: "rows", Statement: "Both rows are there."}}})
			return callWith(run.ID, api.NewConfirmation{Condition: "rows"})
		}},
		"POST P/effects/{id}/dispatch": {actors, func(p *project, by *caller) routeCall {
			e := by.askEffect(runOf(p, by), readList).ok()
			return callWith(e.ID, api.NewDispatch{EffectSpec: e.EffectSpec, Nonce: e.Nonce})
		}},
		"POST P/effects/{id}/observations": {"verifier reviewer", func(p *project, _ *caller) routeCall {
			sent := p.agent.sendEffect(runOf(p, p.agent), api.NewEffect{EffectSpec: writeList})
			return callWith(sent.ID, api.NewObservation{Outcome: record.SeenConfirmed})
		}},
	})
}

func runOf(p *project, by *caller) api.Run {
	p.agree(orders, promising("totals").withEffects(ordinaryEffects()))
	return by.startRun(onOrders).ok()
}

// runsToRead adds a run, and an effect with each verdict, to what recordsToRead made.
func runsToRead(p *project, records map[string][]string) map[string][]string {
	p.agree("chores", promising("tidy").withEffects(ordinaryEffects()))
	run := p.agent.startRun(api.NewRun{Contract: "chores", Environment: production}).ok()
	records["runs"] = []string{run.ID}
	for _, spec := range []api.EffectSpec{readList, migrateDB, {Operation: "publish", Target: "news"}} {
		records["effects"] = append(records["effects"], p.agent.askEffect(run, spec).ok().ID)
	}
	return records
}
