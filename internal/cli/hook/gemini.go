package hook

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/model/action"
)

// geminiTool returns Claude Code's name for one of Gemini CLI's tools, or for one that does the same.
func geminiTool(name string) string {
	switch name {
	case "run_shell_command":
		return "Bash"
	case "write_file":
		return "Write"
	case "replace":
		return "Edit"
	case "web_fetch":
		return "WebFetch"
	case "google_web_search":
		return "WebSearch"
	case "read_file", "read_many_files", "list_directory", "glob", "grep_search", "search_file_content", "get_internal_docs":
		return "Read"
	case "write_todos", "update_topic", "complete_task", "tracker_add_dependency", "tracker_create_task", "tracker_get_task",
		"tracker_list_tasks", "tracker_update_task", "tracker_visualize":
		return "TodoWrite"
	case "list_background_processes", "read_background_output":
		return "BashOutput"
	case "invoke_agent":
		return "Agent"
	case "ask_user":
		return "AskUserQuestion"
	case "activate_skill":
		return "Skill"
	case "enter_plan_mode":
		return "EnterPlanMode"
	case "exit_plan_mode":
		return "ExitPlanMode"
	}
	return name
}

func (p *Payload) fromGemini(data []byte) error {
	var sent struct {
		MCP struct {
			Server string `json:"server_name"`
			Tool   string `json:"tool_name"`
		} `json:"mcp_context"`
	}
	if err := json.Unmarshal(data, &sent); err != nil {
		return err
	}
	if sent.MCP.Server != "" {
		p.Tool = "mcp__" + sent.MCP.Server + "__" + cmp.Or(sent.MCP.Tool, p.Tool)
		return nil
	}
	p.Tool = geminiTool(p.Tool)
	if p.Tool != "Bash" && p.Tool != "WebFetch" || p.Input == nil {
		return nil
	}
	var in struct {
		Command string `json:"command"`
		Dir     string `json:"dir_path"`
		Prompt  string `json:"prompt"`
		URL     string `json:"url"`
	}
	if err := json.Unmarshal(p.Input, &in); err != nil {
		return err
	}
	p.Input = encoded(toolInput{Command: in.Command, Dir: in.Dir, URL: strings.TrimSpace(in.URL + " " + in.Prompt)})
	return nil
}

// fetchAll takes each address from the prompt that Gemini CLI's web_fetch is given.
func (f *parts) fetchAll(prompt string) {
	for word := range strings.FieldsSeq(prompt) {
		if strings.Contains(word, "://") {
			f.add(action.Fetch, word, "")
		}
	}
	if len(f.list) == 0 {
		f.add(action.Fetch, prompt, "it names no address")
	}
}

// The report of a command that ran to its end. It leaves out an exit code of 0.
var geminiReport = lazyregexp.Regexp(`(?s)^(?:<untrusted_context>\s*)?(?:Command: .*?\n)?Output: .*?(?:\nExit Code: (\d+|\(none\)))?` +
	`(?:\nSignal: (?:\(none\)|(\w+)))?(?:\nBackground PIDs: (?:\(none\)|([\d, ]+)))?(?:\nProcess Group PGID: \S+)?\s*(?:</untrusted_context>\s*)?$`)

func (p Payload) geminiResult() toolResult {
	var response struct {
		Content json.RawMessage `json:"llmContent"`
		Error   json.RawMessage `json:"error"`
	}
	var text string
	// A response of another shape has no report, and a command is then uncertain.
	_ = json.Unmarshal(p.Response, &response)
	_ = json.Unmarshal(response.Content, &text)
	result := toolResult{IsError: response.Error != nil && string(response.Error) != "null"}
	if kindOf(p.Tool) != runs {
		return result
	}
	report := geminiReport().FindStringSubmatch(text)
	if report == nil {
		return toolResult{Interrupted: true}
	}
	code, err := strconv.Atoi(cmp.Or(report[1], "0"))
	result.ExitCode, result.Interrupted, result.Background = &code, err != nil || report[2] != "", report[3]
	return result
}
