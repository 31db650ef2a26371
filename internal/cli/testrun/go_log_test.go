package testrun_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"assent/internal/cli/testrun"
)

func goEvent(action, test, output string) string {
	return fmt.Sprintf(`{"Action":%q,"Package":"shop","Test":%q,"Output":%q}`+"\n", action, test, output)
}

func TestGoEventsAreShownAsGoTestWould(t *testing.T) {
	said := func(test, output string) string { return goEvent("output", test, output) }
	for name, c := range map[string]struct{ printed, shown string }{
		"passes": {
			said("TestA", "noise\n") + goEvent("pass", "TestA", "") + said("TestB", "why\n") + goEvent("skip", "TestB", "") + said("", "PASS\n") + said("", "ok  \tshop\n"),
			"ok  \tshop\n",
		},
		"a failure beside a pass": {
			said("TestA", "=== RUN   TestA\n") + said("TestB", "noise\n") + said("TestA", "=== CONT  TestA\n") + said("TestA", "got 3\n") + goEvent("fail", "TestA", "") + goEvent("pass", "TestB", ""),
			"=== RUN   TestA\ngot 3\n",
		},
		"a timeout":           {said("TestB", "waiting\n") + said("TestA", "panic\n") + said("", "FAIL\tshop\n"), "waiting\npanic\nFAIL\tshop\n"},
		"an interrupted test": {said("TestA", "so far\n") + `{"Action":"out`, `{"Action":"out` + "so far\n"},
		"a failed build":      {`{"ImportPath":"shop","Action":"build-output","Output":"a.go:1: bad\n"}` + "\n", "a.go:1: bad\n"},
		"other output":        {"make test\n{\"a\": 1}\n\n{ no end", "make test\n{\"a\": 1}\n\n{ no end"},
	} {
		for _, from := range []io.Reader{strings.NewReader(c.printed), iotest.OneByteReader(strings.NewReader(c.printed))} {
			var shown strings.Builder
			log := testrun.NewGoLog(&shown)
			if _, err := io.Copy(log, from); err != nil {
				t.Fatal(err)
			}
			if err := log.Close(); err != nil || shown.String() != c.shown {
				t.Errorf("%s: got %q, %v", name, shown.String(), err)
			}
		}
	}
}

func TestAnotherRunnersProgressIsNotHeldBack(t *testing.T) {
	var shown strings.Builder
	_, err := io.WriteString(testrun.NewGoLog(&shown), "test_cart.py ..")
	if err != nil || shown.String() != "test_cart.py .." {
		t.Errorf("got %q, %v", shown.String(), err)
	}
}
