package bench_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "assent/e2e/harness"
)

// BenchmarkInboxWithALargeChange reads the inboxes of two reviewers in turn. Each has a held release whose paths
// all lie outside a scope of 200 patterns.
func BenchmarkInboxWithALargeChange(b *testing.B) {
	const rounds = 101
	s := StartPrivateServer(b, "--rate-limit", "1000000")
	var patterns []string
	for i := range 200 {
		patterns = append(patterns, fmt.Sprintf("**/{x,y,z}%d/**/*.{ts,js,go}", i))
	}
	reviewers := Pluck([]int{10, 10_000}, func(paths int) *Caller {
		p := s.NewProject(b)
		c := p.Tested(WritingOnly(patterns...))
		p.CI.Report(c, ChangesSince(AnyBaseline, Numbered("vendor/lib/", paths)...)).OK()
		p.CI.Request(c, Production).OK()
		return p.Reviewer
	})
	times := make([][]time.Duration, len(reviewers))
	for range rounds {
		for i, reviewer := range reviewers {
			start := time.Now()
			items := reviewer.Inbox()
			times[i] = append(times[i], time.Since(start))
			WantTrue(b, "the release is in the inbox", len(items) > 0)
		}
	}
	small, large := slices.Sorted(slices.Values(times[0]))[rounds/2], slices.Sorted(slices.Values(times[1]))[rounds/2]
	ratio := float64(large) / float64(small)
	b.ReportMetric(float64(large), "ns/op")
	b.ReportMetric(ratio, "times-10-paths")
	if ratio >= 10 {
		b.Errorf("with 10,000 paths the inbox takes %v, which is %.1f times the %v with 10; the goal is under 10", large, ratio, small)
	}
}
