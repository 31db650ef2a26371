package views

import (
	"context"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/text"
	"assent/internal/model/access"
	"assent/internal/service"
	"assent/internal/service/contracts"
)

// findBuildsToTry gives each sorter the builds that may wait for a check by hand, and returns their revisions.
func findBuildsToTry(ctx context.Context, q *db.Queries, group service.Group, byProject map[string]*sorter) (revisions []string, _ error) {
	last := service.Map(group, func(tx *service.Tx) string { return tx.Key + "/" + tx.Policy.Names[len(tx.Policy.Names)-1] })
	rows, err := q.ListBuildsToTry(ctx, group.Keys(), last)
	for _, row := range rows {
		s := byProject[row.Project]
		s.toTry, revisions = append(s.toTry, row), append(revisions, row.Revision)
	}
	return revisions, err
}

// checksByHand lists each request whose newest build a person can check already. It takes the place of a held
// release in a requester's inbox, and a reviewer keeps the release.
func (s *sorter) checksByHand() {
	for _, row := range s.toTry {
		history, revision := s.tx.Contract(row.Contract), s.tx.Revision(row.Revision)
		todo, environment := contracts.ToTry(s.tx, history, row.Revision)
		if todo == nil {
			continue
		}
		version := history.Version(revision.Claim(history.Key))
		mine := len(s.tx.Member.Rights.In(environment, access.Requester)) > 0 && todo.CanAttest.Allowed && todo.Caveat == ""
		who := "a requester"
		if mine {
			who = "you"
		}
		item := api.InboxItem{
			Kind: api.ToTry, ID: history.Key, Title: history.Definition(version.Number).Title, URL: s.tx.URL("contracts", history.Key),
			Subject: api.InboxSubject{Contract: history.Key, Version: version.Number},
			Detail:  "There is a build to look at, with " + text.Count(len(todo.Checks), "thing") + " for " + who + " to check by hand.",
		}
		switch held := s.heldItem(row.Revision); {
		case held == nil:
			s.add(mine, revision.Candidates[0], item)
		case !s.tx.Member.Rights.Has(access.Reviewer):
			held.Kind, held.ID, held.Title, held.Detail, held.URL = item.Kind, item.ID, item.Title, item.Detail, item.URL
			held.Subject, held.Glance = item.Subject, nil
		}
	}
}

// heldItem returns the caller's item for a revision's held release, or nil.
func (s *sorter) heldItem(revision string) *api.InboxItem {
	for _, state := range s.held {
		i := slices.IndexFunc(s.mine, func(item api.InboxItem) bool { return item.ID == state.ID && item.Kind == api.ToReview })
		if state.Release.Revision == revision && i >= 0 {
			return &s.mine[i]
		}
	}
	return nil
}
