package views

import (
	"fmt"
	"net/url"
	"slices"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service/impacts"
	"assent/internal/service/transitions"
)

// backlog lists each revision's waiting impacts as one item, so that a busy tool floods nobody.
func (s *sorter) backlog() {
	var revisions []string
	byRevision := map[string][]api.Impact{}
	for _, impact := range impacts.Waiting(s.tx, s.impacts) {
		if byRevision[impact.Revision] == nil {
			revisions = append(revisions, impact.Revision)
		}
		byRevision[impact.Revision] = append(byRevision[impact.Revision], impact)
	}
	for _, revision := range revisions {
		s.toAssess(byRevision[revision])
	}
}

func (s *sorter) toAssess(waiting []api.Impact) {
	oldest, newest, revision := waiting[0], waiting[len(waiting)-1], s.tx.Revision(waiting[0].Revision)
	item := api.InboxItem{
		Kind: api.ToAssess, ID: newest.ID, URL: oldest.URL, Detail: oldest.Reason,
		Title: "Assess what may be affected by: " + s.tx.ChangeName(oldest.Revision),
		Blocking: slices.ContainsFunc(s.held, func(state transitions.State) bool {
			return state.Release.Revision == oldest.Revision &&
				slices.ContainsFunc(state.Decision.Reasons, func(r reason.Reason) bool { return r.Impact != "" && !r.Waived })
		}),
	}
	if len(waiting) > 1 {
		item.URL = s.tx.URL("impacts") + "?revision=" + url.QueryEscape(oldest.Revision)
		item.Detail = fmt.Sprintf("%d impacts wait. The oldest: %s", len(waiting), oldest.Reason)
	}
	mine := s.tx.Member.Kind == access.Person && slices.ContainsFunc(waiting, func(impact api.Impact) bool {
		return slices.ContainsFunc(impact.OpenIn, func(environment string) bool { return revision.MayAssess(s.tx.Member, environment) })
	})
	// Working through them from the oldest is no news. One more, or a new wording, is.
	s.add(mine, &record.Header{By: record.Find(s.impacts, oldest.ID).By, At: oldest.At}, item, newest.Digest)
}
