package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"assent/internal/api"
	agents "assent/internal/cli/hook"
)

const coding = "coding"

// codingAgent calls the built binary as an agent calls its hook.
type codingAgent struct {
	*project
	kind       agents.Agent
	dir, home  string
	env, flags []string
	calls      int
}

func starterContract(p *project) string {
	text, err := os.ReadFile(filepath.Join("..", "docs", "examples", "coding.yaml"))
	noError(p.t, err)
	return string(text)
}

// hooked has a contract accepted, and returns an agent that works under it in a new checkout.
func (p *project) hooked(kind agents.Agent, contract string) *codingAgent {
	p.t.Helper()
	p.requester.accept(p.agent.proposeText(coding, 0, contract).ok()).ok()
	a := &codingAgent{project: p, kind: kind, dir: p.t.TempDir(), home: p.t.TempDir(), flags: []string{"--contract", coding, "--environment", production}}
	a.env = []string{"HOME=" + a.home, "PATH=" + os.Getenv("PATH"), "ASSENT_URL=" + p.server.url, "ASSENT_PROJECT=" + p.key, "ASSENT_TOKEN=" + p.agent.token}
	timedIn(p.t, a.dir, exec.Command("git", "init", "--quiet"))
	noError(p.t, os.Mkdir(filepath.Join(a.dir, "src"), 0o777))
	noError(p.t, os.WriteFile(filepath.Join(a.dir, "src", "list.go"), nil, 0o666))
	return a
}

// payload writes an event in the agent's own way, with more fields given as JSON.
func (a *codingAgent) payload(event, fields string) string {
	who := fmt.Sprintf(`"session_id": "one", "cwd": %q`, a.dir)
	if a.kind == agents.Cursor {
		event, who = strings.ToLower(event[:1])+event[1:], fmt.Sprintf(`"conversation_id": "one", "workspace_roots": [%q]`, a.dir)
	}
	return fmt.Sprintf(`{%s, "hook_event_name": %q, "tool_use_id": "call-%d", %s}`, who, event, a.calls, fields)
}

func (a *codingAgent) command(payload string) *exec.Cmd {
	command := assentCommand(append([]string{"hook"}, a.flags...)...)
	command.Dir, command.Env, command.Stdin = a.dir, a.env, strings.NewReader(payload)
	return command
}

// hookAnswer is what the hook said. Its objection is empty if it raised none in a way that the agent obeys.
type hookAnswer struct {
	*codingAgent
	call, objection, stderr string
	code                    int
}

func (a *codingAgent) send(payload string) hookAnswer {
	a.t.Helper()
	var stdout, stderr bytes.Buffer
	command := a.command(payload)
	command.Stdout, command.Stderr = &stdout, &stderr
	answer := hookAnswer{codingAgent: a, call: payload, code: exitCodeOf(command.Run()), stderr: stderr.String()}
	var reply agents.Reply
	noError(a.t, json.Unmarshal(stdout.Bytes(), &reply))
	switch {
	case a.kind == agents.Cursor && reply.Permission == "deny":
		answer.objection = reply.AgentMessage
	case a.kind == agents.Cursor:
		answer.objection = reply.Followup
	case reply.Specific != nil:
		wantEqual(a.t, "the only decision that the hook gives", reply.Specific.Decision, "deny")
		answer.objection = reply.Specific.Reason
	case reply.Decision == "block":
		answer.objection = reply.Reason
	}
	return answer
}

func (a *codingAgent) use(tool, field, value string) hookAnswer {
	a.t.Helper()
	a.calls++
	return a.send(a.payload("PreToolUse", fmt.Sprintf(`"tool_name": %q, "tool_input": {%q: %s}`, tool, field, mustJSON(value))))
}

func (a *codingAgent) shell(command string) hookAnswer {
	a.t.Helper()
	if a.kind == agents.Cursor {
		return a.use("Shell", "command", command)
	}
	return a.use("Bash", "command", command)
}

func (a *codingAgent) write(name string) hookAnswer {
	a.t.Helper()
	if a.kind == agents.Codex {
		return a.use("apply_patch", "command", "*** Begin Patch\n*** Add File: "+name+"\n+text\n*** End Patch")
	}
	return a.use("Write", "file_path", filepath.Join(a.dir, name))
}

// succeeds tells the hook that the last call ended well.
func (a *codingAgent) succeeds() {
	a.t.Helper()
	result := map[agents.Agent]string{agents.Claude: `"tool_response": {"stdout": ""}`, agents.Codex: `"tool_response": "Exit code: 0"`, agents.Cursor: `"tool_output": "{\"exitCode\":0}"`}
	answer := a.send(a.payload("PostToolUse", `"tool_name": "Bash", `+result[a.kind]))
	answer.passes()
	wantEqual(a.t, "what the hook says after a call", answer.stderr, "")
}

func (a *codingAgent) stops(before int) hookAnswer {
	a.t.Helper()
	if a.kind == agents.Cursor {
		return a.send(a.payload("Stop", fmt.Sprintf(`"status": "completed", "loop_count": %d`, before)))
	}
	return a.send(a.payload("Stop", fmt.Sprintf(`"stop_hook_active": %t`, before > 0)))
}

func (h hookAnswer) passes() {
	h.t.Helper()
	if h.code != 0 || h.objection != "" {
		h.t.Errorf("%s\nexits %d, and says %s %s", h.call, h.code, h.objection, h.stderr)
	}
}

func (h hookAnswer) objects(words ...string) {
	h.t.Helper()
	wantEqual(h.t, h.call+": its exit code, with "+h.stderr, h.code, 0)
	wantText(h.t, h.call, h.objection, words...)
}

func (h hookAnswer) blocks(words ...string) {
	h.t.Helper()
	wantEqual(h.t, h.call+": its exit code", h.code, 2)
	wantText(h.t, h.call, h.stderr, words...)
}

// held returns the reviews that the refusal links to.
func (h hookAnswer) held() (reviews []api.Transition) {
	h.t.Helper()
	h.objects("holds this call")
	for _, path := range regexp.MustCompile(`/transitions/\S+`).FindAllString(h.objection, -1) {
		reviews = append(reviews, get[api.Transition](h.reviewer, path).ok())
	}
	return reviews
}
