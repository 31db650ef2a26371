package candidates

import (
	"context"

	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// raise stores the impacts that new evidence has by its material fields.
func raise(ctx context.Context, tx *service.Tx, upload *record.Evidence, impacts []*record.Impact) error {
	return tx.AppendAs(ctx, access.Assent(), service.Map(impacts, func(impact *record.Impact) record.Record {
		impact.Evidence = upload.ID
		return impact
	})...)
}
