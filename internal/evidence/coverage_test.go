package evidence_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

const (
	sampleCobertura = `<!DOCTYPE coverage SYSTEM "coverage-04.dtd">
<coverage line-rate="1" lines-covered="9"><sources><source>
 /ci/shop </source></sources><packages><package><classes>
<class filename="größe.py"><methods><method><lines><line number="9" hits="1"/></lines></method></methods>
<lines><line number="2" hits="0"/><line number="1" hits="3"><conditions><condition number="0"/></conditions></line></lines></class>
<class filename="größe.py"><lines><line number="2" hits="1"/><line number="4000000000" hits="0"/></lines></class>
</classes></package></packages></coverage>`
	sampleLCOV = "# merged\nTN:\nSF:größe.js\nFN:1,size\nFNDA:1,size\nDA:1,1e+21,c2l6ZQ\nDA:2,0\nDA:3,-1\nBRDA:1,0,0,-\nLF:3\nLH:3\nend_of_record" +
		"SF:größe.js\nDA:2,99999999999999999999999\nend_of_record\n"
	sampleGoCover = "mode: set\nc:/shop/größe.go:3.1,5.2 3 0\nc:/shop/größe.go:7.1,8.2 1 0\n" +
		"mode: atomic\nc:/shop/größe.go:3.1,5.2 3 12\nc:/shop/größe.go:9.1,9.2 0 1\n"
	sampleMutation = `{"schemaVersion": "2", "files": {"größe.js": {"source": "a\u0000", "mutants": [
{"status": "Killed"}, {"status": "Timeout"}, {"status": "CompileError"}, {"status": "Ignored"},
{"mutatorName": "Equality", "replacement": "a <= b", "location": {"end": {"line": 8}, "start": {"line": 7}}, "status": "Survived"},
{"status": "NoCoverage"}]}}, "projectRoot": "/ci/shop"}`
)

var measuredSamples = map[string]evidence.Summary{
	sampleCobertura: {Format: evidence.Cobertura, Passed: 2, Failed: 1, Verdict: evidence.Satisfies},
	sampleLCOV:      {Format: evidence.LCOV, Passed: 2, Failed: 1, Verdict: evidence.Satisfies},
	sampleGoCover:   {Format: evidence.GoCover, Passed: 3, Failed: 1, Verdict: evidence.Satisfies},
	sampleMutation:  {Format: evidence.Mutation, Passed: 2, Failed: 2, Skipped: 2, Verdict: evidence.Satisfies},

	"<coverage/>": {Format: evidence.Cobertura, Verdict: evidence.Unresolved},
	"TN:\n":       {Format: evidence.LCOV, Verdict: evidence.Unresolved},
	"mode: set\n": {Format: evidence.GoCover, Verdict: evidence.Unresolved},
	`{"files": {"a": {"mutants": [{"status": "Killed"}, {"status": "Pending"}, {"status": "Lost"}]}}}`: {
		Format: evidence.Mutation, Passed: 1, Skipped: 2, Verdict: evidence.Unresolved,
	},
}

func TestMeasuresAreCountedHoweverTheyAreSaved(t *testing.T) {
	t.Parallel()
	for text, want := range measuredSamples {
		clean := mustRead(t, text)
		if got := clean.Summary(); got != want {
			t.Errorf("%.40q: got %+v, want %+v", text, got, want)
		}
		saved := []string{"\ufeff\n" + text, gzipped(t, text), strings.ReplaceAll(text, "\n", "\r\n"), encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text)}
		if want.Format == evidence.LCOV || want.Format == evidence.GoCover {
			saved = append(saved, "\x1b[1m"+strings.ReplaceAll(text, "\n", "\x1b[0m\n\x1b[1m"))
		}
		for _, text := range saved {
			if got := mustRead(t, text); !reflect.DeepEqual(got, clean) {
				t.Errorf("%.40q: got %+v, want %+v", text, got.Measures, clean.Measures)
			}
		}
	}
}

func TestSurvivorsAndFoldersAreKept(t *testing.T) {
	t.Parallel()
	want := []evidence.Mutant{{Line: 7, Mutator: "Equality", Replacement: "a <= b"}, {Uncovered: true}}
	if got := mustRead(t, sampleMutation).Measures.Mutated[0].Survivors; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	for _, text := range []string{sampleMutation, sampleCobertura} {
		if got := mustRead(t, text).Measures.Folders; !reflect.DeepEqual(got, []string{"/ci/shop"}) {
			t.Errorf("got %q", got)
		}
	}
}

func TestFaultyMeasuresAreRefused(t *testing.T) {
	t.Parallel()
	class := func(lines string) string {
		return `<coverage><packages><class filename="a"><lines>` + lines + `</lines></class></packages></coverage>`
	}
	checkRefusals(t, map[string]refusal{
		"Clover":            {"<coverage>\n<project/></coverage>", 1, "", "Clover's XML"},
		"an entity":         {`<!DOCTYPE coverage [<!ENTITY a "1">]>` + class(`<line number="1" hits="&a;"/>`), 1, "", "&a;"},
		"no hits":           {class(`<line number="1"/>`), 1, "", "how often"},
		"hits twice":        {class(`<line number="1" hits="1" hits="0"/>`), 1, "", "once each"},
		"a line of no file": {`<coverage><packages><line number="1" hits="0"/></packages></coverage>`, 1, "", "not among"},
		"a huge line":       {"SF:a\nDA:99999999999,1\nend_of_record", 2, "", "DA:12,3"},
		"no count":          {"SF:a\nDA:1,NaN\nend_of_record", 2, "", "DA:12,3"},
		"a record cut off":  {"SF:a\nDA:1,1\nSF:b\nend_of_record", 3, "", "cut off"},
		"outside a record":  {"TN:\nDA:1,0\n", 2, "", "no source file"},
		"a log in LCOV":     {"SF:a\nall done\nend_of_record", 2, "", "no entry"},
		"old Mac line ends": {"TN:\rSF:a\rDA:1,0\rend_of_record", 1, "", "carriage return"},
		"a block cut off":   {"mode: set\na.go:1.1,2.2 3 1\na.go:3.1,4.2 3", 3, "", "finished writing"},
		"a huge block":      {"mode: set\na.go:1.1,2.2 1000001 1", 2, "", "1,000,000"},
		"two sizes":         {"mode: set\na.go:1.1,2.2 30 1\na.go:1.1,2.2 3 0", 3, "", "both 3 and 30"},
		"a status twice":    {`{"files": {"a": {"mutants": [{"status": "Survived", "status": "Killed"}]}}}`, 1, "files.a.mutants[0].status", "twice"},
		"no status":         {`{"files": {"a": {"mutants": [{}]}}}`, 1, "files.a.mutants[0].status", "required"},
		"other files":       {`{"meta": {}, "files": {"a.py": {"executed_lines": [1]}}}`, 1, "", "coverage.py's JSON"},
	})
}

func TestNoTruncatedMeasureIsRead(t *testing.T) {
	t.Parallel()
	for _, whole := range []string{sampleCobertura, sampleMutation, "SF:a.js\nDA:1,1\nDA:2,0\nend_of_record"} {
		for size := range len(whole) {
			if file, err := evidence.Read(strings.NewReader(whole[:size])); !problem.Is(err, problem.Invalid) {
				t.Errorf("%q: got %+v, %v", whole[:size], file, err)
			}
		}
	}
}

func FuzzCobertura(f *testing.F) { fuzzMeasures(f, sampleCobertura) }
func FuzzLCOV(f *testing.F)      { fuzzMeasures(f, sampleLCOV) }
func FuzzGoCover(f *testing.F)   { fuzzMeasures(f, sampleGoCover) }
func FuzzMutation(f *testing.F)  { fuzzMeasures(f, sampleMutation) }

func fuzzMeasures(f *testing.F, seed string) {
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text string) {
		file := readSoundly(t, text)
		if file == nil || file.Measures == nil {
			return
		}
		checkInert(t, file.Measures.Folders...)
		for _, covered := range file.Measures.Covered {
			checkInert(t, covered.Name)
		}
		for _, mutated := range file.Measures.Mutated {
			for _, mutant := range mutated.Survivors {
				checkInert(t, mutated.Name, mutant.Mutator, mutant.Replacement)
			}
		}
		// A file that is joined to itself covers just as much.
		if twice := readSoundly(t, text+"\n"+text); twice != nil && twice.Summary() != file.Summary() {
			t.Errorf("once gives %+v, and twice %+v", file.Summary(), twice.Summary())
		}
	})
}
