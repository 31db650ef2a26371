package hook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assent/internal/model/action"
	"assent/internal/model/record"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPlace(t *testing.T) Place {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range []string{"src/a.go", "src/b.go", "vault/keys/key", ".env"} {
		must(t, os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o777))
		must(t, os.WriteFile(filepath.Join(root, name), nil, 0o666))
	}
	must(t, os.Mkdir(root+"/links", 0o777))
	for name, to := range map[string]string{"keys": "../vault/keys", "new": "../vault/new", "loop": "loop", "out": "/elsewhere"} {
		must(t, os.Symlink(to, root+"/links/"+name))
	}
	return Place{Root: root, Home: "/home/me"}
}

// partsOf writes a call's parts on one line. A command has no operation, and what is unclear has a question mark.
func partsOf(t *testing.T, place Place, tool string, input toolInput) string {
	t.Helper()
	call, err := Payload{Tool: tool, Dir: place.Root, Input: encoded(input)}.Call(place)
	must(t, err)
	var texts []string
	for _, part := range call.Parts {
		text := strings.TrimPrefix(part.Operation+" "+part.Target, action.Shell+" ")
		if part.Unclear != "" {
			text = "?" + text
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " | ")
}

func TestEveryPartOfACommandIsFound(t *testing.T) {
	place := newPlace(t)
	for _, c := range [][2]string{
		{`a; b && c || d | e & (f; { g; })`, `a | b | c | d | e | f | g`},
		{`if a; then b; elif c; then d; else e; fi; while f; do g; done; case x in x) h;; esac`, `a | b | c | d | e | f | g | h`},
		{`g"it" 'pu'\sh   $'\x2df' {a,b}`, `git push -f a b`},
		{`/usr/bin/../bin/git --no-pager -C src push`, `git push`},
		{`git -c alias.x=push x; git -C /other status`, `git -c alias.x=push | git x | git -C /other | git status`},
		{`echo "a; b" 'c $(d)'`, `echo "a; b" "c $(d)"`},
		{"echo $(a) `b` <(c)", `a | b | c | echo $(a) $(b) <(c)`},
		{`[[ -n $(a) ]]; (( $(b) )); : ${x:-$(c)} <<< $(d)`, `a | b | d | c`},
		{"cat <<E\n$(a)\nE", `a | cat`},
		{"cat <<'E' > src/c.go\n$(a)\nE", `edit src/c.go | cat`},
		{"git commit -m \"$(cat <<'E'\nOne\n\nTwo\nE\n)\"", `git commit -m "One\n\nTwo"`},
		{`cat .en*`, `cat .env`},
		{`for f in src/*.go; do gofmt "$f"; done`, `gofmt src/a.go | gofmt src/b.go`},
		{`x=push; git $x`, `export x=push | git push`},
		{`x=a; b && x=c; git $x`, `export x=a | b | export x=c | ?git $x`},
		{`x=a; read x; git $x`, `export x=a | read x | ?git $x`},
		{`x=a; while b; do git $x; x=c; done`, `export x=a | b | ?git $x | export x=c`},
		{`PATH=. go test; export A=$B`, `export PATH=. | go test | ?export A=$B`},
		{`IFS= read -r l; IFS=x`, `read -r l | ?export IFS=x`},
		{`$X push`, `?$X push`},
		{`git push $REMOTE; echo $?`, `?git push $REMOTE | echo $?`},
		{`f() { a; }; f`, `a | f`},
		{`echo 'a`, `?echo 'a`},

		{`a > x 2>> y &> z 2>&1 >/dev/null < in >| w >& v`, `edit x | edit y | edit z | edit w | edit v | a`},
		{`a > $OUT; a > ~/x; a > ~you/x`, `?edit $OUT | a | edit /home/me/x | ?edit ~you/x`},
		{`a > links/keys/k; a > links/new; a > links/out/x; a > links/keys/../x`, `edit vault/keys/k | a | edit vault/new | edit /elsewhere/x | edit vault/x`},
		{`cd src && a > x; (cd ../vault; b > y); c > z`, `edit src/x | a | edit vault/y | b | edit src/z | c`},
		{`cd missing; a > x`, `?edit x | a`},
		{`cd missing && a > x`, `edit missing/x | a`},
		{`b && cd src; a > x`, `b | ?edit x | a`},
		{`cd $D && a > x`, `?edit x | a`},
		{`cd "$(pwd)/src" || exit 1; a > x`, `edit src/x | a`},
		{`while b; do a > x; cd src; done`, `b | edit x | a | ?edit x`},
		{`ln -s vault l && a > l/x`, `ln -s vault l | edit l/keys/key | edit l/x | ?edit l/x | a`},

		{`bash -lc 'a; sh -c "b > x"'`, `a | edit x | b`},
		{`bash -euo pipefail -c a`, `a`},
		{"sh <<E\na\nE", `a`},
		{`a | sh; sh -c "$X"; sh run.sh`, `a | ?sh | ?sh -c "$X" | sh run.sh`},
		{`eval 'a;' b; trap c EXIT; eval $X`, `a | b | c | ?eval $X`},
		{`env -i A=1 timeout -s KILL 5 nice -n 3 nohup command a`, `export A=1 | a`},
		{`env -S 'a b'`, `?env -S "a b"`},
		{`sudo -u root a`, `sudo -u root a | a`},
		{`a | xargs -n1 rm; a | xargs wc -l`, `a | ?rm ... | wc -l ...`},
		{`xargs -I% sh -c 'a %'`, `?sh -c a % ...`},
		{`find . -exec a {} \; -delete`, `find . -exec a {} ; -delete | ?a {} | ?find . -exec a {} ; -delete`},

		{`rm -rf vault links/keys`, `rm -rf vault links/keys | delete vault/keys/key | delete links/keys`},
		{`git mv src/a.go vault`, `git mv src/a.go vault | edit vault/a.go | delete src/a.go`},
		{`mkdir -p n/m && cp src/a.go n && mv src/b.go n/m`, `mkdir -p n/m | cp src/a.go n | edit n/a.go | mv src/b.go n/m | edit n/m/b.go | delete src/b.go`},
		{`cp -s .env l && a > l`, `cp -s .env l | edit l | ?edit l | a`},
		{`git rm '*key'`, `git rm *key | delete *key | ?git rm *key`},
		{`cp -r src copy; a | tee -a x`, `cp -r src copy | edit copy/a.go | edit copy/b.go | a | tee -a x | edit x`},
		{`sed -n 1p x; sed -i s/a/b/ y; sed -i.bak -e s/a/b/ z`, `sed -n 1p x | sed -i s/a/b/ y | edit y | sed -i.bak -e s/a/b/ z | edit z`},
		{"apply_patch <<'E'\n*** Begin Patch\n*** Add File: x\n+a\n*** End Patch\nE", `edit x`},
	} {
		if got := partsOf(t, place, "Bash", toolInput{Command: c[0]}); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestAScriptThatCannotBeFollowedIsUnclear(t *testing.T) {
	place := newPlace(t)
	for _, script := range []string{strings.Repeat("(", 1e6), strings.Repeat("a;", 1e4), `x='eval $x'; eval $x`, `a {1..999999999}`, `a > links/loop`} {
		if got := partsOf(t, place, "Bash", toolInput{Command: script}); !strings.Contains(got, "?") {
			t.Errorf("%.40s gives %.200s", script, got)
		}
	}
}

func TestToolsAreTakenApart(t *testing.T) {
	place := newPlace(t)
	patch := "*** Begin Patch\r\n*** Update File: src/a.go\r\n*** Move to: links/keys/a\r\n@@\r\n+*** Add File: no\r\n  *** Delete File: .env\r\n*** End Patch"
	for _, c := range []struct {
		tool  string
		input toolInput
		want  string
	}{
		{"Write", toolInput{FilePath: place.Root + "/links/new"}, "edit vault/new"},
		{"Edit", toolInput{FilePath: "links/keys/../x"}, "edit vault/x | edit links/x"},
		{"NotebookEdit", toolInput{Notebook: "/n.ipynb"}, "edit /n.ipynb"},
		{"Delete", toolInput{Path: "src/a.go"}, "delete src/a.go"},
		{"Shell", toolInput{Command: "a > x", Dir: "src"}, "edit src/x | a"},
		{"apply_patch", toolInput{Command: patch}, "edit src/a.go | delete src/a.go | edit vault/keys/a | delete .env"},
		{"apply_patch", toolInput{Command: "--- a/x"}, "?tool apply_patch"},
		{"WebFetch", toolInput{URL: "https://example.test/"}, "fetch https://example.test/"},
		{"mcp__db__query", toolInput{}, "tool mcp__db__query"},
		{"SomethingNew", toolInput{}, "tool SomethingNew"},
		{"Read", toolInput{FilePath: "x"}, ""},
	} {
		if got := partsOf(t, place, c.tool, c.input); got != c.want {
			t.Errorf("%s %+v\n got %s\nwant %s", c.tool, c.input, got, c.want)
		}
	}
}

func TestOnlyAKnownEndIsConfirmedOrFailed(t *testing.T) {
	for rest, want := range map[string]record.Observed{
		`"PostToolUse", "tool_response": {"stdout": "", "interrupted": false}`:          record.SeenConfirmed,
		`"PostToolUse", "tool_response": {"interrupted": true}`:                         record.SeenUncertain,
		`"PostToolUse", "tool_response": {}, "tool_input": {"run_in_background": true}`: record.SeenUncertain,
		`"PostToolUse", "tool_response": "Exit code: 0\nWall time: 1s"`:                 record.SeenConfirmed,
		`"PostToolUse", "tool_response": "Wall time: 1s\nProcess exited with code 3"`:   record.SeenFailed,
		`"PostToolUse", "tool_response": "done\nExit code: 0"`:                          record.SeenUncertain,
		`"PostToolUseFailure", "error": "Exit code 1"`:                                  record.SeenFailed,
		`"PostToolUseFailure", "error": "Exit code 137"`:                                record.SeenUncertain,
		`"PostToolUseFailure", "error": "Stopped", "is_interrupt": true`:                record.SeenUncertain,
		`"postToolUse", "tool_output": "{\"exitCode\":0}"`:                              record.SeenConfirmed,
		`"postToolUse", "tool_output": "{\"exitCode\":1}"`:                              record.SeenFailed,
		`"postToolUseFailure", "error_message": "Too slow", "failure_type": "timeout"`:  record.SeenUncertain,
	} {
		p, err := Parse([]byte(`{"tool_name": "Bash", "hook_event_name": ` + rest + `}`))
		must(t, err)
		if got := p.Outcome(); got != want {
			t.Errorf("%s is %s, want %s", rest, got, want)
		}
	}
}

func TestInstallingLosesNothingAndCanBeRepeated(t *testing.T) {
	const theirs = `{"z": 12345678901234567890, "hooks": {"Stop": [{"matcher": "", "hooks": [{"command": "a && b <c"}, {"command": "assent hook --contract old"}]}], "Other": [1]}, "a": "é"}`
	for _, agent := range []Agent{Claude, Codex, Cursor} {
		first, err := agent.Install([]byte("\ufeff"+theirs+"\r\n"), []string{"--contract", "one"})
		must(t, err)
		text := string(first)
		for _, kept := range []string{"{\r\n  \"z\": 12345678901234567890,", `"a && b <c"`, `"Other"`, `"é"`, "assent hook --contract one || exit 2"} {
			if !json.Valid(first) || !strings.Contains(text, kept) {
				t.Errorf("%s: no %q in\n%s", agent, kept, text)
			}
		}
		again, err := agent.Install(first, []string{"--contract", "one"})
		must(t, err)
		changed, err := agent.Install(first, []string{"--contract", "two"})
		must(t, err)
		if string(again) != text || string(changed) != strings.ReplaceAll(text, "--contract one", "--contract two") {
			t.Errorf("%s: once more gives\n%s\nand with another contract\n%s", agent, again, changed)
		}
	}
	for _, wrong := range []string{`[]`, `{"a": 1,}`, `{"a": 1, "a": 2}`, `{"hooks": []}`, `{"hooks": {"Stop": {}}}`, `{} {}`} {
		if _, err := Claude.Install([]byte(wrong), nil); err == nil {
			t.Errorf("%s is taken", wrong)
		}
	}
}
