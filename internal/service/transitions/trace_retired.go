package transitions

import (
	"context"
	"math"

	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

// retiredCommitments returns those of the requests that stood at an environment's previous release, and were retired
// before the transition's verdict. The transition is nil if none was asked for. It may load more contracts.
func retiredCommitments(ctx context.Context, tx *service.Tx, environment string, s *State) (removed []api.TracedCommitment, _ error) {
	before := int64(math.MaxInt64)
	if s != nil {
		before = s.comparedAt(tx)
	}
	rows, err := tx.Q.ListLastRelease(ctx, tx.Key, environment, before)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	if err := tx.LoadContracts(ctx, rows[0].Retired...); err != nil {
		return nil, err
	}
	for _, history := range tx.Contracts() {
		stood, retirement := history.Standing(environment), history.Retirement
		if retirement == nil || retirement.Entry < rows[0].Entry || stood == 0 || !history.Definition(stood).Governs(environment) {
			continue
		}
		if s != nil && s.Status != record.Held && retirement.At.After(s.Decision.At) {
			continue
		}
		definition, request := history.Definition(stood), tracedRequest(facts.GoverningVersion{History: history, Number: stood})
		for _, o := range definition.Obligations {
			removed = append(removed, api.TracedCommitment{
				Contract: history.Key, Version: stood, Title: definition.Title, Obligation: o.ID, Request: request,
				Statement: spec.Readable(history, stood, o.ID, o.Statement), Novelty: api.Removed, Checks: []api.TracedCheck{},
				Acceptance: &api.TracedAcceptance{Version: stood, Act: service.Act(retirement)},
			})
		}
	}
	return removed, nil
}
