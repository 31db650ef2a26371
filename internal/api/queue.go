package api

import (
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// Transitions is a page of the transitions.
type Transitions struct {
	List[TransitionSummary]
	// Queue is for the page, which shows what is held first. Unless the list is searched, its first page has all that
	// is held, however old, and later pages have none.
	Queue []TransitionSummary `json:"-"`
	// Releases is for the page too: what became of the admitted releases, by the ids of their transitions.
	Releases map[string]Release `json:"-"`
}

// Glance is what a row of a queue says about a held release or action.
type Glance struct {
	Title       string        `json:"title" doc:"The change or the action."`
	Environment string        `json:"environment"`
	Authors     []string      `json:"authors" doc:"By name, where that is known. For an action, whoever asked."`
	Risk        contract.Risk `json:"risk"`
	Checks      CheckCount    `json:"checks"`
	Approvals   ApprovalCount `json:"approvals"`
	Code        reason.Code   `json:"code" doc:"Of the gravest reason that holds it."`
	Message     string        `json:"message"`
	MoreReasons int           `json:"more_reasons" doc:"How many others there are, besides the need for approval."`
}

// CheckCount counts the checks of a release.
type CheckCount struct {
	Passed int `json:"passed"`
	Failed int `json:"failed"`
	Total  int `json:"total"`
}

// ApprovalCount says how far the approval of a release or an action has come.
type ApprovalCount struct {
	Given    int  `json:"given"`
	Needed   int  `json:"needed"`
	ByChange bool `json:"by_change,omitempty" doc:"Set for a release of several changes. Those that need approval are counted instead."`
	Lacking  bool `json:"lacking" doc:"Whether it is still held for approval."`
}

// QuotedChange names a revision within a sentence: by its subject in quotation marks, or else by its short id.
func QuotedChange(subject, revision string) string {
	if subject == "" {
		return ShortRevision(revision)
	}
	return "“" + subject + "”"
}
