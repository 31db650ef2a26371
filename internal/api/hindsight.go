package api

import (
	"time"

	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/stats"
)

// GetWorth asks for the gate's figures.
type GetWorth struct {
	InProject
	Period      string    `query:"period" json:"-" doc:"A length of time: 30d unless given, and at most 366d."`
	Until       time.Time `query:"until" json:"-" doc:"The period's end: now, unless given."`
	Environment string    `query:"environment" json:"-" doc:"All of them, unless given."`
}

// Worth is what the gate cost and what it stopped in a period.
type Worth struct {
	Since       time.Time `json:"since"`
	Until       time.Time `json:"until"`
	Environment string    `json:"environment,omitempty"`
	stats.Figures
}

// TryPolicy asks what a policy would have changed.
type TryPolicy struct {
	InProject
	Base     int      `json:"base,omitempty" doc:"The version that it was made from, for a page to save it with."`
	Document Document `json:"document"`
}

// PolicyPreview says which recent decisions on releases a policy would have changed.
type PolicyPreview struct {
	Base      int               `json:"base"`
	YAML      string            `json:"yaml"`
	Outcomes  stats.Share       `json:"outcomes_changed" doc:"Out of the decisions that were tried."`
	Reasons   stats.Share       `json:"reasons_changed" doc:"Holds that would have had other reasons, out of the same."`
	Decisions []ChangedDecision `json:"decisions" doc:"Those that would have changed, newest first."`
}

// ChangedDecision is a decision that a policy would have changed.
type ChangedDecision struct {
	ID          string          `json:"id"`
	Transition  string          `json:"transition"`
	Revision    string          `json:"revision"`
	Subject     string          `json:"subject,omitempty"`
	Environment string          `json:"environment"`
	At          time.Time       `json:"at"`
	Was         record.Status   `json:"was"`
	WouldBe     record.Status   `json:"would_be" doc:"Cancelled if the policy lacks the environment, and expired if the hold had outlasted its hold_ttl."`
	Added       []reason.Reason `json:"added"`
	Cleared     []reason.Reason `json:"cleared"`
	Already     bool            `json:"already" doc:"The policy in force would have made the same change."`
	URL         string          `json:"url"`
}
