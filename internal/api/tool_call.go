package api

import (
	"assent/internal/model/action"
	"assent/internal/model/record"
)

// The limits of a tool call.
const (
	MaxCallParts = 200
	// MaxCallText is the most bytes of a part's target, and of the input that a reviewer is shown.
	MaxCallText = 16 << 10
)

// NewToolCall asks whether a coding agent may make one tool call. It names a run, or else the
// contract, environment and session by which one is found or started.
type NewToolCall struct {
	InProject
	Run         string     `json:"run,omitempty"`
	Contract    string     `json:"contract,omitempty"`
	Environment string     `json:"environment,omitempty"`
	Session     string     `json:"session,omitempty"`
	Parts       []CallPart `json:"parts"`
	CallID      string     `json:"call_id,omitempty" doc:"The agent's id for the call. An allowed call that is sent again with it within a minute is allowed again, and draws nothing."`
	// An approval of a part is good for this call alone.
	WholeCall
}

// CallPart is one command, fetch, tool or file of a call. A file is named from the repository's
// root, or else by its absolute path.
type CallPart struct {
	Operation  string       `json:"operation"`
	Target     string       `json:"target"`
	Unclear    string       `json:"unclear,omitempty" doc:"Why what it would do cannot be known. Such a part needs an approval, unless known_words settles it."`
	KnownWords int          `json:"known_words,omitempty" doc:"Of an unclear command, how many words at its start are known. It needs no approval if no words after them could change the answer."`
	Class      action.Class `json:"class,omitempty" doc:"What a command does: publish, merge, deploy, send, discard or reconfigure."`
}

// WholeCall is the call that some parts were taken from.
type WholeCall struct {
	Tool   string `json:"tool"`
	Folder string `json:"folder,omitempty"`
	Input  string `json:"input,omitempty"`
	Digest string `json:"digest,omitempty" doc:"Of the whole input, if only its start is given."`
}

// ToolCall is the answer for a call. Only if it is allowed may the call be made.
type ToolCall struct {
	Status  record.EffectStatus `json:"status" doc:"allowed, held or denied."`
	Run     string              `json:"run"`
	Effects []Effect            `json:"effects" doc:"The parts that deny or hold the call. If it is allowed, those whose approvals it spent, which must be observed."`
	URL     string              `json:"url"`
}
