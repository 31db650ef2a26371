package transitions

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service"
)

// visitGap is the pause that ends a visit. What is new stays so until then, however often it is looked at.
const visitGap = 30 * time.Minute

// Transition returns a transition as it stands now, and notes what a person who looks at it saw.
func (o Ops) Transition(ctx context.Context, caller service.Caller, in api.ReadTransition) (api.Transition, error) {
	var look *db.SaveLookParams
	out, err := Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Transition, error) {
		s, err := open(ctx, tx, in.ID)
		if err != nil {
			return api.Transition{}, err
		}
		out, err := s.kind().view(ctx, tx)
		if err == nil {
			err = addSequel(ctx, tx, &out)
		}
		if err != nil || s.Type != record.ToRelease || tx.Member.Kind != access.Person || s.Status != record.Held && s.Status != record.Rejected {
			return out, err
		}
		if in.Look || caller.Showing == service.Opened {
			look = &db.SaveLookParams{
				Project: tx.Key, Revision: s.Release.Revision, Environment: s.Environment, Person: tx.Member.ID,
				Snapshot: s.snapshot(tx, out), At: tx.Now, VisitSince: tx.Now.Add(-visitGap),
			}
		}
		out.SinceLook, err = s.sinceLook(ctx, tx, out, caller.Showing == service.Refreshed)
		return out, err
	})
	if err == nil && look != nil {
		err = o.Queries().SaveLook(ctx, *look)
	}
	return out, err
}

func reasonIDs(reasons []reason.Reason) []string {
	return service.Map(reasons, func(r reason.Reason) string { return r.ID })
}

func (s State) snapshot(tx *service.Tx, shown api.Transition) record.ReviewSnapshot {
	snapshot := record.ReviewSnapshot{Contracts: s.governing(tx), Items: map[string]bool{}}
	seeSubmissions(snapshot, s.revision(tx).Submissions...)
	for _, id := range slices.Concat(
		reasonIDs(shown.Reasons),
		service.Map(shown.Evidence, func(e api.Evidence) string { return e.ID }),
		service.Map(shown.Reviews, func(r api.Review) string { return r.ID }),
		service.Map(shown.Comments, func(c api.PostedComment) string { return c.ID }),
	) {
		snapshot.Items[id] = true
	}
	return snapshot
}

// sinceLook returns nil for someone who has never looked. A page that is only refreshed belongs to
// the visit in which it was opened, however long ago that was.
func (s State) sinceLook(ctx context.Context, tx *service.Tx, shown api.Transition, refreshed bool) (*api.SinceLook, error) {
	look, err := tx.Q.GetLook(ctx, db.GetLookParams{Project: tx.Key, Revision: s.Release.Revision, Environment: s.Environment, Person: tx.Member.ID})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	then, at := look.Earlier, look.EarlierAt
	if !refreshed && look.LatestAt.Before(tx.Now.Add(-visitGap)) {
		then, at = look.Latest, look.LatestAt
	}
	if err := tx.LoadContracts(ctx, slices.Collect(maps.Keys(then.Contracts))...); err != nil { // some may be retired by now
		return nil, err
	}
	out := &api.SinceLook{Changes: s.changes(tx, then), Reasons: unseen(then, reasonIDs(shown.Reasons)), Reviews: []string{}, Comments: []string{}}
	out.Since = new(at.UTC())
	me := service.Who(tx.Member.Actor)
	for _, review := range shown.Reviews {
		if !then.Items[review.ID] && review.By != me {
			out.Reviews = append(out.Reviews, review.ID)
		}
	}
	for _, comment := range shown.Comments {
		if !then.Items[comment.ID] && comment.By != me {
			out.Comments = append(out.Comments, comment.ID)
		}
	}
	return out, nil
}
