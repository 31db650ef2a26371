package api

import (
	"time"

	"assent/internal/model/record"
)

// NewRun starts a run: on a release, on a contract in an environment, or as another run's child.
type NewRun struct {
	InProject
	Release     string              `json:"release,omitempty"`
	Contract    string              `json:"contract,omitempty"`
	Environment string              `json:"environment,omitempty"`
	Parent      string              `json:"parent,omitempty"`
	Allow       []record.Permission `json:"allow,omitempty" doc:"Narrows what the run and its children may do. It never widens it."`
	Session     string              `json:"session,omitempty" doc:"Starting again with the same one gives the caller's same run."`
	Single      bool                `json:"single,omitempty" doc:"For a run of one action. It ends by itself once someone else has settled that action's outcome."`
	Purpose     string              `json:"purpose,omitempty"`
}

// ListRuns asks for runs, newest first.
type ListRuns struct {
	SearchIn
	Environment string           `query:"environment" json:"-"`
	Release     string           `query:"release" json:"-"`
	Contract    string           `query:"contract" json:"-"`
	Status      record.RunStatus `query:"status" json:"-"`
}

// RunSummary is a run, in brief.
type RunSummary struct {
	ID          string           `json:"id"`
	Status      record.RunStatus `json:"status"`
	Environment string           `json:"environment"`
	Release     string           `json:"release,omitempty"`
	Contracts   []record.Claim   `json:"contracts"`
	Parent      string           `json:"parent,omitempty"`
	Session     string           `json:"session,omitempty"`
	Purpose     string           `json:"purpose,omitempty"`
	Title       string           `json:"title" doc:"Its purpose, or else what it works on and its first action."`
	// Awaiting is set while it waits for a person, and Ended once it has ended.
	Awaiting *Awaited `json:"awaiting,omitempty"`
	Ended    *Note    `json:"ended,omitempty"`
	Missing  []string `json:"missing,omitempty" doc:"What a partial run did not do."`
	Residual string   `json:"residual,omitempty" doc:"What a reviewer must close to end its quarantine."`
	URL      string   `json:"url"`
	// Act says whose it is.
	Act
}

// Run is a run with its story.
type Run struct {
	RunSummary
	Limits     [][]record.Permission `json:"limits,omitempty" doc:"Allow lists, all of which an effect must match."`
	Children   []RunSummary          `json:"children"`
	Budget     Budget                `json:"budget"`
	Conditions []Condition           `json:"conditions"`
	Response   *Note                 `json:"response,omitempty" doc:"The last response of a person whom it awaited."`
	Unmet      []string              `json:"unmet" doc:"What keeps it from completing."`
	// Effects holds the newest 100 and all that are held, dispatched or in doubt, oldest first.
	// Timeline tells of those and of the run itself, oldest first.
	Effects     []Effect   `json:"effects"`
	EffectCount int        `json:"effect_count"`
	Timeline    []RunEvent `json:"timeline"`
	CanRequest  Permit     `json:"can_request"`
	CanAwait    Permit     `json:"can_await"`
	CanRespond  Permit     `json:"can_respond"`
	CanComplete Permit     `json:"can_complete"`
	CanPartial  Permit     `json:"can_partial"`
	CanFail     Permit     `json:"can_fail"`
	CanCancel   Permit     `json:"can_cancel"`
}

// Awaited is what a run asked of a person.
type Awaited struct {
	Person string `json:"person"`
	Note
}

// Budget is what a run's whole family has used, with the tightest limits that its contracts set.
type Budget struct {
	Effects     int        `json:"effects"`
	MostEffects *int       `json:"most_effects,omitempty"`
	Cost        float64    `json:"cost"`
	MostCost    *float64   `json:"most_cost,omitempty"`
	Until       *time.Time `json:"until,omitempty"`
}

// Condition is one thing that a verifier must confirm before a run completes.
type Condition struct {
	Contract   string `json:"contract"`
	ID         string `json:"id"`
	Statement  string `json:"statement"`
	Confirmed  *Note  `json:"confirmed,omitempty"`
	CanConfirm Permit `json:"can_confirm"`
}

// RunEventKind tells what happened in a run.
type RunEventKind string

// What can happen. RunMoved has a RunStatus, and the last six have an Effect.
const (
	RunStarted       RunEventKind = "started"
	RunMoved         RunEventKind = "moved"
	RunChildStarted  RunEventKind = "child"
	RunVerified      RunEventKind = "verified"
	EffectRequested  RunEventKind = "requested"
	EffectReviewed   RunEventKind = "reviewed"
	EffectLapsed     RunEventKind = "ended"
	EffectSent       RunEventKind = "dispatched"
	EffectObserved   RunEventKind = "observed"
	EffectReconciled RunEventKind = "reconciled"
)

// RunEvent is one line of a run's timeline.
type RunEvent struct {
	Kind      RunEventKind     `json:"kind"`
	Title     string           `json:"title" doc:"What happened, in plain words."`
	RunStatus record.RunStatus `json:"run_status,omitempty"`
	Effect    string           `json:"effect,omitempty"`
	URL       string           `json:"url,omitempty"`
	Note
}

// AwaitPerson has a run wait for someone's response.
type AwaitPerson struct {
	ByID
	Person  string `json:"person,omitempty" doc:"An email. The run's owner unless given."`
	Comment string `json:"comment" doc:"What they are asked to do."`
}

// EndPartial ends a run that did only some of its work.
type EndPartial struct {
	ByID
	Missing []string `json:"missing"`
	Comment string   `json:"comment" doc:"Why."`
}

// NewConfirmation confirms one of the conditions in effects.verify.
type NewConfirmation struct {
	ByID
	Condition string `json:"condition"`
	Contract  string `json:"contract,omitempty" doc:"Needed only if two of the run's contracts have a condition of this id."`
	Comment   string `json:"comment,omitempty"`
}
