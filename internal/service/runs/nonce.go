package runs

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/jackc/pgx/v5"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/service/transitions"
)

// mostHeld keeps one family of runs from burying the reviewers.
const mostHeld = 100

func storeHeld(ctx context.Context, tx *service.Tx, e *record.Effect) error {
	held := tx.Records.Work.EffectsWhere(func(other *record.EffectRecords) bool { return other.Root == e.Root && stillHeld(tx, other) })
	if len(held) >= mostHeld {
		return problem.New(problem.Conflict, "This run and its family have %d actions waiting for approval, which is the most. Cancel some, or wait for the reviewers.", mostHeld)
	}
	e.Transition = tx.NewID(new(record.Transition))
	if err := tx.Make(ctx, e); err != nil {
		return err
	}
	return transitions.Hold(ctx, tx, e)
}

// stillHeld reports whether an effect is held, and would stay so if its transition were settled now.
func stillHeld(tx *service.Tx, e *record.EffectRecords) bool {
	settings := tx.Policy.Environment(e.Environment)
	return tx.EffectStatus(e, tx.Now) == record.EffectHeld && settings != nil && settings.Digest == e.Policy &&
		!settings.HoldTTL.Passed(e.At, tx.Now) && tx.Lasts(e.Rights, tx.Now) && (e.Call == "" || tx.Now.Sub(e.At) < record.HeldCallLife)
}

// issueNonce gives an effect that was not denied its nonce. A held one's is shown to nobody until it is approved.
func issueNonce(ctx context.Context, tx *service.Tx, e *record.Effect) error {
	if e.Verdict == record.EffectDenied {
		return nil
	}
	return tx.Q.InsertNonce(ctx, e.ID, e.By.ID, rand.Text())
}

// withNonce adds its nonce to an allowed effect, for its requester alone. That happens after the
// operation, so that no stored reply holds one.
func (o Ops) withNonce(ctx context.Context, caller service.Caller, view api.Effect, err error) (api.Effect, error) {
	if err != nil || view.Status != record.EffectAllowed {
		return view, err
	}
	view.Nonce, err = o.Queries().GetNonce(ctx, view.ID, caller.Actor().ID)
	if errors.Is(err, pgx.ErrNoRows) {
		return view, nil
	}
	return view, err
}
