package transitions

import (
	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service"
)

// reviews returns the transition's own, and the rejections of its revision that came by another.
func (s State) reviews(tx *service.Tx) []api.Review {
	revision, views := s.revision(tx), []api.Review{}
	for _, r := range revision.Reviews {
		if r.Transition == s.ID || r.Decision == record.Reject && !revision.Retracted(r.ID) && r.Environment == s.Environment {
			views = append(views, s.ReviewView(tx, r))
		}
	}
	return views
}

// ReviewView returns a review, with whether it counted in the transition's last decision. It evaluates nothing.
func (s State) ReviewView(tx *service.Tx, r *record.Review) api.Review {
	view := api.Review{ID: r.ID, Decision: r.Decision, Waive: r.Waives, Note: *service.Note(r, r.Comment)}
	if s.Hold != nil {
		view.Retracted = s.Hold.Retracted(r.ID)
	} else {
		view.Retracted = s.revision(tx).Retracted(r.ID)
	}
	if r.Decision == record.Approve && !view.Retracted && s.Decision != nil {
		view.Flaw = tx.Uncounted(r, s.Decision)
	}
	if view.Flaw != "" {
		view.Why = "It does not count, because " + view.Flaw.Because() + "."
	}
	view.Stands = !view.Retracted && view.Flaw == ""
	return view
}
