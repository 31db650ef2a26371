package evidence_test

import (
	"bufio"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"assent/internal/evidence"
)

const smallReport, largeReport = 5_000_000, 50_000_000

// shape is one kind of large file: head, then items until the file is large enough, then tail.
type shape struct {
	name                string
	head, between, tail string
	item                func(i int) string
	// The summary's passed, failed and skipped add up to counted for each item, plus fixed.
	counted, fixed int
	// most is how many items stay within the limit on entries, where 50 MB of them would not.
	most int
	// bare is xmlTokens or jsonTokens, and nil for a format of lines.
	bare func(io.Reader) error
}

// BenchmarkReaders fails if a reader is not linear from 5 to 50 MB, takes over three times the file's size
// of heap, garbage included, or takes over twice as long as a bare loop over the file's tokens.
func BenchmarkReaders(b *testing.B) {
	for _, shape := range slices.Concat(shapes, measureShapes, xmlShapes) {
		b.Run(shape.name, func(b *testing.B) {
			small, large := shape.write(b, smallReport), shape.write(b, largeReport)
			b.SetBytes(large.size)
			for b.Loop() {
				within(b, "peak-heap/file-size", float64(peakHeap(large.read))/float64(large.size), 3)
				perByte := fastest(large.read) / float64(large.size)
				within(b, "large/small-per-byte", perByte/(fastest(small.read)/float64(small.size)), 2)
				if shape.bare != nil {
					within(b, "time/bare-tokens", perByte/(fastest(large.tokens)/float64(large.size)), 2)
				}
			}
		})
	}
}

func within(b *testing.B, unit string, ratio, goal float64) {
	b.ReportMetric(ratio, unit)
	if ratio > goal {
		b.Errorf("%s is %.2f, over %.0f", unit, ratio, goal)
	}
}

// fastest is the better of two runs, in seconds, since other work on the computer only ever slows one.
func fastest(work func()) float64 {
	best := math.Inf(1)
	for range 2 {
		runtime.GC()
		start := time.Now()
		work()
		best = min(best, time.Since(start).Seconds())
	}
	return best
}

// largeFile is on disk, because a copy in the heap would make the collector wait longer.
type largeFile struct {
	shape
	b     *testing.B
	file  *os.File
	size  int64
	items int
}

func (s shape) write(b *testing.B, size int64) *largeFile {
	file, err := os.Create(filepath.Join(b.TempDir(), "report"))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = file.Close() })
	f, w := &largeFile{shape: s, b: b, file: file}, bufio.NewWriter(file)
	write := func(text string) {
		n, writeErr := w.WriteString(text)
		f.size, err = f.size+int64(n), errors.Join(err, writeErr)
	}
	write(s.head)
	for ; f.size < size && (s.most == 0 || f.items < s.most) && err == nil; f.items++ {
		if f.items > 0 {
			write(s.between)
		}
		write(s.item(f.items))
	}
	write(s.tail)
	if err := errors.Join(err, w.Flush()); err != nil {
		b.Fatal(err)
	}
	return f
}

func (f *largeFile) read() {
	file, err := evidence.Read(io.NewSectionReader(f.file, 0, f.size))
	if err != nil {
		f.b.Fatal(err)
	}
	if sum := file.Summary(); sum.Passed+sum.Failed+sum.Skipped != f.items*f.counted+f.fixed {
		f.b.Fatalf("%d items were counted as %+v", f.items, sum)
	}
}

func (f *largeFile) tokens() {
	if err := f.bare(bufio.NewReader(io.NewSectionReader(f.file, 0, f.size))); !errors.Is(err, io.EOF) {
		f.b.Fatal(err)
	}
}

func xmlTokens(r io.Reader) error  { return drain(xml.NewDecoder(r).Token) }
func jsonTokens(r io.Reader) error { return drain(json.NewDecoder(r).Token) }

func drain[T any](next func() (T, error)) error {
	for {
		if _, err := next(); err != nil {
			return err
		}
	}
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
