package record

import (
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// Transition asks for a subject to be let into an environment.
type Transition struct {
	Header
	Type        TransitionType `json:"type"`
	Environment string         `json:"environment"`
	Subject     string         `json:"subject"` // digest
	Release     ReleaseSubject `json:"release,omitzero"`
	Effect      EffectSubject  `json:"effect,omitzero"`
	Rights      access.Rights  `json:"rights"`
	Rollback    *Rollback      `json:"rollback,omitempty"`
}

// Request makes its maker the requester of a held transition.
type Request struct {
	Header
	Revision   string        `json:"revision"`
	Transition string        `json:"transition"`
	Rights     access.Rights `json:"rights"`
}

// Review is a reviewer's word on a held transition, with what they saw. An effect's has no Revision.
type Review struct {
	Header
	Revision    string   `json:"revision"`
	Transition  string   `json:"transition"`
	Environment string   `json:"environment"`
	Decision    Vote     `json:"decision"`
	Comment     string   `json:"comment,omitempty"`
	Basis       string   `json:"basis"`
	Bindings    Bindings `json:"bindings"`
	Saw         []string `json:"saw,omitempty"`    // reason ids
	Waives      []string `json:"waives,omitempty"` // reason ids
	// Changes has the digests of the changes that needed approval, if the release was a list of them.
	Changes []string      `json:"changes,omitempty"`
	Rights  access.Rights `json:"rights"`
}

// Retraction takes reviews back.
type Retraction struct {
	Header
	Revision   string   `json:"revision"`
	Transition string   `json:"transition"`
	Reviews    []string `json:"reviews"`
	Comment    string   `json:"comment"`
}

// Override breaks the glass on a held release.
type Override struct {
	Header
	Revision   string        `json:"revision"`
	Transition string        `json:"transition"`
	Basis      string        `json:"basis"`
	Comment    string        `json:"comment"`
	Rights     access.Rights `json:"rights"`
}

// Decision is an evaluation that changed a transition's outcome, reasons or basis.
type Decision struct {
	Header
	Transition string          `json:"transition"`
	Status     Status          `json:"status"`
	Reasons    []reason.Reason `json:"reasons"`
	Basis      string          `json:"basis"`
	Bindings   Bindings        `json:"bindings"`
	// SelfReview is set if an author's approval was counted.
	SelfReview bool `json:"self_review,omitempty"`
	// Uncounted has, by review, why an approval of this transition did not count.
	Uncounted map[string]ApprovalFlaw `json:"uncounted,omitempty"`
	// Read lists the ledger entries that the facts were built from, and Facts is their digest.
	Read  []int64 `json:"read,omitempty"`
	Facts string  `json:"facts"`
	Rules int     `json:"rules"`
}

// Ending ends a held transition without a verdict.
type Ending struct {
	Header
	Transition string `json:"transition"`
	Status     Status `json:"status"`
	Comment    string `json:"comment,omitempty"`
}

// TransitionType tells what a transition asks for.
type TransitionType string

// ToRelease asks to release a candidate.
const ToRelease TransitionType = "release"

// ReleaseSubject is what a release transition is about.
type ReleaseSubject struct {
	Candidate string            `json:"candidate"`
	Revision  string            `json:"revision"`
	Artifacts map[string]string `json:"artifacts,omitempty"`
}

// Status is the state of a transition. Only Held ever changes.
type Status string

// The states of a transition.
const (
	Held       Status = "held"
	Admitted   Status = "admitted"
	Rejected   Status = "rejected"
	Cancelled  Status = "cancelled"
	Superseded Status = "superseded"
	Expired    Status = "expired"
)

// Statuses lists every state of a transition.
func Statuses() []Status { return []Status{Held, Admitted, Rejected, Cancelled, Superseded, Expired} }

// Vote is what a review says.
type Vote string

// The votes.
const (
	Approve Vote = "approve"
	Reject  Vote = "reject"
)

// Bindings are the digests of what an approval is given for.
type Bindings struct {
	Candidate string `json:"candidate"`
	Artifacts string `json:"artifacts"`
	Clauses   string `json:"clauses"`
	Policy    string `json:"policy"`
}
