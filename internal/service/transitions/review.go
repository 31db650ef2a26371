package transitions

import (
	"context"
	"slices"
	"strings"

	"assent/internal/access"
	"assent/internal/api"
	"assent/internal/gate"
	"assent/internal/problem"
	"assent/internal/reason"
	"assent/internal/record"
	"assent/internal/service"
	"assent/internal/valid"
)

// act runs an operation on one transition, and returns it evaluated afresh.
func (o Ops) act(ctx context.Context, caller service.Caller, in api.ByID, op func(*service.Tx, State) error) (api.Transition, error) {
	return write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Transition, error) {
		s, err := open(ctx, tx, in.ID)
		if err == nil {
			err = op(tx, s)
		}
		if err != nil {
			return api.Transition{}, err
		}
		return afresh(ctx, tx, s.ID)
	})
}

func afresh(ctx context.Context, tx *service.Tx, id string) (api.Transition, error) {
	if err := settle(ctx, tx); err != nil {
		return api.Transition{}, err
	}
	s, err := open(ctx, tx, id)
	if err != nil {
		return api.Transition{}, err
	}
	return s.view(ctx, tx)
}

func (s State) stillHeld() error {
	if s.Status == record.Held {
		return nil
	}
	return problem.New(problem.Conflict, "This release is no longer held: it is %s, and that does not change.", s.Status)
}

// MayReview returns nil if the caller may cast a vote on the transition now, or the refusal.
func (s State) MayReview(tx *service.Tx, vote record.Vote) error {
	_, err := tx.RequireIn(s.Environment, "approve or reject a release", access.Reviewer)
	if err = valid.First(err, s.stillHeld()); err != nil {
		return err
	}
	if vote == record.Approve && !tx.Policy.Environment(s.Environment).SelfReview && s.revision(tx).WrittenBy(tx.Member.Actor) {
		return problem.New(problem.Forbidden, "You are one of this change's authors, so you cannot approve it. Another reviewer must.")
	}
	return nil
}

// Review stores an approval or a rejection, if the reviewer saw the transition as it now is.
func (o Ops) Review(ctx context.Context, caller service.Caller, in api.NewReview) (api.Transition, error) {
	return o.act(ctx, caller, in.ByID, func(tx *service.Tx, s State) error {
		if err := valid.First(s.MayReview(tx, in.Decision), validReview(in)); err != nil {
			return err
		}
		f, e := s.evaluate(tx)
		if err := s.current(ctx, tx, in.Basis, f, e); err != nil {
			return err
		}
		if err := valid.Each("waive", in.Waive, func(field, id string) error { return waivable(field, id, e, s.Environment) }); err != nil {
			return err
		}
		review := s.newReview(tx, f, e)
		review.Decision, review.Comment, review.Waives = in.Decision, strings.TrimSpace(in.Comment), valid.Set(in.Waive)
		if slices.ContainsFunc(s.revision(tx).Reviews, func(r *record.Review) bool {
			return slices.Contains(e.Approvals.Valid, r.ID) && r.By.ID == tx.Member.ID && r.Basis == review.Basis &&
				r.Decision == review.Decision && r.Comment == review.Comment && slices.Equal(r.Waives, review.Waives)
		}) {
			return nil
		}
		return tx.Make(ctx, review)
	})
}

// newReview returns the caller's approval of the transition as it now is.
func (s State) newReview(tx *service.Tx, f *gate.Facts, e gate.Evaluation) *record.Review {
	return &record.Review{
		Header:   record.Header{By: tx.Member.Actor, At: tx.Now},
		Revision: s.Release.Revision, Transition: s.ID, Environment: s.Environment, Decision: record.Approve,
		Basis: e.Basis, Bindings: f.Bindings, Saw: e.Before, Rights: tx.Member.Rights.In(s.Environment, access.Reviewer),
	}
}

func validReview(in api.NewReview) error {
	if err := valid.OneOf("decision", in.Decision, record.Approve, record.Reject); err != nil {
		return err
	}
	unexplained := strings.TrimSpace(in.Comment) == ""
	switch {
	case in.Decision == record.Reject && len(in.Waive) > 0:
		return problem.Field("waive", "a rejection waives nothing")
	case in.Decision == record.Reject && unexplained:
		return problem.Field("comment", "say why you reject it, so that it can be mended")
	case len(in.Waive) > 0 && unexplained:
		return problem.Field("comment", "say why it is safe to waive this")
	}
	return nil
}

func waivable(field, id string, e gate.Evaluation, environment string) error {
	i := slices.IndexFunc(e.Reasons, func(r reason.Reason) bool { return r.ID == id })
	switch {
	case i < 0:
		return problem.Field(field, "this is not one of the reasons for which the release is held")
	case !e.Reasons[i].Code.TakesWaiver():
		return problem.Field(field, "no policy lets a reviewer waive this: %s", e.Reasons[i].Message)
	case !e.Reasons[i].Waivable:
		return problem.Field(field, "the policy of %s does not let a reviewer waive this: %s", environment, e.Reasons[i].Message)
	}
	return nil
}

// retractable returns the reviews that the caller would take back: their own, and for an admin
// every rejection. Once a transition has ended, only a rejection still has any effect.
func (s State) retractable(tx *service.Tx) ([]string, error) {
	admin := tx.Member.Rights.Has(access.Admin)
	if _, err := tx.RequireIn(s.Environment, "take back a review", access.Reviewer, access.Admin); err != nil {
		return nil, err
	}
	var reviews []string
	revision, others := s.revision(tx), false
	for _, r := range revision.Reviews {
		rejects := r.Decision == record.Reject && r.Environment == s.Environment
		if revision.Retracted(r.ID) || !rejects && (r.Transition != s.ID || s.Status != record.Held) {
			continue
		}
		if r.By.ID == tx.Member.ID || rejects && admin {
			reviews = append(reviews, r.ID)
		}
		others = others || rejects
	}
	switch {
	case len(reviews) > 0:
		return reviews, nil
	case others:
		return nil, problem.New(problem.Forbidden, "Only the reviewer who rejected this, or an admin, can take the rejection back.")
	default:
		return nil, problem.New(problem.Conflict, "There is no review here that you can take back.")
	}
}

// Retract takes reviews back. A rejected transition stays rejected, but can then be asked for again.
func (o Ops) Retract(ctx context.Context, caller service.Caller, in api.Comment) (api.Transition, error) {
	return o.act(ctx, caller, in.ByID, func(tx *service.Tx, s State) error {
		reviews, err := s.retractable(tx)
		if err = valid.First(err, valid.Text("comment", in.Comment)); err != nil {
			return err
		}
		return tx.Append(ctx, &record.Retraction{Revision: s.Release.Revision, Transition: s.ID, Reviews: reviews, Comment: strings.TrimSpace(in.Comment)})
	})
}
