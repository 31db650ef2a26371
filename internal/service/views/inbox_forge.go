package views

import (
	"context"
	"time"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// forgeGrace is how long a forge may fail before anyone is asked to look. Most failures pass sooner.
const forgeGrace = 5 * time.Minute

// sortForges asks admins to mend each connection that has stopped working.
func sortForges(ctx context.Context, q *db.Queries, projects []string, byProject map[string]*sorter) error {
	failing, err := q.ListFailingForgesIn(ctx, projects)
	for _, row := range failing {
		s := byProject[row.Project]
		connection, since := s.tx.Records.Connected(), row.FailedAt.UTC()
		if connection == nil || s.tx.Now.Sub(since) < forgeGrace {
			continue
		}
		s.add(s.tx.Member.Rights.Has(access.Admin), &record.Header{ID: connection.ID, By: access.Assent(), At: since}, api.InboxItem{
			Kind: api.ToReconnect, ID: connection.ID, URL: s.tx.URL("forge"),
			Title:  "The connection to " + connection.Repository + " has stopped working",
			Detail: row.Failure + " Until it works again, statuses there go out of date, and reviews given there do not count. An admin can test it, or connect it anew.",
		}, since.Format(time.RFC3339Nano))
	}
	return err
}
