package evidence_test

import (
	"slices"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

const siftedJUnit = `<?xml version="1.0"?><testsuite><testcase name="a"><failure/></testcase></testsuite>`

func isKept(t *testing.T, name, content string) bool {
	t.Helper()
	sifted, err := evidence.Sift([]evidence.RunFile{reportOf(name, content)})
	if err != nil || len(sifted.Reports)+len(sifted.Zips)+len(sifted.LeftOut) != 1 {
		t.Fatalf("%s: got %+v, %v", name, sifted, err)
	}
	return len(sifted.LeftOut) == 0
}

func TestWhatIsPlainlyNoReportIsLeftOut(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"index.html":           "<!DOCTYPE html><html lang=en><pre>\nnot ok 1\n</pre>",
		"badge.svg":            `<?xml version="1.0"?><svg/>`,
		"shot.png":             "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
		"stderr.txt":           "",
		"go.log":               "ok  \tshop\t0.1s\nok\n",
		"server.log":           `{"level":"info"}` + "\n" + `{"level":`,
		"build.log.gz":         gzipped(t, "compiling\n"),
		"failsafe-summary.xml": `<failsafe-summary result="254"/>`,
		"clover.xml":           `<coverage clover="3.2.0"><project/></coverage>`,
		".last-run.json":       `{"status": "passed", "failedTests": []}`,
		"mochawesome.json":     `{"stats": {}, "results": [{"uuid": "a", "suites": []}]}`,
		"coverage.json":        `{"meta": {}, "files": {"a.py": {"executed_lines": [1]}}}`,
		"categories.json":      `[{"name": "a"}]`,
		"trace.zip":            string(zipped(t, "0-trace.trace", "{}", "resources/a.json", `{"results": []}`)),
		"pictures.zip":         string(zipped(t, "a.png", "")),
	} {
		if isKept(t, name, content) {
			t.Errorf("%s is taken for a report", name)
		}
	}
}

func TestWhatMayBeAReportIsKept(t *testing.T) {
	t.Parallel()
	packed := gzipped(t, siftedJUnit)
	for name, content := range map[string]string{
		"no-ending":       siftedJUnit,
		"utf16.txt":       "\xff\xfen\x00o\x00t\x00 \x00o\x00k\x00",
		"whole.gz":        packed,
		"cut.gz":          packed[:12],
		"zeroes.xml":      "\x00\x00\x00\x00",
		"noise-first.xml": "Picked up JAVA_OPTIONS\n" + siftedJUnit,
		"download.xml":    "<html><body>Sign in</body></html>",
		"download.sarif":  `{"message": "Not Found"}`,
		"npm.log":         "> shop@1 test\nTAP version 13\n",
		"unnumbered.txt":  "ok - a\nnot ok - b\n1..2\n",
		"go.txt":          "go: downloading\n" + `{"Action":"start","Package":"a"}`,
		"ctrf.txt":        `{"a": 1, "results": {"tests": [`,
		"mistyped.json":   `{"results": [{"contract": "a", "check": "b", "verdict": "fail"}]}`,
		"cover.out":       "",
		"shard.zip":       string(zipped(t, "junit.xml", siftedJUnit)),
		"cut.zip":         "PK\x03\x04",
	} {
		if !isKept(t, name, content) {
			t.Errorf("%s is left out", name)
		}
	}
}

func TestAReportThatIsCutOffAnywhereIsKept(t *testing.T) {
	t.Parallel()
	for name, whole := range map[string]string{
		"junit.xml": siftedJUnit, "cobertura.xml": "<coverage><packages/></coverage>", "lcov.info": "SF:a\nDA:1,0\nend_of_record\n",
		"ctrf.json": `{"generatedBy": "x", "results": {"tests": []}}`, "go.jsonl": `{"Action":"start","Package":"a"}` + "\n{}", "a.tap": "1..1\nnot ok\n",
	} {
		for size := range len(whole) + 1 {
			if !isKept(t, name, whole[:size]) {
				t.Errorf("%s is left out as %q", name, whole[:size])
			}
		}
	}
}

func TestAZipKeepsItsReportsAndNamesTheRest(t *testing.T) {
	t.Parallel()
	runs, err := runsIn(zipped(t, "a.log", "", `out\junit.xml`, siftedJUnit, "out/._junit.xml", "\x00", "pom.xml", "<project/>"))
	if err != nil {
		t.Fatal(err)
	}
	leftOut, err := runs[0].KeepReports()
	if err != nil || !slices.Equal(leftOut, []string{"pom.xml", "a.log"}) || len(runs[0].Files) != 1 || runs[0].Files[0].Name != "out/junit.xml" {
		t.Errorf("got %+v, %v, %v", runs, leftOut, err)
	}
	for name, content := range map[string]string{"shard.zip": string(zipped(t, "junit.xml", siftedJUnit)), "run/assent-runs.json": "{}"} {
		runs, err := runsIn(zipped(t, "junit.xml", siftedJUnit, name, content))
		if err == nil {
			_, err = runs[0].KeepReports()
		}
		if !problem.Is(err, problem.Invalid) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// FuzzSift holds that a file in which a test failed is never left out, if it is named as its format's files are.
func FuzzSift(f *testing.F) {
	for _, seed := range []string{siftedJUnit, "1..1\nnot ok 1\n", `{"Action":"fail","Package":"a","Test":"T"}`, `{"results": {"tests": [{"name": "a", "status": "failed"}]}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		isKept(t, "a.log", content)
		file, err := evidence.Read(strings.NewReader(content))
		if err != nil || !file.Format.HasTests() || file.Format == evidence.TAP || file.Summary().Failed == 0 {
			return
		}
		if !isKept(t, "a"+file.Format.Ending(), content) {
			t.Errorf("left out a failure in %q", content)
		}
	})
}
