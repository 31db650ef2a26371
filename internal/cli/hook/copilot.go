package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"assent/internal/base/lazyregexp"
)

// copilotEvent starts the name of an event that Copilot CLI sent, since it needs a reply of its own under other agents' names.
const copilotEvent = "Copilot:"

// copilotPayload has the fields of Copilot CLI's own form, which names no event, and one of its form for Claude Code's settings.
type copilotPayload struct {
	Session     string          `json:"sessionId"`
	Tool        string          `json:"toolName"`
	Arguments   json.RawMessage `json:"toolArgs"`
	Result      json.RawMessage `json:"toolResult"`
	SnakeResult json.RawMessage `json:"tool_result"`
	Error       *string         `json:"error"`
	StopReason  string          `json:"stopReason"`
}

func (c copilotPayload) event() Event {
	switch {
	case c.StopReason != "":
		return "agentStop"
	case c.Result != nil:
		return "postToolUse"
	case c.Error != nil:
		return "postToolUseFailure"
	}
	return "preToolUse"
}

// copilotTool returns Claude Code's name for one of Copilot CLI's tools, or for one that does the same.
func copilotTool(name string) string {
	switch name {
	case "bash":
		return "Bash"
	case "powershell":
		return "PowerShell"
	case "create":
		return "Write"
	case "edit", "str_replace_editor":
		return "Edit"
	case "web_fetch":
		return "WebFetch"
	case "web_search":
		return "WebSearch"
	case "view", "grep", "rg", "glob", "show_file", "fetch_copilot_cli_documentation":
		return "Read"
	case "read_bash", "list_bash", "stop_bash", "read_powershell", "list_powershell", "stop_powershell":
		return "BashOutput"
	case "update_todo", "report_intent", "task_complete", "sql": // sql reaches only the session's own notes
		return "TodoWrite"
	case "task", "read_agent", "list_agents":
		return "Agent"
	case "ask_user":
		return "AskUserQuestion"
	case "exit_plan_mode":
		return "ExitPlanMode"
	case "skill":
		return "Skill"
	}
	return name
}

// fromCopilot reads both of its forms as the same call, and leaves another agent's payload as it is.
func (p *Payload) fromCopilot(data []byte) error {
	var sent copilotPayload
	if err := json.Unmarshal(data, &sent); err != nil {
		return err
	}
	switch {
	case sent.Tool != "" || p.Event == "" && sent.StopReason != "":
		p.Event = cmp.Or(p.Event, sent.event())
		p.SessionID, p.Tool, p.Input, p.Response = sent.Session, sent.Tool, sent.Arguments, sent.Result
	case p.Timestamp == nil || p.Event.Phase() == Unknown || p.Event.ofCursor():
		return nil
	case sent.SnakeResult != nil:
		p.Response = sent.SnakeResult
	}
	p.Event, p.Tool, p.Input = copilotEvent+p.Event, copilotTool(p.Tool), unquoted(p.Input)
	if p.Tool == "Edit" || p.Tool == "apply_patch" {
		p.readCopilotEdit()
	}
	return nil
}

// unquoted takes an object out of the string that it may be sent in, and drops its layout.
func unquoted(input json.RawMessage) json.RawMessage {
	var text string
	if json.Unmarshal(input, &text) != nil {
		text = string(input)
	}
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) != nil {
		return input
	}
	return compact.Bytes()
}

// readCopilotEdit tells apart the tools that all come under the name Edit.
func (p *Payload) readCopilotEdit() {
	var in struct {
		Command string `json:"command"`
		Input   string `json:"input"`
		Patch   string `json:"patch"`
		Path    string `json:"path"`
	}
	if json.Unmarshal(p.Input, &in.Patch) != nil && json.Unmarshal(p.Input, &in) != nil {
		return // Call says what is wrong with it
	}
	switch patch := cmp.Or(in.Patch, in.Input, in.Command); {
	case p.Tool == "apply_patch" || in.Path == "" && strings.Contains(patch, "*** Begin Patch"):
		p.Tool, p.Input = "apply_patch", encoded(toolInput{Command: patch})
	case in.Command == "view" && p.Tool == "Edit" && !bytes.Contains(p.Input, []byte(`"old_str"`)):
		p.Tool = "Read"
	}
}

// A command that has ended has this after its own output.
var copilotExit = lazyregexp.Regexp(`<[^<>\n]*with exit code (\d+)>\s*$`)

func (p Payload) copilotResult() toolResult {
	var response struct {
		Type      string `json:"resultType"`
		Text      string `json:"textResultForLlm"`
		SnakeType string `json:"result_type"`
		SnakeText string `json:"text_result_for_llm"`
	}
	// A response of another shape has no exit code, and a command is then uncertain.
	_ = json.Unmarshal(p.Response, &response)
	result := toolResult{IsError: p.Error != "" || cmp.Or(response.Type, response.SnakeType, "success") != "success"}
	if kindOf(p.Tool) != runs {
		return result
	}
	found := copilotExit().FindStringSubmatch(response.Text + response.SnakeText + p.Error)
	if found == nil {
		result.Interrupted = !result.IsError
		return result
	}
	code, err := strconv.Atoi(found[1])
	result.ExitCode, result.Interrupted = &code, err != nil
	return result
}
