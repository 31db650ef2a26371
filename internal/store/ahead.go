package store

import (
	"context"
	"reflect"
	"slices"

	"assent/db"
)

// ahead holds the answers to queries that were sent before they were needed. On one snapshot a query has
// one answer, so it does not matter when it was asked.
type ahead struct {
	key revisionKey
	// revision is nil once it has been used.
	revision *revisionLoad
	// found is the answer to asked, if that is set.
	asked *db.FindOthersParams
	found []db.FindOthersRow
}

// OpenFor is Open for one project, in a transaction that will load a candidate's revision. On a snapshot, and if
// that revision is cached, the queries that its last load took go in the same round trip.
func (s *Store) OpenFor(ctx context.Context, conn *db.Tx, project, candidate string) (*Tx, error) {
	early := s.sendAhead(conn, candidateKey{project, candidate})
	group, err := s.Open(ctx, conn, project)
	if err != nil {
		return nil, err
	}
	group[0].ahead = early
	return group[0], nil
}

func (s *Store) sendAhead(conn *db.Tx, candidate candidateKey) *ahead {
	if conn.Mode != db.Snapshot || candidate.id == "" {
		return nil
	}
	located, ok := s.candidates.Get(candidate)
	if !ok {
		return nil
	}
	load := s.startLoad(revisionKey{candidate.project, located.Revision, whole})
	if len(load.cached.records) == 0 {
		return nil
	}
	early, loads := &ahead{key: load.revisionKey, revision: load, asked: load.cached.lastAsked}, []*revisionLoad{load}
	conn.QueueLoadRevisions(catchUpParams(loads), func(rows []db.LoadRevisionsRow) error { return takeRows(loads, rows) })
	if early.asked != nil {
		conn.QueueFindOthers(*early.asked, func(rows []db.FindOthersRow) error {
			early.found = rows
			return nil
		})
	}
	return early
}

// startLoad returns the load that was sent ahead, if it is of this revision, or else a new one.
func (tx *Tx) startLoad(key revisionKey) *revisionLoad {
	if tx.ahead == nil || tx.ahead.key != key || tx.ahead.revision == nil {
		return tx.store.startLoad(key)
	}
	load := tx.ahead.revision
	tx.ahead.revision = nil
	return load
}

// findOthers uses the answer that came ahead only if it is to the very same query.
func (tx *Tx) findOthers(ctx context.Context, in db.FindOthersParams) ([]db.FindOthersRow, error) {
	var asked *db.FindOthersParams
	if len(in.Keys)+len(in.Compared) > 0 {
		asked = &in
	}
	if early := tx.ahead; early != nil && slices.Contains(tx.loaded.revisions, early.key.name) {
		tx.ahead = nil
		if reflect.DeepEqual(asked, early.asked) {
			return early.found, nil
		}
		tx.store.noteAsked(early.key, asked)
	}
	if asked == nil {
		return nil, nil
	}
	return tx.Q.FindOthers(ctx, in)
}

// noteAsked keeps a query with its revision. A very large one would crowd out records to save a single round trip.
func (s *Store) noteAsked(key revisionKey, asked *db.FindOthersParams) {
	const mostKeys = 1000
	cached, ok := s.revisions.Get(key)
	if !ok || asked != nil && len(asked.Keys) > mostKeys {
		return
	}
	cached.lastAsked = asked
	size := cached.size
	if asked != nil {
		for _, text := range slices.Concat(asked.Keys, asked.Compared) {
			size += len(text)
		}
	}
	s.revisions.Put(key, cached, size)
}
