package cli_test

import (
	"fmt"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	agents "assent/internal/cli/hook"
	"assent/internal/model/record"
)

func TestGeminiAndCopilotAreHeldAndObserved(t *testing.T) {
	a := ParallelProject(t).Hooked(agents.Claude, narrowContract)
	term := &Terminal{T: t, Dir: a.Dir, Home: a.Home}
	term.Write(".mcp.json", "[]")
	const install = "assent hook install --agent gemini,copilot,codex --contract coding --environment production"
	WantText(t, "a refusal", term.Run(1, install), ".mcp.json")
	term.Run(0, "test ! -e .gemini && rm .mcp.json")
	WantText(t, "what it says", term.Run(0, install), "Added the MCP server to .codex/config.toml", "Added the instructions to GEMINI.md", "trust the hook in /hooks")

	for i, c := range []struct{ settings, before, after, refusal, second string }{
		{
			".gemini/settings.json",
			`{"session_id": "g", "cwd": %q, "hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": {"command": "deploy web"}}`,
			`{"session_id": "g", "cwd": %q, "hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_input": {"command": "deploy web"}, "tool_response": {"llmContent": "Output: ok"}}`,
			`"decision":"deny"`, "",
		},
		{
			".github/hooks/assent.json",
			`{"sessionId": "c", "cwd": %q, "toolName": "bash", "toolArgs": "{\"command\": \"deploy db\"}"}`,
			`{"sessionId": "c", "cwd": %q, "toolName": "bash", "toolArgs": {"command": "deploy db"}, "toolResult": {"textResultForLlm": "<exited with exit code 0>"}}`,
			`},"permissionDecision":"deny"`,
			`{"session_id": "c", "cwd": %q, "hook_event_name": "PreToolUse", "timestamp": "2026-01-01T00:00:00Z", "tool_name": "Bash", "tool_input": {"command": "deploy db"}}`,
		},
	} {
		line := strings.TrimSpace(term.Run(0, `grep -o 'assent hook.*|| exit 2' `+c.settings))
		send := func(payload string) string {
			term.Write("call.json", fmt.Sprintf(payload, a.Dir))
			return term.Run(0, "exec < call.json; "+strings.Join(a.Env[2:], " ")+" "+line)
		}
		WantText(t, "its answer", send(c.before), c.refusal, "holds this call")
		held := TheOnly(t, effectsThatAre(a.Project, record.EffectHeld))
		a.Reviewer.Approve(Get[api.Transition](a.Reviewer, "/transitions/"+held.Transition).OK()).OK()
		WantEqual(t, "its answer once approved", strings.TrimSpace(send(c.before)), "{}")
		if c.second != "" {
			WantEqual(t, "the answer of a second hook for the call", strings.TrimSpace(send(c.second)), "{}")
			WantText(t, "a repeat of the call", send(c.before), c.refusal)
		}
		send(c.after)
		WantEqual(t, "confirmed effects", len(effectsThatAre(a.Project, record.EffectConfirmed)), i+1)
	}
	a.Send(`{"action": "run"}`).Blocks("Claude Code, Codex, Cursor, Gemini CLI and Copilot CLI")
}
