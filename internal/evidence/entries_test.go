package evidence_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

func wantTooLarge(t *testing.T, what string, err error, figure string) {
	t.Helper()
	if !problem.Is(err, problem.TooLarge) || !strings.Contains(err.Error(), figure) {
		t.Errorf("%s: got %v, want a refusal that names %s", what, err, figure)
	}
}

func TestTheFilesOfOneCallShareTheLimitsOnEntries(t *testing.T) {
	t.Parallel()
	for what, row := range map[string]struct {
		hundredth evidence.File
		figure    string
	}{
		"cases":    {evidence.File{Cases: make([]evidence.Case, 5000)}, "500,000"},
		"findings": {evidence.File{Scans: []evidence.Scan{{Findings: make([]*evidence.Finding, 5000)}}}, "500,000"},
		"stated":   {evidence.File{Statements: []evidence.Statement{{Cases: make([]evidence.Case, 5000)}}}, "500,000"},
		"results":  {evidence.File{Statements: make([]evidence.Statement, 1000)}, "100,000"},
		"sources":  {evidence.File{Measures: &evidence.Measures{Mutated: make([]evidence.MutatedFile, 2000)}}, "200,000"},
	} {
		var tally evidence.Tally
		for range 100 {
			if err := tally.Add(&row.hundredth); err != nil {
				t.Fatalf("%s, within the limit: %v", what, err)
			}
		}
		wantTooLarge(t, what, tally.Add(&row.hundredth), row.figure)
	}
}

func TestAListOfTinyEntriesIsRefusedPastItsLimit(t *testing.T) {
	t.Parallel()
	for what, text := range map[string]string{
		"bare names": attestation("https://in-toto.io/attestation/test-result/v0.1", `"passedTests": [`+strings.Repeat(`"a",`, 5e5)+`"a"]`),
		"JUnit":      suite(strings.Repeat(`<testcase name="a"/>`, 5e5+1)),
		"subjects":   `{"_type": "https://in-toto.io/Statement/v1", "subject": [` + strings.Repeat("{},", 5e5) + "{}]}",
	} {
		_, err := evidence.Read(strings.NewReader(text))
		wantTooLarge(t, what, err, "500,000")
	}
}

func TestAReportIsNotLeftOutOfAFolderForBeingTooWide(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 500_000 {
		fmt.Fprintf(&text, `"%x":0,`, i)
	}
	if !isKept(t, "a.json", `{"x-notes": {`+text.String()+`"z":0}, "results": []}`) {
		t.Error("it was left out, and so would its failures be")
	}
}

func TestAZipsOwnListsAreBounded(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for range 280 {
		if _, err := archive.Create(strings.Repeat("a", 60_000) + "/"); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	_, err := runsIn(packed.Bytes())
	wantTooLarge(t, "long names of folders", err, "16 MiB")
	_, err = runsIn(zipped(t, "assent-runs.json", `{"version": 1, "runs": [{"files": [`+strings.Repeat("{},", 40_000)+"{}]}]}"))
	wantTooLarge(t, "a manifest of empty files", err, "10,000")
}
