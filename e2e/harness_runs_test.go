package e2e

import (
	"encoding/json"

	"assent/internal/api"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// ordinaryEffects lets a run read and write freely but for secrets, and migrate with an approval.
func ordinaryEffects() contract.Effects {
	return contract.Effects{
		Allow: []action.Permit{
			{Operation: "read", Target: "account/ours/*"}, {Operation: "write", Target: "account/ours/*"},
			{Operation: "migrate", Target: "db/*", Approval: action.Required},
		},
		Forbid: []action.Ban{{Operation: "*", Target: "account/ours/secrets*"}},
	}
}

// Under ordinaryEffects the first two are allowed, and the last is held.
var (
	readList  = api.EffectSpec{Operation: "read", Target: "account/ours/list"}
	writeList = api.EffectSpec{Operation: "write", Target: "account/ours/list", Parameters: json.RawMessage(`{"rows":2}`), PreState: "rows-1"}
	migrateDB = api.EffectSpec{Operation: "migrate", Target: "db/orders", Parameters: json.RawMessage(`{"to":42}`), PreState: "schema-41"}
)

func (d contractDoc) withEffects(effects contract.Effects) contractDoc {
	d.Effects = effects
	return d
}

// running agrees on the contract "orders" with these effects, and has the agent start a run on it in production.
func (p *project) running(effects contract.Effects) api.Run {
	p.t.Helper()
	p.agree(orders, promising("totals").withEffects(effects))
	return p.agent.startRun(onOrders).ok()
}

var onOrders = api.NewRun{Contract: orders, Environment: production}

func (c *caller) startRun(in api.NewRun) reply[api.Run] { return post[api.Run](c, "/runs", in) }

func (c *caller) readRun(run api.Run) api.Run {
	c.t.Helper()
	return get[api.Run](c, "/runs/"+run.ID).ok()
}

// moveRun posts a comment to one of complete, fail, cancel, await and respond.
func (c *caller) moveRun(run api.Run, act string) reply[api.Run] {
	return post[api.Run](c, "/runs/"+run.ID+"/"+act, api.Comment{Comment: "For a good reason."})
}

func (c *caller) confirmCondition(run api.Run, condition string) reply[api.Run] {
	return post[api.Run](c, "/runs/"+run.ID+"/confirmations", api.NewConfirmation{Condition: condition})
}

// effectReply is an effect, about which a test can state what it expects.
type effectReply struct{ reply[api.Effect] }

// is requires a status and, if any are given, exactly these reasons.
func (r effectReply) is(status record.EffectStatus, codes ...reason.Code) api.Effect {
	r.t.Helper()
	e := r.ok()
	if e.Status != status {
		r.t.Fatalf("%s: the effect is %s, want %s: %+v", r.call, e.Status, status, e.Reasons)
	}
	if len(codes) > 0 {
		wantItems(r.t, r.call+": its reasons", openCodes(e.Reasons), codes...)
	}
	return e
}

func (c *caller) askEffect(run api.Run, spec api.EffectSpec) effectReply {
	return c.askEffectWith(run, api.NewEffect{EffectSpec: spec})
}

func (c *caller) askEffectWith(run api.Run, in api.NewEffect) effectReply {
	return effectReply{post[api.Effect](c, "/runs/"+run.ID+"/effects", in)}
}

func (c *caller) readEffect(e api.Effect) effectReply {
	return effectReply{get[api.Effect](c, "/effects/"+e.ID)}
}

// dispatchEffect sends the effect's own action and nonce.
func (c *caller) dispatchEffect(e api.Effect) effectReply {
	return effectReply{post[api.Effect](c, "/effects/"+e.ID+"/dispatch", api.NewDispatch{EffectSpec: e.EffectSpec, Nonce: e.Nonce})}
}

// sendEffect asks for something that needs no approval, and dispatches it.
func (c *caller) sendEffect(run api.Run, in api.NewEffect) api.Effect {
	c.t.Helper()
	return c.dispatchEffect(c.askEffectWith(run, in).is(record.EffectAllowed)).is(record.EffectDispatched)
}

func (c *caller) observeEffect(e api.Effect, outcome record.Observed, postState string) effectReply {
	return effectReply{post[api.Effect](c, "/effects/"+e.ID+"/observations", api.NewObservation{Outcome: outcome, PostState: postState})}
}
