package bench_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
)

// peakResidentMB reads the most memory that the server's process has had, as Linux counts it.
func peakResidentMB(s *Server, t testing.TB) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Process.Pid))
	NoError(t, err)
	kB, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	NoError(t, err)
	return kB * 1024 / 1e6
}

// largeJUnit returns a report of 50 MB, of cases that each hold the given elements.
func largeJUnit(seed int, inside string) []byte {
	cases := []string{PassedCase("totals")}
	for size := 0; size < 50e6; size += len(cases[len(cases)-1]) {
		cases = append(cases, CaseElement(fmt.Sprintf("com.example.shop.orders.history.a_case_of_shard_%d_with_the_number_%07d", seed, len(cases)), inside))
	}
	return JunitReport(cases...)
}

// BenchmarkLargeUploads sends eight files of 50 MB at once, two of each shape.
func BenchmarkLargeUploads(b *testing.B) {
	p := StartPrivateServer(b).NewProject(b)
	p.Agree(Orders, Promising("totals"))
	var uploads []func()
	replies := make([]Reply[api.Evidence], 8)
	for i := range replies {
		file := largeJUnit(i, []string{"", "", `<failure message="got 3, want 4">` + strings.Repeat("at orders.Total\n", 20) + "</failure>",
			"<system-out>" + strings.Repeat("a line of output\n", 1e6) + "</system-out>"}[i%4])
		if i%4 == 1 {
			var packed bytes.Buffer
			writer := gzip.NewWriter(&packed)
			_, err := writer.Write(file)
			NoError(b, err)
			NoError(b, writer.Close())
			file = packed.Bytes()
		}
		c := p.Submit(Orders)
		uploads = append(uploads, func() { replies[i] = p.CI.Upload(c, file) })
	}
	for b.Loop() {
		Together(uploads...)
		for _, reply := range replies {
			reply.OK()
		}
	}
	wantUnder(p.Server, b, 300)
}

// wantUnder reports the most memory that the server has had, and fails if that misses a goal.
func wantUnder(s *Server, b *testing.B, megabytes float64) {
	b.Helper()
	peak := peakResidentMB(s, b)
	b.ReportMetric(peak, "MB-resident")
	if peak >= megabytes {
		b.Errorf("the server took %.0f MB, and the goal is under %.0f", peak, megabytes)
	}
}
