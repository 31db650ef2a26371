package transitions

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service"
)

// addSequel adds what follows a decision: what became of its release, and what the caller can decide next.
func addSequel(ctx context.Context, tx *service.Tx, out *api.Transition) error {
	if out.Release != "" {
		release, err := openRelease(ctx, tx, out.Release)
		if err != nil {
			return err
		}
		views, err := releaseViews(ctx, tx, release)
		if err != nil {
			return err
		}
		out.ReleaseNow = &views[0]
	}
	if !tx.Member.Rights.Has(access.Reviewer) && out.Effect == nil || out.CanApprove.Allowed && !out.Approved {
		return nil
	}
	var err error
	out.Next, err = nextDecision(ctx, tx, out.ID)
	return err
}

// nextDecision prefers the oldest held action, since a run waits for it, and then the newest release, which may contain the others.
func nextDecision(ctx context.Context, tx *service.Tx, after string) (*api.NextDecision, error) {
	actions, err := HeldEffects(ctx, tx)
	if err != nil {
		return nil, err
	}
	releases, err := Held(ctx, tx)
	if err != nil {
		return nil, err
	}
	slices.Reverse(releases)
	for _, s := range slices.Concat(actions, releases) {
		if s.ID != after && s.awaitsCaller(tx) {
			next := s.summary(tx)
			return &api.NextDecision{Type: next.Type, Environment: next.Environment, Revision: next.Revision, Subject: next.Subject, URL: next.URL}, nil
		}
	}
	return nil, nil
}

// awaitsCaller reports whether a held transition lacks an approval that the caller can give.
func (s State) awaitsCaller(tx *service.Tx) bool {
	if s.MayReview(tx, record.Approve) != nil {
		return false
	}
	if s.Type == record.ToEffect {
		return s.overdue(tx) == nil && s.AwaitsApproval(tx)
	}
	e := s.kind().judge(tx).Evaluation
	helps := s.helps(tx, e)
	return slices.ContainsFunc(e.Open(), func(r reason.Reason) bool {
		return (r.Code == reason.ApprovalRequired || r.Code.TakesApproval() || len(r.Waivers) > 0) && helps(r)
	})
}
