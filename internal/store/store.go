// Package store loads a project's records into a transaction, and appends new ones.
//
// It caches decoded records, under one invariant: the cache never says what is current. Records that the
// gate reads belong to streams, one for a project's terms and one for each revision. A stream is only
// appended to, under one lock, so its position (its last entry) identifies its whole content. Every
// transaction asks the database for the position of each stream that it reads, and uses only what was
// cached at that position. So nothing expires or is invalidated, servers need not talk to each other,
// and what a transaction cached before it rolled back is never used.
//
// Cached records are shared by all transactions. Never change a loaded record.
package store

import (
	"time"

	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/store/cache"
)

// Store holds one server's caches.
type Store struct {
	terms     *cache.Cache[termsKey, batch]
	promised  *cache.Cache[termsKey, []string]
	contracts *cache.Cache[termsKey, batch]
	revisions *cache.Cache[revisionKey, revisionPart]
	// histories go by a family's first run. A family's effects are a stream too, of which the start may be cached.
	histories *cache.Cache[string, []record.BriefEffect]
	// These never change. Definitions go by digest, and policies by their record's id.
	definitions *cache.Cache[string, *contract.Definition]
	policies    *cache.Cache[string, *policy.Policy]
	candidates  *cache.Cache[candidateKey, *record.Candidate]
	pathWork    *cache.Cache[string, facts.PathWork]
	// clock turns the database's time into a transaction's. Only the demo's does more than change the zone.
	clock func(time.Time) time.Time
}

// New returns a store with empty caches. Their sizes count JSON, and the process takes about five times as much.
func New() *Store {
	const megabyte = 1 << 20
	return &Store{
		terms:       cache.New[termsKey, batch](2 * megabyte),
		promised:    cache.New[termsKey, []string](megabyte),
		contracts:   cache.New[termsKey, batch](4 * megabyte),
		revisions:   cache.New[revisionKey, revisionPart](5 * megabyte),
		histories:   cache.New[string, []record.BriefEffect](4 * megabyte),
		definitions: cache.New[string, *contract.Definition](4 * megabyte),
		policies:    cache.New[string, *policy.Policy](3 * megabyte),
		candidates:  cache.New[candidateKey, *record.Candidate](megabyte),
		pathWork:    cache.New[string, facts.PathWork](4 * megabyte),
		clock:       time.Time.UTC,
	}
}

// WithClock returns a store with the same caches, whose transactions read the time through a clock.
func (s *Store) WithClock(clock func(time.Time) time.Time) *Store {
	other := *s
	other.clock = func(now time.Time) time.Time { return clock(now).UTC() }
	return &other
}

// A position is a stream's last entry. The record's random id tells it from an entry with the same
// number in a database that was restored from a backup.
type position struct {
	entry  int64
	record string
}

func positionOf(rec record.Record) position { return position{rec.Head().Entry, rec.Head().ID} }

// A batch is some decoded records, oldest first, with the size of their JSON.
type batch struct {
	records []record.Record
	size    int
}

func (b *batch) add(kind string, entry int64, body []byte) error {
	rec, err := record.Decode(record.Kind(kind), entry, body)
	if err != nil {
		return err
	}
	b.records = append(b.records, share(rec))
	b.size += len(body)
	return nil
}

func (b *batch) position() position {
	if len(b.records) == 0 {
		return position{}
	}
	return positionOf(b.records[len(b.records)-1])
}
