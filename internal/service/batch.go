package service

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"assent/db"
	"assent/internal/rules/facts"
)

// errAlone says that a write's batch came to nothing, so it needs a transaction of its own.
var errAlone = errors.New("the write cannot be part of a batch")

// batches gathers the writes of one project and token that arrive while an earlier one is at work.
// They then share a transaction, which costs little more than one of them would. They run in it one
// after another, under the locks that each would have taken, and none is answered before the commit.
// If one fails, or its client leaves, each runs again alone.
type batches struct {
	mutex sync.Mutex
	// waiting has a key for as long as a batch of it is at work.
	waiting map[inProject][]*batched
}

type batched struct {
	*write
	// Either it is told how its batch ended, or it is given the next to run.
	ended chan error
	lead  chan []*batched
}

// mayJoin leaves out what needs the exclusive lock, and people, whose writes lock a row of their own.
func (w *write) mayJoin() bool { return w.SmallFile != "" && w.Shared && w.caller.Person == nil }

func (s *Service) inBatch(ctx context.Context, w *write) error {
	key, me := inProject{w.project, w.caller.tokenID()}, &batched{w, make(chan error, 1), make(chan []*batched, 1)}
	s.batches.join(key, me)
	var batch []*batched
	for gone := ctx.Done(); batch == nil; gone = nil {
		select {
		case err := <-me.ended:
			return err
		case batch = <-me.lead:
		case <-gone:
			if s.batches.leave(key, me) {
				return ctx.Err()
			}
		}
	}

	handOn, others := sync.OnceFunc(func() { s.batches.handOn(key) }), errAlone // also after a panic
	defer func() {
		handOn()
		for _, other := range batch[1:] {
			other.ended <- others
		}
	}()
	err := db.In(ctx, s.pool, db.Writing, func(conn *db.Tx) error {
		defer handOn() // the next need not wait for this one's commit
		return s.performAll(ctx, conn, batch)
	})
	switch {
	case err == nil:
		others = nil
	case len(batch) > 1 && !errors.Is(err, errAlone):
		for _, w := range batch {
			w.keyed.outwait() // a connection that was dropped may hold their locks for a moment
		}
		return errAlone
	}
	return err
}

// performAll waits for no revision's lock, so that one that is busy holds up no other.
func (s *Service) performAll(ctx context.Context, conn *db.Tx, batch []*batched) error {
	var locks []string
	// Files are stored in one order, so that no two transactions each wait for one of the other's.
	for _, w := range slices.SortedFunc(slices.Values(batch), func(a, b *batched) int { return strings.Compare(a.SmallFile, b.SmallFile) }) {
		if err := w.Before(conn); err != nil {
			return err
		}
		locks = append(locks, w.subjectLock())
		if w.keyed != nil {
			if slices.Contains(locks, w.keyed.lockName()) {
				return errAlone // neither would see the other's reply
			}
			locks = append(locks, w.keyed.lockName())
		}
	}
	var locked []bool
	conn.TryWithinAhead(&locked, batch[0].projectLock(), locks)
	seen := map[string]bool{}
	for _, w := range batch {
		w.keyed.lookAhead(conn)
		if !seen[w.Revision] { // a later one must see what the first has added
			w.ahead, seen[w.Revision] = s.lookAhead(conn, w.project, w.Revision), true
		}
	}
	conn.ReserveEntries(usualRecords * len(batch))
	group, err := s.group(ctx, conn, batch[0].caller, []string{batch[0].project})
	if err != nil {
		return err
	}
	if !slices.Equal(locked, []bool{true}) {
		return errAlone
	}
	for _, w := range batch {
		if err := w.perform(group[0].fresh()); err != nil {
			return err
		}
	}
	return nil
}

// fresh copies a transaction that has only read the terms. They cannot change under the shared lock.
func (tx *Tx) fresh() *Tx {
	another := *tx
	another.Project = &facts.Project{Definitions: maps.Clone(tx.Definitions)}
	another.fill(nil)
	return &another
}

func (b *batches) join(key inProject, me *batched) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if others, atWork := b.waiting[key]; atWork {
		b.waiting[key] = append(others, me)
	} else {
		b.waiting[key] = nil
		me.lead <- []*batched{me}
	}
}

// leave reports false if the write is already part of a batch.
func (b *batches) leave(key inProject, me *batched) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	at := slices.Index(b.waiting[key], me)
	if at >= 0 {
		b.waiting[key] = slices.Delete(b.waiting[key], at, at+1)
	}
	return at >= 0
}

// handOn has the first of those who wait run them all.
func (b *batches) handOn(key inProject) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if next := b.waiting[key]; len(next) == 0 {
		delete(b.waiting, key)
	} else {
		b.waiting[key] = nil
		next[0].lead <- next
	}
}
