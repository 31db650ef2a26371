package evidence_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

func TestMeasureGivesTheUnpackedSize(t *testing.T) {
	t.Parallel()
	check := func(data string, want evidence.Measurement) {
		t.Helper()
		if got := evidence.InMemory("", []byte(data)).Measure(); got != want {
			t.Errorf("a file of %d bytes: got %+v, want %+v", len(data), got, want)
		}
	}
	check(sampleXML, evidence.Measurement{Size: int64(len(sampleXML))})
	check(strings.Repeat(gzipped(t, strings.Repeat(" ", 1<<20)), 64), evidence.Measurement{Size: evidence.MaxBytes, Packed: true})
	// The first member ends at each offset around the end of a buffer.
	noise, second := make([]byte, 4120), gzipped(t, "end")
	_, _ = rand.Read(noise)
	for size := 4040; size < len(noise); size++ {
		first := gzipped(t, string(noise[:size]))
		check(first, evidence.Measurement{Size: int64(size), Packed: true})
		check(first+second, evidence.Measurement{Size: int64(size) + 3, Packed: true})
	}
}

func TestAFileLongerThanItsSizeIsNeverReadInPart(t *testing.T) {
	t.Parallel()
	const passed, failed = "1..1\nok 1 - a\n", "Bail out!\n"
	packed := gzipped(t, passed+failed)
	understated := packed[:len(packed)-4] + string([]byte{byte(len(passed)), 0, 0, 0})
	if size := evidence.InMemory("", []byte(understated)).Measure().Size; size != int64(len(passed)) {
		t.Fatalf("got a size of %d, want the stated one", size)
	}
	for _, data := range []string{understated, packed} {
		if file, _, err := evidence.ReadWithoutTokens(strings.NewReader(data), int64(len(passed))); !problem.Is(err, problem.Invalid) {
			t.Errorf("got %+v and %v, want a refusal", file, err)
		}
	}
}
