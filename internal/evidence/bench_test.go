package evidence_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"assent/internal/evidence"
)

const reportBytes = 50_000_000

// BenchmarkJUnitMemory fails if reading a 50 MB report takes over three times its size of heap, garbage included.
func BenchmarkJUnitMemory(b *testing.B) {
	log := func(size int) string {
		const line = "\x1b[32mINFO\x1b[0m fetched one page of service reports in 12 ms\n"
		return strings.Repeat(line, size/len(line)+1)
	}
	for _, shape := range []struct {
		name     string
		testcase func(i int) string
	}{
		{"small cases", func(i int) string {
			return fmt.Sprintf(`<testcase classname="cart%d" name="t%d" time="0.01"/>`, i/50, i)
		}},
		{"small failures", func(i int) string {
			return fmt.Sprintf(`<testcase classname="cart" name="t%d"><failure message="want %d"/></testcase>`, i, i)
		}},
		{"one huge output", func(int) string {
			return `<testcase name="t"><system-out><![CDATA[` + log(reportBytes) + `]]></system-out></testcase>`
		}},
		{"one huge failure", func(int) string {
			return `<testcase name="t"><failure>` + log(reportBytes) + `</failure></testcase>`
		}},
		{"few huge failures", func(int) string {
			return `<testcase name="t"><failure message="` + log(reportBytes/10) + `">` + log(reportBytes/10) + `</failure></testcase>`
		}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			report, size, cases := writeReport(b, shape.testcase)
			b.SetBytes(size)
			var ratio float64
			for b.Loop() {
				peak := peakHeap(func() {
					if file, err := evidence.Read(io.NewSectionReader(report, 0, size)); err != nil || len(file.Cases) != cases {
						b.Fatalf("did not read %d cases: %v", cases, err)
					}
				})
				ratio = max(ratio, float64(peak)/float64(size))
			}
			b.ReportMetric(ratio, "peak-heap/file-size")
			if ratio > 3 {
				b.Errorf("the peak heap is %.2f times the file's size", ratio)
			}
		})
	}
}

// writeReport puts the report on disk, because a copy in the heap would make the collector wait longer.
func writeReport(b *testing.B, testcase func(i int) string) (report *os.File, size int64, cases int) {
	report, err := os.Create(filepath.Join(b.TempDir(), "report.xml"))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = report.Close() })
	w := bufio.NewWriter(report)
	write := func(text string) {
		n, writeErr := w.WriteString(text)
		size, err = size+int64(n), errors.Join(err, writeErr)
	}
	write("<testsuite>")
	for ; size < reportBytes && err == nil; cases++ {
		write(testcase(cases))
	}
	write("</testsuite>")
	if err := errors.Join(err, w.Flush()); err != nil {
		b.Fatal(err)
	}
	return report, size, cases
}

// peakHeap samples the heap every millisecond while work runs, and returns its greatest growth.
func peakHeap(work func()) uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	heap := func() uint64 {
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	before := heap()
	done, result := make(chan struct{}), make(chan uint64, 1)
	go func() {
		tick, peak := time.Tick(time.Millisecond), before
		for {
			select {
			case <-tick:
				peak = max(peak, heap())
			case <-done:
				result <- max(peak, heap())
				return
			}
		}
	}()
	work()
	close(done)
	return <-result - before
}
