package api

// NewDrafting asks for a model to draft a request that has no obligations.
type NewDrafting struct {
	InContract
	Base int `json:"base"`
}

// DraftingStatus is how a try at drafting stands.
type DraftingStatus string

// The statuses. A try is overtaken if the request changes before the model answers.
const (
	DraftingPending   DraftingStatus = "pending"
	Drafted           DraftingStatus = "drafted"
	DraftingFailed    DraftingStatus = "failed"
	DraftingOvertaken DraftingStatus = "overtaken"
)

// Drafting is the last try at having a model draft a request.
type Drafting struct {
	// Model is the one that the server now asks.
	Model   string         `json:"model"`
	Status  DraftingStatus `json:"status,omitempty" doc:"pending, drafted, failed or overtaken. Left out if no model was asked."`
	Version int            `json:"version,omitempty" doc:"The request's latest version when the status was set."`
	Message string         `json:"message,omitempty" doc:"Why nothing was proposed."`
	CanAsk  Permit         `json:"can_ask"`
}
