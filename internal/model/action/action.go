// Package action names what a run asks to do, and matches it against what permits or forbids it.
// Records, contracts and the rules of effects all share these types. It does no I/O.
package action

import (
	"encoding/json"
	"slices"

	"assent/internal/base/glob"
	"assent/internal/base/validate"
)

// The operations that a coding agent's tool calls are made of. A contract may name any other.
const (
	Shell  = "shell"
	Fetch  = "fetch"
	Tool   = "tool"
	Edit   = "edit"
	Delete = "delete"
)

// Kind marks the parts of a tool call that the allow list alone does not decide.
type Kind string

// The kinds. An ordinary action has none.
const (
	// File is an Edit or a Delete of a file: named from the repository's root, or else absolute.
	File Kind = "file"
	// Unparsable is a command whose parts could not be told apart.
	Unparsable Kind = "unparsable"
)

// Action is one thing that a run asks to do.
type Action struct {
	Kind      Kind   `json:"kind,omitempty"`
	Operation string `json:"operation"`
	Target    string `json:"target"`
	// Parameters is canonical JSON. An approval is bound to it, but no rule reads it.
	Parameters json.RawMessage `json:"parameters,omitempty"`
	PreState   string          `json:"pre_state,omitempty"`
	Cost       float64         `json:"cost,omitempty"`
	Class      Class           `json:"class,omitempty"`
	// KnownWords is how many words at the start of an Unparsable command are known, if only the others make it unclear.
	KnownWords int `json:"known_words,omitempty"`
}

// Approval says whether a permitted action waits for an approval, and whose.
type Approval string

// The approvals that a permit may ask for.
const (
	// Required holds an action until a reviewer who has no part in it approves.
	Required Approval = "required"
	// Owner also lets the person who answers for the requester approve.
	Owner Approval = "owner"
)

// Permit allows the actions that match both its patterns.
type Permit struct {
	Operation string   `json:"operation"`
	Target    string   `json:"target"`
	Approval  Approval `json:"approval,omitempty"`
}

// Ban forbids the actions that match its patterns. With no target, it forbids all.
type Ban struct {
	Operation string `json:"operation"`
	Target    string `json:"target,omitempty"`
}

// Validate checks a permit that someone wrote.
func (p Permit) Validate(field string) error {
	return validate.First(validate.Line(field+".operation", p.Operation), validate.Line(field+".target", p.Target),
		validate.Optional(field+".approval", string(p.Approval), func(field, value string) error { return validate.OneOf(field, Approval(value), Required, Owner) }))
}

// Validate checks a ban that someone wrote.
func (b Ban) Validate(field string) error {
	return validate.First(validate.Line(field+".operation", b.Operation), validate.Optional(field+".target", b.Target, validate.Line))
}

// Allows reads the patterns narrowly: where a target can be read in two ways, both must match.
func (p Permit) Allows(a Reading) bool {
	if !a.Sound || !glob.Match(p.Operation, a.Operation) {
		return false
	}
	if p.Target == glob.All {
		return true
	}
	own := readPattern(a, p.Target)
	switch {
	case a.asWritten && !glob.Match(p.Target, a.Target):
		return false
	case a.hidesDots && !glob.Match(own.decoded, a.decoded):
		return false
	}
	return glob.Match(own.Resolved, a.Resolved) && sameHost(own.Resolved, a)
}

// Guards reports whether the permit asks for an approval. That restricts, so it is read as a ban is.
func (p Permit) Guards(a Reading) bool {
	return p.Approval != "" && Ban{p.Operation, p.Target}.Forbids(a)
}

func (b Ban) names(a Reading) bool {
	operation := glob.Fold(b.Operation)
	return glob.Match(operation, a.foldedOperation()) || a.Class != "" && operation == glob.Fold(string(a.Class))
}

// Forbids reads the patterns widely: any reading of the target will do, and letter case counts only
// in a command, where -d is not -D.
func (b Ban) Forbids(a Reading) bool {
	if !b.names(a) {
		return false
	}
	if b.Target == "" {
		return true
	}
	own := readPattern(a, b.Target)
	patterns := []string{b.Target, own.Resolved, own.decoded}
	if !a.command {
		for i := range patterns {
			patterns[i] = glob.Fold(patterns[i])
		}
	}
	return slices.ContainsFunc(a.forms, func(form string) bool { return glob.Any(patterns, form) })
}
