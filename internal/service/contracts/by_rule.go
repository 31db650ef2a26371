package contracts

import (
	"context"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/autoaccept"
	"assent/internal/service"
)

// acceptByRule applies the policy's rules to the version that was just stored. It must come after
// the version's questions, which keep their clauses from every rule.
func acceptByRule(ctx context.Context, tx *service.Tx, key string) error {
	history := tx.Contract(key)
	use := autoaccept.Use(history.Version(history.Latest()))
	if use == nil || len(tx.Policy.PreAccepting(use.Name)) == 0 {
		return nil
	}
	if history.Latest() > 1 {
		if _, err := loadIncluding(ctx, tx); err != nil {
			return err
		}
	}
	endorsements, err := tx.Q.ListEndorsements(ctx, tx.Key, use.Name)
	if err != nil {
		return err
	}
	outcome, err := decideByRule(ctx, tx, key, endorsements)
	if err != nil {
		return err
	}
	records := service.Map(outcome.Commitments, func(c *record.Commitment) record.Record { return c })
	if len(outcome.Left) > 0 {
		records = append(records, &record.Ruling{Contract: key, Version: history.Latest(), Left: outcome.Left})
	}
	return tx.AppendAs(ctx, access.Assent(), records...)
}

// explainRuling says, on each clause that still waits, why no rule accepted it.
func explainRuling(ctx context.Context, tx *service.Tx, version *record.Version, clauses []api.Clause) error {
	if autoaccept.Use(version) == nil {
		return nil
	}
	rulings, err := tx.Q.ListRulings(ctx, tx.Key, version.Contract, version.Number)
	for _, ruling := range rulings {
		for i, clause := range clauses {
			if !clause.Accepted {
				clauses[i].NotByRule = ruling.Left[clause.ID]
			}
		}
	}
	return err
}
