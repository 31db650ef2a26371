package store

import (
	"context"
	"maps"
	"slices"

	"assent/db"
	"assent/internal/model/record"
)

// A part says how much of a revision's stream is loaded.
type part int

const (
	whole part = iota
	// outline is what a list shows.
	outline
	// asSource is what the rules read of a revision whose results another may reuse or be compared with.
	asSource
	// asWitness is the same, but of the readings it has only attestations and controls.
	asWitness
)

// partsOf lists every kind in a revision's stream, with the parts that it is in besides the whole. A test fails if one is missing.
var partsOf = map[record.Kind][]part{
	"candidate":      {asSource, asWitness},
	"submission":     {outline, asSource, asWitness},
	"strike":         {outline, asSource, asWitness},
	"evidence":       {asSource, asWitness},
	"reading":        {asSource, asWitness},
	"classification": {asSource, asWitness},
	"report":         {asSource, asWitness},
	"paths":          {},
	"impact":         {outline, asSource, asWitness},
	"assessment":     {outline, asSource, asWitness},
	"transition":     {},
	"request":        {},
	"review":         {asSource, asWitness},
	"pull_requests":  {asSource, asWitness},
	"retraction":     {asSource, asWitness},
	"override":       {},
	"release":        {asSource, asWitness},
	"deployment":     {outline},
	"withdrawal":     {outline, asSource, asWitness},
	"restoration":    {outline, asSource, asWitness},
	"alert":          {},
}

// kindsIn holds each part's kinds as LoadRevisions takes them: with a space between, and none for the whole.
var kindsIn = func() (kinds [asWitness + 1]string) {
	for _, kind := range slices.Sorted(maps.Keys(partsOf)) {
		for _, p := range partsOf[kind] {
			kinds[p] += " " + string(kind)
		}
	}
	return kinds
}()

type revisionKey struct {
	project, name string
	part          part
}

// A revisionPart is what is cached of a revision.
type revisionPart struct {
	batch
	// upTo is a position of the whole stream at which the part had just these records, if one is known.
	upTo position
	// lastAsked is the query about other revisions that the last load led to. It is only a guess at the next one.
	lastAsked *db.FindOthersParams
}

// A revisionLoad brings what is cached of a revision up to what this transaction sees.
type revisionLoad struct {
	revisionKey
	cached revisionPart
	// upTo is the stream's position just before the load, if that is known.
	upTo position
	// confirmed is set once the database has shown that it has the last cached record.
	confirmed bool
	fetched   bool
	newer     batch
	asked     []string // the contracts that have a question about the revision
}

func (s *Store) startLoad(key revisionKey) *revisionLoad {
	cached, ok := s.revisions.Get(key)
	return &revisionLoad{revisionKey: key, cached: cached, confirmed: !ok}
}

// gatherRevisions adds the records of some revisions, and the contracts that have a question about a whole one.
func (g Group) gatherRevisions(ctx context.Context, loads []*revisionLoad, records byProject[record.Record], asked byProject[string]) error {
	if err := catchUp(ctx, g[0].Q, loads); err != nil {
		return err
	}
	// The cache may be ahead of this snapshot, or hold what a transaction never committed. Then start from nothing.
	var again []*revisionLoad
	for _, l := range loads {
		if !l.confirmed {
			*l = revisionLoad{revisionKey: l.revisionKey, upTo: l.upTo}
			again = append(again, l)
		}
	}
	if err := catchUp(ctx, g[0].Q, again); err != nil {
		return err
	}
	for _, l := range loads {
		if len(l.newer.records) > 0 || l.upTo.entry != 0 {
			l.cached = revisionPart{batch: batch{slices.Concat(l.cached.records, l.newer.records), l.cached.size + l.newer.size}}
			// Outside a snapshot, the stream may have grown since its position was read.
			if l.cached.position().entry <= l.upTo.entry {
				l.cached.upTo = l.upTo
			}
			g[0].store.revisions.Put(l.revisionKey, l.cached, l.cached.size)
		}
		records.add(l.project, l.cached.records...)
		asked.add(l.project, l.asked...)
	}
	return nil
}

// catchUp fetches what follows the cached records of each revision, in one query, unless that was sent ahead.
func catchUp(ctx context.Context, q *db.Queries, loads []*revisionLoad) error {
	loads = slices.DeleteFunc(slices.Clone(loads), func(l *revisionLoad) bool { return l.fetched })
	if len(loads) == 0 {
		return nil
	}
	rows, err := q.LoadRevisions(ctx, catchUpParams(loads))
	if err != nil {
		return err
	}
	return takeRows(loads, rows)
}

func catchUpParams(loads []*revisionLoad) (in db.LoadRevisionsParams) {
	for _, l := range loads {
		in.Projects = append(in.Projects, l.project)
		in.Revisions = append(in.Revisions, l.name)
		in.Known = append(in.Known, l.cached.position().entry)
		in.Kinds = append(in.Kinds, kindsIn[l.part])
		in.AllReadings = append(in.AllReadings, l.part != asWitness)
	}
	return in
}

func takeRows(loads []*revisionLoad, rows []db.LoadRevisionsRow) error {
	for _, l := range loads {
		l.fetched = true
	}
	for _, row := range rows {
		l := loads[row.Ordinal-1]
		switch {
		case row.Entry == 0:
			l.asked = append(l.asked, row.Name)
		case row.Body == nil:
			l.confirmed = l.cached.position() == position{row.Entry, row.Name}
		default:
			if err := l.newer.add(row.Kind, row.Entry, row.Body); err != nil {
				return err
			}
		}
	}
	return nil
}
