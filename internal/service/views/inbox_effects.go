package views

import (
	"cmp"

	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service/transitions"
)

// heldEffect gives a held action to each reviewer, or owner, whose approval it still lacks.
func (s *sorter) heldEffect(state transitions.Queued) {
	detail := cmp.Or(s.tx.NoApprover(state.Transition), state.Decision.Reasons[0].Message)
	s.add(state.MayReview(s.tx, record.Approve) == nil && state.AwaitsApproval(s.tx), state.Transition, api.InboxItem{
		Kind: api.ToReview, ID: state.ID, URL: s.tx.URL("transitions", state.ID), Blocking: true, Effect: state.Effect.Effect, Glance: s.glance(state),
		Title: "Action in " + state.Environment + ": " + transitions.ActionTitle(state.Effect), Detail: detail, Subject: api.InboxSubject{Transition: state.ID},
	})
}
