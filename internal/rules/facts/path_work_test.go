package facts_test

import (
	"testing"

	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

type countingCache struct {
	kept map[string]facts.PathWork
	puts int
}

func (c *countingCache) Get(key string) (facts.PathWork, bool) {
	work, known := c.kept[key]
	return work, known
}

func (c *countingCache) Put(key string, work facts.PathWork, _ int) {
	c.kept[key] = work
	c.puts++
}

func TestPathsAreReadOnceAndNeverServeOtherFacts(t *testing.T) {
	l, c := built(t, totals, "scope: {write: [orders/**]}")
	c.Changed("billing/a")
	cache := &countingCache{kept: map[string]facts.PathWork{}}
	var revision *record.Revision
	for _, only := range l.Records.Revisions {
		revision = only
	}
	outside := func() (count int) { // as a new transaction would
		p := &facts.Project{Records: l.Records, Policy: l.Policy, Definitions: l.Definitions, PathCache: cache}
		candidate := revision.Candidates[0]
		subject := record.ReleaseSubject{Candidate: candidate.ID, Revision: candidate.Revision}
		for _, paths := range p.Build(facts.Subject{ReleaseSubject: subject, Environment: production, DryRun: true}).Diff.Outside {
			count += paths.Count
		}
		return count
	}

	paths := revision.Paths
	revision.Paths = nil
	want(t, "with only a part of the revision loaded", outside(), "0")
	revision.Paths = paths
	want(t, "once it is loaded whole", outside(), "1")
	puts := cache.puts
	want(t, "asked again", outside(), "1")
	want(t, "the work that this took", cache.puts-puts, "0")
	c.Changed("billing/b")
	want(t, "after another report", outside(), "2")
}
