package api

import (
	"time"

	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// NewTransition asks to release a candidate to an environment.
type NewTransition struct {
	InProject
	Candidate   string            `json:"candidate"`
	Environment string            `json:"environment"`
	Artifacts   map[string]string `json:"artifacts,omitempty"`
}

// ListTransitions asks for transitions, newest first.
type ListTransitions struct {
	SearchIn
	Environment string                `query:"environment" json:"-"`
	Status      record.Status         `query:"status" json:"-"`
	Type        record.TransitionType `query:"type" json:"-" doc:"release or effect."`
}

// ReadTransition asks for one transition.
type ReadTransition struct {
	ByID
	Look bool `query:"look" json:"-" doc:"Counts this as a person's look at it, as opening its page does."`
}

// TransitionSummary is a transition, in brief.
type TransitionSummary struct {
	ID          string                `json:"id"`
	Type        record.TransitionType `json:"type" doc:"release or effect."`
	Status      record.Status         `json:"status"`
	Basis       string                `json:"basis"`
	Reasons     []reason.Reason       `json:"reasons"`
	Environment string                `json:"environment"`
	Candidate   string                `json:"candidate"`
	Revision    string                `json:"revision"`
	Subject     string                `json:"subject,omitempty"`
	Artifacts   map[string]string     `json:"artifacts"`
	Effect      *HeldEffect           `json:"effect,omitempty" doc:"Set for an effect, which has no candidate, revision or artifacts."`
	Rollback    *ReleaseRollback      `json:"rollback,omitempty" doc:"Set if it asks to return to an earlier release."`
	Glance      *Glance               `json:"glance,omitempty" doc:"Set while it is held, in the list of transitions and the overview."`
	// SelfReview is set if an author's approval was counted.
	SelfReview bool   `json:"self_review"`
	URL        string `json:"url"`
	// Act says who first asked, and when.
	Act
}

// Transition is a transition with all that its reviewer needs. Once it has ended, its Reasons are
// those of its last decision, while Checks and Evidence show things as they are now.
type Transition struct {
	TransitionSummary
	Risk      contract.Risk     `json:"risk"`
	Approvals gate.Approvals    `json:"approvals"`
	Checks    []gate.CheckState `json:"checks"`
	// Changes is set if the release is a list of changes, oldest first. Other services' are left out.
	Changes []ReleaseChange `json:"changes,omitzero"`
	// Sources says where each change can be seen, oldest first, also once it has ended. It is empty if nobody has said.
	Sources    []Source   `json:"sources,omitempty"`
	Repository Repository `json:"repository,omitzero"`
	// Untouched holds those of the standing contracts that were left out of the risk.
	Untouched []Claim  `json:"untouched,omitempty"`
	Authors   []string `json:"authors"`
	Claims    []Claim  `json:"claims"`
	// Names is for the page: people's names, by their emails.
	Names map[string]string `json:"-"`
	// Standing lists the versions that govern it here without being claimed.
	Standing  []Claim    `json:"standing"`
	Evidence  []Evidence `json:"evidence"`
	Reports   []Report   `json:"reports"`
	Reviews   []Review   `json:"reviews"`
	Impacts   []Impact   `json:"impacts"`
	Lineage   Lineage    `json:"lineage,omitzero"`
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
	// Ended is set if it was cancelled, superseded or expired, and Override if the glass was broken.
	Ended        *Note        `json:"ended,omitempty"`
	Override     *Note        `json:"override,omitempty"`
	Release      string       `json:"release,omitempty"`
	SinceRelease SinceRelease `json:"since_release"`
	// SinceLook is set for a person who reads a held or rejected release that they have looked at before.
	SinceLook *SinceLook `json:"since_look,omitempty"`
	// Problems holds those that are not closed now, of all that governs it.
	Problems []ReportedProblem `json:"problems,omitempty"`
	// ReleaseNow is its release as that stands now. It is left out of the reply to a write.
	ReleaseNow *Release `json:"release_now,omitempty"`
	// Next is another that waits for the caller's approval, once this one does not. It is left out of the reply to a write.
	Next *NextDecision `json:"next_decision,omitempty"`
	// Again is set if it was rejected.
	Again *Again `json:"again,omitempty"`
	Discussion
	// Approved is set while an approval of the caller's counts, and YouWaive lists the reasons that they waive.
	Approved bool     `json:"approved,omitempty"`
	YouWaive []string `json:"you_waive,omitempty"`
	// IfAdmitted is set for a held release: its own release, and the other held ones that this would end.
	IfAdmitted Consequences `json:"if_admitted,omitzero"`
	// WaivingReleases is set if the caller would release it by approving, and waiving all that can be.
	WaivingReleases bool `json:"waiving_releases,omitempty"`
	// AfterApproval lists the ids of the reasons that would still hold it if the caller approved now,
	// waiving nothing. It is set only if they may.
	AfterApproval []string `json:"after_approval,omitzero"`
	CanApprove    Permit   `json:"can_approve"`
	CanReject     Permit   `json:"can_reject"`
	CanRetract    Permit   `json:"can_retract"`
	CanOverride   Permit   `json:"can_override"`
	CanCancel     Permit   `json:"can_cancel"`
	CanAttest     Permit   `json:"can_attest"`
}

// NextDecision names a held transition of the same project.
type NextDecision struct {
	Type        record.TransitionType `json:"type" doc:"release or effect."`
	Environment string                `json:"environment"`
	Revision    string                `json:"revision,omitempty"`
	Subject     string                `json:"subject,omitempty"`
	URL         string                `json:"url"`
}

// ReleaseChange is one change of a release, with its approvals.
type ReleaseChange struct {
	gate.ChangeState
	// Yours is set if the caller cannot approve it, having written it.
	Yours bool `json:"yours,omitempty"`
	// Reviewers has the emails of those who can give an approval that it lacks, if they are few and all are known.
	Reviewers []string `json:"reviewers,omitzero"`
}

// Again is what the gate would say if a rejected release were asked for again now.
type Again struct {
	Outcome record.Status   `json:"outcome"`
	Reasons []reason.Reason `json:"reasons"`
	// Transition is set once it has been asked for again.
	Transition string `json:"transition,omitempty"`
}

// NewReview approves or rejects a held transition, as its reviewer saw it.
type NewReview struct {
	ByID
	Basis    string      `json:"basis"`
	Decision record.Vote `json:"decision"`
	Comment  string      `json:"comment,omitempty"`
	Waive    []string    `json:"waive,omitempty" doc:"Reason ids."`
}

// Review is a reviewer's word.
type Review struct {
	ID       string      `json:"id"`
	Decision record.Vote `json:"decision"`
	Waive    []string    `json:"waive,omitempty"`
	// Stands is unset once it was taken back or if it did not count in the transition's last decision.
	Stands    bool                `json:"stands"`
	Retracted bool                `json:"retracted"`
	Flaw      record.ApprovalFlaw `json:"flaw,omitempty" doc:"Why an approval does not count: author, party, outdated, grant_ended, too_old, unseen or repeated."`
	Why       string              `json:"why,omitempty" doc:"The flaw, in a sentence."`
	Note
}

// NewOverride breaks the glass on a held release.
type NewOverride struct {
	ByID
	Basis   string `json:"basis"`
	Comment string `json:"comment"`
}

// Decision is a stored evaluation.
type Decision struct {
	ID         string          `json:"id"`
	Status     record.Status   `json:"status"`
	Basis      string          `json:"basis"`
	Reasons    []reason.Reason `json:"reasons"`
	SelfReview bool            `json:"self_review"`
	Act
}

// ListReleases asks for releases, newest first.
type ListReleases struct {
	SearchIn
	Environment string        `query:"environment" json:"-"`
	Status      ReleaseStatus `query:"status" json:"-"`
	Brief       bool          `query:"brief" json:"-" doc:"Do not work out live, at_risk and risks, which then say nothing."`
}

// ReleaseStatus is the state of a release.
type ReleaseStatus string

// The states of a release.
const (
	ReleaseActive     ReleaseStatus = "active"
	ReleaseSuperseded ReleaseStatus = "superseded"
	ReleaseWithdrawn  ReleaseStatus = "withdrawn"
)

// DeploymentOutcome is what a deployer reported. A release reads Cleared until one does.
type DeploymentOutcome string

// The outcomes of a deployment.
const (
	Cleared   DeploymentOutcome = "cleared"
	Succeeded DeploymentOutcome = "succeeded"
	Failed    DeploymentOutcome = "failed"
)

// Release is a candidate that was let into an environment.
type Release struct {
	ID          string            `json:"id"`
	Candidate   string            `json:"candidate"`
	Revision    string            `json:"revision"`
	Subject     string            `json:"subject,omitempty"`
	Artifacts   map[string]string `json:"artifacts"`
	Environment string            `json:"environment"`
	Status      ReleaseStatus     `json:"status"`
	Deployment  DeploymentOutcome `json:"deployment"`
	Deployments []Deployment      `json:"deployments"`
	Live        bool              `json:"live" doc:"Set if it is what runs there: the last whose deployment succeeded, and not withdrawn since."`
	Transition  string            `json:"transition"`
	// Waivers counts the reasons that were waived. Overridden marks broken glass, for good.
	Waivers       int    `json:"waivers"`
	Overridden    bool   `json:"overridden"`
	Withdrawn     *Note  `json:"withdrawn,omitempty"`
	CanDeploy     Permit `json:"can_deploy"`
	CanWithdraw   Permit `json:"can_withdraw"`
	CanGetReceipt Permit `json:"can_get_receipt,omitzero" doc:"Left out in a list."`
	// Problems holds those that are not closed now, of what has been released to its environment. It is left out in a list.
	Problems []ReportedProblem `json:"problems,omitempty"`
	// Only an active release is ever at risk.
	AtRisk       bool             `json:"at_risk"`
	Risks        []reason.Reason  `json:"risks" doc:"What has gone wrong since it was admitted or restored."`
	WithdrawnFor []reason.Reason  `json:"withdrawn_for,omitempty" doc:"The risks for which the policy withdrew it."`
	Restored     *Note            `json:"restored,omitempty"`
	CanRestore   Permit           `json:"can_restore" doc:"The gate is asked only when it is tried."`
	Rollback     *ReleaseRollback `json:"rollback,omitempty" doc:"Set if a rollback made it."`
	Sources      []Source         `json:"sources,omitempty" doc:"Where each of its changes can be seen. Left out in a list."`
	CanRollBack  Permit           `json:"can_roll_back,omitzero" doc:"Left out in a list."`
	NextRollback *ReleaseRollback `json:"next_rollback,omitempty" doc:"What rolling it back would do, if the caller can."`
	URL          string           `json:"url"`
	Act
}

// NewDeployment reports how deploying a release went.
type NewDeployment struct {
	ByID
	Outcome DeploymentOutcome `json:"outcome"`
}

// Deployment is a deployer's report.
type Deployment struct {
	ID      string            `json:"id"`
	Outcome DeploymentOutcome `json:"outcome"`
	Comment string            `json:"comment,omitempty"`
	Act
}

// ListResiduals asks for residuals, newest first.
type ListResiduals struct {
	SearchIn
	Environment string         `query:"environment" json:"-"`
	Status      ResidualStatus `query:"status" json:"-"`
}

// ResidualStatus is the state of a residual.
type ResidualStatus string

// The states of a residual.
const (
	ResidualOpen   ResidualStatus = "open"
	ResidualClosed ResidualStatus = "closed"
)

// Residual is what a waiver, an override, a rollback or a deployment without the gate left for a reviewer to look into.
type Residual struct {
	ID     string         `json:"id"`
	Owner  string         `json:"owner" doc:"The email, or else the name, of the last to waive, or of who broke the glass."`
	Status ResidualStatus `json:"status"`
	// Rollback is set if a rollback left it. Reasons then holds its risks, if it has any.
	Rollback bool `json:"rollback,omitempty"`
	// Override is set if the glass was broken. Otherwise Reasons holds the one that was waived.
	Override    bool            `json:"override"`
	Reasons     []reason.Reason `json:"reasons"`
	Environment string          `json:"environment"`
	Revision    string          `json:"revision"`
	Subject     string          `json:"subject,omitempty" doc:"The revision's, or else the titles of the requests that it claims."`
	Transition  string          `json:"transition"`
	Release     string          `json:"release"`
	// Run and Effect are set, in place of the three above, if a compensation left the run quarantined.
	Run    string `json:"run,omitempty"`
	Effect string `json:"effect,omitempty"`
	// Deployment is set, with no transition or release, if what the gate did not admit was deployed. Failed says how that went.
	Deployment string `json:"deployment,omitempty"`
	Failed     bool   `json:"failed,omitempty"`
	Closed     *Note  `json:"closed,omitempty"`
	CanClose   Permit `json:"can_close"`
	URL        string `json:"url"`
	// Note is the owner's, as they wrote it then.
	Note
}
