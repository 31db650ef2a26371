package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"assent/db"
	"assent/internal/model/record"
)

// A selection says what to load. Each list is sorted.
type selection struct{ contracts, revisions, outlines []string }

// byProject holds something for each project of a group, by its key.
type byProject[T any] map[string][]T

func (m byProject[T]) add(project string, items ...T) { m[project] = append(m[project], items...) }

// LoadContracts adds the records of some contracts to what is loaded.
func (tx *Tx) LoadContracts(ctx context.Context, keys ...string) error {
	return tx.load(ctx, selection{contracts: keys})
}

// LoadRevisions adds all that the gate reads about some revisions.
func (tx *Tx) LoadRevisions(ctx context.Context, revisions ...string) error {
	return tx.load(ctx, selection{revisions: revisions})
}

// Load is LoadContracts and LoadRevisions at once.
func (tx *Tx) Load(ctx context.Context, keys, revisions []string) error {
	return tx.load(ctx, selection{contracts: keys, revisions: revisions})
}

// LoadOutlines adds what a list shows of some revisions: their subjects, authors, claims and
// deployments. That is too little to ask the gate.
func (tx *Tx) LoadOutlines(ctx context.Context, revisions ...string) error {
	return tx.load(ctx, selection{outlines: revisions})
}

// LoadedRevisions lists the revisions that are loaded whole.
func (tx *Tx) LoadedRevisions() []string { return tx.loaded.revisions }

// load takes a few queries, however much is asked for. It replaces tx.Project, so histories and
// revisions that were taken from it earlier go out of date.
func (tx *Tx) load(ctx context.Context, more selection) error {
	have := tx.loaded
	tx.loaded = selection{union(have.contracts, more.contracts), union(have.revisions, more.revisions), union(have.outlines, more.outlines)}
	newContract := slices.ContainsFunc(more.contracts, func(key string) bool { return tx.Records.Contracts[key] == nil })
	newRevision := len(tx.loaded.revisions) > len(have.revisions) || len(tx.loaded.outlines) > len(have.outlines)
	if !newContract && !newRevision && !tx.othersChanged() {
		return nil
	}
	return Group{tx}.load(ctx, tx.loaded)
}

// Load gives each project whatever it has of some contracts, revisions and outlines, in place of what it had.
func (g Group) Load(ctx context.Context, keys, revisions, outlines []string) error {
	if len(g) == 0 {
		return nil
	}
	return g.load(ctx, selection{contracts: union(keys), revisions: union(revisions), outlines: union(outlines)})
}

func (g Group) load(ctx context.Context, selected selection) error {
	records, err := g.gather(ctx, selected)
	if err != nil {
		return err
	}
	for _, tx := range g {
		tx.loaded = selected
		tx.reset(records[tx.Key])
	}
	// Only with its own records in place can a revision say what it reads of others.
	others, err := g.gatherOthers(ctx)
	if err != nil {
		return err
	}
	marks, err := g.gatherMarks(ctx, failingTests(records, others))
	if err != nil {
		return err
	}
	for _, tx := range g {
		if len(others[tx.Key])+len(marks[tx.Key]) > 0 {
			tx.reset(inLedgerOrder(records[tx.Key], others[tx.Key], marks[tx.Key]))
		}
	}
	return nil
}

// gather returns the records of some contracts and revisions, and of the contracts that bear on those
// revisions, with all that they include. It adds the contracts' definitions.
func (g Group) gather(ctx context.Context, selected selection) (byProject[record.Record], error) {
	if g[0].conn.Mode == db.NoTx {
		return nil, errors.New("records are loaded without a snapshot or a lock")
	}
	var revisions []*revisionLoad
	for _, tx := range g {
		for _, name := range union(selected.revisions, selected.outlines) {
			part := outline
			if _, found := slices.BinarySearch(selected.revisions, name); found {
				part = whole
			}
			revisions = append(revisions, tx.startLoad(revisionKey{tx.Key, name, part}))
		}
	}
	records, keys := byProject[record.Record]{}, byProject[string]{}
	if err := g.gatherRevisions(ctx, revisions, records, keys); err != nil {
		return nil, err
	}
	for _, tx := range g {
		keys.add(tx.Key, slices.Concat(selected.contracts, contractsNamed(records[tx.Key]))...)
	}
	if len(selected.revisions) > 0 {
		if err := g.addPromised(ctx, keys); err != nil {
			return nil, err
		}
	}
	return records, g.addContracts(ctx, records, keys)
}

// Past returns the grants, and the records of some revisions and of the contracts that bore on them at any time
// since an entry, in the ledger's order. It adds those contracts' definitions, and leaves what is loaded as it is.
func (tx *Tx) Past(ctx context.Context, since int64, revisions []string) ([]record.Record, error) {
	retired, err := tx.Q.ListRetiredSince(ctx, tx.Key, since)
	if err != nil {
		return nil, err
	}
	records, err := Group{tx}.gather(ctx, selection{contracts: retired, revisions: union(revisions)})
	if err != nil {
		return nil, err
	}
	marks, err := Group{tx}.gatherMarks(ctx, failingTests(records))
	return inLedgerOrder(tx.terms, records[tx.Key], marks[tx.Key]), err
}

// reset replaces what is loaded with the terms and some more records. Runs and effects stay.
func (tx *Tx) reset(more []record.Record) {
	set := record.NewSet()
	if tx.Records != nil {
		set.Work = tx.Records.Work
	}
	for _, rec := range slices.Concat(tx.terms, more) {
		mustBeUnchanged(rec)
		set.Add(rec)
	}
	tx.Project = tx.With(set)
	tx.PathCache = tx.store.pathWork
}

func contractsNamed(records []record.Record) (keys []string) {
	for _, rec := range records {
		switch r := rec.(type) {
		case *record.Submission:
			for _, claim := range r.Claims {
				keys = append(keys, claim.Contract)
			}
		case *record.Impact:
			keys = append(keys, r.Contract)
		}
	}
	return keys
}

// inLedgerOrder merges lists of records, and drops repeats.
func inLedgerOrder(lists ...[]record.Record) []record.Record {
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b record.Record) int { return cmp.Compare(a.Head().Entry, b.Head().Entry) })
	return slices.CompactFunc(all, func(a, b record.Record) bool { return a.Head().Entry == b.Head().Entry })
}

// union is sorted, and never nil, which would reach PostgreSQL as NULL.
func union(lists ...[]string) []string {
	all := append([]string{}, slices.Concat(lists...)...)
	slices.Sort(all)
	return slices.Compact(all)
}
