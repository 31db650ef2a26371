// Package transitions holds the operations on transitions, reviews, releases and residuals. It is
// the only place in which anything is admitted.
package transitions

import (
	"context"

	"assent/db"
	"assent/internal/facts"
	"assent/internal/gate"
	"assent/internal/record"
	"assent/internal/service"
)

// Ops is the area's operations.
type Ops struct{ *service.Service }

// State is a transition with where it stands.
type State struct {
	*record.Transition
	Status record.Status
	// Decision is its latest. Ending is set if it ended without a verdict.
	Decision *record.Decision
	Ending   *record.Ending
}

type stateRow interface {
	db.GetTransitionRow | db.ListHeldTransitionsRow | db.ListCandidateTransitionsRow | db.ListTransitionsRow
}

func newState[Row stateRow](stored Row) State {
	row := db.GetTransitionRow(stored)
	row.Transition.Entry = row.Entry
	return State{row.Transition, record.Status(row.Status), row.Decision, row.Ending}
}

// open returns a transition, and loads its revision.
func open(ctx context.Context, tx *service.Tx, id string) (State, error) {
	row, err := tx.Q.GetTransition(ctx, tx.Key, id)
	if err != nil {
		return State{}, service.Found(err, "transition", id)
	}
	return newState(row), tx.LoadRevisions(ctx, row.Transition.Release.Revision)
}

// Held returns the project's held transitions, oldest first, and loads their revisions.
func Held(ctx context.Context, tx *service.Tx) ([]State, error) {
	rows, err := tx.Q.ListHeldTransitions(ctx, tx.Key)
	if err != nil {
		return nil, err
	}
	held := service.Map(rows, newState)
	return held, tx.LoadRevisions(ctx, service.Map(held, func(s State) string { return s.Release.Revision })...)
}

// Of returns a candidate's transitions, newest first.
func Of(ctx context.Context, tx *service.Tx, candidate string) ([]State, error) {
	rows, err := tx.Q.ListCandidateTransitions(ctx, candidate)
	return service.Map(rows, newState), err
}

func (s State) revision(tx *service.Tx) *facts.Revision { return tx.Revision(s.Release.Revision) }

// evaluate asks the gate about the transition, on the facts as they are now.
func (s State) evaluate(tx *service.Tx) (*gate.Facts, gate.Evaluation) {
	f := tx.Build(facts.SubjectOf(s.Transition))
	return f, gate.Evaluate(f, tx.Now)
}

// Approvals returns the count of the transition's reviewers, as it is now.
func (s State) Approvals(tx *service.Tx) gate.Approvals {
	_, e := s.evaluate(tx)
	return e.Approvals
}
