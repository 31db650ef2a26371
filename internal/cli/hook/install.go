package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/document"
	"assent/internal/base/lists"
)

// Agent is a coding agent whose hooks Assent serves.
type Agent string

// The agents.
const (
	Claude  Agent = "claude"
	Codex   Agent = "codex"
	Cursor  Agent = "cursor"
	Gemini  Agent = "gemini"
	Copilot Agent = "copilot"
)

// Known names the agents for people.
const Known = "Claude Code, Codex, Cursor, Gemini CLI and Copilot CLI"

// Agents lists the agents.
func Agents() []Agent { return []Agent{Claude, Codex, Cursor, Gemini, Copilot} }

const (
	program = "assent hook"
	// agentTimeout is the hook's timeout in the agent's settings, in seconds. The hook gives up sooner, since an agent
	// that times out allows the call.
	agentTimeout = 30
)

// Settings returns where the agent keeps its hooks, from a checkout's root.
func (a Agent) Settings() string {
	switch a {
	case Claude, Gemini:
		return "." + string(a) + "/settings.json"
	case Copilot:
		return ".github/hooks/assent.json"
	default:
		return "." + string(a) + "/hooks.json"
	}
}

func (a Agent) events() []Event {
	switch a {
	case Cursor:
		return []Event{"preToolUse", "postToolUse", "postToolUseFailure", "stop"}
	case Gemini:
		return []Event{"BeforeTool", "AfterTool", "AfterAgent"}
	case Copilot:
		return []Event{"preToolUse", "postToolUse", "postToolUseFailure", "agentStop"}
	case Codex:
		return []Event{"PreToolUse", "PostToolUse", "Stop"}
	default:
		return []Event{"PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"}
	}
}

type handler struct {
	Type       string `json:"type,omitempty"`
	Command    string `json:"command"`
	Timeout    int    `json:"timeout"`
	FailClosed bool   `json:"failClosed,omitempty"`
}

type copilotHandler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash"`
	PowerShell string `json:"powershell"`
	Timeout    int    `json:"timeoutSec"`
}

// entry is what is added under one event. The shell settles the exit code, even if the program is missing or killed.
func (a Agent) entry(event Event, flags []string) json.RawMessage {
	before := event.Phase() == Before
	line := strings.Join(append([]string{program}, flags...), " ")
	h, powerShell := handler{Type: "command", Command: line + " || true", Timeout: agentTimeout}, line+"; exit 0"
	if before {
		h.Command, powerShell = line+" || exit 2", line+"; if (-not $?) { exit 2 }"
	}
	switch a {
	case Cursor:
		return encoded(handler{Command: h.Command, Timeout: h.Timeout, FailClosed: before})
	case Copilot:
		return encoded(copilotHandler{Type: h.Type, Bash: h.Command, PowerShell: powerShell, Timeout: h.Timeout})
	case Gemini:
		h.Timeout *= 1000 // it counts milliseconds
	case Claude, Codex:
	}
	return object{{"hooks", encoded([]handler{h})}}.json()
}

// Install returns the settings with Assent's hooks in them, in place of any that it added before.
func (a Agent) Install(settings []byte, flags []string) ([]byte, error) {
	return editJSON(settings, func(top object) (object, error) { return a.withHooks(top, flags) })
}

func (a Agent) withHooks(top object, flags []string) (object, error) {
	hooks, err := objectOf(top.get("hooks"))
	if err != nil {
		return nil, fmt.Errorf("hooks: %w", err)
	}
	for _, event := range a.events() {
		var entries []json.RawMessage
		if raw := hooks.get(string(event)); raw != nil && json.Unmarshal(raw, &entries) != nil {
			return nil, fmt.Errorf("hooks.%s: this must be a list", event)
		}
		ours := a.entry(event, flags)
		at := slices.IndexFunc(entries, func(entry json.RawMessage) bool { return bytes.Equal(indented(entry), indented(ours)) })
		if at < 0 {
			hooks = hooks.with(string(event), encoded(append(withoutOurs(entries), ours)))
		}
	}
	if (a == Cursor || a == Copilot) && top.get("version") == nil {
		top = top.with("version", []byte("1"))
	}
	return top.with("hooks", hooks.json()), nil
}

// editJSON keeps the order and the text of all that the edit leaves. Settings that need no change come back byte for byte.
func editJSON(settings []byte, edit func(object) (object, error)) ([]byte, error) {
	text, err := document.Text(settings)
	if err != nil {
		return nil, err
	}
	top, err := objectOf([]byte(text))
	if err != nil {
		return nil, err
	}
	was := indented(top.json())
	top, err = edit(top)
	if err != nil {
		return nil, err
	}
	now := indented(top.json())
	switch {
	case bytes.Equal(now, was):
		return settings, nil
	case strings.Contains(string(settings), "\r\n"):
		return bytes.ReplaceAll(now, []byte("\n"), []byte("\r\n")), nil
	}
	return now, nil
}

// withoutOurs drops Assent's handlers, also from a group that they share, and a group that had no others.
func withoutOurs(entries []json.RawMessage) (kept []json.RawMessage) {
	for _, entry := range entries {
		fields, err := objectOf(entry)
		var command string
		var group []json.RawMessage
		switch {
		case err != nil:
		case json.Unmarshal(fields.get("command"), &command) == nil && isOurs(command),
			json.Unmarshal(fields.get("bash"), &command) == nil && isOurs(command):
			continue
		case json.Unmarshal(fields.get("hooks"), &group) == nil && len(group) > 0:
			group = withoutOurs(group)
			if len(group) == 0 {
				continue
			}
			entry = fields.with("hooks", encoded(group)).json()
		}
		kept = append(kept, entry)
	}
	return kept
}

// isOurs leaves alone a line in which someone has put more than Assent's hook.
func isOurs(command string) bool {
	command = strings.TrimSuffix(strings.TrimSuffix(command, " || true"), " || exit 2")
	return strings.HasPrefix(command+" ", program+" ") && !strings.ContainsAny(command, ";&|\n")
}

// object is a JSON object that keeps its order, and each value as it was written.
type object []member

type member struct {
	name  string
	value json.RawMessage
}

func objectOf(data []byte) (o object, err error) {
	var whole json.RawMessage
	if text := string(bytes.TrimSpace(data)); text == "" || text == "null" {
		return nil, nil
	}
	if err := document.DecodeJSON(data, &whole); err != nil {
		return nil, err
	}
	decoder := document.NewJSONDecoder(data)
	if first, err := decoder.ReadToken(); err != nil || first.Kind() != '{' {
		return nil, errors.New("this must be a JSON object")
	}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		o = append(o, member{name, bytes.Clone(value)})
	}
	return o, nil
}

func (o object) index(name string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.name == name })
}

func (o object) get(name string) json.RawMessage {
	if at := o.index(name); at >= 0 {
		return o[at].value
	}
	return nil
}

func (o object) with(name string, value json.RawMessage) object {
	if at := o.index(name); at >= 0 {
		o[at].value = value
		return o
	}
	return append(o, member{name, value})
}

func (o object) json() json.RawMessage {
	members := lists.Map(o, func(m member) string { return string(encoded(m.name)) + ":" + string(m.value) })
	return []byte("{" + strings.Join(members, ",") + "}")
}

func encoded[T any](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these types always encode
	return bytes.TrimSpace(out.Bytes())
}

func indented(valid json.RawMessage) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, valid, "", "  ") // it was parsed or made here
	return append(out.Bytes(), '\n')
}
