package api

import (
	"time"

	"assent/internal/rules/gate"
)

// NewRevisionDeployment reports how deploying a revision went, whether or not the gate admitted it.
type NewRevisionDeployment struct {
	InProject
	Environment string            `json:"environment"`
	Revision    string            `json:"revision"`
	Artifacts   map[string]string `json:"artifacts,omitempty"`
	Outcome     DeploymentOutcome `json:"outcome" doc:"succeeded or failed."`
	Comment     string            `json:"comment,omitempty"`
}

// RevisionDeployment is a deployment, with what it was found to be of.
type RevisionDeployment struct {
	Deployment
	Environment string `json:"environment"`
	Revision    string `json:"revision"`
	Admitted    bool   `json:"admitted" doc:"Unset if the gate never admitted it there, or it was withdrawn."`
	Release     string `json:"release,omitempty" doc:"Set if it was admitted."`
	Residual    string `json:"residual,omitempty" doc:"The follow-up, if it was not."`
	URL         string `json:"url" doc:"Of the release, or the follow-up."`
}

// AskAdmitted asks whether something may be deployed now. It names a revision, artifacts, or both.
type AskAdmitted struct {
	InProject
	Environment string   `query:"environment" json:"-" required:"true"`
	Revision    string   `query:"revision" json:"-" doc:"In full."`
	Artifacts   []string `query:"artifact" json:"-" doc:"DIGEST, or NAME=DIGEST. Each must be the release's."`
}

// Admission says whether something is an environment's active release, and that is not at risk.
type Admission struct {
	Admitted    bool   `json:"admitted"`
	Environment string `json:"environment"`
	Message     string `json:"message" doc:"Why, in a sentence."`
	Superseded  bool   `json:"superseded,omitempty" doc:"Set if the revision was admitted, and another has been since."`
	Release     string `json:"release,omitempty" doc:"Set if it is admitted."`
	URL         string `json:"url"`
	CanDeploy   Permit `json:"can_deploy"`
}

// PresenceState says whether a request is in an environment, or why not.
type PresenceState string

// The states of a request in an environment.
const (
	IsLive       PresenceState = "live"
	IsReleased   PresenceState = "released" // in an environment that records no deployments
	IsUndeployed PresenceState = "undeployed"
	DeployFailed PresenceState = "deployment_failed"
	IsWithdrawn  PresenceState = "withdrawn"
	IsRolledBack PresenceState = "rolled_back"
	IsReverted   PresenceState = "reverted"
	IsBypassed   PresenceState = "bypassed" // what runs there was not admitted
)

// Presence is how one version of a request stands in an environment.
type Presence struct {
	Environment string        `json:"environment"`
	Version     int           `json:"version"`
	State       PresenceState `json:"state" doc:"live, released, undeployed, deployment_failed, withdrawn, rolled_back, reverted or bypassed."`
	Doubt       gate.Doubt    `json:"doubt,omitempty" doc:"unverified or reverted, if it is live or released and may not work."`
	Since       *time.Time    `json:"since,omitempty" doc:"Set if it is live or released."`
}

// CurrentVersion is the version of a request that is live or, failing that, released, in the strictest environment that it governs.
type CurrentVersion struct {
	Version int      `json:"version"`
	Clauses []Clause `json:"clauses"`
	// Build has the evidence of that release, and of no later build.
	Build *Build `json:"build"`
}
