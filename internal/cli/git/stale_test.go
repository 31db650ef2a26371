package git_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"assent/internal/cli/git"
)

func TestAReportIsStaleIfAFileWasSavedAndCommittedAfterIt(t *testing.T) {
	hour := func(n int) time.Time { return time.Date(2020, 1, 1, n, 0, 0, 0, time.UTC) }
	r := newRepo(t)
	touch := func(name string, at int) { noError(t, os.Chtimes(filepath.Join(r.dir, name), hour(at), hour(at))) }
	commit := func(at int) git.Commit {
		t.Setenv("GIT_COMMITTER_DATE", hour(at).Format(time.RFC3339))
		return r.commit("a@example.test", "Work")
	}
	want := func(what string, head git.Commit, written int, file string, reports ...fs.FileInfo) {
		t.Helper()
		got, err := r.open().ChangedAfter(t.Context(), head, hour(written), reports)
		noError(t, err)
		wantList(t, what, []string{got}, file)
	}
	r.write("a", "1")
	r.write("src/b", "1")
	r.write("src/c", "1")
	commit(1)

	r.write("a", "2")
	touch("a", 3)
	head := commit(5)
	want("tested before the edit", head, 2, "a")
	want("tested, then committed", head, 4, "")
	touch("a", 7)
	want("an artifact in a fresh clone", head, 6, "")
	own, err := os.Stat(filepath.Join(r.dir, "a"))
	noError(t, err)
	want("the file is a report itself", head, 4, "", own)

	r.write(".assent/config.yaml", "")
	head = commit(8)
	want("only Assent's own files changed", head, 6, "")
	want("an earlier commit has the edit", head, 2, "a")

	r.remove("src/b")
	touch("src", 10)
	head = commit(12)
	want("tested before the deletion", head, 9, "src/b")
	want("tested after it", head, 11, "")
}
