package views

import (
	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service/transitions"
)

// heldEffect gives a held action to each reviewer whose approval it still lacks.
func (s *sorter) heldEffect(state transitions.Queued) {
	s.add(state.MayReview(s.tx, record.Approve) == nil && state.AwaitsApproval(s.tx), state.Transition, api.InboxItem{
		Kind: api.ToReview, ID: state.ID, URL: s.tx.URL("transitions", state.ID), Blocking: true, Effect: state.Effect.Effect, Glance: s.glance(state),
		Title: "Action in " + state.Environment + ": " + transitions.ActionTitle(state.Effect), Detail: state.Decision.Reasons[0].Message,
	})
}
