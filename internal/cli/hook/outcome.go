package hook

import (
	"encoding/json"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/model/record"
)

// A command's own output follows the header, and could say anything.
var exitHeader = lazyregexp.Regexp(`^(?:(?:Chunk ID|Wall time): .*\n)*(?:Exit code:?|Process exited with code) (\d+)\b`)

type toolResult struct {
	ExitCode      *int   `json:"exitCode"`
	SnakeExitCode *int   `json:"exit_code"`
	Interrupted   bool   `json:"interrupted"`
	Background    string `json:"backgroundTaskId"`
	IsError       bool   `json:"isError"`
}

// Outcome says how the call ended. What was cut short, or is still running, may or may not have happened.
func (p Payload) Outcome() record.Observed {
	failure := p.Error + p.ErrorMessage
	raw := p.Response
	switch {
	case p.Event.ofGemini():
		raw = encoded(p.geminiResult())
	case p.Event.OfCopilot():
		raw = encoded(p.copilotResult())
	case raw == nil:
		raw = p.Output
	}
	var text string
	plain := json.Unmarshal(raw, &text) == nil
	if plain && p.Event.ofCursor() {
		raw = []byte(text)
	}
	var result toolResult
	var input struct {
		Background bool `json:"run_in_background"`
	}
	// Tools' responses have any shape. Without these fields, the event's name decides.
	_, _ = json.Unmarshal(raw, &result), json.Unmarshal(p.Input, &input)
	code := result.exitCode(text + failure)
	switch {
	case p.Interrupted, result.Interrupted, p.FailureType == "timeout", strings.Contains(failure, "timed out"), code > 128:
		return record.SeenUncertain
	case strings.HasSuffix(string(p.Event), "Failure"), result.IsError, code > 0:
		return record.SeenFailed
	case input.Background, result.Background != "":
		return record.SeenUncertain
	case code < 0 && plain && !p.Event.ofCursor() && kindOf(p.Tool) == runs:
		return record.SeenUncertain // Codex sends this event whether a command succeeded or not
	}
	return record.SeenConfirmed
}

// exitCode returns -1 if the result gives none.
func (r toolResult) exitCode(text string) int {
	for _, code := range []*int{r.ExitCode, r.SnakeExitCode} {
		if code != nil {
			return *code
		}
	}
	code := -1
	if found := exitHeader().FindStringSubmatch(text); found != nil && json.Unmarshal([]byte(found[1]), &code) != nil {
		return -1
	}
	return code
}
