package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"assent/internal/model/scope"
)

// scopedCheckout has one contract, which lets src/ be written and old/ deleted. Its first commit is tagged base.
func scopedCheckout(t *testing.T) *terminal {
	t.Helper()
	term := newTerminal(t, "shop [1]")
	term.run(0, `git init -q -b main; git config user.name Author; git config user.email author@example.test
		mkdir -p src/keys old billing .assent/contracts; for f in src/a src/keys/k old/a billing/a; do echo $f >$f; done; echo '*.log' >.gitignore
		echo '{title: Orders, scope: {write: [src/**], delete: [old/**], protected: [src/keys/**]}}' >.assent/contracts/orders.yaml
		git add -A; git commit -qm First; git tag base`)
	return term
}

const (
	commitAll  = "; git add -A; git commit -qm Work; "
	sinceBase  = "assent scope --base base"
	submodule  = "git init -q lib; git -C lib -c user.name=A -c user.email=a@example.test commit -q --allow-empty -m First; git submodule -q add ./lib lib; git config -f .gitmodules submodule.lib.ignore all" + commitAll + "git tag -f base; "
	recordTask = `printf '{"task_digest": "%s"}' "$( (sha256sum || shasum -a 256) <.agent/task.json | cut -c1-64)" >.agent/state.json; `
)

func declaring(fields string) string {
	return `mkdir -p .agent; echo '{"task_id": "t1", "base_ref": "base", ` + fields + `}' >.agent/task.json; ` + recordTask
}

func TestScopeOffline(t *testing.T) {
	t.Parallel()
	const unwritable, undeletable = "billing/a may not be written", "billing/a may not be deleted"
	narrow := declaring(`"allowed_write_paths": ["src/a"]`)
	for name, c := range map[string]struct {
		script string
		code   int
		says   string
	}{
		"no work":            {sinceBase, 0, "In scope: 0 changes"},
		"work in scope":      {"echo 1 >src/a" + commitAll + "git mv old/a src/moved; echo 1 >src/new; " + sinceBase, 0, "In scope: 4 changes"},
		"only touched":       {"touch -t 200101010000 billing/a; " + sinceBase, 0, "0 changes"},
		"made and dropped":   {"echo 1 >src/new" + commitAll + "rm src/new; " + sinceBase, 0, "1 change "},
		"committed":          {"echo 1 >billing/a" + commitAll + sinceBase, 2, unwritable},
		"undone, not yet in": {"echo 1 >billing/a" + commitAll + "git checkout -q base billing/a; " + sinceBase, 2, unwritable},
		"only staged":        {"echo 1 >billing/a; git add -A; git show base:billing/a >billing/a; " + sinceBase, 2, unwritable},
		"from a subfolder":   {"echo 1 >billing/a; git config status.relativePaths true; cd src; " + sinceBase, 2, "  " + unwritable},
		"untracked":          {"git config status.showUntrackedFiles no; mkdir -p new/deep; echo 1 >new/deep/a; " + sinceBase, 2, "new/deep/a may not"},
		"to be added":        {"echo 1 >new; git add -N new; " + sinceBase, 2, "new may not be written"},
		"renamed in":         {"git mv billing/a src/b; " + sinceBase, 2, undeletable},
		"writing, deleting":  {"rm src/a; " + sinceBase, 2, "src/a may not be deleted"},
		"protected":          {"echo 1 >src/keys/k; " + sinceBase, 2, "src/keys/k is protected"},
		"a mode":             {"chmod +x billing/a; " + sinceBase, 2, unwritable},
		"modes off":          {"git config core.fileMode false; " + sinceBase, 0, "core.fileMode is off"},
		"now a link":         {"ln -sf ../src/a billing/a; " + sinceBase, 2, unwritable},
		"a link in scope":    {"ln -s ../billing src/link; " + sinceBase, 0, "through a symbolic link: src/link."},
		"odd names":          {`touch "$(printf 'a\nb')" 'ü *.go' ./-n; ` + sinceBase, 2, "-n may not be written\n" + `  "a\nb" may not be written` + "\n  ü *.go may not"},
		"assume-unchanged":   {"git update-index --assume-unchanged billing/a; echo 1 >billing/a; cd src; " + sinceBase, 2, unwritable},
		"skip-worktree":      {"git update-index --skip-worktree billing/a; rm billing/a; " + sinceBase, 2, undeletable},
		"ignoreStat":         {"git config core.ignoreStat true; git update-index --assume-unchanged billing/a; echo 1 >billing/a; " + sinceBase, 2, unwritable},
		"marked, unchanged":  {"git update-index --skip-worktree billing/a; git update-index --assume-unchanged old/a; cp .git/index .git/was; " + sinceBase + "; cmp .git/index .git/was", 0, "0 changes"},
		"sparse":             {"git sparse-checkout set src .assent; " + sinceBase, 0, "leaves out: billing/a, old/a."},
		"a linked worktree":  {"git worktree add -q ../other; cd ../other; git update-index --skip-worktree billing/a; echo 1 >billing/a; " + sinceBase, 2, unwritable},
		"ignored":            {"touch billing/a.log; " + sinceBase, 0, "ignored files: billing/a.log."},
		"excluded":           {"echo CLAUDE.md >.git/info/exclude; touch CLAUDE.md; " + sinceBase, 0, "part of the control plane: CLAUDE.md."},
		"a submodule":        {submodule + sinceBase, 0, "another repository: lib."},
		"inside a submodule": {submodule + "touch lib/new; " + sinceBase, 2, "lib may not be written"},
		"a nested checkout":  {"git init -q tool; touch tool/a; " + sinceBase, 2, "tool may not be written"},
		"control plane":      {"touch src/AGENTS.md; " + sinceBase, 2, "src/AGENTS.md is part of the control plane"},
		"a policy's list":    {"touch src/AGENTS.md src/Makefile; " + sinceBase + " --control-plane-add '**/Makefile' --control-plane-except 'src/**'", 2, ":\n  src/Makefile is part"},

		"a new contract":      {"echo '{title: B, scope: {write: [billing/**]}}' >.assent/contracts/b.yaml; echo 1 >billing/a; echo 1 >src/a; " + sinceBase, 2, "b.yaml:\n  src/a may not be written\nGit"},
		"two, by key":         {"echo '{title: B, scope: {write: [billing/**]}}' >.assent/contracts/b.yaml; echo 1 >billing/a; echo 1 >src/a; " + sinceBase + " --contract b --contract orders", 0, "3 changes"},
		"a widened contract":  {"echo '{title: Orders, scope: {write: [billing/**]}}' >.assent/contracts/orders.yaml; " + sinceBase, 0, "wider than at the base. More files may be changed: billing/**."},
		"no scope":            {"rm billing/a; echo 'title: T' | " + sinceBase + " --contract -", 0, "stdin has no scope"},
		"the trunk moved on":  {"git branch work; echo 1 >billing/a" + commitAll + "git checkout -q work; echo 1 >src/a" + commitAll + "assent scope", 0, "1 change "},
		"a clone's origin":    {"git clone -q . ../clone; cd ../clone; git rm -q billing/a; git -c user.name=A -c user.email=a@example.test commit -qm Work; assent scope", 2, undeletable},
		"against itself":      {"assent scope --base main", 0, "Committed work, since the base main moves"},
		"on the trunk":        {"assent scope", 3, "Give --base"},
		"an unknown base":     {"assent scope --base=--help", 3, `no commit "--help"`},
		"a shallow clone":     {"git checkout -qb work; echo 1 >src/a" + commitAll + `git clone -q --depth 1 --no-single-branch "file://$PWD" ../clone; cd ../clone; assent scope --base origin/main`, 3, "git fetch --unshallow"},
		"which contract":      {"echo 'title: B' >.assent/contracts/b.yaml" + commitAll + "assent scope --base HEAD", 3, "--contract"},
		"a missing contract":  {sinceBase + " --contract absent.yaml", 3, "absent.yaml: no such file"},
		"a broken contract":   {"echo '{title: T, scope: {write: [/src]}}' >.assent/contracts/orders.yaml; " + sinceBase, 3, "orders.yaml:1: scope.write[0]"},
		"no checkout":         {"cd; " + sinceBase, 3, "not in a git checkout"},
		"a damaged index":     {"echo 1 >.git/index; " + sinceBase, 3, "Git could not read"},
		"an unfinished merge": {"git branch work; echo 1 >src/a" + commitAll + "git checkout -q work; echo 2 >src/a" + commitAll + "git merge -q main || " + sinceBase, 3, "src/a has a conflict"},

		"a task":             {narrow + "echo 1 >src/a; mkdir .agent/evidence; touch .agent/evidence/a; assent scope --contract orders", 0, "by .agent/task.json"},
		"a task narrows":     {narrow + "touch src/b; assent scope --contract orders", 2, "src/b may not be written"},
		"and never widens":   {declaring(`"allowed_write_paths": ["**"]`) + "echo 1 >billing/a; assent scope --contract orders", 2, unwritable},
		"a committed task":   {narrow + "git add -A; assent scope --contract orders", 2, ".agent/task.json may not be written"},
		"a task's deletions": {declaring(`"allowed_write_paths": ["**"], "allowed_delete_paths": ["old/"]`) + "rm old/a billing/a; assent scope", 2, ":\n  " + undeletable + "\nGit"},
		"authorized":         {declaring(`"allowed_write_paths": ["**"], "authorized_protected_paths": ["AGENTS.md"]`) + "touch AGENTS.md; assent scope", 0, "still want a reviewer"},
		"a broken edit":      {narrow + "echo '{' >.agent/task.json; assent scope --base nowhere", 2, "was changed"},
		"a removed task":     {narrow + "rm .agent/task.json; " + sinceBase, 2, "or removed"},
		"no digest":          {narrow + "rm .agent/state.json; " + sinceBase, 3, "no task_digest"},
		"a broken state":     {narrow + "echo '{' >.agent/state.json; " + sinceBase, 3, "state.json"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantText(t, "the output", scopedCheckout(t).run(c.code, c.script), c.says)
		})
	}
}

func TestScopeOfflineAsJSON(t *testing.T) {
	t.Parallel()
	term := scopedCheckout(t)
	read := func(code int, script string) (result struct {
		Verdict, Error string
		Changed        []scope.Change
		Unseen         []string
		scope.Findings
	},
	) {
		noError(t, json.Unmarshal([]byte(term.run(code, script+" --json 2>/dev/null")), &result))
		return result
	}
	wantEqual(t, "the verdict", read(0, sinceBase).Verdict, "in_scope")
	unknown := read(3, "assent scope --base nowhere")
	wantTrue(t, "no verdict has a reason", unknown.Verdict == "unknown" && strings.Contains(unknown.Error, "nowhere"))

	// Not every file system takes a name that is not UTF-8, but git's index does.
	outside := read(2, `git update-index --add --cacheinfo "100644,$(git rev-parse base:src/a),$(printf 'caf\351')"; rm old/a; touch src/CLAUDE.md; `+sinceBase)
	wantEqual(t, "the verdict", outside.Verdict, "outside")
	wantList(t, "the changes", outside.Changed, scope.Change{Path: "caf%E9", Kind: scope.Added},
		scope.Change{Path: "old/a", Kind: scope.Deleted}, scope.Change{Path: "src/CLAUDE.md", Kind: scope.Added})
	wantList(t, "the violations", outside.Violations, scope.Violation{Path: "caf%E9", Why: scope.OutsideWrite})
	wantList(t, "the control plane", outside.ControlPlane, "src/CLAUDE.md")
	wantText(t, "what is unseen", strings.Join(outside.Unseen, " "), "outside the working tree")
}
