package service

import (
	"context"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/record"
)

// MostSearched is how many records one part of a list looks through, if it must read each to tell whether it matches.
const MostSearched = 20_000

// A Search says which of a project's records a list reads.
type Search struct {
	Kinds []string // or all
	// Sifts is set if the list is narrowed in a way that no index serves.
	Sifts bool
	// Within bounds the entries, if it is given.
	Within *db.GetEntriesAroundRow
}

// Among returns the search of a list of one kind.
func Among(kind record.Kind, sifts bool) Search {
	return Search{Kinds: []string{string(kind)}, Sifts: sifts}
}

// SearchPage is Page for a list that grows with a project's history. A part may be short, or empty, and still have a next.
func SearchPage[Row any](ctx context.Context, tx *Tx, paging api.Paging, s Search, fetch func(Window) ([]Row, error), entry func(Row) int64) ([]Row, *string, error) {
	if err := tx.Queue().PlanByArguments(ctx); err != nil {
		return nil, nil, err
	}
	var floor int64
	rows, next, err := Page(paging, func(w Window) (_ []Row, err error) {
		if s.Within != nil {
			w.After, w.Before = s.Within.After, min(w.Before, s.Within.Before)
		}
		if s.Sifts {
			floor, err = tx.Q.GetSearchFloor(ctx, db.GetSearchFloorParams{
				Project: tx.Key, Kinds: append([]string{}, s.Kinds...), After: w.After, Before: w.Before, Most: MostSearched,
			})
			if err != nil {
				return nil, err
			}
		}
		w.After = max(w.After, floor)
		return fetch(w)
	}, entry)
	if err == nil && next == nil && floor > 0 {
		next = new(*Cursor(floor + 1) + api.Unsearched)
	}
	return rows, next, err
}
