package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/model/reason"
)

// afterRevisions returns a dry run that reuses two checks, in a project where so many revisions each
// have a report and evidence. One check's inputs never changed, and the other's were last seen on the first.
func afterRevisions(b *testing.B, s *server, revisions int) func() {
	b.Helper()
	p := s.newProject(b)
	p.agree(orders, inFolders("totals", "dates"))
	var first, last api.Candidate
	for i := range revisions {
		last = p.passed(p.submit(orders), "totals", "dates")
		p.ci.report(last, withInputs(changesSince(anyBaseline, "notes.txt"), fmt.Sprint("totals=", i), "dates=0")).ok()
		if i == 0 {
			first = last
		}
	}
	c := p.having(p.submit(orders), "totals=0", "dates=0")
	p.wantReused(c, "totals", first)
	p.wantReused(c, "dates", last)
	return func() { p.ci.gate(c, production).held(reason.ApprovalRequired) }
}

// BenchmarkFindingReusableEvidence gives each size a database of its own, and asks them in turn.
func BenchmarkFindingReusableEvidence(b *testing.B) {
	var asks [2]func()
	var queries [2]int64
	for i, revisions := range []int{100, 10_000} {
		s, counter := startCountedServer(b)
		asks[i] = afterRevisions(b, s, revisions)
		queries[i] = counter.again(asks[i])
	}
	var took [2][]time.Duration
	for b.Loop() {
		for i, ask := range asks {
			start := time.Now()
			ask()
			took[i] = append(took[i], time.Since(start))
		}
	}
	median := func(all []time.Duration) time.Duration { return slices.Sorted(slices.Values(all))[len(all)/2] }
	ratio := float64(median(took[1])) / float64(median(took[0]))
	b.ReportMetric(ratio, "times-100-revisions")
	b.ReportMetric(median(took[1]).Seconds()*1000, "ms/dry-run")
	wantEqual(b, "the queries, against those after 100 revisions", queries[1], queries[0])
	wantTrue(b, fmt.Sprintf("it takes at most 1.5 times as long after 10,000 revisions, not %.2f", ratio), ratio <= 1.5)
}
