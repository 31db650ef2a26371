// Package ledger stores records. Each gets an append-only entry that holds its canonical bytes, a
// row in the table of its kind, and its effect on the projections, all in the caller's transaction:
// a crash at any line here leaves none of them.
package ledger

import (
	"context"
	"fmt"

	"assent/db"
	"assent/internal/digest"
	"assent/internal/record"
)

// Append stores a record whose header is filled in, and sets its Entry. The caller must already
// hold the project's lock, so that entries are in the order in which their facts were seen.
func Append(ctx context.Context, q *db.Queries, rec record.Record) error {
	head := rec.Head()
	body, err := digest.Canonical(rec)
	if err != nil {
		return fmt.Errorf("encoding a %s: %w", head.Kind, err)
	}
	head.Entry, err = q.InsertEntry(ctx, db.InsertEntryParams{Project: head.Project, Kind: string(head.Kind), RecordID: head.ID, Body: body})
	if err == nil {
		err = file(ctx, q, head.Entry, rec)
	}
	if err == nil {
		err = project(ctx, q, rec)
	}
	if err != nil {
		return fmt.Errorf("storing a %s: %w", head.Kind, err)
	}
	return nil
}

// project brings the tables that are derived from records up to date.
func project(ctx context.Context, q *db.Queries, rec record.Record) error {
	switch r := rec.(type) {
	case *record.Submission:
		return q.InsertClaims(ctx, r.Entry)
	case *record.Transition:
		if err := insertSubject(ctx, q, r); err != nil {
			return err
		}
		return q.InsertTransitionStatus(ctx, r.ID, r.Project, r.Subject)
	case *record.Decision:
		return setStatus(ctx, q, r.Transition, r.Status, &r.ID)
	case *record.Ending:
		return setStatus(ctx, q, r.Transition, r.Status, nil)
	case *record.Release:
		if err := q.SupersedeRelease(ctx, r.Project, r.Environment); err != nil {
			return err
		}
		return q.InsertReleaseStatus(ctx, r.ID, r.Project, r.Environment)
	case *record.Withdrawal:
		return q.WithdrawRelease(ctx, r.Release)
	case *record.Restoration:
		return q.RestoreRelease(ctx, r.Release)
	case *record.Dispatch:
		return q.InsertOpenDispatch(ctx, r.Due, r.Effect)
	case *record.Observation:
		if r.Outcome == record.SeenUncertain {
			return q.DoubtDispatch(ctx, r.At, r.Effect)
		}
		return q.SettleDispatch(ctx, r.Effect)
	default:
		return nil
	}
}

func insertSubject(ctx context.Context, q *db.Queries, t *record.Transition) error {
	if t.Type == record.ToEffect {
		return q.InsertEffectSubject(ctx, db.InsertEffectSubjectParams{Transition: t.ID, Project: t.Project, Run: t.Effect.Run, Effect: t.Effect.Effect})
	}
	return q.InsertReleaseSubject(ctx, db.InsertReleaseSubjectParams{Transition: t.ID, Project: t.Project, Revision: t.Release.Revision, Candidate: t.Release.Candidate})
}

func setStatus(ctx context.Context, q *db.Queries, transition string, status record.Status, decision *string) error {
	changed, err := q.SetTransitionStatus(ctx, string(status), decision, transition)
	if err == nil && changed != 1 {
		return fmt.Errorf("transition %s is not held", transition)
	}
	return err
}
