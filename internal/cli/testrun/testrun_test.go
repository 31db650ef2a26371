package testrun_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"assent/internal/cli/testrun"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		noError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		noError(t, os.WriteFile(filepath.Join(dir, name), []byte("the same bytes"), 0o666))
	}
}

func wantWritten(t *testing.T, w *testrun.Watch, want, wantUnmatched []string) {
	t.Helper()
	got, unmatched, err := w.Written()
	noError(t, err)
	if !slices.Equal(got, want) || !slices.Equal(unmatched, wantUnmatched) {
		t.Errorf("got %q and the unmatched %q, want %q and %q", got, unmatched, want, wantUnmatched)
	}
}

func TestOnlyWhatIsWrittenMeanwhileInTheUsualPlacesIsFound(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "old/junit.xml", "worktree/.git", "junit.xml")
	w, err := testrun.Start(dir, nil)
	noError(t, err)
	want := []string{
		"api/build/test-results/test/a.xml", "api/target/surefire-reports/TEST-a.xml", "cover.out", "coverage.xml", "coverage/lcov.info", "junit.xml",
		"lint.sarif", "reports/mutation/mutation.json", "review.json", "target/nextest/default/junit.xml", "test.json", "test.tap",
	}
	write(t, dir, want...)
	write(t, dir, "node_modules/a/junit.xml", ".git/junit.xml", ".cache/junit.xml", "worktree/junit.xml", "fixtures/test.json", "pom.xml")
	wantWritten(t, w, want, nil)
}

func TestPatternsReplaceTheUsualPlaces(t *testing.T) {
	dir, elsewhere := t.TempDir(), filepath.ToSlash(t.TempDir())
	write(t, dir, "stale.xml")
	w, err := testrun.Start(dir, []string{"./out/*/*.xml", "out/a/1.xml", "**/*.log", elsewhere + "/*.xml", "stale.xml", "none/**"})
	noError(t, err)
	write(t, dir, "out/a/1.xml", "out/a/deeper/2.xml", "junit.xml", ".hidden/a.log", "node_modules/a.log")
	write(t, elsewhere, "3.xml")
	wantWritten(t, w, []string{".hidden/a.log", elsewhere + "/3.xml", "out/a/1.xml"}, []string{"stale.xml", "none/**"})
	if _, err := testrun.Start(dir, []string{"[a"}); err == nil {
		t.Error("a broken pattern was taken")
	}
}

func TestARewriteShowsWhereTimesAreKeptToTheSecond(t *testing.T) {
	dir := t.TempDir()
	coarsely := func() {
		write(t, dir, "junit.xml")
		now := time.Now().Truncate(2 * time.Second)
		noError(t, os.Chtimes(filepath.Join(dir, "junit.xml"), now, now))
	}
	coarsely()
	w, err := testrun.Start(dir, nil)
	noError(t, err)
	coarsely()
	wantWritten(t, w, []string{"junit.xml"}, nil)
}

func TestOutputIsAReportOnlyInAKnownFormat(t *testing.T) {
	const event, tap = `{"Time":"2020-01-01T00:00:00Z","Action":"pass","Package":"a"}` + "\n", "TAP version 13\nok 1 - a\n1..1\n"
	for printed, want := range map[string][]string{
		"":                          nil,
		"ok\nok then\n1..5\n":       nil,
		"ok  \texample.com/a\t1s\n": nil,
		`{"level":"info"}` + "\n":   nil,
		"> npm test\n" + tap:        {"> npm test\n" + tap},
		"1..1\r\nok\r\n":            {"1..1\r\nok\r\n"},
		"not ok 1":                  {"not ok 1"},
		"go: downloading\n" + event: {"go: downloading\n" + event},
		event + tap:                 {event, tap},
	} {
		var output testrun.Output
		_, err := io.Copy(&output, iotest.OneByteReader(strings.NewReader(printed)))
		noError(t, err)
		if got := output.Reports(); !slices.EqualFunc(got, want, func(a []byte, b string) bool { return string(a) == b }) {
			t.Errorf("%q gave %q, want %q", printed, got, want)
		}
	}
}
