package service

import (
	"cmp"
	"context"
	"slices"

	"assent/internal/model/record"
)

// Past returns the grants, and the records of some revisions and of the contracts that bore on them at any time
// since an entry, in the ledger's order. It adds those contracts' definitions, and leaves what is loaded as it is.
func (tx *Tx) Past(ctx context.Context, since int64, revisions []string) ([]record.Record, error) {
	retired, err := tx.Q.ListRetiredSince(ctx, tx.Key, since)
	if err != nil {
		return nil, err
	}
	records, err := Group{tx}.gather(ctx, wanted{contracts: retired, revisions: union(nil, revisions)})
	all := slices.Concat(tx.terms.records, records[tx.Key])
	slices.SortFunc(all, func(a, b record.Record) int { return cmp.Compare(a.Head().Entry, b.Head().Entry) })
	return all, err
}
