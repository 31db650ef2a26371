package service

import (
	"maps"
	"slices"

	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/store/cache"
)

// memory saves fetching and decoding what cannot have changed. It never says what is current: each
// transaction asks the database for the last entry of every topic that it reads, and takes from here
// only what ends in that very entry. So nothing expires, and servers need not tell each other anything.
//
// What it holds is shared by all transactions, and nothing may change it. Sizes are those of the JSON,
// and the process takes about five times as much.
type memory struct {
	terms     *cache.Cache[asOf, *terms]
	promised  *cache.Cache[asOf, []string]
	contracts *cache.Cache[asOf, *contractRecords]
	revisions *cache.Cache[inProject, *chain]
	// candidates says only where to look for one.
	candidates *cache.Cache[inProject, *record.Candidate]
	// settled holds the stir after which each project's held transitions were last found in date.
	settled *cache.Cache[string, string]
	// Versions are parsed once: by digest for contracts, by id for policies.
	definitions *cache.Cache[string, *contract.Definition]
	policies    *cache.Cache[string, *policy.Policy]
}

func newMemory() memory {
	const megabyte = 1 << 20
	return memory{
		terms: cache.New[asOf, *terms](2 * megabyte), promised: cache.New[asOf, []string](megabyte), contracts: cache.New[asOf, *contractRecords](4 * megabyte),
		revisions: cache.New[inProject, *chain](4 * megabyte), candidates: cache.New[inProject, *record.Candidate](3 * megabyte / 2),
		settled:     cache.New[string, string](megabyte / 2),
		definitions: cache.New[string, *contract.Definition](4 * megabyte), policies: cache.New[string, *policy.Policy](3 * megabyte),
	}
}

func (m memory) keepCandidate(c *record.Candidate) {
	size := len(c.Revision) + len(c.Digest)
	for _, text := range slices.Concat(c.Capabilities, slices.Collect(maps.Keys(c.Assumptions)), slices.Collect(maps.Values(c.Assumptions))) {
		size += len(text)
	}
	m.candidates.Put(inProject{c.Project, c.ID}, c, size)
}

// A mark names an entry. The record's random id tells it from one with the same number in a
// database that was put back to an earlier day.
type mark struct {
	entry  int64
	record string
}

func markOf(rec record.Record) mark { return mark{rec.Head().Entry, rec.Head().ID} }

type inProject struct{ project, name string }

// asOf names a part of a project's terms, as it was when an entry was their last.
type asOf struct {
	inProject
	last mark
}

func (tx *Tx) asOf(name string) asOf { return asOf{inProject{tx.Key, name}, *tx.last} }
