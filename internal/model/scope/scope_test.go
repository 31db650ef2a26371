package scope_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assent/internal/base/glob"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
	"assent/internal/model/scope"
)

func added(path string) []scope.Change { return []scope.Change{{Path: path, Kind: scope.Added}} }

func TestViolations(t *testing.T) {
	t.Parallel()
	scopes := []contract.Scope{
		{Write: []string{"src/**", "vendor"}, Delete: []string{"old/**"}, Protected: []string{"docs/legal/**", "vendor/lib/*.go", ".assent/**"}},
		{Write: []string{"docs/**"}, Protected: []string{"src/keys", "src/café.txt", "src/[!a-z].txt"}},
	}
	for _, c := range []struct {
		path string
		kind scope.Kind
		want scope.Why
	}{
		{"src/a/b.go", scope.Added, ""},
		{"docs/a.md", scope.Modified, ""},
		{"old/a.go", scope.Deleted, ""},
		{"src/keys.go", scope.Added, ""},
		{".assent/contracts/a.yaml", scope.Deleted, ""},
		{"old/a.go", scope.Modified, scope.OutsideWrite},
		{"src/a.go", scope.Deleted, scope.OutsideDelete},
		{"srcs/a.go", scope.Added, scope.OutsideWrite},
		{"SRC/a.go", scope.Added, scope.OutsideWrite},
		{"docs/legal/terms.md", scope.Modified, scope.Protected},
		{"docs/LEGAL/terms.md", scope.Added, scope.Protected},
		{"src/keys/live.pem", scope.Added, scope.Protected},
		{"src/cafe\u0301.txt", scope.Added, scope.Protected},
		{"src/A.txt", scope.Added, scope.Protected},
		{"vendor", scope.Modified, scope.Protected},
		{".assent/Contracts/a.yaml", scope.Added, scope.Protected},
	} {
		var want []scope.Violation
		if c.want != "" {
			want = []scope.Violation{{Path: c.path, Why: c.want}}
		}
		change := scope.Change{Path: c.path, Kind: c.kind}
		if got := scope.Violations(scopes, []scope.Change{change, change}); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", change, got, want)
		}
	}
}

func TestControlPlane(t *testing.T) {
	t.Parallel()
	if err := validate.PathPatterns("default", scope.DefaultControlPlane); err != nil {
		t.Error(err)
	}
	for want, paths := range map[int]string{
		1: ".mcp.json .cursor/mcp.json .claude/agents/a.md web/.claude/skills/a/SKILL.md .claude/rules/a.md .claude/commands/a.md .cursor/rules/a.mdc " +
			".github/copilot/settings.json web/AGENTS.override.md CLAUDE.local.md GEMINI.md .gemini/agents/a.md .agents/skills/a/SKILL.md " +
			".github/workflows/ci.yml .GitHub/Workflows/ci.yml .github .gitlab-ci.yml azure-pipelines.yaml AGENTS.md web/agents.md AGENTſ.md CLAUDE.md " +
			".github/CODEOWNERS a/b/.gitignore .gitattributes .claude/settings.local.json .claude .assent/config.yaml .assent/contracts .assent/contracts2/a.yaml",
		0: "README.md .github/ISSUE_TEMPLATE/bug.md docs/AGENTS.md.txt my.gitignore .assent/contracts/a.yaml .claude/worktrees/a/b.go .vscode/settings.json github/workflows/a.yml",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := scope.ControlPlane(scope.DefaultControlPlane, added(path)); len(got) != want {
				t.Errorf("%s: got %q, want %d", path, got, want)
			}
		}
	}
	if got := scope.ControlPlane([]string{".assent/contracts/**"}, added(".assent/contracts/a.yaml")); len(got) != 1 {
		t.Errorf("a policy that names the contracts must guard them: got %q", got)
	}
}

func TestWhatAPatternMatchesIsGuardedAndNeverBeyondIt(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	path := func(parts ...string) string {
		var picked []string
		for range 1 + random.IntN(3) {
			picked = append(picked, parts[random.IntN(len(parts))])
		}
		return strings.Join(picked, "/")
	}
	patterns := func() []string { return []string{path("a", "B", "*", "**", "a*", "*B", "{a,B/a}", "[!a]", "?")} }
	for range 20_000 {
		one, other, file := patterns(), patterns(), path("a", "B", "aB", "b")
		if !glob.AnyPath(one, file) {
			continue
		}
		if len(scope.ControlPlane(one, added(file))) == 0 {
			t.Fatalf("%s matches %s, but does not guard it", one, file)
		}
		if len(glob.PathsBeyond(other, one)) == 0 && !glob.AnyPath(other, file) {
			t.Fatalf("%s is said to lie within %s, but only it matches %s", one, other, file)
		}
	}
}

func TestATaskIsReadAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	const text = "{\n\"task_id\": 7, \"network\": false, \"allowed_write_paths\": [\"./src/\", \"docs\", \"*.md\"]\n}\n"
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	task, err := scope.ParseTask([]byte("\ufeff" + windows))
	if err != nil || !slices.Equal(task.Write, []string{"src/**", "docs/**", "*.md"}) {
		t.Fatalf("got %+v, %v", task, err)
	}
	digest, err := scope.RecordedDigest(fmt.Appendf(nil, `{"state": "SCOPED", "task_digest": "SHA256:%X"}`, sha256.Sum256([]byte(text))))
	if err != nil || !scope.HasDigest([]byte(text), digest) || !scope.HasDigest([]byte(windows), digest) || scope.HasDigest([]byte(text+" "), digest) {
		t.Errorf("the digest %q (%v) must fit the text with either line end, and no other", digest, err)
	}
	for text, want := range map[string]string{
		`{}`:                                "allowed_write_paths",
		`[]`:                                "array",
		`{"allowed_write_paths": "src"}`:    "allowed_write_paths",
		`{"allowed_write_paths": ["/"]}`:    `"/"`,
		`{"allowed_write_paths": ["../a"]}`: "../a",
		`{"allowed_write_paths": [], "allowed_write_paths": ["**"]}`: "twice",
	} {
		if _, err := scope.ParseTask([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error that says %s", text, err, want)
		}
	}
}

func TestATaskNamesTheFieldsThatAreNotChecked(t *testing.T) {
	task, err := scope.ParseTask([]byte(`{"risk": "low", "base_ref": "main", "allowed_write_paths": [], "network": false, "external_writes": [], "allowed_delete_path": []}`))
	if err != nil || !slices.Equal(task.Unchecked, []string{"allowed_delete_path", "external_writes", "network", "risk"}) {
		t.Errorf("got %+v, %v", task, err)
	}
}
