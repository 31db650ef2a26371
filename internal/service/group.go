package service

import (
	"context"

	"assent/db"
	"assent/internal/base/problem"
	"assent/internal/store"
)

// Group is several projects on one snapshot, so that reading them all takes no more queries than reading one.
type Group []*Tx

// ReadGroup is Read for those of some projects in which the caller has a role.
func ReadGroup[T any](ctx context.Context, s *Service, caller Caller, projects []string, op func(*db.Queries, Group) (T, error)) (out T, err error) {
	err = db.In(ctx, s.pool, db.Snapshot, func(conn *db.Tx) error {
		all, err := s.store.Open(ctx, conn, projects...)
		if err != nil {
			return err
		}
		var entered Group
		for _, opened := range all {
			tx, err := s.enter(ctx, conn, opened, caller, false)
			if err == nil {
				entered = append(entered, tx)
			} else if !problem.Is(err, problem.NotFound) {
				return err
			}
		}
		out, err = op(db.New(conn), entered)
		return err
	})
	return out, err
}

// Keys lists the projects' keys.
func (g Group) Keys() []string { return Map(g, func(tx *Tx) string { return tx.Key }) }

// Load gives each project whatever it has of some contracts, revisions and outlines, in place of what it had.
func (g Group) Load(ctx context.Context, keys, revisions, outlines []string) error {
	return store.Group(Map(g, func(tx *Tx) *store.Tx { return tx.Tx })).Load(ctx, keys, revisions, outlines)
}
