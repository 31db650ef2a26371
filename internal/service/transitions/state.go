// Package transitions holds the operations on transitions, reviews, releases and residuals. It is
// the only place in which anything is admitted.
package transitions

import (
	"context"
	"slices"

	"assent/db"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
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
	// Hold is set for an effect's, unless it is only listed.
	Hold *record.Hold
}

type stateRow interface {
	db.GetTransitionRow | db.ListHeldTransitionsRow | db.ListCandidateTransitionsRow | db.ListTransitionsRow
}

func newState[Row stateRow](stored Row) State {
	row := db.GetTransitionRow(stored)
	row.Transition.Entry = row.Entry
	return State{Transition: row.Transition, Status: record.Status(row.Status), Decision: row.Decision, Ending: row.Ending}
}

// open returns a transition, and loads what its rules read.
func open(ctx context.Context, tx *service.Tx, id string) (State, error) {
	row, err := tx.Q.GetTransition(ctx, tx.Key, id)
	if err != nil {
		return State{}, service.Found(err, "transition", id)
	}
	if t := row.Transition; t.Type == record.ToEffect {
		return openEffect(ctx, tx, t.Effect)
	}
	return newState(row), tx.LoadRevisions(ctx, row.Transition.Release.Revision)
}

// Held returns the project's held transitions of releases, oldest first, and loads their revisions.
func Held(ctx context.Context, tx *service.Tx) ([]State, error) {
	rows, err := tx.Q.ListHeldTransitions(ctx, tx.Key)
	if err != nil {
		return nil, err
	}
	held := service.Map(rows, newState)
	return held, tx.LoadRevisions(ctx, service.Map(held, func(s State) string { return s.Release.Revision })...)
}

// HeldRevisions returns the revisions of the project's held releases, and loads nothing.
func HeldRevisions(ctx context.Context, tx *service.Tx) ([]string, error) {
	rows, err := tx.Q.ListHeldTransitions(ctx, tx.Key)
	return service.Map(rows, func(row db.ListHeldTransitionsRow) string { return row.Transition.Release.Revision }), err
}

// Of returns a candidate's transitions, newest first.
func Of(ctx context.Context, tx *service.Tx, candidate string) ([]State, error) {
	rows, err := tx.Q.ListCandidateTransitions(ctx, candidate)
	return service.Map(rows, newState), err
}

func (s State) revision(tx *service.Tx) *facts.Revision { return tx.Revision(s.Release.Revision) }

// evaluate asks the gate about a release, on the facts as they are now.
func (s State) evaluate(tx *service.Tx) (*gate.Facts, gate.Evaluation) {
	f := tx.Build(facts.SubjectOf(s.Transition))
	return f, gate.Evaluate(f, tx.Now)
}

// ApprovedBy reports whether an approval of the caller's counts, and another would add nothing.
func (s State) ApprovedBy(tx *service.Tx) bool {
	approvals := s.kind().judge(tx).Approvals
	return s.countsMine(tx, approvals) && !s.hasArea(tx, approvals.AreasLacking)
}

// AwaitsApproval reports whether the caller's approval is one that a held action still lacks.
func (s State) AwaitsApproval(tx *service.Tx) bool { return s.awaits(tx, s.kind().judge(tx).Approvals) }

func (s State) awaits(tx *service.Tx, approvals gate.Approvals) bool {
	return approvals.OpenToAnyReviewer() && !s.countsMine(tx, approvals) || s.hasArea(tx, approvals.AreasLacking)
}

func (s State) countsMine(tx *service.Tx, approvals gate.Approvals) bool {
	return slices.ContainsFunc(approvals.Counted, func(review string) bool { return s.isMine(tx, review) })
}

// hasArea reports whether the caller reviews for any of some areas here.
func (s State) hasArea(tx *service.Tx, areas []string) bool {
	return anyArea(tx.Member.Rights.In(s.Environment, access.Reviewer), areas)
}

func anyArea(rights access.Rights, areas []string) bool {
	return slices.ContainsFunc(rights, func(r access.Right) bool { return slices.ContainsFunc(areas, r.HasArea) })
}

func (s State) isMine(tx *service.Tx, review string) bool {
	return record.Find(s.kind().cast(tx), review).By.ID == tx.Member.ID
}

// allHeld returns the held transitions of both kinds.
func allHeld(ctx context.Context, tx *service.Tx) ([]State, error) {
	releases, err := Held(ctx, tx)
	if err != nil {
		return nil, err
	}
	effects, err := HeldEffects(ctx, tx)
	return append(releases, effects...), err
}
