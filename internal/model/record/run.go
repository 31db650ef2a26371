package record

import (
	"slices"

	"assent/internal/model/access"
	"assent/internal/model/action"
)

// Run is one piece of work that asks before it acts. It belongs to its maker.
type Run struct {
	Header
	Environment string `json:"environment"`
	Release     string `json:"release,omitempty"`
	// Claims are the versions whose terms it keeps.
	Claims []Claim `json:"claims"`
	// Root is the first run of its family, which may be itself. Ancestors go from there to its parent.
	Root      string   `json:"root"`
	Ancestors []string `json:"ancestors,omitempty"`
	// Allow narrows what it and its descendants may do, unless it is empty.
	Allow []Permission `json:"allow,omitempty"`
	// Single is set for a run of one action. It ends by itself once someone else has settled that action's outcome.
	Single bool `json:"single,omitempty"`
	// Session is the coding agent's name for it.
	Session string        `json:"session,omitempty"`
	Purpose string        `json:"purpose,omitempty"`
	Rights  access.Rights `json:"rights"`
}

// Permission is one line of an allow list.
type Permission = action.Permit

// Line lists the run's ancestors, and then the run.
func (r *Run) Line() []string { return append(slices.Clone(r.Ancestors), r.ID) }

// Parent returns the id of the run that it is a child of, or nothing.
func (r *Run) Parent() string {
	if len(r.Ancestors) == 0 {
		return ""
	}
	return r.Ancestors[len(r.Ancestors)-1]
}

// RunStatus is the state of a run.
type RunStatus string

// The states of a run. No record says RunReconciling, which follows from an effect in doubt.
const (
	RunExecuting   RunStatus = "executing"
	RunAwaiting    RunStatus = "awaiting"
	RunReconciling RunStatus = "reconciling"
	RunComplete    RunStatus = "complete"
	RunPartial     RunStatus = "partial"
	RunFailed      RunStatus = "failed"
	RunCancelled   RunStatus = "cancelled"
	RunQuarantined RunStatus = "quarantined"
)

// RunStatuses lists every state of a run.
func RunStatuses() []RunStatus {
	return []RunStatus{RunExecuting, RunAwaiting, RunReconciling, RunComplete, RunPartial, RunFailed, RunCancelled, RunQuarantined}
}

// Ended reports whether the state is one that a run never leaves.
func (s RunStatus) Ended() bool {
	return s == RunComplete || s == RunPartial || s == RunFailed || s == RunCancelled
}

// Step moves a run to another state. One to RunExecuting is the response that it awaited.
type Step struct {
	Header
	Run     string    `json:"run"`
	Root    string    `json:"root"`
	Status  RunStatus `json:"status"`
	Comment string    `json:"comment,omitempty"`
	// Person is the email of whoever is awaited.
	Person string `json:"person,omitempty"`
	// Missing is what a partial run did not do.
	Missing []string `json:"missing,omitempty"`
	// Residual is what a quarantine left for a reviewer.
	Residual string `json:"residual,omitempty"`
}

// Confirmation is a verifier's word that one of a contract's conditions holds for a run.
type Confirmation struct {
	Header
	Run       string        `json:"run"`
	Root      string        `json:"root"`
	Contract  string        `json:"contract"`
	Condition string        `json:"condition"`
	Comment   string        `json:"comment,omitempty"`
	Rights    access.Rights `json:"rights"`
}
