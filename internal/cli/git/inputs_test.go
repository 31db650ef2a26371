package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// inputs commits the work, and digests what some patterns name, from a folder below the top.
func (r repo) inputs(patterns ...string) (digest string, unresolved []string) {
	r.t.Helper()
	commit := r.save()
	tree, err := repo{r.t, filepath.Join(r.dir, "docs")}.open().Tree(r.t.Context(), commit)
	noError(r.t, err)
	digests, unresolved := tree.Inputs(map[string][]string{"shop/tests": patterns})
	return digests["shop/tests"], unresolved
}

func product(t *testing.T) repo {
	t.Helper()
	r := newRepo(t)
	for _, name := range []string{"src/a.go", "src/deep/b.go", "src/caf\xe9", "src-old/a.go", "src.txt", "docs/a.md", "shared/rates", "v2/data/x", "v2/y"} {
		r.write(name, name)
	}
	r.link("src/rates", "../shared/rates")
	r.link("src/data", "../current/data")
	r.link("src/later", "../generated/out")
	r.link("current", "v2")
	r.link("v2/data/up", "..")
	r.submodule("vendor/lib", "1")
	return r
}

func TestAnInputDigestChangesWithItsFilesAlone(t *testing.T) {
	t.Parallel()
	edit := func(name string) func(repo) { return func(r repo) { r.write(name, "edited") } }
	bump := func(r repo) { r.submodule("vendor/lib", "2") }
	for _, row := range []struct {
		name, pattern string
		change        func(repo)
		differs       bool
	}{
		{"an edit", "src/**", edit("src/deep/b.go"), true},
		{"a new file", "src/**", edit("src/new\nline"), true},
		{"a name that is not UTF-8", "src/*", func(r repo) { r.git("mv", "src/caf\xe9", "src/caf\xe8") }, true},
		{"a deletion", "src/**", func(r repo) { r.git("rm", "--quiet", "src/a.go") }, true},
		{"a mode", "src/a.go", func(r repo) { noError(r.t, os.Chmod(filepath.Join(r.dir, "src/a.go"), 0o755)) }, true},
		{"another folder", "src/**", edit("docs/a.md"), false},
		{"a folder that starts alike", "src/**", edit("src-old/a.go"), false},
		{"a file that starts alike", "src/**", edit("src.txt"), false},
		{"a deeper file than a star names", "src/*.go", edit("src/deep/b.go"), false},
		{"one of two folders", "{docs,src/deep}/**", edit("src/deep/b.go"), true},
		{"the file behind a link", "src/**", edit("shared/rates"), true},
		{"its neighbour", "src/**", edit("shared/other"), false},
		{"a folder behind two links", "src/data", edit("v2/data/x"), true},
		{"a link on the way", "src/data", func(r repo) { r.link("current", "./v2") }, true},
		{"a link behind a link", "src/data", edit("v2/y"), true},
		{"a link's target that appears", "src/**", edit("generated/out"), true},
		{"a pattern through a link", "current/data/*", edit("v2/data/x"), true},
		{"a link to a file that no pattern names", "**/*.go", edit("shared/rates"), false},
		{"a submodule", "vendor/**", bump, true},
		{"a pattern into a submodule", "vendor/lib/src/*.c", bump, true},
		{"a pattern that may reach into one", "**/*.go", bump, true},
		{"braces that may reach into one", "{docs/*.md,vendor/lib/a.c}", bump, true},
		{"a pattern that cannot", "*.txt", bump, false},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			r := product(t)
			before, unresolved := r.inputs(row.pattern)
			wantList(t, "unresolved", unresolved)
			row.change(r)
			if after, _ := r.inputs(row.pattern); (after != before) != row.differs {
				t.Errorf("the digest went from %s to %s", before, after)
			}
		})
	}
}

func TestPatternsThatNameTheSameFilesGiveOneDigest(t *testing.T) {
	t.Parallel()
	r := product(t)
	folder, _ := r.inputs("src/**")
	parts, _ := r.inputs("src/deep/*", "src/*", "src/a.go")
	wantList(t, "the digest", []string{parts}, folder)
}

func TestWhatCannotBeResolvedIsSaid(t *testing.T) {
	t.Parallel()
	r := product(t)
	r.link("odd/absolute", r.dir)
	r.link("odd/above", "../../elsewhere")
	r.link("odd/circle", "circle")
	for pattern, want := range map[string]string{
		"lib/**": `"lib/**", which matches no committed file`, "SRC/**": "matches no committed file", "src": `write "src/**"`,
		"odd/absolute": `the link "odd/absolute"`, "odd/above/*.c": `the link "odd/above"`, "odd/circle": `the link "odd/circle"`,
	} {
		if _, got := r.inputs("docs/**", pattern); len(got) != 1 || !strings.HasPrefix(got[0], "shop/tests depends on") || !strings.Contains(got[0], want) {
			t.Errorf("%s: got %q, want one that says %q", pattern, got, want)
		}
	}
}
