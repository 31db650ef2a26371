package api

import "assent/internal/reason"

// HeldEffect is the action that a transition of type effect asks for, exactly as it would be dispatched.
type HeldEffect struct {
	ID         string          `json:"id"`
	Run        string          `json:"run"`
	Operation  string          `json:"operation"`
	Target     string          `json:"target"`
	Parameters string          `json:"parameters" doc:"As canonical JSON."`
	PreState   string          `json:"pre_state"`
	Grounds    []reason.Reason `json:"grounds" doc:"Why it needs approval."`
	TakenBack  bool            `json:"taken_back,omitempty" doc:"Set on a whole transition, if an approval was taken back after it was admitted."`
	URL        string          `json:"url"`
}
