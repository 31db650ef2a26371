package store

import (
	"context"

	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// AsRead returns the project as a decision read it, or nil if the decision lists no policy among its entries.
// It leaves what is loaded as it is.
func (tx *Tx) AsRead(ctx context.Context, decision string) (*facts.Project, error) {
	rows, err := tx.Q.ListEntriesRead(ctx, tx.Key, decision)
	if err != nil {
		return nil, err
	}
	set := record.NewSet()
	var versions []*record.Version
	for _, row := range rows {
		rec, err := record.Decode(record.Kind(row.Kind), row.ID, row.Body)
		if err != nil {
			return nil, err
		}
		set.Add(rec)
		if version, ok := rec.(*record.Version); ok {
			versions = append(versions, version)
		}
	}
	if set.Policy == nil {
		return nil, nil
	}
	inForce, cached := tx.store.policies.Get(set.Policy.ID)
	if !cached {
		inForce, err = policy.Load(set.Policy.Document)
		if err != nil {
			return nil, err
		}
	}
	return &facts.Project{Records: set, Policy: inForce, Definitions: tx.Definitions}, Group{tx}.addDefinitions(ctx, versions)
}
