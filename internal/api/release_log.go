package api

import (
	"time"

	"assent/internal/evidence"
)

// ReleaseLogFilter narrows the release log.
type ReleaseLogFilter struct {
	Environment string    `query:"environment" json:"-"`
	Since       time.Time `query:"since" json:"-" doc:"Only those from this time on. A date or a time without a zone is UTC."`
	Before      time.Time `query:"before" json:"-" doc:"Only those before this time."`
}

// ListReleaseLog asks for a part of the release log.
type ListReleaseLog struct {
	ListIn
	ReleaseLogFilter
}

// ExportReleaseLog asks for all of the release log, as CSV.
type ExportReleaseLog struct {
	InProject
	ReleaseLogFilter
}

// ReleaseException is a way in which a release was out of the ordinary.
type ReleaseException string

// The exceptions.
const (
	ExceptionWithoutGate ReleaseException = "without_gate"
	ExceptionOverride    ReleaseException = "override"
	ExceptionWaiver      ReleaseException = "waiver"
	ExceptionSelfReview  ReleaseException = "self_review"
	ExceptionRollback    ReleaseException = "rollback"
	ExceptionWithdrawn   ReleaseException = "withdrawn"
)

// LoggedRelease is a release as an auditor reads it, or a deployment of what the gate did not admit.
type LoggedRelease struct {
	At          time.Time          `json:"at" doc:"When it was admitted or, without the gate, deployed."`
	Environment string             `json:"environment"`
	Revision    string             `json:"revision"`
	Subject     string             `json:"subject,omitempty"`
	Artifacts   map[string]string  `json:"artifacts,omitempty"`
	Release     string             `json:"release,omitempty" doc:"Unset for a deployment without the gate."`
	Exceptions  []ReleaseException `json:"exceptions,omitempty" doc:"Any of without_gate, override, waiver, self_review, rollback and withdrawn."`
	Requests    []Claim            `json:"requests,omitempty"`
	Authors     []string           `json:"authors,omitempty"`
	Approvals   []LoggedApproval   `json:"approvals,omitempty" doc:"Only those that counted when it was admitted."`
	Evidence    []LoggedEvidence   `json:"evidence,omitempty" doc:"What the revision had by then for the environment, controls aside."`
	ReusedFrom  []string           `json:"reused_from,omitempty" doc:"The earlier revisions whose evidence it also rests on."`
	Waivers     []LoggedWaiver     `json:"waivers,omitempty"`
	Override    *LoggedWaiver      `json:"override,omitempty"`
	Rollback    *Note              `json:"rollback,omitempty" doc:"Who asked for it, if it is a rollback."`
	Withdrawn   *Note              `json:"withdrawn,omitempty"`
	Deployments []Deployment       `json:"deployments,omitempty"`
	URL         string             `json:"url"`
}

// LoggedApproval is an approval that counted.
type LoggedApproval struct {
	By    Who    `json:"by" doc:"At a forge, the name is the account's login."`
	Where string `json:"where" doc:"In words: in Assent, on an earlier revision, or in a pull request."`
}

// LoggedEvidence is an upload in brief.
type LoggedEvidence struct {
	ID      string           `json:"id"`
	Name    string           `json:"name,omitempty"`
	Verdict evidence.Verdict `json:"verdict"`
	By      Who              `json:"by"`
}

// LoggedWaiver is someone's word that let a release past some reasons to hold it.
type LoggedWaiver struct {
	Reasons []string `json:"reasons"`
	Note
}
