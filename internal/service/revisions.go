package service

import (
	"context"
	"slices"

	"assent/db"
	"assent/internal/model/record"
)

// A chain is a revision's records from its first up to some entry.
type chain struct {
	records []record.Record
	size    int
}

func (c *chain) last() mark {
	if len(c.records) == 0 {
		return mark{}
	}
	return markOf(c.records[len(c.records)-1])
}

// ownRevision is a revision on its way from what was remembered of it to what this transaction sees.
type ownRevision struct {
	inProject
	known *chain
	// confirmed is set once the database has shown the last entry that is known.
	confirmed bool
	newer     chain
	asked     []string // the contracts that have a question about it
}

func (s *Service) remembered(project, revision string) *ownRevision {
	r, ok := &ownRevision{inProject: inProject{project, revision}}, false
	if r.known, ok = s.revisions.Get(r.inProject); !ok {
		r.known, r.confirmed = &chain{}, true
	}
	return r
}

func (g Group) caughtUp(ctx context.Context, names []string) ([]*ownRevision, error) {
	all := make([]*ownRevision, 0, len(g)*len(names))
	for _, tx := range g {
		for _, name := range names {
			all = append(all, tx.service.remembered(tx.Key, name))
		}
	}
	return all, catchUp(ctx, g[0].Q, all)
}

// revisions returns, by project, the records of some revisions, and the contracts that have a question about one.
func (g Group) revisions(ctx context.Context, names []string) (records map[string][]record.Record, asked map[string][]string, err error) {
	all, err := g.caughtUp(ctx, names)
	if err != nil {
		return nil, nil, err
	}
	// What is known may be later than this snapshot, or of a transaction that has not committed or never will.
	var unseen []*ownRevision
	for _, r := range all {
		if !r.confirmed {
			*r = ownRevision{inProject: r.inProject, known: &chain{}}
			unseen = append(unseen, r)
		}
	}
	if err := catchUp(ctx, g[0].Q, unseen); err != nil {
		return nil, nil, err
	}
	records, asked = map[string][]record.Record{}, map[string][]string{}
	for _, r := range all {
		if len(r.newer.records) > 0 {
			r.known = &chain{slices.Concat(r.known.records, r.newer.records), r.known.size + r.newer.size}
			g[0].service.revisions.Put(r.inProject, r.known, r.known.size)
		}
		records[r.project], asked[r.project] = append(records[r.project], r.known.records...), append(asked[r.project], r.asked...)
	}
	return records, asked, nil
}

// catchUp fetches what follows the known part of each revision, in one query.
func catchUp(ctx context.Context, q *db.Queries, some []*ownRevision) error {
	if len(some) == 0 {
		return nil
	}
	rows, err := q.LoadRevisions(ctx, Map(some, func(r *ownRevision) string { return r.project }),
		Map(some, func(r *ownRevision) string { return r.name }), Map(some, func(r *ownRevision) int64 { return r.known.last().entry }))
	if err != nil {
		return err
	}
	for _, row := range rows {
		switch r := some[row.Place-1]; {
		case row.Entry == 0:
			r.asked = append(r.asked, row.Name)
		case row.Body == nil:
			r.confirmed = r.known.last() == mark{row.Entry, row.Name}
		default:
			rec, err := record.Decode(record.Kind(row.Kind), row.Entry, row.Body)
			if err != nil {
				return err
			}
			r.newer = chain{append(r.newer.records, share(rec)), r.newer.size + len(row.Body)}
		}
	}
	return nil
}
