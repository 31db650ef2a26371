package record

import (
	"encoding/json"
	"time"

	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/reason"
)

// Effect is an action that a run asked for, with the verdict on it.
type Effect struct {
	Header
	Run         string       `json:"run"`
	Root        string       `json:"root"`
	Environment string       `json:"environment"`
	Part        action.Kind  `json:"part,omitempty"`
	Class       action.Class `json:"class,omitempty"`
	KnownWords  int          `json:"known_words,omitempty"`
	Operation   string       `json:"operation"`
	Target      string       `json:"target"`
	// Resolved is the target as it is compared with others.
	Resolved string `json:"resolved"`
	// Parameters is canonical JSON, kept as text so that no store respells it.
	Parameters string  `json:"parameters"`
	PreState   string  `json:"pre_state,omitempty"`
	Cost       float64 `json:"cost,omitempty"`
	// Undoes is the effect that this one compensates.
	Undoes string `json:"undoes,omitempty"`
	// Call is a digest of the coding agent's tool call of which it is a part.
	Call string `json:"call,omitempty"`
	// Verdict is EffectAllowed, EffectHeld or EffectDenied. A held one has a Transition.
	Verdict    EffectStatus    `json:"verdict"`
	Reasons    []reason.Reason `json:"reasons,omitempty"`
	Transition string          `json:"transition,omitempty"`
	// NonceSeconds is how long it may wait to be dispatched, once it is allowed.
	NonceSeconds float64 `json:"nonce_seconds,omitempty"`
	// Drawn is what its run's family has used up to and with it, so that no request has to add them all up.
	Drawn Drawn `json:"drawn"`
	// Policy is the digest of the environment's policy, and Facts that of what was decided on.
	Policy string        `json:"policy"`
	Facts  string        `json:"facts"`
	Rules  int           `json:"rules"`
	Rights access.Rights `json:"rights"`
}

// Drawn is an amount of a budget.
type Drawn struct {
	Effects int     `json:"effects"`
	Cost    float64 `json:"cost"`
}

// Action returns what was asked for.
func (e *Effect) Action() action.Action {
	return action.Action{Kind: e.Part, Operation: e.Operation, Target: e.Target, Parameters: json.RawMessage(e.Parameters), PreState: e.PreState, Cost: e.Cost,
		Class: e.Class, KnownWords: e.KnownWords}
}

// EffectStatus is the state of an effect.
type EffectStatus string

// The states of an effect. One that has ended was allowed or held, and can no longer be dispatched.
const (
	EffectAllowed    EffectStatus = "allowed"
	EffectHeld       EffectStatus = "held"
	EffectDenied     EffectStatus = "denied"
	EffectEnded      EffectStatus = "ended"
	EffectDispatched EffectStatus = "dispatched"
	EffectInDoubt    EffectStatus = "in_doubt"
	EffectConfirmed  EffectStatus = "confirmed"
	EffectFailed     EffectStatus = "failed"
)

// EffectStatuses lists every state of an effect.
func EffectStatuses() []EffectStatus {
	return []EffectStatus{EffectAllowed, EffectHeld, EffectDenied, EffectEnded, EffectDispatched, EffectInDoubt, EffectConfirmed, EffectFailed}
}

// Lapse ends an effect that was allowed or approved, and never dispatched.
type Lapse struct {
	Header
	Effect  string          `json:"effect"`
	Root    string          `json:"root"`
	Comment string          `json:"comment"`
	Reasons []reason.Reason `json:"reasons,omitempty"`
}

// Dispatch spends an effect's nonce. The effect was decided again, on the facts with this digest.
type Dispatch struct {
	Header
	Effect string `json:"effect"`
	Root   string `json:"root"`
	// Call is a digest of the tool call that spent it.
	Call string `json:"call,omitempty"`
	// Due is when the effect falls into doubt, unless it was observed.
	Due   time.Time `json:"due"`
	Facts string    `json:"facts"`
	Rules int       `json:"rules"`
}

// Observed is what was seen of a dispatched effect.
type Observed string

// What can be seen.
const (
	SeenConfirmed Observed = "confirmed"
	SeenFailed    Observed = "failed"
	SeenUncertain Observed = "uncertain"
)

// Observation says how a dispatched effect turned out.
type Observation struct {
	Header
	Effect    string   `json:"effect"`
	Root      string   `json:"root"`
	Outcome   Observed `json:"outcome"`
	PostState string   `json:"post_state,omitempty"`
	Comment   string   `json:"comment,omitempty"`
	// Reconciles is set if it ends a doubt.
	Reconciles bool          `json:"reconciles,omitempty"`
	Rights     access.Rights `json:"rights"`
}
