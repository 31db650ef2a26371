package evidence_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/evidence"
	"assent/internal/evidence/jsonexpr"
)

func readData(text string) (*evidence.File, error) {
	file, _, err := evidence.ReadData(strings.NewReader(text), evidence.InMemory("", []byte(text)).Measure().Size)
	return file, err
}

func TestAnyJSONIsData(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"[1]": "[1]", "7": "7", sampleJSON: sampleJSON, "\ufeff{}": "{}", "\xff\xfe[\x00]\x00": "[]", gzipped(t, `{"a": 1}`): `{"a": 1}`,
	} {
		if file, err := readData(text); err != nil || file.Format != evidence.Data || string(file.Data) != want || len(file.Statements) > 0 {
			t.Errorf("%q: got %+v, %v", text, file, err)
		}
	}
	for text, want := range map[string]string{
		" ": "is empty", `{"a": [1`: "cut off", "{}\n{}": "JSON Lines", `{"a": 1, "a": 2}`: "duplicate", `{"a": NaN}`: "'N'", "<testsuite/>": "not well-formed JSON",
		`{"a": 1,}`: "comma follows", "```json\n{}\n```": "code fence",
		strings.Repeat("[", 65) + strings.Repeat("]", 65): "64 levels",
	} {
		if _, err := readData(text); !problem.Is(err, problem.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestDataLosesItsSecrets(t *testing.T) {
	t.Parallel()
	_, clean, err := evidence.RedactData([]byte(`[{"url": "/?k=\u0071w8e7r6t5y4u3i2o1p"}]`), redact.From([]string{"API_TOKEN=qw8e7r6t5y4u3i2o1p"}))
	if want := `[{"url": "/?k=${API_TOKEN}"}]`; err != nil || string(clean) != want {
		t.Errorf("got %s, %v", clean, err)
	}
}

func FuzzData(f *testing.F) {
	f.Add(`{"a": [1, 2.5e3, "x\u0000", null, {"b c": true}]}`)
	f.Add(` [ {"a" : -0} , [] ] `)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := readData(text)
		if err != nil {
			checkInert(t, err.Error())
			return
		}
		outcome := jsonexpr.Evaluate(`data == data`, file.Data)
		checkInert(t, append(outcome.Lines(), outcome.Error)...)
		if !json.Valid(file.Data) || !outcome.Holds && outcome.Error == "" {
			t.Errorf("%q gave %+v", file.Data, outcome)
		}
	})
}

// BenchmarkReadingData holds reading a file, and picking a value from its end, to the goals of BenchmarkReaders.
func BenchmarkReadingData(b *testing.B) {
	samples := shape{head: `{"samples": [`, between: ",", tail: `], "p95": 150}`, item: func(int) string { return `{"url": "/search", "ms": 12.5}` }}
	judge := func(f *largeFile) func() {
		return func() {
			file, _, err := evidence.ReadData(io.NewSectionReader(f.file, 0, f.size), f.size)
			if err != nil || !jsonexpr.Evaluate(`data.p95 < 200`, file.Data).Holds {
				b.Fatal("it does not hold: ", err)
			}
		}
	}
	small, large := samples.write(b, smallReport), samples.write(b, largeReport)
	for b.Loop() {
		within(b, "peak-heap/file-size", float64(peakHeap(judge(large)))/float64(large.size), 3)
		within(b, "large/small-per-byte", fastest(judge(large))/float64(large.size)/(fastest(judge(small))/float64(small.size)), 2)
	}
}
