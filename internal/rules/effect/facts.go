// Package effect decides whether a run may do something. It does no I/O and reads no clock, so a
// verdict can be replayed from the records that came before it.
package effect

import (
	"time"

	"assent/internal/base/digest"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
)

// Action is one thing that a run asks to do. Its Read gives the resolved target.
type Action = action.Action

// Facts are all that a verdict rests on.
type Facts struct {
	Action Action `json:"action"`
	// Environment is the run's, under the present policy. It is nil if the policy has dropped it.
	Environment *policy.Environment `json:"environment"`

	// Stopped is the status of the run, or of an ancestor, that keeps it from acting, such as cancelled.
	Stopped string `json:"stopped,omitempty"`
	// ReleaseEnded is set if the run is bound to a release that is no longer active.
	ReleaseEnded bool `json:"release_ended,omitempty"`
	// Lapsed is set if the requester no longer holds a grant to act in the environment.
	Lapsed bool `json:"lapsed,omitempty"`

	// Own are the versions that the run keeps. Only they permit anything.
	Own []Terms `json:"own,omitempty"`
	// Others only forbid: the latest accepted version of each of the run's contracts, and every
	// version that stands in its environment, with what those include.
	Others []Terms `json:"others,omitempty"`
	// Limits has one entry for the run, and for each ancestor, that was started with an allow list.
	Limits []Limit `json:"limits,omitempty"`

	// Used and Earlier cover the allowed and held effects of the run's whole family, less this one.
	// Earlier is oldest first, and is left out unless the environment has effect rules.
	Used    Used            `json:"used"`
	Earlier []policy.Effect `json:"earlier,omitempty"`
	// InDoubt are the attempts at this action, in any run, that are in doubt. UnderWay are those that
	// are dispatched and not yet observed.
	InDoubt  []string `json:"in_doubt,omitempty"`
	UnderWay []string `json:"under_way,omitempty"`

	// openHosts is set by Under, for rules that had it.
	openHosts bool
}

// Digest names the facts.
func (f *Facts) Digest() string { return digest.Of(f) }

// Terms is what one version of a contract says of effects.
type Terms struct {
	Contract string           `json:"contract"`
	Version  int              `json:"version"`
	Accepted bool             `json:"accepted"`
	Retired  bool             `json:"retired,omitempty"`
	Effects  contract.Effects `json:"effects,omitzero"`
	Scope    *contract.Scope  `json:"scope,omitempty"`
	// Protected stands in for the scope of an included version.
	Protected []string `json:"protected,omitempty"`
}

// TermsOf returns a version's terms, and whether they are accepted as they now stand.
func TermsOf(h *contract.History, version int) Terms {
	definition, clauses := h.Definition(version), h.Clauses(version)
	return Terms{Contract: h.Key, Version: version, Accepted: clauses[len(clauses)-1].Accepted, Retired: h.Retired(),
		Effects: definition.Effects, Scope: definition.Scope}
}

// Limit is the allow list that a run was started with. It only ever narrows.
type Limit struct {
	Run   string          `json:"run"`
	Allow []action.Permit `json:"allow"`
}

// Used is what a family of runs has drawn on its budget.
type Used struct {
	// Since is when its first run started.
	Since   time.Time `json:"since"`
	Effects int       `json:"effects"`
	Cost    float64   `json:"cost"`
}

// Seen returns an action as the policy's rules see it.
func Seen(a Action) policy.Effect {
	return policy.Effect{Operation: a.Operation, Target: a.Read().Resolved, Cost: a.Cost}
}
