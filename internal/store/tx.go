package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"assent/db"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/store/ledger"
)

// Tx is one project within a database transaction, with that transaction's one timestamp.
type Tx struct {
	// Project holds the policy and the grants, and whatever has been loaded or stored.
	*facts.Project
	Q   *db.Queries
	Key string
	Now time.Time

	store *Store
	conn  *db.Tx
	terms []record.Record
	// position is that of the terms. It moves as this transaction, or a fork of it, adds to them.
	position *position
	// only is set under the project's shared lock, to the one stream whose lock is held.
	only   *record.Stream
	loaded selection
	others others
	ahead  *ahead
	stored []record.Record
}

// Group is several projects in one transaction, so that loading all takes no more queries than loading one.
type Group []*Tx

// Open reads the clock, and the policy and grants of some projects. One that does not exist has none.
func (s *Store) Open(ctx context.Context, conn *db.Tx, projects ...string) (Group, error) {
	if len(projects) == 0 {
		return nil, nil
	}
	q := db.New(conn)
	heads, err := q.GetProjectHeads(ctx, projects)
	if err != nil {
		return nil, err
	}
	group := make(Group, len(heads))
	for i, head := range heads {
		group[i] = &Tx{
			Project: &facts.Project{Definitions: map[string]*contract.Definition{}},
			Q:       q, Key: head.Project, Now: s.clock(heads[0].Now),
			store: s, conn: conn, position: &position{head.Entry, head.RecordID},
		}
	}
	return group, group.loadTerms(ctx)
}

// Fork returns the same transaction with only the terms loaded. What either loads stays its own.
func (tx *Tx) Fork() *Tx {
	fork := *tx
	fork.loaded, fork.others, fork.ahead = selection{}, others{}, nil
	fork.reset(nil)
	return &fork
}

// Queue is Q for a statement that gives nothing back, which then costs no round trip of its own.
func (tx *Tx) Queue() *db.Queries { return tx.conn.Queue() }

// NewID returns an id for a record, for when another must name it before it is stored.
func (*Tx) NewID(rec record.Record) string {
	return string(record.KindOf(rec)) + "_" + strings.ToLower(rand.Text()[:20])
}

// Confine makes Store refuse the records of any other stream, whose lock this transaction lacks.
func (tx *Tx) Confine(stream record.Stream) { tx.only = &stream }

// Store appends records that say whose they are, and adds them to what is loaded.
func (tx *Tx) Store(ctx context.Context, records ...record.Record) error {
	if len(records) == 0 {
		return nil
	}
	for _, rec := range records {
		head := rec.Head()
		head.Kind, head.Project, head.At = record.KindOf(rec), tx.Key, tx.Now
		if head.ID == "" {
			head.ID = tx.NewID(rec)
		}
		if stream := record.StreamOf(rec); stream != "" && tx.only != nil && stream != *tx.only {
			return fmt.Errorf("a %s is written without the lock of its stream, %q", head.Kind, stream)
		}
	}
	if err := ledger.Append(ctx, tx.conn, tx.Key, records...); err != nil {
		return err
	}
	for _, rec := range records {
		tx.add(rec)
		if err := tx.index(ctx, rec); err != nil {
			return err
		}
	}
	return nil
}

// add makes a record that was just stored part of what is loaded.
func (tx *Tx) add(rec record.Record) {
	if record.StreamOf(rec) == record.Terms {
		*tx.position = positionOf(rec)
	}
	switch rec.(type) {
	case *record.Policy, *record.Forge, *record.Grant, *record.Revocation:
		// No later load fetches these again. The list may be the cache's, so it is copied.
		tx.terms = append(slices.Clip(tx.terms), rec)
	}
	tx.Records.Add(rec)
	tx.stored = append(tx.stored, rec)
}

// Stored returns what Store has appended.
func (tx *Tx) Stored() []record.Record { return tx.stored }

type candidateKey struct{ project, id string }

// LocateCandidate returns a candidate as it was made, to say which revision to load. Only that
// revision's records show that it is still stored.
func (tx *Tx) LocateCandidate(ctx context.Context, id string) (*record.Candidate, error) {
	key := candidateKey{tx.Key, id}
	if c, ok := tx.store.candidates.Get(key); ok {
		return c, nil
	}
	c, err := tx.Q.GetCandidate(ctx, tx.Key, id)
	if err != nil {
		return nil, err
	}
	size := len(c.Revision) + len(c.Digest)
	for _, text := range slices.Concat(c.Capabilities, slices.Collect(maps.Keys(c.Assumptions)), slices.Collect(maps.Values(c.Assumptions))) {
		size += len(text)
	}
	tx.store.candidates.Put(key, c, size)
	return c, nil
}
