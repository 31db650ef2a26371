package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/model/record"
)

func TestMCPTakesAnEffectThroughItsSteps(t *testing.T) {
	s := newScripted(t)
	a := startMCP(s.term, s.variables(s.agent)...)
	run := useTool[api.Run](a, "start_run", `{"contract": %q, "environment": %q}`, orders, production)
	const spec = `"operation": "migrate", "target": "db/orders", "parameters": {"to": 42}`

	denied := useTool[api.Effect](a, "request_effect", `{"run": %q, "operation": "write", "target": "account/theirs/list"}`, run.ID)
	wantEqual(t, "what nothing allows", denied.Status, record.EffectDenied)
	a.refused("request_effect", "holds a secret", `{"run": %q, "operation": "write", "target": "account/ours/%s"}`, run.ID, s.agent.token)

	held := useTool[api.Effect](a, "request_effect", `{"run": %q, %s}`, run.ID, spec)
	wantEqual(t, "the parameters", string(held.Parameters), `{"to":42}`)
	a.refused("dispatch_effect", "is held", `{"id": %q, %s}`, held.ID, spec)
	s.reviewer.approve(s.review(held)).ok()
	allowed := useTool[api.Effect](a, "wait_for_effect", `{"id": %q}`, held.ID)
	wantTrue(t, "it is allowed, and the agent sees no nonce", allowed.Status == record.EffectAllowed && allowed.Nonce == "")

	a.call(false, "dispatch_effect", `{"id": %q, %s}`, held.ID, spec)
	a.refused("dispatch_effect", "is dispatched", `{"id": %q, %s}`, held.ID, spec)
	a.refused("finish_run", "conflict: ", `{"id": %q, "status": "complete"}`, run.ID)
	a.call(false, "report_outcome", `{"id": %q, "outcome": "confirmed"}`, held.ID)
	wantEqual(t, "the run", useTool[api.Run](a, "finish_run", `{"id": %q, "status": "complete"}`, run.ID).Status, record.RunComplete)
}

func TestMCPVouchesForNobodyElsesEffect(t *testing.T) {
	p := parallelProject(t)
	sent := p.agent.sendEffect(p.running(ordinaryEffects()), api.NewEffect{EffectSpec: writeList})
	a := startMCP(newTerminal(t, "shop"), p.variables(p.reviewer)...)
	a.refused("report_outcome", "only on an effect that dispatch_effect sent", `{"id": %q, "outcome": "confirmed"}`, sent.ID)
	p.agent.observeEffect(sent, record.SeenUncertain, "").is(record.EffectInDoubt)
	a.refused("report_outcome", "only on an effect that dispatch_effect sent", `{"id": %q, "outcome": "confirmed"}`, sent.ID)
	p.reviewer.observeEffect(sent, record.SeenConfirmed, "").is(record.EffectConfirmed)
}
