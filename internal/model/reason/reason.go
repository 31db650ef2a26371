// Package reason is the vocabulary of the gate: why a transition is held or rejected. The page, the
// API, the command line and the ledger all show these same values.
package reason

import "assent/internal/model/access"

// Code is the kind of a reason.
type Code string

// The codes that the gate gives.
const (
	EvidenceViolated      Code = "evidence_violated"
	ReviewerRejected      Code = "reviewer_rejected"
	NoContract            Code = "no_contract"
	QuestionOpen          Code = "question_open"
	ClauseUnaccepted      Code = "clause_unaccepted"
	CapabilityUnsupported Code = "capability_unsupported"
	AuthorityLapsed       Code = "authority_lapsed"
	ApprovalRequired      Code = "approval_required"
	ContractSuperseded    Code = "contract_superseded"
	EvidenceConflict      Code = "evidence_conflict"
	EvidenceGradeLow      Code = "evidence_grade_low"
	EvidenceUnresolved    Code = "evidence_unresolved"
	EvidenceStale         Code = "evidence_stale"
	EvidenceMissing       Code = "evidence_missing"
	PriorEnvironment      Code = "prior_environment"
	RuleFailed            Code = "rule_failed"

	PremiseOpen              Code = "premise_open"
	ControlMissing           Code = "control_missing"
	ControlInsensitive       Code = "control_insensitive"
	IndependentReviewMissing Code = "independent_review_missing"
	ModelVerdictOnly         Code = "model_verdict_only"
	CasesVanished            Code = "cases_vanished"
	FailuresUnmatched        Code = "failures_unmatched"

	ReportMissing       Code = "report_missing"
	ScopeViolation      Code = "scope_violation"
	ControlPlaneChanged Code = "control_plane_changed"
	ImpactUnresolved    Code = "impact_unresolved"
	ProblemOpen         Code = "problem_open"

	OlderThanLive Code = "older_than_live"
	RefusedBefore Code = "refused_before"
)

// AnswerChanged puts a live release at risk. The gate never gives it.
const AnswerChanged Code = "answer_changed"

// StateNotRestored quarantines a run. The gate never gives it.
const StateNotRestored Code = "state_not_restored"

// Reason is one thing that stands in a transition's way.
type Reason struct {
	// ID stays the same for as long as the reason says the same thing about the same facts.
	ID         string `json:"id"`
	Code       Code   `json:"code"`
	Contract   string `json:"contract,omitempty"`
	Version    int    `json:"version,omitempty"`
	Obligation string `json:"obligation,omitempty"`
	Clause     string `json:"clause,omitempty"`
	Check      string `json:"check,omitempty"`
	Question   string `json:"question,omitempty"`
	Impact     string `json:"impact,omitempty"`
	Problem    string `json:"problem,omitempty"`
	// Revision is the one that was refused, or the release that this would go back from.
	Revision string `json:"revision,omitempty"`
	// Evidence lists the failing or cut-short evidence that a classification could set aside.
	Evidence []string `json:"evidence,omitempty"`
	// Cases names the first 100 of the cases that have vanished, or that failed and match no check.
	Cases []string `json:"cases,omitempty"`
	// Paths names the first 100 of the files that are out of scope, or part of the control plane.
	Paths []string `json:"paths,omitempty"`
	// Changes names the first 100 of the changes for which it is still open, if the release has several.
	Changes []string `json:"changes,omitempty"`
	// FileDeleted is set if a check lacks evidence because its contract's file is gone, so that it waits to be retired.
	FileDeleted bool `json:"file_deleted,omitempty"`
	// ByOwner is set on a reason that holds an effect, if the owner of its requester may approve as a reviewer may.
	ByOwner bool `json:"by_owner,omitempty"`
	// Message says what is wrong, for someone who is no engineer. Remedy says how to clear it.
	Message   string      `json:"message"`
	ClearedBy access.Role `json:"cleared_by"`
	Remedy    string      `json:"remedy"`
	Waivable  bool        `json:"waivable"`
	Waived    bool        `json:"waived"`
	// Waivers names the reviews that waive it, oldest first. It is Waived once there are enough.
	Waivers []string `json:"waivers,omitempty"`
}

// ByHand reports whether the reason is a check that waits for a person's word.
func (r Reason) ByHand() bool {
	return r.ClearedBy == access.Requester && r.Check != "" && !r.FileDeleted
}
