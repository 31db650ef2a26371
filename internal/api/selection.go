package api

import "assent/internal/model/contract"

// Obligations are those of a contract's latest version.
type Obligations struct {
	Items    []contract.Obligation `json:"items"`
	NonGoals []string              `json:"non_goals,omitempty"`
	Warnings []string              `json:"warnings,omitempty" doc:"The reader's, if the version came from a file."`
	Contract ContractSummary       `json:"contract"`
	CanEdit  Permit                `json:"can_edit"`
}

// Selection proposes the next version, with only some of the latest one's obligations.
type Selection struct {
	InContract
	Base       int               `json:"base"`
	Keep       []string          `json:"keep" doc:"The ids of the obligations that stay. The others are removed."`
	Statements map[string]string `json:"statements,omitempty" doc:"Other words for some of them, by id."`
}
