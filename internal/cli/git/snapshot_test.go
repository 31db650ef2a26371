package git_test

import (
	"os"
	"path/filepath"
	"testing"

	"assent/internal/cli/git"
)

func (r repo) snapshot(commit git.Commit) *git.Snapshot {
	r.t.Helper()
	s, err := r.open().Snapshot(r.t.Context(), commit, true)
	noError(r.t, err)
	r.t.Cleanup(s.Close)
	return s
}

func (r repo) remove(name string) {
	r.t.Helper()
	noError(r.t, os.RemoveAll(filepath.Join(r.dir, name)))
}

func TestASnapshotHasTheTrackedFilesAsTheyAreOnDisk(t *testing.T) {
	for name, row := range map[string]struct {
		work func(repo)
		want []string
	}{
		"nothing":         {func(repo) {}, nil},
		"untracked":       {func(r repo) { r.write("new", "1") }, nil},
		"a new source":    {func(r repo) { r.write("tax/rate.go", "1"); r.write("node_modules/a.js", "1") }, []string{"tax/rate.go"}},
		"an ignored one":  {func(r repo) { r.write(".gitignore", "gen/"); r.write("gen/a.go", "1") }, nil},
		"Assent's own":    {func(r repo) { r.write(".assent/config.yaml", "project: other") }, nil},
		"saved again":     {func(r repo) { r.write("a", "1") }, nil},
		"staged, undone":  {func(r repo) { r.write("a", "2"); r.git("add", "a"); r.write("a", "1") }, nil},
		"saved":           {func(r repo) { r.write("src/b", "2") }, []string{"src/b"}},
		"staged":          {func(r repo) { r.write("a", "2"); r.git("add", "a") }, []string{"a"}},
		"added":           {func(r repo) { r.write("[new]", "1"); r.git("add", "--intent-to-add", ".") }, []string{"[new]"}},
		"deleted":         {func(r repo) { r.remove("src") }, []string{"src/b"}},
		"now a folder":    {func(r repo) { r.remove("a"); r.write("a/c", "1"); r.git("add", "a") }, []string{"a", "a/c"}},
		"executable":      {func(r repo) { noError(r.t, os.Chmod(filepath.Join(r.dir, "a"), 0o755)) }, []string{"a"}},
		"assumed":         {func(r repo) { r.git("update-index", "--assume-unchanged", "a"); r.write("a", "2") }, []string{"a"}},
		"skipped":         {func(r repo) { r.git("update-index", "--skip-worktree", "a"); r.write("a", "2") }, []string{"a"}},
		"not checked out": {func(r repo) { r.git("sparse-checkout", "set", "--sparse-index", ".assent"); r.write("a", "2") }, []string{"a"}},
		"committed since": {func(r repo) { r.write("a", "2"); r.commit("a@example.test", "Later") }, []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.write("a", "1")
			r.write("src/b", "1")
			r.write(".assent/config.yaml", "project: shop")
			commit := r.commit("a@example.test", "First")
			row.work(r)
			state := func() string { return r.git("ls-files", "-v", "--stage") + r.git("count-objects") }
			before := state()
			s := r.snapshot(commit)
			wantList(t, "changed", s.Changed, row.want...)
			wantList(t, "the index and the objects", []string{state()}, before)
			if (s.Tree == "") != (row.want == nil) {
				t.Errorf("the tree is %q", s.Tree)
			}
		})
	}
}

func TestASnapshotsTreeIsGitsOwnFromAnyFolder(t *testing.T) {
	r := newRepo(t)
	r.write("a", "1")
	r.write("src/b", "1")
	first := r.commit("a@example.test", "First")
	r.write("a", "2")
	r.remove("src/b")
	s := repo{t, filepath.Join(r.dir, "src")}.snapshot(first)
	changes, err := s.Repo.Changes(t.Context(), first, git.Commit(s.Tree))
	if err != nil || len(changes) != 2 {
		t.Errorf("the tree's changes: %v, %v", changes, err)
	}
	r.commit("a@example.test", "Second")
	wantList(t, "the tree", []string{s.Tree}, r.git("rev-parse", "HEAD^{tree}"))
}

func TestWorkInASubmoduleMakesASnapshot(t *testing.T) {
	r, library := newRepo(t), newRepo(t)
	library.write("a", "1")
	library.commit("a@example.test", "First")
	r.git("-c", "protocol.file.allow=always", "submodule", "add", library.dir, "lib")
	commit := r.commit("a@example.test", "First")
	r.write("lib/built", "1")
	wantList(t, "with an untracked file", r.snapshot(commit).Changed)
	r.write("lib/a", "2")
	first := r.snapshot(commit)
	wantList(t, "with an edit", first.Changed, "lib")
	r.write("lib/a", "3")
	if r.snapshot(commit).Tree == first.Tree {
		t.Error("two edits gave one tree")
	}
}

func TestOnlyTheCommittedRewritesCount(t *testing.T) {
	r := newRepo(t)
	files := []string{"a", "gen/x/b", "go.sum", "same.sum"}
	for _, name := range files {
		r.write(name, "1")
	}
	r.write(git.ConfigPath, `rewrites: [gen, "*.sum"]`)
	commit := r.commit("a@example.test", "First")
	r.write("gen/x/b", "2")
	r.remove("go.sum")
	s := r.snapshot(commit)
	wantList(t, "rewritten", s.Rewritten, "gen/x/b", "go.sum")
	wantList(t, "the tree", []string{s.Tree}, "")

	r.write("a", "2")
	r.write(git.ConfigPath, `rewrites: ["**"]`)
	wantList(t, "changed", r.snapshot(commit).Changed, "a")

	r.write(git.ConfigPath, `rewrites: ["[a"]`)
	commit = r.commit("a@example.test", "Second")
	r.write("a", "3")
	_, err := r.open().Snapshot(t.Context(), commit, true)
	wantError(t, err, "no pattern")
}
