package evidence_test

import (
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

func junitOf(name, inside string) string {
	return `<testsuite><testcase classname="com.shop.Cart" name="` + name + `">` + inside + `</testcase></testsuite>`
}

func TestAReportWithNoReaderHidesNoFailure(t *testing.T) {
	t.Parallel()
	for kind, c := range map[string]struct{ text, fail, pass string }{
		"NUnit 2":    {`<test-results name="a"><test-suite name="Cart" result="?"><results><test-case name="Cart.adds" result="?"/></results></test-suite></test-results>`, "Failure", "Success"},
		"xUnit.net":  {`<assembly name="a" total="1"><class name="Cart"><test name="Cart.adds" result="?"/></class></assembly>`, "Fail", "Pass"},
		"Robot":      {`<robot><suite name="Cart"><test name="adds"><kw name="k"><status status="FAIL"/></kw><status status="?"/></test></suite></robot>`, "FAIL", "PASS"},
		"Cucumber":   {`[{"keyword": "Feature", "name": "Cart", "elements": [{"name": "adds", "steps": [{"name": "a step", "result": {"status": "?"}}]}]}]`, "failed", "passed"},
		"Mocha":      {`{"stats": {}, "tests": [{"title": "adds", "fullTitle": "Cart adds", "err": {?}}]}`, `"name": "Error", "message": "no"`, ""},
		"Jest":       {`{"numTotalTests": 1, "testResults": [{"assertionResults": [{"title": "adds", "status": "?"}], "name": "a.js", "status": "?"}]}`, "failed", "passed"},
		"Playwright": {`{"config": {}, "suites": [{"title": "a", "specs": [{"title": "adds", "ok": ?, "tests": [{"results": [{"status": "failed"}]}]}]}]}`, "false", "true"},
		"pytest":     {`{"exitcode": 1, "tests": [{"nodeid": "a.py::Cart::adds", "outcome": "?"}]}`, "failed", "passed"},
		"RSpec":      {`{"examples": [{"full_description": "adds", "status": "?"}], "summary_line": ""}`, "failed", "passed"},
	} {
		name := "other.json"
		if c.text[0] == '<' {
			name = "other.xml"
		}
		sift := func(outcome, beside string) error {
			_, err := evidence.Sift([]evidence.RunFile{reportOf(name, strings.ReplaceAll(c.text, "?", outcome)), reportOf("junit.xml", beside)})
			return err
		}
		for _, beside := range []string{junitOf("adds", ""), junitOf("readds", "<failure/>")} {
			if err := sift(c.fail, beside); !problem.Is(err, problem.Invalid) || !strings.Contains(err.Error(), kind) || !strings.Contains(err.Error(), `adds"`) {
				t.Errorf("%s's failure beside %s: %v", kind, beside, err)
			}
		}
		if err := sift(c.fail, junitOf("adds", "<failure/>")); err != nil {
			t.Errorf("%s beside the same run: %v", kind, err)
		}
		if err := sift(c.pass, junitOf("other", "")); err != nil {
			t.Errorf("%s with no failure: %v", kind, err)
		}
	}
	if _, err := evidence.Sift([]evidence.RunFile{reportOf("output.xml", `<robot><suite name="Cart">`)}); err == nil {
		t.Error("a report that is cut off is left out")
	}
}

func TestAFolderTakesATestNGRunOnce(t *testing.T) {
	t.Parallel()
	for methods, want := range map[string]int{
		testngPass:               1,
		testngRetry + testngPass: 2,
		`<test-method name="adds" status="FAIL"/>`:                                2,
		`<test-method name="other" status="PASS"/>`:                               2,
		testngPass + `<test-method name="close" is-config="true" status="FAIL"/>`: 2,
	} {
		sifted, err := evidence.Sift([]evidence.RunFile{
			reportOf("TEST-Suite.xml", junitOf("adds[1, 2](0)", "")), reportOf("junitreports/TEST-Cart.xml", junitOf("adds", "")),
			reportOf("Suite/Test.xml", junitOf("adds", "")), reportOf("testng-results.xml", testng("", methods)),
		})
		if err != nil || len(sifted.Reports) != want {
			t.Errorf("%s: got %d reports, %v", methods, len(sifted.Reports), err)
		}
	}
}
