package transitions

import (
	"context"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Live returns each environment's active release, and the last that was reported deployed there.
func Live(ctx context.Context, tx *service.Tx) ([]api.Release, error) {
	rows, err := tx.Q.ListLiveReleases(ctx, tx.Key, tx.Policy.Names)
	if err != nil {
		return nil, err
	}
	return releaseViews(ctx, tx, service.Map(rows, func(row db.ListLiveReleasesRow) released {
		return released{row.Record, api.ReleaseStatus(row.Status), row.Last}
	})...)
}

// OpenResiduals returns the residuals that nobody has closed, oldest first.
func OpenResiduals(ctx context.Context, tx *service.Tx) ([]api.Residual, error) {
	residuals, err := tx.Q.ListOpenResidualsIn(ctx, []string{tx.Key})
	return service.Map(residuals, func(r *record.Residual) api.Residual { return residualView(tx, db.GetResidualRow{Residual: r}) }), err
}
