// Package hook speaks the hook protocols of Claude Code, Codex, Cursor, Gemini CLI and Copilot CLI. It takes
// a tool call apart into what it would run, fetch and change, and leaves the verdict to the server.
package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"assent/internal/base/document"
	"assent/internal/base/lazyregexp"
)

// MaxPayload is the most that is read of a payload, which may hold a whole file.
const MaxPayload = 32 << 20

// Phase is when a hook is called.
type Phase int

// The phases. Unknown is treated as Before, which fails closed.
const (
	Unknown Phase = iota
	Before
	After
	Stop
)

// Event is an agent's name for a phase.
type Event string

// Phase returns when the event happens.
func (e Event) Phase() Phase {
	switch strings.ToLower(strings.TrimPrefix(string(e), copilotEvent)) {
	case "pretooluse", "beforetool":
		return Before
	case "posttooluse", "posttoolusefailure", "aftertool":
		return After
	case "stop", "subagentstop", "agentstop", "afteragent":
		return Stop
	}
	return Unknown
}

// Only Cursor sends events' names that begin in lower case. Claude Code and Codex share one protocol.
func (e Event) ofCursor() bool { return e != "" && e[0] >= 'a' }

func (e Event) ofGemini() bool { return e == "BeforeTool" || e == "AfterTool" || e == "AfterAgent" }

// OfCopilot reports whether Copilot CLI sent the event.
func (e Event) OfCopilot() bool { return strings.HasPrefix(string(e), copilotEvent) }

// Payload is what an agent writes to its hook. Fields that are not needed are passed over.
type Payload struct {
	Event        Event           `json:"hook_event_name"`
	SessionID    string          `json:"session_id"`
	Conversation string          `json:"conversation_id"`
	Dir          string          `json:"cwd"`
	Roots        []string        `json:"workspace_roots"`
	Tool         string          `json:"tool_name"`
	Input        json.RawMessage `json:"tool_input"`
	CallID       string          `json:"tool_use_id"`
	Timestamp    json.RawMessage `json:"timestamp"`

	Response     json.RawMessage `json:"tool_response"`
	Output       json.RawMessage `json:"tool_output"`
	Error        string          `json:"error"`
	ErrorMessage string          `json:"error_message"`
	FailureType  string          `json:"failure_type"`
	Interrupted  bool            `json:"is_interrupt"`

	StopHookActive bool   `json:"stop_hook_active"`
	LoopCount      int    `json:"loop_count"`
	Status         string `json:"status"`
}

// The name is only taken from before any nested object, where a tool's input cannot have put it.
var eventName = lazyregexp.Regexp(`^[^{]*\{[^{]*"hook_event_name"\s*:\s*"(\w+)"`)

// Parse reads a payload. With an error it still returns the event, if that can be made out.
func Parse(data []byte) (Payload, error) {
	var p Payload
	err := p.decode(data)
	if err == nil {
		return p, nil
	}
	if found := eventName().FindSubmatch(data[:min(len(data), 1<<14)]); p.Event == "" && found != nil {
		p.Event = Event(found[1])
	}
	if p.Event.Phase() == Unknown {
		err = fmt.Errorf("%w. The agents that the hook knows are %s", err, Known)
	}
	return Payload{Event: p.Event}, fmt.Errorf("the hook's payload cannot be read: %w", err)
}

func (p *Payload) decode(data []byte) error {
	if len(data) > MaxPayload {
		return fmt.Errorf("it is larger than %d MiB", MaxPayload>>20)
	}
	text, err := document.TextOfAnySize(data)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), p); err != nil {
		return err
	}
	if err := p.translate([]byte(text)); err != nil {
		return err
	}
	switch moment := p.Event.Phase(); {
	case p.Event == "":
		return errors.New("it has no hook_event_name")
	case moment == Unknown:
		return fmt.Errorf("its hook_event_name is %.40q, and not one for before a tool call, after one, or a stop", p.Event)
	case moment == Before && p.Tool == "":
		return fmt.Errorf("it has no tool_name. The agents that the hook knows are %s", Known)
	}
	return nil
}

// translate puts what Gemini CLI and Copilot CLI send into Claude Code's terms, so that one contract serves all agents.
func (p *Payload) translate(data []byte) error {
	switch {
	case p.Event.ofGemini():
		return p.fromGemini(data)
	case p.Tool == "" || p.Timestamp != nil && !p.Event.ofCursor():
		return p.fromCopilot(data)
	}
	return nil
}

// Session names the agent's conversation.
func (p Payload) Session() string { return cmp.Or(p.Conversation, p.SessionID) }

// MayBlockStop reports whether the hook may send a stopping agent back to work. It does so only once, and not if a
// person or an error caused the stop.
func (p Payload) MayBlockStop() bool {
	return !p.StopHookActive && p.LoopCount == 0 && cmp.Or(p.Status, "completed") == "completed"
}
