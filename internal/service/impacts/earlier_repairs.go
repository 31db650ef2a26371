package impacts

import (
	"context"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service"
)

// OpenEarlierRepairs opens a problem for each impact that still needs a repair, and was assessed by a
// release that had no problems. A server calls it before it takes a request.
func OpenEarlierRepairs(ctx context.Context, s *service.Service) error {
	earlier, err := s.Queries().ListRepairsWithoutProblem(ctx)
	if err != nil {
		return err
	}
	for _, impact := range earlier {
		_, err := service.Write(ctx, s, service.System(), impact.Project, func(tx *service.Tx) (api.None, error) {
			return api.None{}, openRepair(ctx, tx, impact)
		})
		if err != nil {
			return fmt.Errorf("opening a problem for %s: %w", impact.ID, err)
		}
	}
	return nil
}

func openRepair(ctx context.Context, tx *service.Tx, impact *record.Impact) error {
	if err := tx.Load(ctx, []string{impact.Contract}, []string{impact.Revision}); err != nil {
		return err
	}
	if slices.ContainsFunc(tx.Contract(impact.Contract).Problems, func(p *record.Problem) bool { return p.Impact == impact.ID }) {
		return nil // another server was quicker
	}
	for _, state := range tx.Revision(impact.Revision).ImpactStates(impact, tx.Policy.Names...) {
		if state.Outcome() == record.Repair {
			return follow(ctx, tx, impact, state.Assessment)
		}
	}
	return nil
}
