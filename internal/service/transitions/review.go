package transitions

import (
	"context"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/service"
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
	return s.kind().view(ctx, tx)
}

func (s State) stillHeld() error {
	if s.Status == record.Held {
		return nil
	}
	return problem.New(problem.Conflict, "This %s is no longer held: it is %s, and that does not change.", s.kind().noun(), s.Status)
}

// reviewRights returns the rights under which the caller reviews: a reviewer's, or else any at all for an effect's owner.
func (s State) reviewRights(tx *service.Tx) (access.Rights, error) {
	rights, err := tx.RequireIn(s.Environment, "approve or reject "+s.kind().indefinite(), access.Reviewer)
	if err != nil && tx.ReviewsAsOwner(s.Effect) {
		return tx.Member.Rights, tx.RequireInPerson(s.Transition)
	}
	return rights, err
}

// MayReview returns nil if the caller may cast a vote on the transition now, or the refusal.
func (s State) MayReview(tx *service.Tx, vote record.Vote) error {
	_, err := s.reviewRights(tx)
	if err = validate.First(err, s.stillHeld()); err != nil {
		return err
	}
	if vote == record.Approve {
		return s.kind().barred(tx)
	}
	return nil
}

// Review stores an approval or a rejection, if the reviewer saw the transition as it now is.
func (o Ops) Review(ctx context.Context, caller service.Caller, in api.NewReview) (api.Transition, error) {
	return o.act(ctx, caller, in.ByID, func(tx *service.Tx, s State) error {
		if err := validate.First(s.MayReview(tx, in.Decision), validReview(in)); err != nil {
			return err
		}
		e := s.kind().judge(tx)
		if err := s.current(ctx, tx, in.Basis, e); err != nil {
			return err
		}
		if err := validate.Each("waive", in.Waive, func(field, id string) error { return s.waivable(field, id, e.Evaluation) }); err != nil {
			return err
		}
		review := s.newReview(tx, e)
		review.Decision, review.Comment, review.Waives = in.Decision, strings.TrimSpace(in.Comment), validate.Set(in.Waive)
		if in.Decision == record.Reject {
			review.Changes = nil
		}
		if slices.ContainsFunc(s.kind().cast(tx), func(r *record.Review) bool {
			return slices.Contains(e.Approvals.Valid, r.ID) && r.By.ID == tx.Member.ID && r.Basis == review.Basis &&
				r.Decision == review.Decision && r.Comment == review.Comment && slices.Equal(r.Waives, review.Waives) && slices.Equal(r.Changes, review.Changes) &&
				!s.hasArea(tx, e.Approvals.AreasLacking)
		}) {
			return nil
		}
		return tx.Make(ctx, review)
	})
}

// newReview returns the caller's approval of the transition as it now is.
func (s State) newReview(tx *service.Tx, e judgment) *record.Review {
	rights, _ := s.reviewRights(tx) // MayReview has refused whoever has none
	return &record.Review{
		Header:   record.Header{By: tx.Member.Actor, At: tx.Now},
		Revision: s.Release.Revision, Transition: s.ID, Environment: s.Environment, Decision: record.Approve,
		Basis: e.Basis, Bindings: e.Bindings, Saw: e.Before, Changes: e.ToApprove(), Rights: rights,
	}
}

func validReview(in api.NewReview) error {
	if err := validate.OneOf("decision", in.Decision, record.Approve, record.Reject); err != nil {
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

func (s State) waivable(field, id string, e gate.Evaluation) error {
	i := slices.IndexFunc(e.Reasons, func(r reason.Reason) bool { return r.ID == id })
	switch {
	case i < 0:
		return problem.Field(field, "this is not one of the reasons for which the %s is held", s.kind().noun())
	case !e.Reasons[i].Code.TakesWaiver():
		return problem.Field(field, "no policy lets a reviewer waive this: %s", e.Reasons[i].Message)
	case !e.Reasons[i].Waivable:
		return problem.Field(field, "the policy of %s does not let a reviewer waive this: %s", s.Environment, e.Reasons[i].Message)
	}
	return nil
}

// Retract takes reviews back. A rejected transition stays rejected, but can then be asked for again.
func (o Ops) Retract(ctx context.Context, caller service.Caller, in api.Comment) (api.Transition, error) {
	return o.act(ctx, caller, in.ByID, func(tx *service.Tx, s State) error {
		reviews, err := s.kind().retractable(tx)
		if err = validate.First(err, validate.Text("comment", in.Comment)); err != nil {
			return err
		}
		retraction := &record.Retraction{Revision: s.Release.Revision, Transition: s.ID, Reviews: reviews, Comment: strings.TrimSpace(in.Comment)}
		return tx.Append(ctx, append([]record.Record{retraction}, s.kind().unsaid(tx, retraction.Comment)...)...)
	})
}
