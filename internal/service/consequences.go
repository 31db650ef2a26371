package service

import (
	"context"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/record"
)

// A Watch keeps a form from releasing anything, or ending a held release, unannounced.
//
// Almost any write can clear the last reason of a held release, and which one does depends on what was typed. So no page
// tries to predict that. The write is made, and held transitions are settled in the same transaction. If that released
// or ended something that the form had not told of, it is all rolled back, and the person is asked.
type Watch struct {
	// Settle brings held transitions up to date.
	Settle func(context.Context, *Tx) error
	// Told holds the keys of the consequences that the form's page told of.
	Told []string
	// About is the id in the form's address. To end that very transition is no side effect.
	About string
	// Followed is set by the write.
	Followed api.Consequences
}

// UntoldError refuses a watched write, and has all that it would do.
type UntoldError struct{ api.Consequences }

func (*UntoldError) Error() string {
	return "the form did not say that it would release, or end a held release"
}

func (c Caller) watch() *Watch {
	if c.Attempt == nil {
		return nil
	}
	return c.Attempt.Watch
}

// watching runs an operation and, if its caller has a Watch, all that follows from it.
func watching[T any](ctx context.Context, tx *Tx, options Options, op func(*Tx) (T, error)) (out T, err error) {
	w := tx.caller.watch()
	if w == nil || options.Founding {
		return op(tx)
	}
	before, err := tx.heldTransitions(ctx)
	if err != nil {
		return out, err
	}
	out, err = op(tx)
	if err != nil {
		return out, err
	}
	if err := w.settle(ctx, tx); err != nil {
		return out, err
	}
	w.Followed, err = w.consequences(ctx, tx, before)
	if err != nil || !slices.ContainsFunc(w.Followed.Keys(), func(key string) bool { return !slices.Contains(w.Told, key) }) {
		return out, err
	}
	for i, r := range w.Followed.Released {
		if record.Find(before, r.Transition) == nil {
			w.Followed.Released[i].URL = "" // the write asked for it, and is rolled back
		}
	}
	return out, &UntoldError{w.Followed}
}

// settle does what the job would do after the write, in the job's order.
func (w *Watch) settle(ctx context.Context, tx *Tx) error {
	tx.Tx = tx.Fork() // the operation may have loaded too little to ask the gate
	if err := tx.LoadPolicy(ctx); err != nil {
		return err
	}
	if err := tx.withdrawLapsed(ctx, Options{}); err != nil {
		return err
	}
	return w.Settle(ctx, tx)
}

func (tx *Tx) heldTransitions(ctx context.Context) ([]*record.Transition, error) {
	rows, err := tx.Q.ListHeldTransitions(ctx, tx.Key)
	return Map(rows, func(row db.ListHeldTransitionsRow) *record.Transition { return row.Transition }), err
}

// consequences says what has become of the releases that were held before the write, or that it asked for.
func (w *Watch) consequences(ctx context.Context, tx *Tx, before []*record.Transition) (c api.Consequences, _ error) {
	asked := slices.Clone(before)
	for _, rec := range tx.Stored() {
		if t, ok := rec.(*record.Transition); ok && t.Type == record.ToRelease {
			asked = append(asked, t)
		}
	}
	held, err := tx.heldTransitions(ctx)
	if err != nil {
		return c, err
	}
	gone := slices.DeleteFunc(asked, func(t *record.Transition) bool { return record.Find(held, t.ID) != nil })
	if err := tx.LoadOutlines(ctx, Map(gone, func(t *record.Transition) string { return t.Release.Revision })...); err != nil {
		return c, err
	}
	for _, t := range gone {
		row, err := tx.Q.GetTransition(ctx, tx.Key, t.ID)
		if err != nil {
			return c, err
		}
		switch status := record.Status(row.Status); {
		case status == record.Admitted:
			c.Released = append(c.Released, tx.Affected(t))
		case t.ID == w.About:
		case status == record.Rejected:
			c.Rejected = append(c.Rejected, tx.Affected(t))
		default:
			c.Ended = append(c.Ended, tx.Affected(t))
		}
	}
	return c, nil
}

// Affected names a release's transition as a consequence. At least its revision's outline must be loaded.
func (tx *Tx) Affected(t *record.Transition) api.AffectedRelease {
	return api.AffectedRelease{
		Transition: t.ID, Environment: t.Environment, Revision: t.Release.Revision,
		Subject: tx.Revision(t.Release.Revision).Subject, URL: tx.URL("transitions", t.ID),
	}
}
