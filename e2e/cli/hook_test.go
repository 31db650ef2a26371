package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	agents "assent/internal/cli/hook"
	"assent/internal/model/record"
)

const narrowContract = `title: Orders
obligations: [{id: totals, statement: Totals add up., checks: [{id: totals, method: test, match: [totals]}]}]
scope: {write: ["src/**", "AGENTS.md"], protected: ["src/keys/**"]}
effects:
  allow:
    - {operation: shell, target: "go test*"}
    - {operation: shell, target: "echo *"}
    - {operation: shell, target: "deploy *", approval: required}
    - {operation: fetch, target: "https://docs.example.test/*"}
  forbid: [{operation: shell, target: "deploy * --force*"}]
`

func forEachAgent(t *testing.T, test func(*testing.T, *CodingAgent)) {
	t.Helper()
	t.Parallel()
	for _, kind := range []agents.Agent{agents.Claude, agents.Codex, agents.Cursor} {
		t.Run(string(kind), func(t *testing.T) { test(t, ParallelProject(t).Hooked(kind, narrowContract)) })
	}
}

func effectsThatAre(p *Project, status record.EffectStatus) []api.Effect {
	return ListOf[api.Effect](p.Reviewer, "/effects?status="+string(status))
}

func TestTheHookHoldsCallsToTheContract(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *CodingAgent) {
		NoError(t, os.Symlink("../notes.txt", filepath.Join(a.Dir, "src", "link")))
		a.Write("src/new.go").Passes()
		a.Shell("cd src && go test ./... > out.txt 2>&1").Passes()
		a.Use("WebFetch", "url", "https://docs.example.test/a").Passes()
		a.Write("notes.txt").Objects("denies", "notes.txt may not be written")
		a.Write("src/link").Objects("denies", "notes.txt may not be written")
		a.Write("src/keys/a").Objects("denies", "is protected")
		a.Write("../elsewhere").Objects("denies")
		a.Shell("echo a > notes.txt").Objects("denies", "notes.txt")
		a.Shell("go test ./...; echo $(whoami)").Objects("denies", "whoami")
		a.Shell("deploy web && sh -c 'deploy db --force'").Objects("denies", "forbids")
		a.Shell("deploy $WHAT --force").Objects("denies", "forbids")
		a.Use("WebFetch", "url", "https://docs.example.test@other.example.test/").Objects("denies")
		a.Use("mcp__db__query", "sql", "select 1").Objects("denies", "mcp__db__query")
		WantEqual(t, "reviews that denied calls opened", len(a.Reviewer.Inbox()), 0)
		WantEqual(t, "reviews of an edit of the control plane", len(a.Write("AGENTS.md").Held()), 1)
		a.Shell("echo 'a").Objects("holds", "cannot be parsed")
		WantEqual(t, "runs of one conversation", len(ListOf[api.RunSummary](a.Reviewer, "/runs")), 1)
	})
}

func TestTheHookKeepsAnAgentFromItsOwnersLogin(t *testing.T) {
	a := ParallelProject(t).Hooked(agents.Claude, narrowContract)
	const dropsToken = "env -u ASSENT_TOKEN go test"
	a.Shell(dropsToken).Passes()
	for _, config := range []string{".config", "Library/Application Support"} {
		folder := filepath.Join(a.Home, config, "assent", "server")
		NoError(t, os.MkdirAll(folder, 0o700))
		NoError(t, os.WriteFile(filepath.Join(folder, "login"), nil, 0o600))
	}
	a.Shell(dropsToken).Objects("denies", "assent logout")
	a.Shell("echo ~/.config/assent/*/login ~/Library/*/assent/*/login").Objects("denies", "assent logout")
	a.Shell("go test").Passes()
}

func TestAnApprovedCallGoesThroughOnceAndIsObserved(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *CodingAgent) {
		const line = "go test ./... && deploy db && deploy web"
		reviews := a.Shell(line).Held()
		WantEqual(t, "reviews", len(reviews), 2)
		a.Reviewer.Approve(reviews[0]).OK()
		WantEqual(t, "the review that is left", TheOnly(t, a.Shell(line).Held()).ID, reviews[1].ID)
		a.Reviewer.Approve(reviews[1]).OK()
		a.Shell("echo first; deploy db").Held()
		WantEqual(t, "spent before the call goes through", len(effectsThatAre(a.Project, record.EffectDispatched)), 0)

		a.Shell(line).Passes()
		var approved api.WholeCall
		NoError(t, json.Unmarshal(effectsThatAre(a.Project, record.EffectDispatched)[0].Parameters, &approved))
		WantEqual(t, "what was approved", approved.Input, line)
		a.Succeeds()
		WantItems(t, "confirmed", Pluck(effectsThatAre(a.Project, record.EffectConfirmed), func(e api.Effect) string { return e.Target }), "deploy db", "deploy web")
		WantEqual(t, "reviews of the same call again", len(a.Shell(line).Held()), 2)
	})
}

func TestOneApprovalLetsOneOfManyCallsThrough(t *testing.T) {
	a := ParallelProject(t).Hooked(agents.Claude, narrowContract)
	asked := a.Shell("deploy web")
	a.Reviewer.Approve(TheOnly(t, asked.Held())).OK()
	var passed atomic.Int32
	var calls []func()
	for range 6 {
		a.Calls++ // each has its own id, or they would be one call that came six times
		call := a.Payload("PreToolUse", `"tool_name": "Bash", "tool_input": {"command": "deploy web"}`)
		calls = append(calls, func() {
			if answer := a.Send(call); answer.Code == 0 && answer.Objection == "" {
				passed.Add(1)
			}
		})
	}
	Together(calls...)
	WantEqual(t, "calls that went through", passed.Load(), 1)
}

func TestAnInterruptedCallIsNotRepeated(t *testing.T) {
	a := ParallelProject(t).Hooked(agents.Claude, narrowContract)
	a.Reviewer.Approve(TheOnly(t, a.Shell("deploy web").Held())).OK()
	a.Shell("deploy web").Passes()
	a.Send(a.Payload("PostToolUseFailure", `"tool_name": "Bash", "is_interrupt": true`)).Passes()
	a.Shell("deploy web").Objects("denies", "Nobody knows")
	a.Stops(0).Objects("in doubt")
}

func TestEveryPartOfACallDrawsOnTheBudget(t *testing.T) {
	a := ParallelProject(t).Hooked(agents.Claude, narrowContract+"  budget: {effects: 3}\n")
	a.Shell("echo a; echo b; whoami").Objects("denies", "whoami")
	a.Shell("echo a; echo b").Passes()
	a.Shell("echo c; echo d").Objects("denies", "echo d", "limits a run")
}

func TestAStopIsHeldUpOnceWithWhatIsUnmet(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *CodingAgent) {
		term := &Terminal{T: t, Dir: a.Dir, Home: a.Home}
		head := term.Run(0, "git -c user.name=A -c user.email=a@example.test commit --quiet --allow-empty --message First; git rev-parse HEAD")
		review := TheOnly(t, a.Shell("deploy web").Held())
		a.Stops(0).Objects("deploy web", review.ID, "coding/totals")
		a.Stops(1).Passes()
		a.Reviewer.Reject(review).OK()
		a.Passed(a.Agent.Submit(api.NewCandidate{Revision: strings.TrimSpace(head), Contracts: []string{Coding}}).OK(), "totals")
		a.Stops(0).Passes()
	})
}

func TestAFailingHookBlocksACallAndNeverAStop(t *testing.T) {
	forEachAgent(t, func(t *testing.T, sound *CodingAgent) {
		for cause, spoil := range map[string]func(*CodingAgent){
			"--wrong":        func(a *CodingAgent) { a.Flags = []string{"--wrong"} },
			"No contract":    func(a *CodingAgent) { a.Flags = nil },
			"missing":        func(a *CodingAgent) { a.Flags = []string{"--contract", "missing", "--environment", Production} },
			"holds no token": func(a *CodingAgent) { a.Env = a.Env[:len(a.Env)-1] },
			"revoked":        func(a *CodingAgent) { a.Env = append(slices.Clone(a.Env), "ASSENT_TOKEN=not-a-token") },
		} {
			a := *sound
			spoil(&a)
			a.Shell("go test").Blocks(cause)
			a.Stops(0).Passes()
		}
		for _, payload := range []string{"", "[]", "{}", `{"hook_event_name": "PreToolUse"`, sound.Payload("Other", `"a": 1`),
			sound.Payload("PreToolUse", `"tool_name": "Bash", "tool_input": {"command": 7}`), sound.Payload("PreToolUse", `"tool_name": "Write", "tool_input": {}`)} {
			sound.Send(payload).Blocks("blocked")
		}
		sound.Send(sound.Payload("Stop", `"cut": "sho`)).Passes()
	})
}

func TestTheHookSendsNoSecret(t *testing.T) {
	const secret = "correct-horse-battery"
	a := ParallelProject(t).Hooked(agents.Claude, narrowContract)
	a.Env = append(a.Env, "DB_PASSWORD="+secret)
	a.Shell("deploy web --password "+secret).Objects("holds", "${DB_PASSWORD}")
	a.Shell("deploy "+secret+" --force").Objects("denies", "${DB_PASSWORD}")
	a.Write("src/keys/"+secret).Objects("denies", "is protected")
	WantTrue(t, "the ledger is without the secret", !strings.Contains(string(MustJSON(a.Ledger())), secret))
}

func TestASecretHidesNoCallFromAForbid(t *testing.T) {
	contract := strings.NewReplacer("deploy * --force*", "*postgres*", "src/keys/**", "src/postgres/**").Replace(narrowContract)
	a := ParallelProject(t).Hooked(agents.Claude, contract)
	a.Env = append(a.Env, "POSTGRES_PASSWORD=postgres")
	a.Shell("go test ./postgres").Objects("holds", "secret variable")
	a.Write("src/postgres/db.go").Objects("holds", "secret variable")
}

func TestACallThatALaterPartDeniesLeavesNoReview(t *testing.T) {
	a := ParallelProject(t).Hooked(agents.Claude, narrowContract+"  budget: {effects: 1}\n")
	a.Shell("deploy db; deploy web").Objects("denies", "limits a run")
	WantEqual(t, "reviews", len(a.Reviewer.Inbox()), 0)
	WantEqual(t, "held effects", len(effectsThatAre(a.Project, record.EffectHeld)), 0)
}

// Every hook call waits for the start-up of every package that is linked, libraries included. Bytes
// stand in for time, which a test cannot hold steady. The whole program takes about 2,240 KiB, of which GitLab's client has 200.
func TestStartUpIsLight(t *testing.T) {
	// Cucumber's parser builds its dialects at start-up, which is 204 KiB of this.
	const mostInAll, mostInOwnPackage = 2560 << 10, 128 << 10
	command := AssentCommand("--version")
	command.Env = []string{"GODEBUG=inittrace=1"}
	trace, err := command.CombinedOutput()
	NoError(t, err)
	packages := regexp.MustCompile(`(?m)^init (\S+) .* (\d+) bytes`).FindAllStringSubmatch(string(trace), -1)
	WantTrue(t, "the trace names packages", len(packages) > 0)
	WantEqual(t, "the lines of the trace that were read", len(packages), strings.Count(string(trace), "init "))
	total := 0
	for _, found := range packages {
		bytes, err := strconv.Atoi(found[2])
		NoError(t, err)
		total += bytes
		if strings.HasPrefix(found[1], "assent/") && bytes > mostInOwnPackage {
			t.Errorf("%s allocates %d bytes at start-up; see internal/base/lazyregexp", found[1], bytes)
		}
	}
	if total > mostInAll {
		t.Errorf("the program allocates %d bytes at start-up, of %d allowed. Is a library new?\n%s", total, mostInAll, trace)
	}
}

func TestTheStarterContractLeavesOrdinaryCodingAlone(t *testing.T) {
	p := ParallelProject(t)
	a := p.Hooked(agents.Claude, StarterContract(p))
	a.Use("Read", "file_path", "src/list.go").Passes()
	a.Write("src/list_test.go").Passes()
	a.Use("WebFetch", "url", "https://docs.example.test/sort").Passes()
	a.Use("WebSearch", "query", "stable sort").Passes()
	for _, line := range []string{
		`git status --short && git log --oneline -5 | cat`, `ls -la; find . -name '*.go' -not -path './vendor/*' | head -20`,
		`grep -rn "func List" src/ 2>/dev/null || echo "not found"`, `git ls-files | xargs wc -l | sort -n | tail`,
		`cd src && CGO_ENABLED=0 timeout 60 go test ./... -run 'List|Sort' 2>&1 | tee /tmp/test.log; echo "exit $?"`,
		`for f in src/*.go; do echo "== $f"; sed -n 1,40p "$f"; done`, `sed -i 's/old/new/g' src/list.go && gofmt -l .`,
		"mkdir -p src/sort && cat > src/sort/sort.go <<'EOF'\npackage sort\n\nvar tag = `$(x)`\nEOF", "python3 - <<'EOF'\nprint(1)\nEOF",
		`git ls-files | xargs grep -n List; find . -name '*.go' -exec grep -l List {} +`, `git restore --staged .`,
		`git diff $(git merge-base HEAD main)`, `git push --force-with-lease origin HEAD:sort`,
		`npm install && npm run build`, `source .venv/bin/activate && pytest -q`, `git mv src/list.go src/orders.go; rm -f src/old.go`,
		`git checkout -b sort && git diff --stat`, "git add -A && git commit -m \"$(cat <<'EOF'\nSort the orders\n\nDon't git push --force this.\nEOF\n)\"",
	} {
		a.Shell(line).Passes()
	}
	a.Succeeds()
	a.Stops(0).Passes()
	WantEqual(t, "what waits for a reviewer", len(a.Reviewer.Inbox()), 0)

	a.Shell("git -C src push origin HEAD:main").Held()
	a.Shell("git $(echo push)").Objects("holds", "only known when it runs")
	a.Use("mcp__db__query", "sql", "select 1").Held()
	a.Shell("echo x > .git/hooks/pre-commit").Held()
	a.Shell("git checkout -- .").Held()
	a.Shell("mkdir .codex && cp /tmp/hooks.json .codex").Held()
	for _, name := range []string{".claude/settings.json", ".claude/settings.local.json", ".cursor/hooks.json", ".assent/config.yaml"} {
		a.Write(name).Held()
	}
	a.Shell("git push origin main --force").Objects("denies")
	a.Shell("echo A=1 >> .env").Objects("denies")
}

func TestTheInstalledHookIsOneThatWorks(t *testing.T) {
	a := ParallelProject(t).Hooked(agents.Claude, narrowContract)
	term := &Terminal{T: t, Dir: a.Dir, Home: a.Home}
	term.Run(0, `mkdir .claude .cursor; echo '{"model": "mine"}' > .claude/settings.json`)
	const install = "cd src; assent hook install --contract coding --environment production"
	WantText(t, "the first time", term.Run(0, install), "Added the hook to .claude/settings.json", "Added the hook to .cursor/hooks.json")
	WantText(t, "the second time", term.Run(0, install), ".claude/settings.json has the hook already")
	WantText(t, "the settings", term.Run(0, "cat .claude/settings.json .cursor/hooks.json"), `"model": "mine"`, `"failClosed": true`)

	line := strings.TrimSpace(term.Run(0, `grep -o 'assent hook.*exit 2' .claude/settings.json`))
	term.Write("call.json", a.Shell("whoami").Call)
	WantText(t, "its answer", term.Run(0, "exec < call.json; "+strings.Join(a.Env[2:], " ")+" "+line), "denies")
	term.Run(2, "PATH=/nowhere; "+line)

	term.Write(".claude/settings.json", `{"model": "mine",}`)
	WantText(t, "a refusal", term.Run(1, install), ".claude/settings.json")
	WantEqual(t, "settings that could not be read", term.Run(0, "cat .claude/settings.json"), `{"model": "mine",}`)
}
