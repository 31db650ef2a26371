package e2e

import (
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/model/reason"
)

// BenchmarkLargestReport posts a report and asks the gate, at the limit and at a tenth of it.
func BenchmarkLargestReport(b *testing.B) {
	s, _ := startCountedServer(b)
	p := s.newProject(b)
	p.agree(orders, writingOnly("orders/**"))
	timed := func(paths int) (posting, asking time.Duration) {
		c, report := p.passed(p.submit(orders), "totals"), changesSince(anyBaseline, numbered("orders/of/a/shop/with/deep/folders/", paths)...)
		start := time.Now()
		p.ci.report(c, report).ok()
		posting = time.Since(start)
		p.gate(c, production).held(reason.ApprovalRequired)
		return posting, time.Since(start) - posting
	}
	var small, posting, asking time.Duration
	for b.Loop() {
		post, ask := timed(api.MaxReportPaths / 10)
		small += post + ask
		post, ask = timed(api.MaxReportPaths)
		posting, asking = posting+post, asking+ask
	}
	ratio := float64(posting+asking) / float64(small)
	b.ReportMetric(posting.Seconds()/float64(b.N), "s/post")
	b.ReportMetric(asking.Seconds()/float64(b.N), "s/gate")
	b.ReportMetric(ratio, "times-a-tenth")
	wantTrue(b, "ten times the paths take under twenty times as long", ratio < 20)
}
