package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// TestCommandLine runs each script in a project of its own, as CI's token, with these commands:
//
//	assent CODE ARGS...       run the program, and require that exit code
//	commit NAME [BODY]        commit everything as NAME@$DOMAIN, and set $HEAD
//	accept KEY, ask KEY       the requester accepts the latest version; the agent asks about it
//	review ACT [NAME]         NAME, or the reviewer, does "approve" or "waive" on the newest transition
//	withdraw ENVIRONMENT      CI withdraws the newest release
//	strike REVISION NAME      the admin strikes an author
//	candidate REVISION        print the newest candidate's claims and authors
func TestCommandLine(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/cli", Setup: setUpScript, RequireUniqueNames: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"assent": scriptCommand(scriptAssent), "commit": scriptCommand(scriptCommit),
			"review": scriptCommand(scriptReview), "candidate": scriptCommand(scriptCandidate),
			"news": scriptCommand(scriptNews),
			"accept": scriptCommand(func(_ *testscript.TestScript, p *project, args []string) {
				p.requester.accept(p.requester.contract(args[0]).ok()).ok()
			}),
			"ask": scriptCommand(func(_ *testscript.TestScript, p *project, args []string) {
				p.agent.ask(args[0], api.NewQuestion{Text: "Do refunds count?"}).ok()
			}),
			"strike": scriptCommand(func(_ *testscript.TestScript, p *project, args []string) {
				candidate := theOnly(p.t, listOf[api.Candidate](p.admin, "/candidates?revision="+args[0]))
				p.admin.strike(candidate, api.NewStrike{Author: p.email(args[1]), Reason: "Listed by mistake."}).ok()
			}),
			"withdraw": scriptCommand(func(_ *testscript.TestScript, p *project, args []string) {
				p.ci.withdrawRelease(p.releases(args[0])[0].ID).ok()
			}),
		},
	})
}

type scriptProject struct{}

func setUpScript(env *testscript.Env) error {
	p := newProject(env.T().(testing.TB))
	env.Values[scriptProject{}] = p
	down, err := unusedAddress()
	env.Vars = append(env.Vars,
		"ASSENT_URL="+p.server.url, "ASSENT_PROJECT="+p.key, "ASSENT_TOKEN="+p.ci.token,
		"CI_TOKEN="+p.ci.token, "AGENT_TOKEN="+p.agent.token, "REVIEWER_TOKEN="+p.reviewer.token,
		"DEPLOYER_TOKEN="+p.machine(api.NewToken{Name: "deploy", Roles: []access.Role{access.Deployer}}).token,
		"DOMAIN="+strings.TrimPrefix(p.email(""), "@"), "DOWN_URL=http://"+down,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_COMMITTER_NAME=Forge", "GIT_COMMITTER_EMAIL=forge@example.test")
	return err
}

func scriptCommand(run func(*testscript.TestScript, *project, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) == 0 {
			ts.Fatalf("this command takes arguments, and no !")
		}
		run(ts, ts.Value(scriptProject{}).(*project), args)
	}
}

func scriptAssent(ts *testscript.TestScript, _ *project, args []string) {
	if got := strconv.Itoa(exitCodeOf(ts.Exec(binary, args[1:]...))); got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}

func scriptCommit(ts *testscript.TestScript, p *project, args []string) {
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", fmt.Sprintf("--author=%s <%s>", args[0], p.email(args[0])),
		"--message=Work by "+strings.Join(args, "\n\n")))
	ts.Check(ts.Exec("git", "rev-parse", "HEAD"))
	ts.Setenv("HEAD", strings.TrimSpace(ts.ReadFile("stdout")))
}

func scriptReview(ts *testscript.TestScript, p *project, args []string) {
	newest := api.Transition{TransitionSummary: listOf[api.TransitionSummary](p.admin, "/transitions")[0]}
	reviewer := p.reviewer
	if len(args) > 1 {
		reviewer = p.member(args[1], access.Reviewer)
	}
	switch args[0] {
	case "approve":
		_, err := fmt.Fprintln(ts.Stdout(), reviewer.approve(newest).status)
		ts.Check(err)
	case "waive":
		reviewer.waive(newest, reason.EvidenceMissing).ok()
	default:
		ts.Fatalf("%q is no way to review", args[0])
	}
}

func scriptCandidate(ts *testscript.TestScript, p *project, args []string) {
	for _, c := range listOf[api.Candidate](p.admin, "/candidates?limit=1&revision="+args[0]) {
		var names []string
		for _, author := range c.Authors {
			if name, ours := strings.CutSuffix(author, p.email("")); ours {
				names = append(names, name)
			}
		}
		_, err := fmt.Fprintf(ts.Stdout(), "claims=%s authors=%s\n", strings.Join(c.Contracts, ","), strings.Join(names, ","))
		ts.Check(err)
	}
}

// waitingGate starts `assent gate --wait` on a candidate that lacks one approval. It returns once
// the program waits, with a function that returns once it has printed a text.
func waitingGate(t *testing.T, p *project, variables ...string) (*exec.Cmd, func(text string)) {
	t.Helper()
	command := assentCommand("gate", "--url", p.server.url, "--project", p.key, "--environment", production,
		"--revision", p.tested(promising("total")).Revision, "--wait", "2m")
	command.Dir, command.Env = t.TempDir(), append(command.Env, variables...)
	stderr, err := command.StderrPipe()
	noError(t, err)
	noError(t, command.Start())
	t.Cleanup(func() { _ = command.Process.Kill() }) // fails once it has ended
	var said strings.Builder
	lines := bufio.NewScanner(io.TeeReader(stderr, &said))
	awaitText := func(text string) {
		t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
		}
		t.Fatalf("the gate ended without saying %q:\n%s", text, &said)
	}
	awaitText("Waiting up to")
	return command, awaitText
}

func heldTransitionOf(p *project) api.Transition {
	return api.Transition{TransitionSummary: listOf[api.TransitionSummary](p.admin, "/transitions?status=held")[0]}
}

func wantExitCode(t *testing.T, command *exec.Cmd, want int) {
	t.Helper()
	if got := exitCodeOf(command.Wait()); got != want {
		t.Errorf("exit code %d, want %d", got, want)
	}
}

func TestAWaitingGateRenewsItsToken(t *testing.T) {
	p := parallelProject(t)
	shortLived := p.machine(api.NewToken{Name: "job", Roles: []access.Role{access.Deployer}})
	file := filepath.Join(t.TempDir(), "token")
	noError(t, os.WriteFile(file, []byte(shortLived.token+"\r\n"), 0o600))
	command, awaitText := waitingGate(t, p, "ASSENT_TOKEN_FILE="+file)

	noError(t, os.WriteFile(file, []byte("expired"), 0o600))
	awaitText("Still waiting")
	noError(t, os.WriteFile(file, []byte(p.ci.token), 0o600))
	p.reviewer.approve(heldTransitionOf(p)).admitted()
	wantExitCode(t, command, 0)
}

func TestAWaitingGateRidesOutARestart(t *testing.T) {
	t.Parallel()
	p := startServer(t).newProject(t)
	command, awaitText := waitingGate(t, p, "ASSENT_TOKEN="+p.ci.token)
	p.server.stop(t)
	awaitText("Still waiting")
	p.server.restart(t)
	p.ci.cancel(heldTransitionOf(p)).ok()
	wantExitCode(t, command, 2)
}

func TestAnInterruptedGateGivesNoVerdict(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		p := newProject(t)
		command, awaitText := waitingGate(t, p, "ASSENT_TOKEN="+p.ci.token)
		noError(t, command.Process.Signal(signal))
		awaitText("Interrupted")
		wantExitCode(t, command, 4)
	}
}
