package service

import (
	"context"

	"assent/internal/model/record"
)

// Holds returns the records of the transitions of those of some effects that have one, by effect.
func (tx *Tx) Holds(ctx context.Context, effects ...string) (map[string]*record.Hold, error) {
	rows, err := tx.Q.LoadHolds(ctx, tx.Key, effects)
	if err != nil {
		return nil, err
	}
	records, err := decodeRows(rows)
	holds := map[string]*record.Hold{}
	for _, hold := range holdsOf(records[tx.Key]) {
		holds[hold.Transition.Effect.Effect] = hold
	}
	return holds, err
}

// OpenHolds returns the records of the effects' transitions that are held, by project and oldest first.
func (g Group) OpenHolds(ctx context.Context) (map[string][]*record.Hold, error) {
	holds := map[string][]*record.Hold{}
	if len(g) == 0 {
		return holds, nil
	}
	rows, err := g[0].Q.LoadOpenHolds(ctx, g.Keys())
	if err != nil {
		return nil, err
	}
	records, err := decodeRows(rows)
	for project, its := range records {
		holds[project] = holdsOf(its)
	}
	return holds, err
}

func holdsOf(records []record.Record) (holds []*record.Hold) {
	set := record.NewSet()
	for _, rec := range records {
		set.Add(rec)
		if hold := set.Holds[rec.Head().ID]; hold != nil {
			holds = append(holds, hold)
		}
	}
	return holds
}
