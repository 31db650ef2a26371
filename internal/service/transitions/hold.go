package transitions

import (
	"context"
	"slices"

	"assent/internal/model/record"
	"assent/internal/service"
)

// Hold puts a held effect before the reviewers, as the transition that it names. Its run must be
// loaded, and the lock exclusive.
func Hold(ctx context.Context, tx *service.Tx, e *record.Effect) error {
	t := tx.HoldOf(e)
	if err := tx.Append(ctx, t); err != nil {
		return err
	}
	_, err := decide(ctx, tx, StateOf(&record.Hold{Transition: t}))
	return err
}

// ReadEffects is Read for an answer that depends only on where effects stand.
func ReadEffects[T any](ctx context.Context, s *service.Service, caller service.Caller, project string, op func(*service.Tx) (T, error)) (T, error) {
	return readIf(ctx, s, caller, project, "", func(ctx context.Context, tx *service.Tx) error {
		held, err := HeldEffects(ctx, tx)
		if err == nil && slices.ContainsFunc(held, func(s State) bool { return s.OutOfDate(tx) }) {
			return errUnsettled
		}
		return err
	}, op)
}
