package runs

import (
	"context"
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/effect"
	"assent/internal/service"
)

// Dispatch spends an effect's nonce, if the action is the very one that was allowed and its authority still stands.
func (o Ops) Dispatch(ctx context.Context, caller service.Caller, in api.NewDispatch) (api.Effect, error) {
	var refusal string
	// A stored reply would let one approval be answered with success twice.
	out, err := service.WriteWith(ctx, o.Service, caller, in.Project, service.Options{Once: true}, func(tx *service.Tx) (api.Effect, error) {
		e, err := tx.OpenEffect(ctx, in.ID)
		if err == nil {
			refusal, err = present(ctx, tx, e, in)
		}
		if err != nil {
			return api.Effect{}, err
		}
		return effectView(tx, e), nil
	})
	if err == nil && refusal != "" {
		return api.Effect{}, problem.New(problem.Conflict, "%s", refusal)
	}
	return out, err
}

// present is Dispatch for a caller who shows the nonce and the action.
func present(ctx context.Context, tx *service.Tx, e *record.EffectRecords, in api.NewDispatch) (refusal string, err error) {
	if err := mayDispatch(tx, e); err != nil {
		return "", err
	}
	nonce, err := tx.Q.GetNonce(ctx, e.ID, e.By.ID)
	if err != nil {
		return "", err
	}
	if differs := mismatch(e.Effect, nonce, in); differs != "" {
		return bar(ctx, tx, &record.Lapse{Effect: e.ID, Root: e.Root, Comment: "A dispatch did not match what was allowed, in its " + differs + "."})
	}
	return Dispatch(ctx, tx, "", e)
}

// mismatch names the bindings in which a dispatch differs from its effect. Targets are compared as written.
func mismatch(e *record.Effect, nonce string, in api.NewDispatch) string {
	parameters, err := canonical(in.Parameters)
	var differing []string
	compare := func(name string, same bool) {
		if !same {
			differing = append(differing, name)
		}
	}
	compare("nonce", subtle.ConstantTimeCompare([]byte(in.Nonce), []byte(nonce)) == 1)
	compare("operation", in.Operation == e.Operation)
	compare("target", in.Target == e.Target)
	compare("parameters", err == nil && string(parameters) == e.Parameters)
	compare("pre_state", in.PreState == e.PreState)
	return strings.Join(differing, " and ")
}

// Dispatch spends some loaded effects of the caller's together, or none, within a write that holds
// the exclusive lock. It compares no nonce and no action: that is for whoever chose the effects.
// A refusal says why one has ended instead, and the write must still commit, to keep that. The call is
// the digest of the tool call that spends them, if one does.
func Dispatch(ctx context.Context, tx *service.Tx, call string, effects ...*record.EffectRecords) (refusal string, err error) {
	ids := service.Map(effects, func(e *record.EffectRecords) string { return e.ID })
	holds, err := tx.Holds(ctx, ids...)
	if err != nil {
		return "", err
	}
	var dispatches []record.Record
	for i, e := range effects {
		if slices.Contains(ids[:i], e.ID) {
			continue
		}
		if err := mayDispatch(tx, e); err != nil {
			return "", err
		}
		if lapse := tx.Bar(e, holds[e.ID], effect.CurrentRules(), tx.Now); lapse != nil {
			return bar(ctx, tx, lapse)
		}
		facts := tx.EffectFacts(e.Effect, effect.CurrentRules(), tx.Now)
		dispatches = append(dispatches, &record.Dispatch{
			Effect: e.ID, Root: e.Root, Call: call, Due: tx.Now.Add(time.Duration(facts.Environment.ObservationTime())), Facts: facts.Digest(), Rules: effect.RulesVersion,
		})
	}
	return "", tx.Append(ctx, dispatches...)
}

func bar(ctx context.Context, tx *service.Tx, lapse *record.Lapse) (refusal string, err error) {
	return ended(lapse.Comment), tx.AppendAs(ctx, access.Assent(), lapse)
}

func ended(why string) string {
	return fmt.Sprintf("This effect has ended, and must not be done. %s To go on, ask for it again.", why)
}

// mayDispatch refuses all but the requester of an effect that is allowed. Such a refusal changes nothing.
func mayDispatch(tx *service.Tx, e *record.EffectRecords) error {
	if _, err := tx.RequireIn(e.Environment, "dispatch an effect", actingRoles...); err != nil {
		return err
	}
	if e.By.ID != tx.Member.ID {
		return problem.New(problem.Forbidden, "This effect was asked for by %s, and nobody else may dispatch it.", e.By.Name)
	}
	switch tx.EffectStatus(e, tx.Now) {
	case record.EffectAllowed:
		return nil
	case record.EffectHeld:
		return problem.New(problem.Conflict, "This effect is not approved yet. A reviewer decides at %s", tx.URL("transitions", e.Transition))
	case record.EffectDenied:
		return problem.New(problem.Conflict, "This effect was denied, and must not be done.")
	case record.EffectEnded:
		return problem.New(problem.Conflict, "%s", ended(endOf(tx, e).Comment))
	default:
		return problem.New(problem.Conflict, "This effect was already dispatched, and its nonce is good only once.")
	}
}
