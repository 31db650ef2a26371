package service

import (
	"context"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/contract"
	"assent/internal/problem"
)

// Group is several projects on one snapshot, so that reading them all takes no more queries than
// reading one.
type Group []*Tx

// ReadGroup is Read for those of some projects in which the caller has a role.
func ReadGroup[T any](ctx context.Context, s *Service, caller Caller, projects []string, op func(*db.Queries, Group) (T, error)) (out T, err error) {
	err = pgx.BeginTxFunc(ctx, s.pool, snapshot, func(conn pgx.Tx) error {
		q := db.New(conn)
		all, err := s.group(ctx, q, projects)
		if err != nil {
			return err
		}
		var entered Group
		for _, tx := range all {
			if err := s.enter(ctx, tx, caller, false); err == nil {
				entered = append(entered, tx)
			} else if !problem.Is(err, problem.NotFound) {
				return err
			}
		}
		out, err = op(q, entered)
		return err
	})
	return out, err
}

// Keys lists the projects' keys.
func (g Group) Keys() []string { return Map(g, func(tx *Tx) string { return tx.Key }) }

// Load gives each project whatever it has of some contracts and revisions, in place of what it had.
func (g Group) Load(ctx context.Context, keys, revisions []string) error {
	return g.load(ctx, wanted{union(nil, keys), union(nil, revisions), []string{}})
}

func (g Group) load(ctx context.Context, want wanted) error {
	if len(g) == 0 {
		return nil
	}
	rows, err := g[0].Q.LoadRecords(ctx, db.LoadRecordsParams{Projects: g.Keys(), Contracts: want.contracts, Revisions: want.revisions, Outlines: want.outlines})
	if err != nil {
		return err
	}
	records, err := decodeRows(rows)
	if err != nil {
		return err
	}
	for _, tx := range g {
		tx.loaded = want
		tx.fill(records[tx.Key])
	}
	if err := g.define(ctx); err != nil {
		return err
	}
	return g.loadOthers(ctx, want.revisions, records)
}

// define finds the definition of every loaded version, and fetches those that were never parsed.
func (g Group) define(ctx context.Context) error {
	cache, owners := g[0].service.definitions, map[string]*Tx{}
	var missing []string
	for _, tx := range g {
		for _, records := range tx.Records.Contracts {
			for _, version := range records.Versions {
				if definition, ok := cache.Get(version.Digest); ok {
					tx.Definitions[version.ID] = definition
				} else if tx.Definitions[version.ID] == nil {
					missing, owners[version.ID] = append(missing, version.ID), tx
				}
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	versions, err := g[0].Q.LoadVersions(ctx, missing)
	if err != nil {
		return err
	}
	for _, version := range versions {
		definition, err := contract.Load(version.Document)
		if err != nil {
			return err
		}
		owners[version.ID].Definitions[version.ID] = definition
		cache.Add(version.Digest, definition)
	}
	return nil
}
