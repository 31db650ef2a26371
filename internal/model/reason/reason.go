// Package reason is the vocabulary of the gate: why a transition is held or rejected. The page, the
// API, the command line and the ledger all show these same values.
package reason

import "assent/internal/model/access"

// Code is the kind of a reason. The comment on each one says what it means and who clears it how, and `make generate`
// copies it to docs/reference/reasons.md, from where its links start.
type Code string

// The codes that hold or reject a release.
const (
	// EvidenceViolated means that a `must` check [failed](evidence.md#how-results-add-up), or an [impact](change.md#impacts) was
	// assessed as needing a repair.
	// An implementer fixes it in a new revision. If the fault lies outside the change, a reviewer
	// [classifies the failure](evidence.md#classifying-a-failure), the check runs again, and a deployer asks again.
	EvidenceViolated Code = "evidence_violated"

	// ReviewerRejected means that a reviewer rejected this revision for this environment.
	// An implementer submits a new revision. Or that reviewer, or an admin, takes the rejection back, and a deployer asks again.
	ReviewerRejected Code = "reviewer_rejected"

	// NoContract means that no contract governs the revision in this environment.
	// An implementer commits one to `.assent/contracts/`.
	NoContract Code = "no_contract"

	// QuestionOpen means that a consequential [question](contracts.md#questions) is open on a version that the revision claims, or
	// names the revision.
	// A requester answers or dismisses it. If only a later version has the answer, an implementer submits the revision for that
	// version.
	QuestionOpen Code = "question_open"

	// ClauseUnaccepted means that part of a claimed contract is not [accepted](contracts.md#accepting). For an effect, only
	// unaccepted terms would allow it.
	// A requester accepts it. If it was declined, an implementer proposes another version.
	ClauseUnaccepted Code = "clause_unaccepted"

	// CapabilityUnsupported means that a contract or the candidate needs a capability that the environment does not list.
	// An admin lists it in the [policy](policy.md), once the environment can enforce it.
	CapabilityUnsupported Code = "capability_unsupported"

	// AuthorityLapsed means that the grant of whoever asked for the release, or the effect, has ended.
	// A deployer asks for the release again. For an effect, an admin grants the role again.
	AuthorityLapsed Code = "authority_lapsed"

	// ApprovalRequired means that too few reviewers have approved, or none from
	// [an area that the policy names](policy.md#approvals-from-an-area).
	// Reviewers [approve](gate.md#reviewing) the release.
	ApprovalRequired Code = "approval_required"

	// ContractSuperseded means that the claimed version, or one that it includes, does not descend from the standing version, or
	// was [replaced](history.md#two-branches-one-contract) by one that is fully accepted.
	// An implementer runs `assent contract pull KEY`, or merges the two branches' files, and submits again.
	ContractSuperseded Code = "contract_superseded"

	// EvidenceConflict means that a case of a `must` check both failed and passed.
	// A reviewer finds out why, and [classifies the failure](evidence.md#classifying-a-failure). A pass on a retry is enough only
	// for a [known flaky test](history.md#known-flaky-tests).
	EvidenceConflict Code = "evidence_conflict"

	// EvidenceGradeLow means that a `must` check passed, but only below the [grade](evidence.md#grades) that the environment asks
	// for, as in the author's own run.
	// A verifier of that grade, usually CI, runs the check.
	EvidenceGradeLow Code = "evidence_grade_low"

	// EvidenceUnresolved means that a `must` check has results that settle nothing: too few cases passed, a shard is missing, or
	// the run was [cut short](evidence.md#runs).
	// A verifier posts what is missing. A reviewer classifies a run that was cut short. If a new test is needed, an implementer
	// adds it.
	EvidenceUnresolved Code = "evidence_unresolved"

	// EvidenceStale means that a `must` check has results for this revision, but none still
	// [applies](evidence.md#when-a-result-applies).
	// A verifier runs the check again. A requester or reviewer attests a `review` check again.
	EvidenceStale Code = "evidence_stale"

	// EvidenceMissing means that a `must` check has no result for this revision.
	// A verifier runs it, as with `assent test`. A requester or reviewer attests a `review` check.
	EvidenceMissing Code = "evidence_missing"

	// PriorEnvironment means that the policy's `after` asks for a release to another environment first. A withdrawn release does
	// not count.
	// A deployer releases the revision there.
	PriorEnvironment Code = "prior_environment"

	// RuleFailed means that one of the policy's [rules](policy.md#rules) is false or gives an error, or an
	// [effect rule](policy.md#effect-rules) denies the effect.
	// The change must meet the rule, or an admin changes the rule.
	RuleFailed Code = "rule_failed"

	// PremiseOpen means that a [proof](checks.md#proof) rests on a check that is not satisfied.
	// A verifier posts evidence for that check, or a proof that does without it.
	PremiseOpen Code = "premise_open"

	// ControlMissing means that the policy asks for [negative controls](checks.md#negative-controls), and a `must` test check has
	// none.
	// A verifier runs its tests on a broken build, with `assent test --control`.
	ControlMissing Code = "control_missing"

	// ControlInsensitive means that the tests of a `must` check passed on a build that was
	// [broken on purpose](checks.md#negative-controls).
	// The tests must be fixed if they cannot see the fault. A verifier then posts a control in which one fails.
	ControlInsensitive Code = "control_insensitive"

	// IndependentReviewMissing means that the policy asks for an [independent review](checks.md#independent-review), and this
	// revision has none.
	// A requester or reviewer who did not write it attests a `review` check, or a verifier posts a passing judgment or a clean
	// revmux run.
	IndependentReviewMissing Code = "independent_review_missing"

	// ModelVerdictOnly means that only a machine's [judgment](checks.md#judgment) satisfies a `must` check.
	// A reviewer reads that judgment.
	ModelVerdictOnly Code = "model_verdict_only"

	// CasesVanished means that [tests or analyzers that passed](checks.md#vanished-cases) in the last release are now absent or skipped.
	// An implementer puts them back, or a reviewer checks that they were renamed or removed for good reason.
	CasesVanished Code = "cases_vanished"

	// FailuresUnmatched means that [tests failed](checks.md#unmatched-failures) that no check matches.
	// An implementer fixes them, or a reviewer checks that they do not matter to this release.
	FailuresUnmatched Code = "failures_unmatched"

	// ReportMissing means that the gate needs a [report of what changed](change.md#where-a-report-counts), and none counts here.
	// A verifier runs `assent report --environment E`, in a checkout that has the last release.
	ReportMissing Code = "report_missing"

	// ScopeViolation means that a changed file is [outside the claimed scope](change.md#what-reports-hold), or is protected. For an
	// effect, the file that it would touch is.
	// An implementer undoes that change, or proposes a wider scope for a requester to accept.
	ScopeViolation Code = "scope_violation"

	// ControlPlaneChanged means that the change, or the effect, touches the [control plane](policy.md#the-control-plane): the files
	// that say how changes are checked, or what an agent may do. For an effect, `.git` counts too.
	// A reviewer reads what changes in them.
	ControlPlaneChanged Code = "control_plane_changed"

	// ImpactUnresolved means that an [impact](change.md#impacts) waits to be assessed.
	// A reviewer who did not write the change, or an independent verifier, assesses it.
	ImpactUnresolved Code = "impact_unresolved"

	// ProblemOpen means that this release would first bring a commitment here that has an open
	// [problem](problems.md#what-it-holds).
	// An implementer fixes it with a new test, or a reviewer decides that it may go out anyway.
	ProblemOpen Code = "problem_open"

	// OlderThanLive means that the revision was released here before, or
	// [lacks something that was released](history.md#late-jobs-and-forced-pushes).
	// An implementer merges what is missing, or a reviewer checks that going back is meant.
	OlderThanLive Code = "older_than_live"

	// RefusedBefore means that the revision was [withdrawn here, or brings in](history.md#withdrawals-and-rejected-commits) one
	// that was withdrawn or rejected, or a pull request on which a reviewer [requested changes](forge.md#the-review-counts).
	// A reviewer checks that the cause was fixed or reverted.
	RefusedBefore Code = "refused_before"
)

// The codes that only a live release has.
const (
	// AnswerChanged means that an answer that a live release was built on has been replaced. It puts that release
	// [at risk](change.md#after-release), and holds no other.
	// An implementer releases a revision for the version that has the new answer.
	AnswerChanged Code = "answer_changed"
)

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
