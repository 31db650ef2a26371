package views

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/model/record"
	"assent/internal/service"
)

// mostPageBytes bounds the records in one part of the list. A larger record makes a part by itself.
const mostPageBytes = 4 << 20

// searchBatch is how many entries a search reads at a time.
const searchBatch = 2000

var endOfTime = time.Date(10001, time.January, 1, 0, 0, 0, 0, time.UTC)

// Entries lists the project's records as the ledger keeps them, newest first.
func (o Ops) Entries(ctx context.Context, caller service.Caller, in api.ListEntries) (api.List[api.Entry], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Entry], error) {
		for _, kind := range in.Kinds {
			if !record.Kind(kind).Known() {
				return api.List[api.Entry]{}, problem.Field("kind", "no record is of the kind %.120q; some are grant, commitment, evidence and release", kind)
			}
		}
		until, within, err := entriesWithin(ctx, tx, in.Since, in.Before)
		if err != nil {
			return api.List[api.Entry]{}, err
		}
		text, err := newTextSearch(ctx, tx, in.Search)
		if err != nil {
			return api.List[api.Entry]{}, err
		}
		search := service.Search{Kinds: in.Kinds, Sifts: in.Search+in.By+in.Record != "", Within: within}
		found, next, err := service.SearchPage(ctx, tx, in.Paging, search, func(w service.Window) ([]toldEntry, error) {
			return findEntries(ctx, tx, text, db.ListEntriesParams{
				Project: tx.Key, Kinds: append([]string{}, in.Kinds...), After: w.After, Before: w.Before, Most: w.Most, MostBytes: mostPageBytes,
				Actor: strings.TrimSpace(in.By), Record: strings.TrimSpace(in.Record), Timed: search.Within != nil, Since: in.Since, Until: until,
			})
		}, func(e toldEntry) int64 { return e.position })
		if cut := slices.IndexFunc(found, func(e toldEntry) bool { return e.Record == nil }); cut > 0 {
			found, next = found[:cut], service.Cursor(found[cut].position+1)
		}
		return api.List[api.Entry]{Items: service.Map(found, func(e toldEntry) api.Entry { return e.Entry }), Next: next}, err
	})
}

// entriesWithin returns the end of a period, and the entries that bound it. Those are nil if it has no limits.
func entriesWithin(ctx context.Context, tx *service.Tx, since, before time.Time) (time.Time, *db.GetEntriesAroundRow, error) {
	until := cmp.Or(before, endOfTime)
	if until.Before(since) {
		return until, nil, problem.Field("before", "this is earlier than since, so no entry could match")
	}
	if since.IsZero() && before.IsZero() {
		return until, nil, nil
	}
	around, err := tx.Q.GetEntriesAround(ctx, tx.Key, since, until)
	return until, &around, err
}

// findEntries returns the entries that pass the query's filters and match a search. Sentences are not stored, so a
// search reads its window in batches. If the bytes run out first, the last entry is empty, and marks where to go on.
func findEntries(ctx context.Context, tx *service.Tx, search textSearch, query db.ListEntriesParams) (found []toldEntry, _ error) {
	wanted, size := int(query.Most), 0
	if search.text != "" {
		query.Most = searchBatch
	}
	for {
		rows, err := tx.Q.ListEntries(ctx, query)
		if err != nil {
			return nil, err
		}
		read := lists.Filter(rows, func(row db.ListEntriesRow) bool { return row.Body != nil })
		matching, err := tell(ctx, tx, read, search)
		if err != nil {
			return nil, err
		}
		for _, entry := range matching {
			size += len(entry.Record)
			if size > mostPageBytes && len(found) > 0 {
				return append(found, toldEntry{position: entry.position}), nil
			}
			found = append(found, entry)
			if len(found) == wanted {
				return found, nil
			}
		}
		switch {
		case len(read) == len(rows) && len(rows) < int(query.Most):
			return found, nil
		case search.text == "":
			return append(found, toldEntry{position: rows[len(read)].ID}), nil
		}
		query.Before = read[len(read)-1].ID
	}
}

// Entry returns any record of the project by its id, as the ledger keeps it.
func (o Ops) Entry(ctx context.Context, caller service.Caller, in api.ByID) (api.Entry, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Entry, error) {
		row, err := tx.Q.GetEntry(ctx, tx.Key, in.ID)
		if err != nil {
			return api.Entry{}, service.Found(err, "record", in.ID)
		}
		told, err := tell(ctx, tx, []db.ListEntriesRow{db.ListEntriesRow(row)}, textSearch{})
		if err != nil {
			return api.Entry{}, err
		}
		entry := told[0].Entry
		erasure, err := tx.Q.GetErasure(ctx, tx.Key, in.ID)
		if errors.Is(err, pgx.ErrNoRows) {
			return entry, nil
		}
		entry.Erased = service.Erased(erasure)
		return entry, err
	})
}
