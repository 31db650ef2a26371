package store

import (
	"context"
	"reflect"
	"slices"

	"assent/db"
	"assent/internal/model/record"
	"assent/internal/rules/revindex"
)

// others tracks what the rules read about other revisions than those that are loaded whole.
type others struct {
	skip   bool
	loaded search
	// stored is how many records this transaction had stored when that was last found to be up to date.
	stored int
}

// A search is what some revisions ask about others.
type search struct {
	lookups  []revindex.Lookup
	compared []comparison
}

// A comparison asks for an environment's last release of another revision.
type comparison struct{ environment, revision string }

// SkipOthers leaves out of later loads what the gate reads about other revisions. It is for a write that
// will not ask the gate.
func (tx *Tx) SkipOthers() { tx.others.skip = true }

func (tx *Tx) search() (s search) {
	if tx.others.skip {
		return s
	}
	for _, revision := range tx.loaded.revisions {
		lookups, compared := tx.Revision(revision).Lookups()
		s.lookups = append(s.lookups, lookups...)
		for _, environment := range compared {
			s.compared = append(s.compared, comparison{environment, revision})
		}
	}
	return s
}

// othersChanged reports whether this transaction's own writes have turned the rules to other
// revisions than were loaded: by changing what governs, or by withdrawing or restoring a last release.
func (tx *Tx) othersChanged() bool {
	since := tx.stored[tx.others.stored:]
	if len(since) == 0 {
		return false
	}
	tx.others.stored = len(tx.stored)
	lastMoved := slices.ContainsFunc(since, func(rec record.Record) bool {
		return rec.Head().Kind == "withdrawal" || rec.Head().Kind == "restoration"
	})
	return lastMoved && len(tx.others.loaded.compared) > 0 || !reflect.DeepEqual(tx.search(), tx.others.loaded)
}

// gatherOthers returns what the rules read about other revisions. One query finds them, and one more
// fetches those whose streams have moved since they were cached.
func (g Group) gatherOthers(ctx context.Context) (byProject[record.Record], error) {
	var in db.FindOthersParams
	for _, tx := range g {
		tx.others.loaded, tx.others.stored = tx.search(), len(tx.stored)
		for _, lookup := range tx.others.loaded.lookups {
			in.Projects = append(in.Projects, tx.Key)
			in.Keys = append(in.Keys, lookup.Key)
			in.Befores = append(in.Befores, lookup.Before)
			in.Limits = append(in.Limits, int64(lookup.Limit))
			in.AllReadings = append(in.AllReadings, lookup.AllReadings)
		}
		for _, c := range tx.others.loaded.compared {
			in.ComparedProjects = append(in.ComparedProjects, tx.Key)
			in.Environments = append(in.Environments, c.environment)
			in.Compared = append(in.Compared, c.revision)
		}
	}
	rows, err := g[0].findOthers(ctx, in)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	records, moved := byProject[record.Record]{}, []*revisionLoad{}
	for _, row := range rows {
		if _, loaded := slices.BinarySearch(g[0].loaded.revisions, row.Revision); loaded {
			continue
		}
		key := revisionKey{row.Project, row.Revision, asWitness}
		if row.AllReadings {
			key.part = asSource
		}
		load, at := g[0].store.startLoad(key), position{row.Entry, row.RecordID}
		if load.cached.upTo == at {
			records.add(row.Project, load.cached.records...)
		} else {
			load.upTo = at
			moved = append(moved, load)
		}
	}
	return records, g.gatherRevisions(ctx, moved, records, byProject[string]{})
}

// index adds a new record to the index across revisions, in the transaction that stores it.
func (tx *Tx) index(ctx context.Context, rec record.Record) error {
	in := db.InsertIndexEntriesParams{Project: tx.Key}
	for _, entry := range revindex.OfRecord(tx.Records, rec) {
		in.Keys = append(in.Keys, entry.Key)
		in.Positions = append(in.Positions, entry.Position)
		in.Revisions = append(in.Revisions, entry.Revision)
	}
	if len(in.Keys) == 0 {
		return nil
	}
	return tx.Queue().InsertIndexEntries(ctx, in)
}
