package hook

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/rules/effect"
)

// starter judges calls under the starter contract, in a checkout on the branch topic. It runs none of them.
type starter struct {
	*testing.T
	place Place
	terms effect.Terms
}

func newStarter(t *testing.T) starter {
	t.Helper()
	text, err := os.ReadFile("../../../docs/examples/coding.yaml")
	must(t, err)
	proposal, err := contract.Parse(text)
	must(t, err)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	s := starter{t, newPlace(t), effect.Terms{Contract: "coding", Version: 1, Accepted: true, Effects: proposal.Effects, Scope: proposal.Scope}}
	must(t, os.WriteFile(s.place.Root+"/.gitignore", []byte("node_modules/\ndist/\ntrees/\nvendor/\n*.pyc\n*.pem\n"), 0o666))
	for _, file := range []string{"src/__pycache__/a.pyc", "b.pyc", "key.pem"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(s.place.Root, file)), 0o777))
		must(t, os.WriteFile(filepath.Join(s.place.Root, file), nil, 0o666))
	}
	for _, folder := range []string{"node_modules/left", "dist", "vendor", "data", "trees/one/.git"} {
		must(t, os.MkdirAll(filepath.Join(s.place.Root, folder), 0o777))
		for n := range maxFolder + 1 {
			must(t, os.WriteFile(filepath.Join(s.place.Root, folder, fmt.Sprint(n)), nil, 0o666))
		}
	}
	s.git("init -q -b main", "add src", "add -f vendor/1", "-c user.name=A -c user.email=a@example.test commit -q -m First", "tag v1", "branch stable", "checkout -q -b topic",
		"symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/stable")
	return s
}

func (s starter) git(commands ...string) {
	s.Helper()
	for _, command := range commands {
		must(s.T, exec.Command("git", append([]string{"-C", s.place.Root}, strings.Fields(command)...)...).Run())
	}
}

func (s starter) judge(tool string, input toolInput) effect.Outcome {
	s.Helper()
	return s.judgeJSON(tool, encoded(input))
}

func (s starter) judgeJSON(tool string, input []byte) effect.Outcome {
	s.Helper()
	call, err := Payload{Tool: tool, Dir: s.place.Root, Input: input}.Call(s.place)
	must(s.T, err)
	outcome := effect.Allowed
	for _, part := range call.Parts {
		asked := action.Action{Operation: part.Operation, Target: part.Target, Class: part.Class, KnownWords: part.KnownWords}
		if part.Unclear != "" {
			asked.Kind = action.Unparsable
		} else if part.Operation == action.Edit || part.Operation == action.Delete {
			asked.Kind = action.File
		}
		verdict := effect.Decide(&effect.Facts{Action: asked, Environment: &policy.Environment{}, Own: []effect.Terms{s.terms}}, time.Time{})
		if outcome != effect.Denied && verdict.Outcome != effect.Allowed {
			outcome = verdict.Outcome
		}
	}
	return outcome
}

func (s starter) want(want effect.Outcome, commands ...string) {
	s.Helper()
	for _, command := range commands {
		if got := s.judge("Bash", toolInput{Command: command}); got != want {
			s.Errorf("%s is %s, want %s: %s", command, got, want, partsOf(s.T, s.place, "Bash", toolInput{Command: command}))
		}
	}
}

func TestTheStarterStopsWhatMattersAndNothingElse(t *testing.T) {
	s := newStarter(t)
	for name, want := range map[string]effect.Outcome{"allowed": effect.Allowed, "held": effect.Held, "denied": effect.Denied} {
		table, err := os.ReadFile("testdata/" + name + ".txt")
		must(t, err)
		s.want(want, strings.Split(strings.TrimSpace(string(table)), "\n")...)
	}
}

func TestAPushIsJudgedByTheBranchThatItUpdates(t *testing.T) {
	s := newStarter(t)
	s.git("checkout -q main")
	s.want(effect.Held, "git push", "git push origin", "git push -u origin HEAD", "git push origin $(git branch --show-current)", "git checkout -b new; git push")
	s.want(effect.Allowed, "git push origin topic", "git checkout -b new && git push -u origin HEAD", "git switch topic && git push")
	s.git("checkout -q topic", "config push.default upstream")
	s.want(effect.Held, "git push")
}

func TestTheStarterHoldsOnlyToolsThatItDoesNotKnow(t *testing.T) {
	s := newStarter(t)
	for want, tools := range map[effect.Outcome]string{
		effect.Allowed: "SendMessage ListAgents EnterWorktree ExitWorktree WebSearch multi_agent_v1close_agent collaborationspawn_agent mcp__assent__submit mcp_assent_submit assent-submit MCP:submit MCP:inbox",
		effect.Held:    "SomethingNew collaborationBash mcp__db__query MCP:query",
	} {
		for tool := range strings.FieldsSeq(tools) {
			if got := s.judgeJSON(tool, []byte("{}")); got != want {
				t.Errorf("%s is %s, want %s", tool, got, want)
			}
		}
	}
	for call, want := range map[string]effect.Outcome{
		`MCP:submit {"base": "main"}`: effect.Allowed, `MCP:comment {"contract": "a", "text": "b"}`: effect.Allowed,
		`MCP:submit {"form": "order"}`: effect.Held, `MCP:comment {"issue": 1, "text": "b"}`: effect.Held, `MCP:ask {"question": "a"}`: effect.Held,
		`MCP:start_run {"contract": "a", "environment": "b"}`: effect.Allowed, `MCP:start_run {"pipeline": "deploy"}`: effect.Held,
		`MCP:wait_for_effect {"id": "a"}`: effect.Allowed, `MCP:finish_run {}`: effect.Held, `MCP:submit {"base": "main", "form": "order"}`: effect.Held,
	} {
		tool, input, _ := strings.Cut(call, " ")
		if got := s.judgeJSON(tool, []byte(input)); got != want {
			t.Errorf("%s is %s, want %s", call, got, want)
		}
	}
	for _, plan := range []string{"/home/ada/.gemini/tmp/shop/one/plans/a.md", "/home/ada/.copilot/session-state/one/plan.md"} {
		if got := s.judge("Write", toolInput{FilePath: plan}); got != effect.Allowed {
			t.Errorf("writing %s is %s", plan, got)
		}
	}
	call, err := Payload{Tool: "ExitWorktree", Input: []byte(`{"action": "remove", "discard_changes": true}`)}.Call(s.place)
	must(t, err)
	if len(call.Parts) == 0 {
		t.Error("discarding a worktree is not checked")
	}
	for address, want := range map[string]effect.Outcome{"http://localhost:3000/a": effect.Allowed, "http://127.0.0.1": effect.Allowed, "http://[::1]:80/": effect.Allowed, "http://localhost:1@example.test/": effect.Denied} {
		if got := s.judge("WebFetch", toolInput{URL: address}); got != want {
			t.Errorf("%s is %s, want %s", address, got, want)
		}
	}
}
