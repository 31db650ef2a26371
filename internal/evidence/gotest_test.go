package evidence_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"assent/internal/evidence"
)

func goEvent(action, pkg, test string) string {
	return fmt.Sprintf(`{"Time":"2027-01-01T00:00:00Z","Action":%q,"Package":%q,"Test":%q}`+"\n", action, pkg, test)
}

func goOutput(test, text string) string {
	return fmt.Sprintf(`{"Action":"output","Package":"cart","Test":%q,"Output":%q}`+"\n", test, text)
}

// goRun writes events of the package cart from words such as "pass:A", or "pass" for the package itself.
func goRun(steps string) (stream string) {
	for step := range strings.FieldsSeq(steps) {
		action, test, _ := strings.Cut(step, ":")
		stream += goEvent(action, "cart", test)
	}
	return stream
}

var sampleGoTest = goRun("start run:TestGröße pass:TestGröße run:TestTotal") + goOutput("TestTotal", "=== RUN   TestTotal\n") +
	goOutput("TestTotal", "    cart_test.go:9: got 3\n") + goRun("fail:TestTotal fail")

// runCase is a file, its counts, and a part of why it was cut short.
type runCase struct{ file, counts, broken string }

func checkRuns(t *testing.T, format evidence.Format, rows map[string]runCase) {
	t.Helper()
	for name, want := range rows {
		file := readSoundly(t, want.file)
		if file == nil {
			_, err := evidence.Read(strings.NewReader(want.file))
			t.Errorf("%s: %v", name, err)
			continue
		}
		broken := strings.Join(file.Broken, "\n")
		if file.Format != format || counts(file) != want.counts || !strings.Contains(broken, want.broken) || (broken == "") != (want.broken == "") {
			t.Errorf("%s: got %s, %s, %q; want %s, %q", name, file.Format, counts(file), broken, want.counts, want.broken)
		}
	}
}

func checkCases(t *testing.T, text string, want ...evidence.Case) {
	t.Helper()
	if got := mustRead(t, text).Cases; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v; want %+v", got, want)
	}
}

func TestGoTestRuns(t *testing.T) {
	t.Parallel()
	passing := goRun("start run:A pass:A pass")
	checkRuns(t, evidence.GoTest, map[string]runCase{
		"subtests":                 {goRun("start run:A run:A/x pass:A/x run:A/y skip:A/y pass:A pass"), "2/0/1/0 satisfies", ""},
		"no test files":            {goRun("start skip"), "0/0/0/0 unresolved", ""},
		"a benchmark":              {goRun("start run:A pass:A run:BenchmarkB pass"), "1/0/0/0 satisfies", ""},
		"a failed benchmark":       {goRun("start run:BenchmarkB fail:BenchmarkB fail"), "0/1/0/0 violates", ""},
		"a retry":                  {goRun("start run:A fail:A fail") + passing, "1/0/0/1 satisfies", ""},
		"a failure after a pass":   {passing + goRun("start run:A fail:A fail"), "0/1/0/0 violates", ""},
		"a retry that skips":       {goRun("run:A fail:A fail run:A skip:A pass"), "0/1/0/0 violates", ""},
		"a retry of one subtest":   {goRun("fail:A/x fail:A/y fail:A fail pass:A/x pass:A pass"), "1/2/0/1 violates", ""},
		"count, failing first":     {goRun("start run:A fail:A run:A pass:A fail"), "0/1/0/0 violates", ""},
		"count, passing":           {goRun("start run:A pass:A run:A pass:A pass"), "1/0/0/0 satisfies", ""},
		"one name in two packages": {goRun("fail:A fail") + goEvent("pass", "till", "A") + goEvent("pass", "till", ""), "1/1/0/0 violates", ""},
		"an ignored exit code":     {goRun("run:A fail:A pass"), "0/1/0/0 violates", ""},
		"a timeout":                {goRun("start run:A pass:A run:B fail"), "1/1/0/0 violates", "in the middle of a test"},
		"a panic":                  {goRun("run:A") + goOutput("A", "panic: nil map\n") + goRun("fail:A fail"), "0/1/0/0 violates", "in the middle"},
		"an exit with 0":           {goRun("run:A pass:A run:B pass"), "1/0/1/0 unresolved", "in the middle"},
		"TestMain fails":           {goRun("run:A pass:A") + goOutput("", "leaked a goroutine\n") + goRun("fail"), "1/0/0/0 violates", "none of its tests did.\nleaked"},
		"stopped in a test":        {goRun("start run:A pass:A run:B"), "1/0/1/0 unresolved", "has no end"},
		"stopped between tests":    {goRun("start run:A pass:A"), "1/0/0/0 unresolved", "has no end"},
		"stopped and run again":    {goRun("start run:B") + passing, "1/0/1/0 unresolved", "has no end"},
		"a build failure": {`{"ImportPath":"till","Action":"build-output","Output":"undefined: sum\n"}` + "\n" + `{"ImportPath":"till","Action":"build-fail"}` + "\n" + passing,
			"1/0/0/0 violates", "till did not build.\nundefined: sum"},
		"an older build failure":     {"# till\n./a.go:1: undefined: sum\nFAIL\ttill [build failed]\n" + passing, "1/0/0/0 violates", "[build failed]"},
		"much text before":           {strings.Repeat("go: downloading example.test/m v1.0.0\n", 500) + passing, "1/0/0/0 satisfies", ""},
		"text and other JSON within": {goRun("run:A") + "{oops\nok 1\n" + `{"Action": ["s3:Get"]}` + "\n" + goRun("pass:A pass") + "done", "1/0/0/0 satisfies", ""},
		"text joined to an event":    {passing + "warning" + goRun("fail:B fail"), "1/1/0/0 violates", ""},
		"a failure in plain text":    {passing + "--- FAIL: TestB (0.00s)\n", "1/0/0/0 unresolved", "Line 5"},
	})
}

func TestGoTestNamesAreThoseOfItsJUnit(t *testing.T) {
	t.Parallel()
	checkCases(t, sampleGoTest,
		evidence.Case{Class: "cart", Name: "TestGröße", Status: evidence.Passed},
		evidence.Case{Class: "cart", Name: "TestTotal", Status: evidence.Failed, Message: "cart_test.go:9: got 3"})
}

func TestGoTestRefusals(t *testing.T) {
	t.Parallel()
	checkRefusals(t, map[string]refusal{
		"cut in an event":       {goRun("run:A pass:A pass") + `{"Action":"fail","Pack`, 4, "", "cut off"},
		"cut before the action": {goRun("run:A pass:A pass") + `{"Time":"20`, 4, "", "cut off"},
		"a repeated key":        {goRun("run:A") + `{"Action":"fail","Test":"A","Action":"pass"}`, 2, "", "damaged"},
		"without -json":         {"=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\nok  \tcart\t0.1s\n", 1, "", "without -json"},
	})
}
