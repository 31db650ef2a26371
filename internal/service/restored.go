package service

import (
	"context"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/record"
)

const endedByRestore = "The server was restored from a backup, so this may have been done since. Check the target before you ask for it again."

// FinishRestore ends every effect that a restored store could still dispatch, since it may have been
// dispatched after the backup was taken, and every session and login, since it may have been signed out.
// A server calls it before it takes a request. The mark is removed last, so a start that fails half way leaves the rest to the next.
func (s *Service) FinishRestore(ctx context.Context) error {
	restored, err := db.IsRestored(ctx, s.pool)
	if err != nil || !restored {
		return err
	}
	if _, err := s.Queries().DeleteSignInsOf(ctx, db.DeleteSignInsOfParams{Everyone: true}); err != nil {
		return err
	}
	projects, err := s.Queries().ListProjectKeys(ctx)
	if err != nil {
		return err
	}
	for _, project := range projects {
		_, err := Write(ctx, s, System(), project, func(tx *Tx) (api.None, error) { return api.None{}, tx.endOutstandingEffects(ctx) })
		if err != nil {
			return err
		}
	}
	return db.UnmarkRestored(ctx, s.pool)
}

func (tx *Tx) endOutstandingEffects(ctx context.Context) error {
	ids, err := tx.Q.ListOutstandingEffects(ctx, tx.Key, tx.Now)
	if err != nil {
		return err
	}
	if err := tx.LoadStatuses(ctx, nil, ids); err != nil {
		return err
	}
	var ends []record.Record
	for _, id := range ids {
		ends = append(ends, tx.EndEffect(tx.Records.Work.Effects[id], endedByRestore)...)
	}
	return tx.Append(ctx, ends...)
}

// EndEffect returns the record that ends a loaded effect, if it is held or allowed.
func (tx *Tx) EndEffect(e *record.EffectRecords, why string) []record.Record {
	switch tx.EffectStatus(e, tx.Now) {
	case record.EffectHeld:
		return []record.Record{&record.Ending{Transition: e.Transition, Status: record.Cancelled, Comment: why}}
	case record.EffectAllowed:
		return []record.Record{&record.Lapse{Effect: e.ID, Root: e.Root, Comment: why}}
	default:
		return nil
	}
}
