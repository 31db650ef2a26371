package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"assent/internal/cli/git"
)

func TestFindClimbsToTheRoot(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.write("a b/ü/file", "")
	c, err := git.Find(t.Context(), filepath.Join(r.dir, "a b/ü"))
	noError(t, err)
	wantList(t, "root", []string{c.Root}, r.dir)
}

func TestOnlyAFolderWithoutGitIsNoCheckout(t *testing.T) {
	t.Parallel()
	if _, err := git.Find(t.Context(), t.TempDir()); !errors.Is(err, git.ErrNone) {
		t.Errorf("a plain folder: got %v", err)
	}
	for name, damage := range map[string]func(repo){
		"no HEAD":      func(r repo) { noError(t, os.Remove(filepath.Join(r.dir, ".git/HEAD"))) },
		"a bad config": func(r repo) { r.write(".git/config", "[core") },
		"bare":         func(r repo) { r.git("config", "core.bare", "true") },
		"a worktree whose repository is gone": func(r repo) {
			noError(t, os.RemoveAll(filepath.Join(r.dir, ".git")))
			r.write(".git", "gitdir: "+filepath.Join(r.dir, "gone"))
		},
	} {
		r := newRepo(t)
		damage(r)
		if _, err := git.Find(t.Context(), r.dir); err == nil || errors.Is(err, git.ErrNone) {
			t.Errorf("%s: got %v, want git's complaint", name, err)
		}
	}
}

func TestACheckoutNeedsGit(t *testing.T) {
	r, plain := newRepo(t), t.TempDir()
	t.Setenv("PATH", plain)
	_, err := git.Find(t.Context(), r.dir)
	wantError(t, err, "Install git")
	if _, err := git.Find(t.Context(), plain); !errors.Is(err, git.ErrNone) {
		t.Errorf("a plain folder: got %v", err)
	}
}

func TestResolve(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	first := r.commit("a@example.test", "First")
	r.git("tag", "--annotate", "--message=One", "v1")
	second := r.commit("a@example.test", "Second")
	c := r.open()
	for name, want := range map[string]git.Commit{
		"HEAD": second, "main": second, "HEAD~1": first, "v1": first, string(first[:10]): first,
		"build-17": "", "two words": "", "x found": "", "--all": "", "--output=written": "", "v1..main": "",
		"0123456789012345678901234567890123456789": "",
	} {
		if got, err := c.Resolve(t.Context(), name); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", name, got, err, want)
		}
	}
	_, err := c.Resolve(t.Context(), "nothing\nHEAD")
	wantError(t, err, "one line")
}

func TestOnlyTrackedFilesCountAsModified(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.write("code", "one")
	r.commit("a@example.test", "First")
	for _, step := range []struct {
		file string
		want bool
	}{{"junit.xml", false}, {"code", true}} {
		r.write(step.file, "changed")
		if got, err := r.open().Modified(t.Context()); got != step.want || err != nil {
			t.Errorf("after writing %s: got %v, %v", step.file, got, err)
		}
	}
}
