package transitions

import (
	"context"

	"assent/internal/infra/notify"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// announce tells people if what followed an admission shows a rollback, or that the glass was broken.
func announce(ctx context.Context, tx *service.Tx, release *record.Release, followed []record.Record) (err error) {
	for _, rec := range followed {
		switch r, ok := rec.(*record.Residual); {
		case !ok || err != nil:
		case r.Rollback:
			err = announceRollback(ctx, tx, release, r)
		case r.Override:
			err = announceOverride(ctx, tx, r)
		}
	}
	return err
}

func announceOverride(ctx context.Context, tx *service.Tx, r *record.Residual) error {
	return tx.Announce(ctx, notify.Event{
		Roles: []access.Role{access.Reviewer, access.Admin}, Channels: []record.Medium{record.Slack, record.Webhook},
		Message: notify.Message{Type: "release.overridden", Data: notify.Data{
			ID: r.ID, Title: FollowUpTitle(tx, r), Detail: "“" + r.Comment + "”", URL: tx.URL("residuals", r.ID),
		}},
	})
}
