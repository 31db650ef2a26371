package service

import (
	"context"
	"time"

	"assent/db"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// terms is what every operation needs of a project: its policy, and who may do what.
type terms struct {
	records []record.Record
	size    int
}

// group returns a transaction for each project, with its policy and grants, and one timestamp.
func (s *Service) group(ctx context.Context, conn *db.Tx, projects []string) (Group, error) {
	q := db.New(conn)
	now, seen, err := projectHeads(ctx, q, projects)
	if err != nil {
		return nil, err
	}
	var unknown Group
	all := Map(projects, func(project string) *Tx {
		tx := &Tx{
			Q: q, Key: project, Now: now, service: s, conn: conn, last: &mark{seen[project].Entry, seen[project].RecordID},
			stirred: seen[project].Stir, Project: &facts.Project{Definitions: map[string]*contract.Definition{}},
		}
		var known bool
		if tx.terms, known = s.terms.Get(tx.asOf("")); !known {
			if tx.terms = &(terms{}); tx.last.entry != 0 {
				unknown = append(unknown, tx)
			}
		}
		return tx
	})
	if err := unknown.fetchTerms(ctx); err != nil {
		return nil, err
	}
	for _, tx := range all {
		tx.fill(nil)
	}
	return all, nil
}

// projectHeads reads the clock, and the last entry of the terms of those projects that exist.
func projectHeads(ctx context.Context, q *db.Queries, projects []string) (now time.Time, heads map[string]db.GetProjectHeadsRow, err error) {
	rows, err := q.GetProjectHeads(ctx, projects)
	if err == nil && len(rows) == 0 {
		now, err = q.Now(ctx)
	}
	heads = map[string]db.GetProjectHeadsRow{}
	for _, row := range rows {
		now, heads[row.Project] = row.Now, row
	}
	return now.UTC(), heads, err
}

func (g Group) fetchTerms(ctx context.Context) error {
	if len(g) == 0 {
		return nil
	}
	rows, err := g[0].Q.LoadProjects(ctx, g.Keys(), Map(g, func(tx *Tx) int64 { return tx.last.entry }))
	if err != nil {
		return err
	}
	owners := map[string]*Tx{}
	for _, tx := range g {
		owners[tx.Key] = tx
	}
	err = eachRecord(rows, func(rec record.Record, size int) {
		its := owners[rec.Head().Project].terms
		its.records, its.size = append(its.records, share(rec)), its.size+size
	})
	if err != nil {
		return err
	}
	for _, tx := range g {
		tx.service.terms.Put(tx.asOf(""), tx.terms, tx.terms.size)
	}
	return nil
}

// addPromised adds to each project's keys those of its contracts that were released and are not retired.
func (g Group) addPromised(ctx context.Context, keys map[string][]string) error {
	cache, promised := g[0].service.promised, map[string][]string{}
	var unknown Group
	for _, tx := range g {
		if known, ok := cache.Get(tx.asOf("")); ok {
			keys[tx.Key] = append(keys[tx.Key], known...)
		} else {
			unknown = append(unknown, tx)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	rows, err := g[0].Q.ListPromised(ctx, unknown.Keys())
	if err != nil {
		return err
	}
	for _, row := range rows {
		promised[row.Project] = append(promised[row.Project], row.Contract)
	}
	for _, tx := range unknown {
		cache.Put(tx.asOf(""), promised[tx.Key], 32*len(promised[tx.Key]))
		keys[tx.Key] = append(keys[tx.Key], promised[tx.Key]...)
	}
	return nil
}

// contractRecords is empty for a contract that the project lacks.
type contractRecords struct {
	records  []record.Record
	versions []*record.Version
	size     int
}

// addContracts adds to each project's records those of some contracts, and of all that they include.
func (g Group) addContracts(ctx context.Context, records map[string][]record.Record, keys map[string][]string) error {
	seen := map[inProject]bool{}
	for {
		var level []ownContract
		for _, tx := range g {
			for _, key := range keys[tx.Key] {
				if name := (inProject{tx.Key, key}); !seen[name] {
					level, seen[name] = append(level, ownContract{tx: tx, key: key}), true
				}
			}
		}
		if len(level) == 0 {
			return nil
		}
		if err := g.findContracts(ctx, level); err != nil {
			return err
		}
		if err := g.define(ctx, level); err != nil {
			return err
		}
		keys = map[string][]string{}
		for _, c := range level {
			records[c.tx.Key] = append(records[c.tx.Key], c.records...)
			for _, version := range c.versions {
				for _, pin := range c.tx.Definitions[version.ID].Pins() {
					keys[c.tx.Key] = append(keys[c.tx.Key], pin.Contract)
				}
			}
		}
	}
}

type ownContract struct {
	tx  *Tx
	key string
	*contractRecords
}

func (g Group) findContracts(ctx context.Context, some []ownContract) error {
	cache, unknown := g[0].service.contracts, map[inProject]*ownContract{}
	var projects, keys []string
	for i := range some {
		c, known := &some[i], false
		if c.contractRecords, known = cache.Get(c.tx.asOf(c.key)); !known {
			c.contractRecords, unknown[inProject{c.tx.Key, c.key}] = &contractRecords{}, c
			projects, keys = append(projects, c.tx.Key), append(keys, c.key)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	rows, err := g[0].Q.LoadContracts(ctx, union(nil, projects), union(nil, keys))
	if err != nil {
		return err
	}
	for _, row := range rows {
		c := unknown[inProject{row.Project, row.Contract}]
		if c == nil {
			continue
		}
		rec, err := record.Decode(record.Kind(row.Kind), row.Entry, row.Body)
		if err != nil {
			return err
		}
		c.records, c.size = append(c.records, share(rec)), c.size+len(row.Body)
		if version, ok := rec.(*record.Version); ok {
			c.versions = append(c.versions, version)
		}
	}
	for _, c := range unknown {
		cache.Put(c.tx.asOf(c.key), c.contractRecords, c.size)
	}
	return nil
}

// define finds the definition of each version of some contracts, and fetches those that were never parsed.
func (g Group) define(ctx context.Context, some []ownContract) error {
	cache, owners := g[0].service.definitions, map[string]*Tx{}
	var missing []string
	for _, c := range some {
		for _, version := range c.versions {
			if definition, ok := cache.Get(version.Digest); ok {
				c.tx.Definitions[version.ID] = definition
			} else if c.tx.Definitions[version.ID] == nil {
				missing, owners[version.ID] = append(missing, version.ID), c.tx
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
		cache.Put(version.Digest, definition, len(version.Document))
	}
	return nil
}
