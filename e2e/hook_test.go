package e2e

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

func forEachAgent(t *testing.T, test func(*testing.T, *codingAgent)) {
	t.Helper()
	t.Parallel()
	for _, kind := range []agents.Agent{agents.Claude, agents.Codex, agents.Cursor} {
		t.Run(string(kind), func(t *testing.T) { test(t, parallelProject(t).hooked(kind, narrowContract)) })
	}
}

func (p *project) effectsThatAre(status record.EffectStatus) []api.Effect {
	return listOf[api.Effect](p.reviewer, "/effects?status="+string(status))
}

func TestTheHookHoldsCallsToTheContract(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *codingAgent) {
		noError(t, os.Symlink("../notes.txt", filepath.Join(a.dir, "src", "link")))
		a.write("src/new.go").passes()
		a.shell("cd src && go test ./... > out.txt 2>&1").passes()
		a.use("WebFetch", "url", "https://docs.example.test/a").passes()
		a.write("notes.txt").objects("denies", "notes.txt may not be written")
		a.write("src/link").objects("denies", "notes.txt may not be written")
		a.write("src/keys/a").objects("denies", "is protected")
		a.write("../elsewhere").objects("denies")
		a.shell("echo a > notes.txt").objects("denies", "notes.txt")
		a.shell("go test ./...; echo $(whoami)").objects("denies", "whoami")
		a.shell("deploy web && sh -c 'deploy db --force'").objects("denies", "forbids")
		a.shell("deploy $WHAT --force").objects("denies", "forbids")
		a.use("WebFetch", "url", "https://docs.example.test@other.example.test/").objects("denies")
		a.use("mcp__db__query", "sql", "select 1").objects("denies", "mcp__db__query")
		wantEqual(t, "reviews that denied calls opened", len(a.reviewer.inbox()), 0)
		wantEqual(t, "reviews of an edit of the control plane", len(a.write("AGENTS.md").held()), 1)
		a.shell("echo 'a").objects("holds", "cannot be parsed")
		wantEqual(t, "runs of one conversation", len(listOf[api.RunSummary](a.reviewer, "/runs")), 1)
	})
}

func TestAnApprovedCallGoesThroughOnceAndIsObserved(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *codingAgent) {
		const line = "go test ./... && deploy db && deploy web"
		reviews := a.shell(line).held()
		wantEqual(t, "reviews", len(reviews), 2)
		a.reviewer.approve(reviews[0]).ok()
		wantEqual(t, "the review that is left", theOnly(t, a.shell(line).held()).ID, reviews[1].ID)
		a.reviewer.approve(reviews[1]).ok()
		a.shell("echo first; deploy db").held()
		wantEqual(t, "spent before the call goes through", len(a.effectsThatAre(record.EffectDispatched)), 0)

		a.shell(line).passes()
		var approved api.WholeCall
		noError(t, json.Unmarshal(a.effectsThatAre(record.EffectDispatched)[0].Parameters, &approved))
		wantEqual(t, "what was approved", approved.Input, line)
		a.succeeds()
		wantItems(t, "confirmed", pluck(a.effectsThatAre(record.EffectConfirmed), func(e api.Effect) string { return e.Target }), "deploy db", "deploy web")
		wantEqual(t, "reviews of the same call again", len(a.shell(line).held()), 2)
	})
}

func TestOneApprovalLetsOneOfManyCallsThrough(t *testing.T) {
	a := parallelProject(t).hooked(agents.Claude, narrowContract)
	asked := a.shell("deploy web")
	a.reviewer.approve(theOnly(t, asked.held())).ok()
	var passed atomic.Int32
	together(slices.Repeat([]func(){func() {
		if answer := a.send(asked.call); answer.code == 0 && answer.objection == "" {
			passed.Add(1)
		}
	}}, 6)...)
	wantEqual(t, "calls that went through", passed.Load(), 1)
}

func TestAnInterruptedCallIsNotRepeated(t *testing.T) {
	a := parallelProject(t).hooked(agents.Claude, narrowContract)
	a.reviewer.approve(theOnly(t, a.shell("deploy web").held())).ok()
	a.shell("deploy web").passes()
	a.send(a.payload("PostToolUseFailure", `"tool_name": "Bash", "is_interrupt": true`)).passes()
	a.shell("deploy web").objects("denies", "Nobody knows")
	a.stops(0).objects("in doubt")
}

func TestEveryPartOfACallDrawsOnTheBudget(t *testing.T) {
	a := parallelProject(t).hooked(agents.Claude, narrowContract+"  budget: {effects: 3}\n")
	a.shell("echo a; echo b; whoami").objects("denies", "whoami")
	a.shell("echo a; echo b").passes()
	a.shell("echo c; echo d").objects("denies", "echo d", "limits a run")
}

func TestAStopIsHeldUpOnceWithWhatIsUnmet(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *codingAgent) {
		term := &terminal{t: t, dir: a.dir, home: a.home}
		head := term.run(0, "git -c user.name=A -c user.email=a@example.test commit --quiet --allow-empty --message First; git rev-parse HEAD")
		review := theOnly(t, a.shell("deploy web").held())
		a.stops(0).objects("deploy web", review.ID, "coding/totals")
		a.stops(1).passes()
		a.reviewer.reject(review).ok()
		a.passed(a.agent.submit(api.NewCandidate{Revision: strings.TrimSpace(head), Contracts: []string{coding}}).ok(), "totals")
		a.stops(0).passes()
	})
}

func TestAFailingHookBlocksACallAndNeverAStop(t *testing.T) {
	forEachAgent(t, func(t *testing.T, sound *codingAgent) {
		for cause, spoil := range map[string]func(*codingAgent){
			"--wrong":        func(a *codingAgent) { a.flags = []string{"--wrong"} },
			"No contract":    func(a *codingAgent) { a.flags = nil },
			"missing":        func(a *codingAgent) { a.flags = []string{"--contract", "missing", "--environment", production} },
			"holds no token": func(a *codingAgent) { a.env = a.env[:len(a.env)-1] },
			"revoked":        func(a *codingAgent) { a.env = append(slices.Clone(a.env), "ASSENT_TOKEN=not-a-token") },
		} {
			a := *sound
			spoil(&a)
			a.shell("go test").blocks(cause)
			a.stops(0).passes()
		}
		for _, payload := range []string{"", "[]", "{}", `{"hook_event_name": "PreToolUse"`, sound.payload("Other", `"a": 1`),
			sound.payload("PreToolUse", `"tool_name": "Bash", "tool_input": {"command": 7}`), sound.payload("PreToolUse", `"tool_name": "Write", "tool_input": {}`)} {
			sound.send(payload).blocks("blocked")
		}
		sound.send(sound.payload("Stop", `"cut": "sho`)).passes()
	})
}

func TestTheHookSendsNoSecret(t *testing.T) {
	const secret = "correct-horse-battery"
	a := parallelProject(t).hooked(agents.Claude, narrowContract)
	a.env = append(a.env, "DB_PASSWORD="+secret)
	a.shell("deploy web --password "+secret).objects("holds", "${DB_PASSWORD}")
	a.shell("deploy "+secret+" --force").objects("denies", "${DB_PASSWORD}")
	a.write("src/keys/"+secret).objects("denies", "is protected")
	wantTrue(t, "the ledger is without the secret", !strings.Contains(string(mustJSON(a.ledger())), secret))
}

func TestASecretHidesNoCallFromAForbid(t *testing.T) {
	contract := strings.NewReplacer("deploy * --force*", "*postgres*", "src/keys/**", "src/postgres/**").Replace(narrowContract)
	a := parallelProject(t).hooked(agents.Claude, contract)
	a.env = append(a.env, "POSTGRES_PASSWORD=postgres")
	a.shell("go test ./postgres").objects("holds", "secret variable")
	a.write("src/postgres/db.go").objects("holds", "secret variable")
}

func TestACallThatALaterPartDeniesLeavesNoReview(t *testing.T) {
	a := parallelProject(t).hooked(agents.Claude, narrowContract+"  budget: {effects: 1}\n")
	a.shell("deploy db; deploy web").objects("denies", "limits a run")
	wantEqual(t, "reviews", len(a.reviewer.inbox()), 0)
	wantEqual(t, "held effects", len(a.effectsThatAre(record.EffectHeld)), 0)
}

// Bytes stand in for time, which a test cannot hold steady.
func TestNoPackageDoesMuchAtStartUp(t *testing.T) {
	const most = 128 << 10
	command := assentCommand("--version")
	command.Env = []string{"GODEBUG=inittrace=1"}
	trace, err := command.CombinedOutput()
	noError(t, err)
	packages := regexp.MustCompile(`init (assent/\S+) .* (\d+) bytes`).FindAllStringSubmatch(string(trace), -1)
	wantTrue(t, "the trace names packages", len(packages) > 0)
	for _, found := range packages {
		if bytes, err := strconv.Atoi(found[2]); err != nil || bytes > most {
			t.Errorf("%s allocates %s bytes at start-up, for which every hook call waits; see internal/base/lazyregexp", found[1], found[2])
		}
	}
}

func TestTheStarterContractLeavesOrdinaryCodingAlone(t *testing.T) {
	p := parallelProject(t)
	a := p.hooked(agents.Claude, starterContract(p))
	a.use("Read", "file_path", "src/list.go").passes()
	a.write("src/list_test.go").passes()
	a.use("WebFetch", "url", "https://docs.example.test/sort").passes()
	a.use("WebSearch", "query", "stable sort").passes()
	for _, line := range []string{
		`git status --short && git log --oneline -5 | cat`, `ls -la; find . -name '*.go' -not -path './vendor/*' | head -20`,
		`grep -rn "func List" src/ 2>/dev/null || echo "not found"`, `git ls-files | xargs wc -l | sort -n | tail`,
		`cd src && CGO_ENABLED=0 timeout 60 go test ./... -run 'List|Sort' 2>&1 | tee /tmp/test.log; echo "exit $?"`,
		`for f in src/*.go; do echo "== $f"; sed -n 1,40p "$f"; done`, `sed -i 's/old/new/g' src/list.go && gofmt -l .`,
		"mkdir -p src/sort && cat > src/sort/sort.go <<'EOF'\npackage sort\n\nvar tag = `$(x)`\nEOF", "python3 - <<'EOF'\nprint(1)\nEOF",
		`git ls-files | xargs grep -n List; find . -name '*.go' -exec grep -l List {} +`, `git restore --staged .`,
		`npm install && npm run build`, `source .venv/bin/activate && pytest -q`, `git mv src/list.go src/orders.go; rm -f src/old.go`,
		`git checkout -b sort && git diff --stat`, "git add -A && git commit -m \"$(cat <<'EOF'\nSort the orders\n\nDon't git push --force this.\nEOF\n)\"",
	} {
		a.shell(line).passes()
	}
	a.succeeds()
	a.stops(0).passes()
	wantEqual(t, "what waits for a reviewer", len(a.reviewer.inbox()), 0)

	a.shell("git -C src push origin sort").held()
	a.shell("echo x > .git/hooks/pre-commit").held()
	a.shell("git checkout -- .").held()
	a.shell("mkdir .codex && cp /tmp/hooks.json .codex").held()
	for _, name := range []string{".claude/settings.json", ".claude/settings.local.json", ".cursor/hooks.json", ".assent/config.yaml"} {
		a.write(name).held()
	}
	a.shell("git push origin main --force").objects("denies")
	a.shell("echo A=1 >> .env").objects("denies")
}

func TestTheInstalledHookIsOneThatWorks(t *testing.T) {
	a := parallelProject(t).hooked(agents.Claude, narrowContract)
	term := &terminal{t: t, dir: a.dir, home: a.home}
	term.run(0, `mkdir .claude .cursor; echo '{"model": "mine"}' > .claude/settings.json`)
	const install = "cd src; assent hook install --contract coding --environment production"
	wantText(t, "the first time", term.run(0, install), "Added the hook to .claude/settings.json", "Added the hook to .cursor/hooks.json")
	wantText(t, "the second time", term.run(0, install), ".claude/settings.json has the hook already")
	wantText(t, "the settings", term.run(0, "cat .claude/settings.json .cursor/hooks.json"), `"model": "mine"`, `"failClosed": true`)

	line := strings.TrimSpace(term.run(0, `grep -o 'assent hook.*exit 2' .claude/settings.json`))
	term.write("call.json", a.shell("whoami").call)
	wantText(t, "its answer", term.run(0, "exec < call.json; "+strings.Join(a.env[2:], " ")+" "+line), "denies")
	term.run(2, "PATH=/nowhere; "+line)

	term.write(".claude/settings.json", `{"model": "mine",}`)
	wantText(t, "a refusal", term.run(1, install), ".claude/settings.json")
	wantEqual(t, "settings that could not be read", term.run(0, "cat .claude/settings.json"), `{"model": "mine",}`)
}
