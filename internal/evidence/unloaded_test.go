package evidence_test

import (
	"fmt"
	"testing"
)

func TestTestsThatNeverRanCutTheRunShort(t *testing.T) {
	t.Parallel()
	failed := func(class, name, message string) string {
		return suite(good + fmt.Sprintf(`<testcase classname=%q name=%q><failure>%s</failure></testcase>`, class, name, message))
	}
	for name, row := range map[string]struct {
		report            string
		cutShort, control bool
	}{
		"Vitest":               {failed("my app/b.test.ts", "my app/b.test.ts", "Cannot find module"), true, false},
		"Vitest's TAP":         {tap("1..2;ok 1 - a.test.js > adds;not ok 2 - b.test.js"), true, false},
		"Jest":                 {failed("Test suite failed to run", "b.test.js", "{}"), true, false},
		"node":                 {failed("test", "/ci/b.js", "test failed\n[Error: test failed] { exitCode: 1 }"), true, false},
		"pytest":               {failed("", "test_b", "collection failure\nImportError"), true, false},
		"gotestsum":            {failed("", "TestMain", "FAIL shop [build failed]"), true, false},
		"go-junit-report":      {failed("shop", "[build failed]", "undefined: gone"), true, false},
		"CTRF":                 {ctrf(`{"name": "test_b", "status": "failed", "message": "collection failure"}`), true, false},
		"a panic":              {failed("shop", "TestSum", "--- FAIL: TestSum\npanic: nil map\n\ngoroutine 3 [running]:"), true, true},
		"a test about a file":  {failed("bundles index.js", "bundles index.js", "got 3"), false, true},
		"a test for each file": {failed("lint.test.js", "index.js", "got 3"), false, true},
		"the same in TAP":      {tap("1..1;not ok 1 - a.test.js > reads b.test.js"), false, true},
	} {
		file := mustRead(t, row.report)
		if cutShort := len(file.Broken) > 0; cutShort != row.cutShort {
			t.Errorf("%s: broken %q", name, file.Broken)
		}
		if control := len(file.TestsThatRan().Cases) == len(file.Cases); control != row.control {
			t.Errorf("%s: it counts as a control: %v", name, control)
		}
	}
}

func TestAFileInWhichNodeSawNoTestIsNoPass(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		report   string
		passed   int
		cutShort bool
	}{
		"a helper, numbered by its place": {tap("ok 1 - a;ok 2 - b;ok 2 - /ci/test/util.js;ok 4 - c;1..4"), 3, false},
		"a test file that exited early":   {tap("ok 1 - test/a.test.js;ok 2 - b;1..2"), 1, true},
		"the same in JUnit":               {suite(good + `<testcase classname="test" name="/ci/a.test.js"/>`), 1, true},
		"a test that is named for a file": {tap("ok 1 - index.js;1..1"), 1, false},
		"another runner's":                {suite(`<testcase classname="lint" name="src/a.test.js"/>`), 1, false},
	} {
		file := mustRead(t, row.report)
		if file.Summary().Passed != row.passed || len(file.Broken) > 0 != row.cutShort {
			t.Errorf("%s: %+v, broken %q", name, file.Summary(), file.Broken)
		}
	}
}
