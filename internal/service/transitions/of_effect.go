package transitions

import (
	"context"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/problem"
	"assent/internal/base/text"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/comments"
	"assent/internal/store"
)

// ofEffect is the kind of transition that asks for one action of a run.
type ofEffect struct{ State }

func (ofEffect) noun() string       { return "action" }
func (ofEffect) indefinite() string { return "an action" }

// StateOf returns an effect's transition.
func StateOf(hold *record.Hold) State {
	return State{Transition: hold.Transition, Status: hold.Status(), Decision: hold.Decision, Ending: hold.Ending, Hold: hold}
}

func openEffect(ctx context.Context, tx *service.Tx, subject record.EffectSubject) (State, error) {
	holds, err := tx.Holds(ctx, subject.Effect)
	if err != nil {
		return State{}, err
	}
	return StateOf(holds[subject.Effect]), tx.LoadStatuses(ctx, nil, []string{subject.Effect})
}

// HeldEffects returns the project's held transitions of effects, oldest first.
func HeldEffects(ctx context.Context, tx *service.Tx) ([]State, error) {
	holds, err := store.OpenHolds(ctx, tx.Q, tx.Key)
	return service.Map(holds, StateOf), err
}

// ActionTitle names a held action in a line that hides nothing of what it has room for.
func ActionTitle(subject record.EffectSubject) string {
	const most = 120
	title := []rune(text.Line(subject.Operation + " " + subject.Target))
	if len(title) > most {
		return fmt.Sprintf("%s… (and %d more characters)", string(title[:most]), len(title)-most)
	}
	return string(title)
}

func (s ofEffect) judge(tx *service.Tx) judgment {
	f := tx.BuildHold(s.Hold)
	return judgment{gate.EvaluateEffect(f, tx.Now), f.Bindings}
}

func (s ofEffect) grounds(tx *service.Tx) ([]int64, string) {
	return tx.ReadHold(s.Hold), digest.Of(tx.BuildHold(s.Hold))
}

func (s ofEffect) moot(tx *service.Tx) string {
	switch {
	case tx.Policy.Environment(s.Environment).Digest != s.Effect.Policy:
		return "The policy of " + s.Environment + " changed while it was held. It can be asked for again."
	case !tx.Lasts(s.Rights, tx.Now):
		return "Whoever asked for it no longer holds the role under which they did."
	default:
		return ""
	}
}

// admit stores nothing: the decision is what lets the effect be dispatched.
func (ofEffect) admit(context.Context, *service.Tx, gate.Evaluation) error { return nil }

func (s ofEffect) cast(*service.Tx) []*record.Review { return s.Hold.Reviews }

func (s ofEffect) barred(tx *service.Tx) error {
	if tx.ReviewsAsOwner(s.Effect) {
		return tx.RequireInPerson(s.Transition)
	}
	if tx.PartyTo(s.Hold, tx.Member.Actor) {
		return problem.New(problem.Forbidden, "You asked for this action, or answer for whoever did or for their run, so you cannot approve it. Another reviewer must.")
	}
	return nil
}

// retractable returns the caller's approvals, until the effect is dispatched. A rejection ended
// only this effect, so there is nothing of it to take back.
func (s ofEffect) retractable(tx *service.Tx) (reviews []string, _ error) {
	if _, err := tx.RequireIn(s.Environment, "take back a review", access.Reviewer, access.Admin); err != nil && !tx.ReviewsAsOwner(s.Effect) {
		return nil, err
	}
	for _, r := range s.Hold.Reviews {
		if r.By.ID == tx.Member.ID && r.Decision == record.Approve && !s.Hold.Retracted(r.ID) {
			reviews = append(reviews, r.ID)
		}
	}
	switch e := s.effect(tx); {
	case e.Dispatch != nil:
		return nil, problem.New(problem.Conflict, "This action was already dispatched, so its approval can no longer be taken back.")
	case len(reviews) == 0 || s.Status != record.Held && tx.EffectStatus(e, tx.Now) != record.EffectAllowed:
		return nil, problem.New(problem.Conflict, "There is no review here that you can take back.")
	}
	return reviews, nil
}

// unsaid ends an approved effect, since an admitted transition never changes.
func (s ofEffect) unsaid(tx *service.Tx, comment string) []record.Record {
	if s.Status != record.Admitted {
		return nil
	}
	return []record.Record{&record.Lapse{Effect: s.Effect.Effect, Root: s.effect(tx).Root, Comment: "Its approval was taken back: “" + comment + "”"}}
}

// effect returns the records of the effect, which open has loaded.
func (s ofEffect) effect(tx *service.Tx) *record.EffectRecords {
	return tx.Records.Work.Effects[s.Effect.Effect]
}

func (s ofEffect) mayCancel(tx *service.Tx) error {
	if !tx.PartyTo(s.Hold, tx.Member.Actor) && !tx.Member.Rights.Has(access.Admin) {
		return problem.New(problem.Forbidden, "Only whoever asked for this action, their owner or an admin can cancel it. A reviewer can reject it.")
	}
	return s.stillHeld()
}

func (s ofEffect) describe(tx *service.Tx, out *api.TransitionSummary) {
	e := s.Effect
	out.Subject = ActionTitle(e)
	out.Effect = &api.HeldEffect{
		ID: e.Effect, Run: e.Run, Operation: e.Operation, Target: e.Target, Resolved: e.Resolved, Parameters: e.Parameters, PreState: e.PreState,
		Grounds: e.Grounds, URL: tx.URL("effects", e.Effect),
	}
}

func (s ofEffect) view(ctx context.Context, tx *service.Tx) (_ api.Transition, err error) {
	j := s.judge(tx)
	out := api.Transition{
		TransitionSummary: s.summary(tx), Risk: j.Risk, Approvals: j.Approvals, Checks: j.Checks, Reviews: []api.Review{},
		Authors: []string{}, Claims: []api.Claim{}, Standing: []api.Claim{}, Evidence: []api.Evidence{}, Reports: []api.Report{}, Impacts: []api.Impact{},
		Approved: s.ApprovedBy(tx),
	}
	for _, r := range s.Hold.Reviews {
		out.Reviews = append(out.Reviews, s.ReviewView(tx, r))
	}
	if err := loadCited(ctx, tx, s.State); err != nil {
		return out, err
	}
	out.Effect.Grounds = Titled(tx, out.Effect.Grounds)
	out.Effect.Status = tx.EffectStatus(s.effect(tx), tx.Now)
	if s.Status == record.Held {
		out.Effect.NoApprover = tx.NoApprover(s.Transition)
	}
	s.addPermits(tx, &out)
	s.addEnd(tx, &out)
	if out.CanApprove.Allowed {
		f := tx.BuildHold(s.Hold)
		f.Approvals = append(slices.Clone(f.Approvals), tx.HoldApproval(s.Hold, s.newReview(tx, j)))
		out.AfterApproval = reasonIDs(gate.EvaluateEffect(f, tx.Now).Reasons)
	}
	out.Discussion, err = comments.Of(ctx, tx, s.ID)
	return out, err
}
