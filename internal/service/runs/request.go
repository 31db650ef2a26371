package runs

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/action"
	"assent/internal/model/record"
	"assent/internal/rules/effect"
	"assent/internal/service"
)

// errExclusive is what an operation under asking returns when it has something to hold.
var errExclusive = errors.New("this request needs the exclusive lock")

// asking runs a request for effects of one run, under the project's shared lock and one on the run's
// family. If it returns errExclusive, it is undone and run again under the exclusive lock.
func asking[T any](ctx context.Context, s *service.Service, caller service.Caller, project, run string, op func(tx *service.Tx, exclusive bool) (T, error)) (out T, err error) {
	// A run that is not found is left for the operation to refuse, once the caller is known to be a member.
	found, err := s.Queries().LocateRun(ctx, project, run)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return out, err
	}
	options := service.Options{Shared: true, Subject: "run " + found.Root, Revision: found.Revision}
	attempt := func(tx *service.Tx) (T, error) {
		tx.WakeIf(service.Never)
		return op(tx, !options.Shared)
	}
	out, err = service.WriteWith(ctx, s, caller, project, options, attempt)
	if errors.Is(err, errExclusive) {
		options.Shared = false
		return service.WriteWith(ctx, s, caller, project, options, attempt)
	}
	return out, err
}

// Request decides whether a run may do something. A denial is an effect like any other.
func (o Ops) Request(ctx context.Context, caller service.Caller, in api.NewEffect) (api.Effect, error) {
	view, err := asking(ctx, o.Service, caller, in.Project, in.ID, func(tx *service.Tx, exclusive bool) (api.Effect, error) {
		run, err := tx.OpenRun(ctx, in.ID)
		if err != nil {
			return api.Effect{}, err
		}
		if _, err := mustOwn(tx, run, "ask for its effects"); err != nil {
			return api.Effect{}, err
		}
		asked, err := actionOf(in.EffectSpec)
		if err != nil {
			return api.Effect{}, err
		}
		asked.Cost = in.Cost
		if !(in.Cost >= 0 && in.Cost <= maxCost) {
			return api.Effect{}, problem.Field("cost", "this must be from 0 to 1,000,000,000")
		}
		if err := undoable(ctx, tx, run, in.Undoes); err != nil {
			return api.Effect{}, err
		}
		e, err := ask(ctx, tx, run, asked, in.Undoes, exclusive)
		if err != nil {
			return api.Effect{}, err
		}
		return effectView(tx, e), nil
	})
	return o.withNonce(ctx, caller, view, err)
}

// ask decides and stores one action of a loaded run, unless the same is already held or approved.
func ask(ctx context.Context, tx *service.Tx, run *record.RunRecords, asked action.Action, undoes string, exclusive bool) (*record.EffectRecords, error) {
	if same := pendingEffect(tx, run, asked, undoes); same != nil {
		return same, nil
	}
	e, err := decide(tx, run, asked, undoes)
	if err != nil {
		return nil, err
	}
	if e.Verdict == record.EffectHeld && !exclusive {
		return nil, errExclusive
	}
	return storeEffect(ctx, tx, e)
}

// pendingEffect returns the run's effect for the same action that is held, or approved and unspent, and
// would not be denied now. Otherwise it returns nil.
func pendingEffect(tx *service.Tx, run *record.RunRecords, asked action.Action, undoes string) *record.EffectRecords {
	for _, e := range tx.Records.Work.EffectsWhere(func(e *record.EffectRecords) bool {
		return e.Run == run.ID && e.Verdict == record.EffectHeld && e.Part == asked.Kind && e.Class == asked.Class && e.Operation == asked.Operation && e.Target == asked.Target &&
			e.Parameters == string(asked.Parameters) && e.PreState == asked.PreState && e.Cost == asked.Cost && e.Undoes == undoes
	}) {
		open := stillHeld(tx, e) || tx.EffectStatus(e, tx.Now) == record.EffectAllowed
		if open && effect.Decide(tx.EffectFacts(e.Effect, effect.CurrentRules(), tx.Now), tx.Now).Outcome != effect.Denied {
			return e
		}
	}
	return nil
}

// decide returns the caller's effect for an action from actionOf, with its verdict, and stores
// nothing. The verdict is good only until another effect of the family is stored.
func decide(tx *service.Tx, run *record.RunRecords, asked action.Action, undoes string) (*record.Effect, error) {
	rights, err := mustOwn(tx, run, "ask for its effects")
	if err != nil {
		return nil, err
	}
	e := &record.Effect{
		Run: run.ID, Root: run.Root, Environment: run.Environment, Part: asked.Kind, Operation: asked.Operation, Target: asked.Target,
		Resolved: asked.Read().Resolved, Parameters: string(asked.Parameters), PreState: asked.PreState, Cost: asked.Cost, Undoes: undoes,
		Class: asked.Class, KnownWords: asked.KnownWords,
		Drawn: tx.Drawn(run.Root), Rules: effect.RulesVersion, Rights: rights,
	}
	e.ID = tx.NewID(e)
	facts := tx.EffectFacts(e, effect.CurrentRules(), tx.Now)
	verdict := effect.Decide(facts, tx.Now)
	e.Verdict, e.Reasons = record.EffectStatus(verdict.Outcome), verdict.Reasons
	if e.Verdict != record.EffectDenied {
		e.Policy, e.NonceSeconds = facts.Environment.Digest, time.Duration(facts.Environment.NonceLife()).Seconds()
		e.Drawn = record.Drawn{Effects: e.Drawn.Effects + 1, Cost: e.Drawn.Cost + e.Cost}
	}
	return e, nil
}

// storeEffect stores an effect that was just decided. A held one needs the exclusive lock.
func storeEffect(ctx context.Context, tx *service.Tx, e *record.Effect) (*record.EffectRecords, error) {
	e.Facts = tx.EffectFacts(e, effect.CurrentRules(), tx.Now).Digest()
	var err error
	if e.Verdict == record.EffectHeld {
		err = storeHeld(ctx, tx, e)
	} else {
		err = tx.Make(ctx, e)
	}
	if err != nil {
		return nil, err
	}
	return tx.Records.Work.Effects[e.ID], issueNonce(ctx, tx, e)
}
