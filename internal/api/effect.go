package api

import (
	"encoding/json"
	"time"

	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// EffectSpec is exactly what is to be done.
type EffectSpec struct {
	Operation  string          `json:"operation"`
	Target     string          `json:"target"`
	Parameters json.RawMessage `json:"parameters,omitempty" doc:"Any JSON. Nothing in it changes what the contract permits."`
	PreState   string          `json:"pre_state,omitempty" doc:"The state in which the target is expected to be."`
}

// SetParameters lets a handler fill in the parameters of any request that has an action.
func (d *EffectSpec) SetParameters(parameters json.RawMessage) { d.Parameters = parameters }

// NewEffect asks whether the run with this id may do something.
type NewEffect struct {
	ByID
	EffectSpec
	Cost   float64 `json:"cost,omitempty" doc:"What it draws from the budget's cost."`
	Undoes string  `json:"undoes,omitempty" doc:"The effect that this one compensates."`
}

// NewDispatch spends an effect's nonce, just before the action is done.
type NewDispatch struct {
	ByID
	EffectSpec
	Nonce string `json:"nonce"`
}

// NewObservation says how a dispatched effect turned out, or reconciles one in doubt.
type NewObservation struct {
	ByID
	Outcome   record.Observed `json:"outcome"`
	PostState string          `json:"post_state,omitempty" doc:"Required to confirm a compensation."`
	Comment   string          `json:"comment,omitempty"`
}

// ListEffects asks for effects, newest first.
type ListEffects struct {
	SearchIn
	Run         string              `query:"run" json:"-"`
	Environment string              `query:"environment" json:"-"`
	Status      record.EffectStatus `query:"status" json:"-"`
}

// Effect is something that a run asked to do, and what came of it.
type Effect struct {
	ID          string              `json:"id"`
	Status      record.EffectStatus `json:"status"`
	Run         string              `json:"run"`
	Environment string              `json:"environment"`
	EffectSpec
	Resolved   string          `json:"resolved" doc:"The target as it was matched."`
	Cost       float64         `json:"cost,omitempty"`
	Reasons    []reason.Reason `json:"reasons" doc:"Why it was denied or held."`
	NoApprover string          `json:"no_approver,omitempty" doc:"Set while it is held and nobody could approve it, to why and what to do."`
	// Transition is where it is reviewed, if it was held.
	Transition    string        `json:"transition,omitempty"`
	TransitionURL string        `json:"transition_url,omitempty"`
	Nonce         string        `json:"nonce,omitempty" doc:"Only its requester sees this, and only while it is allowed."`
	ExpiresAt     *time.Time    `json:"expires_at,omitempty" doc:"When the nonce runs out."`
	Ended         *Note         `json:"ended,omitempty"`
	Dispatched    *Act          `json:"dispatched,omitempty"`
	ObserveBy     *time.Time    `json:"observe_by,omitempty" doc:"When it falls into doubt, unless it was observed."`
	Observations  []Observation `json:"observations"`
	Undoes        string        `json:"undoes,omitempty"`
	CanObserve    Permit        `json:"can_observe"`
	CanReconcile  Permit        `json:"can_reconcile"`
	URL           string        `json:"url"`
	// Act says who asked.
	Act
}

// Observation is what someone saw of an effect.
type Observation struct {
	ID         string          `json:"id"`
	Outcome    record.Observed `json:"outcome"`
	PostState  string          `json:"post_state,omitempty"`
	Reconciles bool            `json:"reconciles,omitempty"`
	Note
}
