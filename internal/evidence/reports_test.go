package evidence_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assent/internal/evidence"
)

func TestHowAToolsReportIsSavedChangesNothing(t *testing.T) {
	t.Parallel()
	for _, clean := range []string{sampleGoTest, sampleTAP, sampleCTRF, sampleSARIF, sampleRevmux, certificate("does_not_match", twoSteps)} {
		forms := []string{
			gzipped(t, clean), "\ufeff" + clean, "\n" + clean,
			encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(clean, "\n", "\r\n")),
		}
		if clean == sampleGoTest || clean == sampleTAP {
			forms = append(forms, "\x1b[32m"+strings.ReplaceAll(clean, "\n", "\x1b[0m\n\x1b[1m"))
		}
		for _, saved := range forms {
			if got, want := mustRead(t, saved), mustRead(t, clean); !reflect.DeepEqual(got, want) {
				t.Errorf("%q: got %+v; want %+v", saved, got, want)
			}
		}
	}
}

// A stream that ends between lines cannot be refused, but must be cut short.
func TestNoStartOfAToolsReportPasses(t *testing.T) {
	t.Parallel()
	for whole, isStream := range map[string]bool{
		goRun("start run:A pass:A run:B pass:B pass"): true, strings.ReplaceAll(sampleTAP, "not ok", "ok"): true,
		sampleCTRF: false, sampleSARIF: false, sampleRevmux: false, certificate("matches_expectations", twoSteps): false,
	} {
		for size := range len(strings.TrimSpace(whole)) {
			if file := readSoundly(t, whole[:size]); file != nil && (!isStream || len(file.Broken) == 0) {
				t.Errorf("%q: got %+v", whole[:size], file)
			}
		}
	}
}

// fuzzReport checks that a report which has a failure added to it never satisfies.
func fuzzReport(f *testing.F, format evidence.Format, addFailure func(string) string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := readSoundly(t, text)
		if file == nil || file.Format != format {
			return
		}
		for _, scan := range file.Scans {
			checkInert(t, scan.Tool)
			for _, finding := range scan.Findings {
				checkInert(t, append([]string{finding.Rule, finding.Message}, finding.Paths...)...)
				if !finding.Level.Reaches(evidence.Note) {
					t.Errorf("read the finding %+v", finding)
				}
			}
		}
		if failing := addFailure(text); failing != text && !strings.HasPrefix(text, "\xff\xfe") && !strings.HasPrefix(text, "\xfe\xff") {
			if file := readSoundly(t, failing); file != nil && file.Summary().Verdict == evidence.Satisfies {
				t.Errorf("an added failure gave %+v", file.Summary())
			}
		}
	})
}

func appending(line string) func(string) string {
	return func(text string) string { return text + "\n" + line }
}

// inserting puts an item at the start of a list, if the text starts as the seeds do.
func inserting(opening, item string) func(string) string {
	return func(text string) string {
		if rest, found := strings.CutPrefix(text, opening); found {
			return opening + item + "," + rest
		}
		return text
	}
}

func FuzzGoTest(f *testing.F) {
	fuzzReport(f, evidence.GoTest, appending(goRun("fail:A")), sampleGoTest, goRun("fail:A/x fail:A fail start pass:A/x pass:A pass"),
		"FAIL a\n"+`{"ImportPath":"a","Action":"build-fail"}`)
}

func FuzzTAP(f *testing.F) {
	fuzzReport(f, evidence.TAP, appending("not ok"), sampleTAP, tap("1..2;ok 2 # SKIP;    ok;    1..1;ok 1;  ---;  ...;Bail out!"))
}

func FuzzCTRF(f *testing.F) {
	const opening = `{"results": {"tests": [`
	fuzzReport(f, evidence.CTRF, inserting(opening, `{"status": "failed"}`), sampleCTRF, opening+`{"name": "a", "status": "passed", "flaky": true}], "summary": {"failed": 0}}}`)
}

func FuzzSARIF(f *testing.F) {
	fuzzReport(f, evidence.SARIF, inserting(`{"runs": [{"results": [`, `{"level": "error"}`), sampleSARIF,
		sarif(`{"rule": {"index": 0, "toolComponent": {"index": 0}}, "suppressions": [{}], "provenance": {"invocationIndex": 0}}`,
			`"invocations": [{"ruleConfigurationOverrides": [{"descriptor": {"index": 0}, "configuration": {"level": "note"}}]}]`))
}

func FuzzRevmux(f *testing.F) {
	const opening = `{"findings": [`
	fuzzReport(f, evidence.Revmux, inserting(opening, `{"severity": "minor"}`), sampleRevmux,
		opening+`{"verdict": "rejected"}], "sources": {"expected": 1, "reported": 1, "degraded": [], "agents": [{"degraded": false}]}}`)
}
