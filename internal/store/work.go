package store

import (
	"context"
	"slices"

	"assent/db"
	"assent/internal/base/lists"
	"assent/internal/model/record"
)

// LoadRuns adds all that it takes to decide an effect of some runs, or some effects again, in three
// queries, and one for each family under effect rules. It passes over ids that the project lacks. Later loads keep what this one added.
func (tx *Tx) LoadRuns(ctx context.Context, runs, effects []string) error {
	if err := tx.loadWork(ctx, db.LoadWorkParams{Runs: runs, Effects: effects, Doubts: true}); err != nil {
		return err
	}
	var environments, keys []string
	for _, run := range tx.Records.Work.Runs {
		if err := tx.loadHistory(ctx, run.Run); err != nil {
			return err
		}
		environments = append(environments, run.Environment)
		for _, claim := range run.Claims {
			keys = append(keys, claim.Contract)
		}
	}
	standing, err := tx.Q.ListStandingContracts(ctx, tx.Key, union(environments))
	if err != nil {
		return err
	}
	return tx.LoadContracts(ctx, union(keys, standing)...)
}

// loadHistory adds what effect rules see of a family, given its first run. It reads only from the last effect that is cached.
// If the database lacks that one, as after a rollback or a restore, it reads them all.
func (tx *Tx) loadHistory(ctx context.Context, run *record.Run) error {
	settings := tx.Policy.Environment(run.Environment)
	if run.ID != run.Root || settings == nil || len(settings.EffectRules) == 0 {
		return nil
	}
	known, _ := tx.store.histories.Get(run.ID)
	var last record.BriefEffect
	if len(known) > 0 {
		known, last = known[:len(known)-1], known[len(known)-1]
	}
	rows, err := tx.Q.ListHistoryFrom(ctx, run.ID, last.Entry)
	if err == nil && last.ID != "" && (len(rows) == 0 || rows[0].ID != last.ID) {
		known = nil
		rows, err = tx.Q.ListHistoryFrom(ctx, run.ID, 0)
	}
	if err != nil {
		return err
	}
	history := slices.Concat(known, lists.Map(rows, func(row db.ListHistoryFromRow) record.BriefEffect { return record.BriefEffect(row) }))
	size := 0
	for _, e := range history {
		size += len(e.ID) + len(e.Operation) + len(e.Resolved)
	}
	tx.store.histories.Put(run.ID, history, size)
	tx.Records.Work.Histories[run.ID] = history
	return nil
}

// LoadStatuses adds enough to tell the state of some runs and effects, in one query.
func (tx *Tx) LoadStatuses(ctx context.Context, runs, effects []string) error {
	return tx.loadWork(ctx, db.LoadWorkParams{Runs: runs, Effects: effects})
}

func (tx *Tx) loadWork(ctx context.Context, in db.LoadWorkParams) error {
	in.Project, in.Runs, in.Effects = tx.Key, union(in.Runs), union(in.Effects)
	records, err := decode(tx.Q.LoadWork(ctx, in))
	for _, rec := range records {
		tx.Records.Work.Add(rec)
	}
	return err
}

// Holds returns the records of the transitions of those of some effects that have one, by effect.
func (tx *Tx) Holds(ctx context.Context, effects ...string) (map[string]*record.Hold, error) {
	records, err := decode(tx.Q.LoadHolds(ctx, tx.Key, effects))
	holds := map[string]*record.Hold{}
	for _, hold := range holdsOf(records) {
		holds[hold.Transition.Effect.Effect] = hold
	}
	return holds, err
}

// OpenHolds returns the records of the effects' transitions that are held in some projects, oldest first.
func OpenHolds(ctx context.Context, q *db.Queries, projects ...string) ([]*record.Hold, error) {
	records, err := decode(q.LoadOpenHolds(ctx, projects))
	return holdsOf(records), err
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

type storedRow = struct {
	Entry int64
	Kind  string
	Body  []byte
}

// decode returns the distinct records of a query whose rows are in the ledger's order.
func decode[Row ~storedRow](rows []Row, err error) (records []record.Record, _ error) {
	if err != nil {
		return nil, err
	}
	for i, stored := range rows {
		row := storedRow(stored)
		if i > 0 && row.Entry == storedRow(rows[i-1]).Entry {
			continue
		}
		rec, err := record.Decode(record.Kind(row.Kind), row.Entry, row.Body)
		if err != nil {
			return nil, err
		}
		records = append(records, rec)
	}
	return records, nil
}
