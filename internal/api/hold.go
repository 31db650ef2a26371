package api

import (
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// HeldEffect is the action that a transition of type effect asks for, exactly as it would be dispatched.
type HeldEffect struct {
	ID         string              `json:"id"`
	Run        string              `json:"run"`
	Operation  string              `json:"operation"`
	Target     string              `json:"target"`
	Resolved   string              `json:"resolved,omitempty" doc:"The target as it was matched, if that differs."`
	Parameters string              `json:"parameters" doc:"As canonical JSON."`
	PreState   string              `json:"pre_state"`
	Grounds    []reason.Reason     `json:"grounds" doc:"Why it needs approval."`
	NoApprover string              `json:"no_approver,omitempty" doc:"Set while it is held and nobody could approve it, to why and what to do. Lists leave it out."`
	Status     record.EffectStatus `json:"status,omitempty" doc:"The effect's. Lists leave it out."`
	URL        string              `json:"url"`
}
