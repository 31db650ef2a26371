package transitions

import (
	"context"
	"fmt"

	"assent/internal/api"
	"assent/internal/infra/notify"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// announceOverride tells every reviewer and admin, if what followed an admission shows that the glass was broken.
func announceOverride(ctx context.Context, tx *service.Tx, followed []record.Record) error {
	for _, rec := range followed {
		if r, ok := rec.(*record.Residual); ok && r.Override {
			return tx.Announce(ctx, notify.Event{
				Roles: []access.Role{access.Reviewer, access.Admin}, Channels: []record.Medium{record.Slack, record.Webhook},
				Message: notify.Message{Type: "release.overridden", Data: notify.Data{
					ID: r.ID, Title: OverrideTitle(r), Detail: "“" + r.Comment + "”", URL: tx.URL("residuals", r.ID),
				}},
			})
		}
	}
	return nil
}

// OverrideTitle says who broke the glass, and for what.
func OverrideTitle(r *record.Residual) string {
	return fmt.Sprintf("%s broke the glass to release %s to %s", r.Owner.Name, api.ShortRevision(r.Revision), r.Environment)
}
