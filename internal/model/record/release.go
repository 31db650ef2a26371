package record

import (
	"time"

	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// Release is an admitted transition's effect.
type Release struct {
	Header
	Revision    string            `json:"revision"`
	Transition  string            `json:"transition"`
	Candidate   string            `json:"candidate"`
	Environment string            `json:"environment"`
	Artifacts   map[string]string `json:"artifacts,omitempty"`
	Waivers     int               `json:"waivers,omitempty"`
	Overridden  bool              `json:"overridden,omitempty"`
	Reused      []Reuse           `json:"reused,omitempty"`
	SameTree    []SameTree        `json:"same_tree,omitempty"`
	// ForgeApprovals holds the approvals of pull requests that counted when it was admitted.
	ForgeApprovals []ForgeApproval `json:"forge_approvals,omitempty"`
	// CarriedApprovals holds those that counted, and were given on earlier revisions that it contains.
	CarriedApprovals []CarriedApproval `json:"carried_approvals,omitempty"`
	// ReportExpected is set if an earlier release here had a report of what changed, so that later ones need one.
	ReportExpected bool `json:"report_expected,omitempty"`
	// Rollback is set if it returns to an earlier release.
	Rollback *RolledBack `json:"rollback,omitempty"`
}

// ForgeApproval is an approval that was given at the forge, and counts.
type ForgeApproval struct {
	PullRequest int          `json:"pull_request"`
	By          ForgeAccount `json:"by"`
	At          time.Time    `json:"at"`
}

// CarriedApproval is a review of an earlier revision that counts for a later one.
type CarriedApproval struct {
	Review   string `json:"review"`
	Revision string `json:"revision"`
	Name     string `json:"name"`
	Email    string `json:"email,omitempty"`
}

// Deployment is a deployer's report of one attempt. It has no Release if the gate did not admit what was deployed.
type Deployment struct {
	Header
	Revision  string `json:"revision"`
	Release   string `json:"release"`
	Succeeded bool   `json:"succeeded"`
	Comment   string `json:"comment,omitempty"`
	// These are set in place of a release. Rights are the deployer's.
	Environment string            `json:"environment,omitempty"`
	Artifacts   map[string]string `json:"artifacts,omitempty"`
	Rights      access.Rights     `json:"rights,omitempty"`
}

// Withdrawal takes a release back. Its promises stand.
type Withdrawal struct {
	Header
	Revision string `json:"revision"`
	Release  string `json:"release"`
	Comment  string `json:"comment"`
	// Reasons are what put it at risk, if the policy withdrew it.
	Reasons []reason.Reason `json:"reasons,omitempty"`
	// Rollback is the release that took its place, if a rollback withdrew it.
	Rollback string `json:"rollback,omitempty"`
}

// Residual is what a waiver, an override, a rollback, a quarantine or a deployment without the gate left for someone to look into.
type Residual struct {
	Header
	Revision    string `json:"revision"`
	Transition  string `json:"transition"`
	Release     string `json:"release,omitempty"`
	Environment string `json:"environment"`
	// Run and Effect are set, and no release is, if a compensation did not restore the state. The
	// Owner asked for it, and may not close this.
	Run    string `json:"run,omitempty"`
	Effect string `json:"effect,omitempty"`
	// Rollback is set if a rollback left it. Its Owner asked for that, and its Reasons are the risks, if there are any.
	Rollback bool `json:"rollback,omitempty"`
	// Deployment is set, and no release is, if its Owner deployed what the gate did not admit. Failed says how that went.
	Deployment string `json:"deployment,omitempty"`
	Failed     bool   `json:"failed,omitempty"`
	// Override is set if the glass was broken. Its Owner broke it, and may not close it.
	Override bool            `json:"override,omitempty"`
	Owner    access.Actor    `json:"owner"`
	Rights   access.Rights   `json:"rights"` // the owner's, at the time
	Comment  string          `json:"comment"`
	Reasons  []reason.Reason `json:"reasons"`
}

// Resolution closes a residual.
type Resolution struct {
	Header
	Residual string `json:"residual"`
	Comment  string `json:"comment"`
}
