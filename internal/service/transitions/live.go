package transitions

import (
	"context"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Live returns each environment's active release, and the last whose deployment succeeded there.
func Live(ctx context.Context, tx *service.Tx, servings service.Servings) ([]api.Release, error) {
	var ids []string
	for _, s := range servings {
		if s.Active != nil {
			ids = append(ids, s.Active.ID)
		}
		if s.Succeeded != nil {
			ids = append(ids, s.Succeeded.Release)
		}
	}
	rows, err := tx.Q.ListReleasesByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	return releaseViewsIn(ctx, tx, servings, service.Map(rows, releasedOf))
}

// OpenResiduals returns the residuals that nobody has closed, oldest first.
func OpenResiduals(ctx context.Context, tx *service.Tx) ([]api.Residual, error) {
	residuals, err := tx.Q.ListOpenResidualsIn(ctx, []string{tx.Key})
	if err != nil {
		return nil, err
	}
	return residualViews(ctx, tx, service.Map(residuals, func(r *record.Residual) db.GetResidualRow { return db.GetResidualRow{Residual: r} }))
}
