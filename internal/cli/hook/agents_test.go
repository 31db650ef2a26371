package hook

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assent/internal/model/record"
)

const (
	geminiBefore = `"hook_event_name": "BeforeTool", "timestamp": "2026-01-01T00:00:00Z", `
	copilotOwn   = `"sessionId": "one", "timestamp": 1, `
	// As Copilot CLI calls a hook that it found in Claude Code's settings.
	copilotAsClaude = `"hook_event_name": "PreToolUse", "timestamp": "2026-01-01T00:00:00Z", `
)

func parsed(t *testing.T, fields string) Payload {
	t.Helper()
	payload, err := Parse([]byte("{" + fields + "}"))
	must(t, err)
	return payload
}

func wantParts(t *testing.T, place Place, fields, want string) Call {
	t.Helper()
	call, err := parsed(t, fields).Call(place)
	must(t, err)
	var texts []string
	for _, part := range call.Parts {
		text := part.Operation + " " + part.Target
		if part.Unclear != "" {
			text = "?" + text
		}
		texts = append(texts, text)
	}
	if got := strings.Join(texts, " | "); got != want {
		t.Errorf("%s\n got %s\nwant %s", fields, got, want)
	}
	return call
}

func TestEachAgentsCallsAreTakenApart(t *testing.T) {
	place := newPlace(t)
	const patch = `"*** Begin Patch\n*** Add File: x\n+a\n*** End Patch"`
	for fields, want := range map[string]string{
		geminiBefore + `"tool_name": "run_shell_command", "tool_input": {"command": "a > x", "dir_path": "src"}`:           "edit src/x | shell a",
		geminiBefore + `"tool_name": "replace", "tool_input": {"file_path": "src/a.go"}`:                                   "edit src/a.go",
		geminiBefore + `"tool_name": "read_file", "tool_input": {"file_path": ".env"}`:                                     "",
		geminiBefore + `"tool_name": "read_file", "mcp_context": {"server_name": "db", "tool_name": "read_file"}`:          "tool mcp__db__read_file",
		geminiBefore + `"tool_name": "web_fetch", "tool_input": {"prompt": "Compare https://a.test/ with http://b.test/"}`: "fetch https://a.test/ | fetch http://b.test/",
		geminiBefore + `"tool_name": "web_fetch", "tool_input": {"prompt": "b.test"}`:                                      "?fetch b.test",
		geminiBefore + `"tool_name": "invoke_agent"`:                                                                       "",
		geminiBefore + `"tool_name": "read_background_output"`:                                                             "",

		copilotOwn + `"toolName": "exit_plan_mode"`:                                          "",
		copilotOwn + `"toolName": "edit", "toolArgs": {"path": "y", "input": ` + patch + `}`: "edit y",
		copilotOwn + `"toolName": "bash", "toolArgs": "{\"command\": \"a; b\"}"`:             "shell a | shell b",
		copilotOwn + `"toolName": "create", "toolArgs": {"path": "x"}`:                       "edit x",
		copilotOwn + `"toolName": "view", "toolArgs": {"path": "x"}`:                         "",
		copilotOwn + `"toolName": "apply_patch", "toolArgs": ` + patch:                       "edit x",
		copilotOwn + `"toolName": "powershell", "toolArgs": {"command": "a; b"}`:             "?shell a; b",
		copilotAsClaude + `"tool_name": "Edit", "tool_input": ` + patch:                      "edit x",
		copilotAsClaude + `"tool_name": "Edit", "tool_input": {"input": ` + patch + `}`:      "edit x",
		copilotAsClaude + `"tool_name": "Edit", "tool_input": {"path": "y", "new_str": "a"}`: "edit y",

		copilotAsClaude + `"tool_name": "Bash", "tool_input": {"command": "a; b"}`:                      "shell a | shell b",
		copilotAsClaude + `"tool_name": "Bash", "tool_input": {"command": "a; Remove-Item src"}`:        "?shell a; Remove-Item src",
		copilotAsClaude + `"cwd": "C:\\shop", "tool_name": "Bash", "tool_input": {"command": "ri x"}`:   "?shell ri x",
		`"hook_event_name": "PreToolUse", "tool_name": "PowerShell", "tool_input": {"command": "ls"}`:   "?shell ls",
		`"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "pwsh -c ri"}`: "?shell pwsh -c ri",
	} {
		wantParts(t, place, fields, want)
	}
}

func TestEachAgentIsRefusedInItsOwnWords(t *testing.T) {
	for fields, want := range map[string]string{
		geminiBefore + `"tool_name": "a"`:                   `{"decision":"deny","reason":"no"}`,
		copilotOwn + `"toolName": "a"`:                      `},"permissionDecision":"deny","permissionDecisionReason":"no"}`,
		copilotAsClaude + `"tool_name": "a"`:                `},"permissionDecision":"deny","permissionDecisionReason":"no"}`,
		`"hook_event_name": "PreToolUse", "tool_name": "a"`: `"permissionDecisionReason":"no"}}`,
	} {
		event := parsed(t, fields).Event
		if got := string(encoded(event.Refuse("no"))); event.Phase() != Before || !strings.HasSuffix(got, want) || event.Pass() != (Reply{}) {
			t.Errorf("%s is refused with %s, and passed with %+v", fields, got, event.Pass())
		}
	}
	for fields, want := range map[string]string{`"hook_event_name": "AfterAgent"`: "deny", copilotOwn + `"stopReason": "end_turn"`: "block"} {
		if event := parsed(t, fields).Event; event.Phase() != Stop || event.BlockStop("no").Decision != want {
			t.Errorf("%s is answered with %+v", fields, event.BlockStop("no"))
		}
	}
}

func TestAnUnknownAgentIsToldWhichAreKnown(t *testing.T) {
	for _, text := range []string{`{}`, `run ls`, `{"action": "run", "timestamp": 1}`, `{"hook_event_name": "pre_run_command"}`, `{"hook_event_name": "PreToolUse", "tool": "ls"}`} {
		payload, err := Parse([]byte(text))
		if phase := payload.Event.Phase(); err == nil || !strings.Contains(err.Error(), Known) || phase != Unknown && phase != Before {
			t.Errorf("%s gives %q, %v", text, payload.Event, err)
		}
	}
}

func TestEachAgentsOutcomeIsRead(t *testing.T) {
	const (
		gemini  = `"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_response": `
		copilot = copilotOwn + `"toolName": "bash", `
		cursor  = `"hook_event_name": "postToolUseFailure", "tool_name": "Shell", "error_message": `
	)
	for fields, want := range map[string]record.Observed{
		gemini + `{"llmContent": "Output: Exit Code: 1\nok\nProcess Group PGID: 7"}`:                                           record.SeenConfirmed,
		gemini + `{"llmContent": "<untrusted_context>\nOutput: a\nExit Code: 1\nProcess Group PGID: 7\n</untrusted_context>"}`: record.SeenFailed,
		gemini + `{"llmContent": "Output: a\nSignal: 9\nProcess Group PGID: 7"}`:                                               record.SeenUncertain,
		gemini + `{"llmContent": "Output: a\nBackground PIDs: 8, 9\nProcess Group PGID: 7"}`:                                   record.SeenUncertain,
		gemini + `{"llmContent": "Command moved to background (PID: 7)."}`:                                                     record.SeenUncertain,
		`"hook_event_name": "AfterTool", "tool_name": "write_file", "tool_response": {"error": {"message": "no"}}`:             record.SeenFailed,

		copilot + `"toolResult": {"resultType": "success", "textResultForLlm": "a\n<exited with exit code 0>"}`:            record.SeenConfirmed,
		copilot + `"toolResult": {"resultType": "success", "textResultForLlm": "<shellId: 0 completed with exit code 3>"}`: record.SeenFailed,
		copilot + `"toolResult": {"resultType": "success", "textResultForLlm": "<command is still running>"}`:              record.SeenUncertain,
		copilot + `"error": "no such folder"`: record.SeenFailed,
		`"hook_event_name": "PostToolUse", "timestamp": "now", "tool_name": "Bash", "tool_result": {"text_result_for_llm": "<exited with exit code 1>"}`: record.SeenFailed,

		cursor + `"Command timed out after 30s"`: record.SeenUncertain,
		cursor + `"Exit code 137"`:               record.SeenUncertain,
		cursor + `"Exit code 1"`:                 record.SeenFailed,
	} {
		if payload := parsed(t, fields); payload.Event.Phase() != After || payload.Outcome() != want {
			t.Errorf("%s is %s, want %s", fields, payload.Outcome(), want)
		}
	}
}

func TestAWorktreeIsGuardedLikeItsCheckout(t *testing.T) {
	place, beside := newPlace(t), newPlace(t).Root
	for _, args := range []string{
		"init -q", "-c user.name=a -c user.email=a@example.test commit -q --allow-empty -m first", "init -q vault",
		"worktree add -q .claude/worktrees/one", "worktree add -q " + beside + "/two", "worktree add -q .claude/agents",
	} {
		git := exec.CommandContext(t.Context(), "git", strings.Fields(args)...)
		git.Dir, git.Env = place.Root, []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
		must(t, git.Run())
	}
	link, err := os.ReadFile(beside + "/two/.git")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(place.Root, "src", ".git"), link, 0o666))
	const call = `"hook_event_name": "PreToolUse", "cwd": %q, "tool_name": %q, "tool_input": {%q: %q}`
	for path, want := range map[string]string{
		".claude/worktrees/one/.github/workflows/ci.yml": ".github/workflows/ci.yml",
		".claude/worktrees/one/.git":                     ".git",
		".claude/worktrees/new/AGENTS.md":                "AGENTS.md",
		beside + "/two/vault/key":                        "vault/key",
		beside + "/src/a.go":                             beside + "/src/a.go",
		".claude/agents/a.md":                            ".claude/agents/a.md",
		"vault/keys/key":                                 "vault/keys/key",
		"src/a.go":                                       "src/a.go",
	} {
		wantParts(t, place, fmt.Sprintf(call, place.Root, "Write", "file_path", path), "edit "+want)
	}
	wantParts(t, Place{Root: beside + "/two"}, fmt.Sprintf(call, beside+"/two", "Write", "file_path", place.Root+"/.env"), "edit .env")
	there := wantParts(t, place, fmt.Sprintf(call, place.Root+"/.claude/worktrees/one", "Bash", "command", "a > .env"), "edit .env | shell a")
	if there.Dir != ".claude/worktrees/one" {
		t.Errorf("an approval would be bound to the folder %s", there.Dir)
	}
}
