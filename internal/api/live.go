package api

import "assent/internal/model/reason"

// Endangered is a live release, with what puts it at risk on one contract's account.
type Endangered struct {
	Release     string          `json:"release"`
	Environment string          `json:"environment"`
	Risks       []reason.Reason `json:"risks"`
	URL         string          `json:"url"`
}
