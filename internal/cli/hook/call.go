package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/model/action"
)

type toolKind int

const (
	other toolKind = iota
	harmless
	runs
	writes
	deletes
	patches
	fetches
)

// kindOf classifies the agents' built-in tools. An unlisted one is operation "tool", like any MCP tool, so a new
// tool is checked by default.
func kindOf(tool string) toolKind {
	switch tool {
	case "Bash", "PowerShell", "Shell", "Monitor":
		return runs
	case "Write", "Edit", "MultiEdit", "NotebookEdit", "StrReplace", "EditNotebook":
		return writes
	case "Delete":
		return deletes
	case "apply_patch", "ApplyPatch":
		return patches
	case "WebFetch":
		return fetches
	case "Read", "Glob", "Grep", "LS", "List", "LSP", "NotebookRead", "ReadLints", "SemanticSearch", "ToolSearch", "view_image",
		"TodoWrite", "TodoRead", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop", "BashOutput", "KillShell", "update_plan",
		"Task", "Agent", "Skill", "AskUserQuestion", "AskQuestion", "request_user_input", "EnterPlanMode", "ExitPlanMode",
		"SendMessage", "ListAgents", "EnterWorktree", "CronList", "KillBash",
		"read_file", "list_dir", "grep_files", "tool_search", "SwitchMode", "CreatePlan", "Await":
		return harmless
	}
	// Codex puts a namespace before the names of its tools for subagents, with nothing between.
	switch strings.TrimPrefix(strings.TrimPrefix(tool, "multi_agent_v1"), "collaboration") {
	case "spawn_agent", "wait_agent", "resume_agent", "interrupt_agent", "close_agent", "list_agents", "send_input", "send_message", "followup_task":
		return harmless
	}
	return other
}

type toolInput struct {
	Command  string `json:"command"`
	Dir      string `json:"working_directory"`
	Cwd      string `json:"cwd"`
	Workdir  string `json:"workdir"`
	FilePath string `json:"file_path"`
	Path     string `json:"path"`
	Notebook string `json:"notebook_path"`
	URL      string `json:"url"`
}

// Call is a tool call, taken apart.
type Call struct {
	// Parts is empty if the call only reads, or keeps the agent's own notes.
	Parts []api.CallPart
	// Dir and Input are what an approval is bound to, beside its part. Input leaves out what an agent
	// may word differently when it tries a command again.
	Dir, Input string
	// UsesLogin is set if the call could read the user's login, or act by it.
	UsesLogin bool
}

// Call takes the payload's tool call apart.
func (p Payload) Call(place Place) (Call, error) {
	found := &parts{place: place}
	call := Call{Input: string(p.Input)}
	found.usesLogin = place.inputNamesLogin(cmp.Or(p.Dir, place.Root), p.Input)
	switch kind := kindOf(p.Tool); kind {
	case harmless:
		return Call{UsesLogin: found.usesLogin}, nil
	case other:
		if p.onlyLeavesWorktree() {
			return Call{}, nil
		}
		found.add(action.Tool, p.toolTarget(), "")
	default:
		var in toolInput
		if err := json.Unmarshal(p.Input, &in); err != nil {
			return Call{}, fmt.Errorf("the tool_input of %s cannot be read: %w", p.Tool, err)
		}
		field, value := in.subject(kind)
		if value == "" || strings.ContainsRune(value, 0) {
			return Call{}, fmt.Errorf("the tool_input of %s has no usable %s", p.Tool, field)
		}
		dir := within(cmp.Or(p.Dir, place.Root), cmp.Or(in.Dir, in.Cwd, in.Workdir))
		switch {
		case kind == runs && p.isPowerShell(value):
			found.add(action.Shell, value, "it may be PowerShell, which the hook cannot parse")
		case kind == fetches && p.Event.ofGemini():
			found.fetchAll(value)
		default:
			found.read(kind, dir, value)
		}
		if kind != writes && kind != deletes {
			call.Dir, call.Input = place.folder(dir), value
		}
	}
	if len(found.list) > api.MaxCallParts {
		return Call{}, fmt.Errorf("the call has more than %d parts; make it as several smaller calls", api.MaxCallParts)
	}
	call.Parts, call.UsesLogin = found.list, found.usesLogin
	return call, nil
}

// onlyLeavesWorktree is true of Claude Code's ExitWorktree, unless it is told to discard uncommitted work.
func (p Payload) onlyLeavesWorktree() bool {
	var in struct {
		Discards bool `json:"discard_changes"`
	}
	return p.Tool == "ExitWorktree" && json.Unmarshal(p.Input, &in) == nil && !in.Discards
}

func (in toolInput) subject(kind toolKind) (field, value string) {
	switch kind {
	case runs, patches:
		return "command", in.Command
	case fetches:
		return "url", in.URL
	default:
		return "file_path", cmp.Or(in.FilePath, in.Notebook, in.Path)
	}
}

// parts gathers what a call would do, in order and without repeats.
type parts struct {
	place Place
	list  []api.CallPart
	// linked is set once the call makes a link, and removed once it removes anything. What is on the
	// disk now then no longer says where a later path leads.
	linked, removed bool
	steps           int
	// made holds the folders that the call makes before it uses them.
	made []string
	// switched is the branch that the call last switched to.
	switched string
	// usesLogin is as in Call, and cleared is set once the call runs something with an empty environment.
	usesLogin, cleared bool
}

func (f *parts) read(kind toolKind, dir, value string) {
	switch kind {
	case runs:
		f.script(value, shell{dir: dir, vars: map[string]string{"HOME": f.place.Home}})
	case patches:
		f.patch(dir, value)
	case fetches:
		f.add(action.Fetch, value, "")
	case deletes:
		f.remove(within(dir, f.place.untilde(value)))
	default:
		f.editByTool(within(dir, f.place.untilde(value)))
	}
}

func (f *parts) add(operation, target, unclear string) {
	f.addPart(api.CallPart{Operation: operation, Target: target, Unclear: unclear})
}

func (f *parts) addPart(part api.CallPart) {
	if part.Unclear != "" {
		part.Target = cmp.Or(strings.TrimSpace(part.Target), "...")
	}
	if len(f.list) <= api.MaxCallParts && !slices.Contains(f.list, part) {
		f.list = append(f.list, part)
	}
}

// patch reads the file headers of Codex's apply_patch. It takes them wherever they stand, even
// indented, since the tool is lenient about that.
func (f *parts) patch(dir, text string) {
	var updated string
	understood := false
	for line := range strings.Lines(text) {
		header, name, _ := strings.Cut(strings.TrimSpace(line), ":")
		name = within(dir, strings.TrimSpace(name))
		switch header {
		case "*** Add File", "*** Update File":
			updated = name
			f.editByTool(name)
		case "*** Delete File":
			f.remove(name)
		case "*** Move to":
			f.remove(cmp.Or(updated, name))
			f.editByTool(name)
		default:
			continue
		}
		understood = true
	}
	if !understood {
		f.add(action.Tool, "apply_patch", "the patch names no file")
	}
}
