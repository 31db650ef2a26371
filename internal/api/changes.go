package api

import (
	"time"

	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// Changes is what is new in a release since an earlier moment.
type Changes struct {
	// Since is that moment. It is left out if there was none, and then everything is new.
	Since       *time.Time          `json:"since,omitempty"`
	Commitments []ChangedCommitment `json:"commitments"`
	// Commits are the submitters' word, which Assent cannot check.
	Commits []record.Commit `json:"commits"`
	Authors []string        `json:"authors"`
	// Evidence holds ids, newest first.
	Evidence []string `json:"evidence"`
}

// SinceRelease is what is new since the environment's last release that was not withdrawn.
type SinceRelease struct {
	Changes
	Release  string `json:"release,omitempty"`
	Revision string `json:"revision,omitempty"`
	Subject  string `json:"subject,omitempty"`
	// CommitsLeftOut counts the commits that were too many for a submitter to list.
	CommitsLeftOut int `json:"commits_left_out,omitempty"`
}

// SinceLook is what is new since the caller's last visit. Its lists hold ids, and leave out the
// caller's own reviews and comments.
type SinceLook struct {
	Changes
	Reasons  []string `json:"reasons"`
	Reviews  []string `json:"reviews"`
	Comments []string `json:"comments"`
}

// Change says how a commitment differs from before.
type Change string

// The ways in which a commitment can differ.
const (
	Dropped  Change = "dropped"
	Weakened Change = "weakened"
	Altered  Change = "changed"
	Added    Change = "added"
)

// ChangedCommitment is an obligation, or else a contract's terms, that is not as it was.
type ChangedCommitment struct {
	Claim
	Change     Change `json:"change"`
	Obligation string `json:"obligation,omitempty"`
	Statement  string `json:"statement,omitempty"`
	// Before is the earlier statement, if it read otherwise.
	Before     string               `json:"before,omitempty"`
	Weakenings []contract.Weakening `json:"weakenings,omitempty"`
}

// EventKind says what happened to a candidate.
type EventKind string

// The kinds of event. A transition that ends without a release has its status for a kind.
const (
	EventSubmitted     EventKind = "submitted"
	EventStruck        EventKind = "struck"
	EventReported      EventKind = "reported"
	EventEvidence      EventKind = "evidence"
	EventClassified    EventKind = "classified"
	EventImpact        EventKind = "impact"
	EventAssessed      EventKind = "assessed"
	EventRequested     EventKind = "requested"
	EventApproved      EventKind = "approved"
	EventUncounted     EventKind = "approval_not_counted"
	EventWaived        EventKind = "waived"
	EventRefused       EventKind = "reviewer_rejected"
	EventForgeApproved EventKind = "approved_at_forge"
	EventForgeRefused  EventKind = "changes_requested"
	EventRetracted     EventKind = "retracted"
	EventOverridden    EventKind = "overridden"
	EventReleased      EventKind = "released"
	EventDeployed      EventKind = "deployed"
	EventDeployFailed  EventKind = "deployment_failed"
	EventWithdrawn     EventKind = "withdrawn"
	EventRestored      EventKind = "restored"
)

// Event is one entry of a candidate's timeline.
type Event struct {
	Kind        EventKind `json:"kind"`
	Environment string    `json:"environment,omitempty"`
	// Detail is an upload's name, or the words of whoever acted.
	Detail string `json:"detail,omitempty"`
	URL    string `json:"url"`
	Act
}
