package gate

import (
	"time"

	"assent/internal/base/duration"
	"assent/internal/evidence/coverage"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
)

// Facts is all that the gate knows about one candidate in one environment. It is plain data, and
// says nothing that depends on the time.
type Facts struct {
	Version     int                `json:"version"`
	Candidate   policy.Candidate   `json:"candidate"`
	Assumptions string             `json:"assumptions"` // the digest of the candidate's
	Artifacts   map[string]string  `json:"artifacts,omitempty"`
	Environment policy.Environment `json:"environment"`
	Bindings    record.Bindings    `json:"bindings"`
	// Contracts holds the versions that govern the candidate here.
	Contracts []Contract `json:"contracts,omitempty"`
	// Questions holds the open, consequential questions that bear on it here.
	Questions []Question `json:"questions,omitempty"`
	Impacts   []Impact   `json:"impacts,omitempty"`
	Problems  []Problem  `json:"problems,omitempty"`
	// AdmittedTo lists the environments where the revision has a release that was not withdrawn.
	AdmittedTo []string `json:"admitted_to,omitempty"`
	// Live is set if the candidate is this environment's active release.
	Live bool `json:"live,omitempty"`
	// ReviewRuns holds the revision's revmux runs, where the policy asks for an independent review.
	ReviewRuns []Result `json:"review_runs,omitempty"`
	Diff       Diff     `json:"change,omitzero"`
	History    *History `json:"history,omitempty"`
	// Older is set if the release would go backwards, and Refusals holds what it would bring back.
	Older    *Older    `json:"older,omitempty"`
	Refusals []Refusal `json:"refusals,omitempty"`
	Rollback *Rollback `json:"rollback,omitempty"`
	// Unanswered is a Change's, for a release that has no History.
	Unanswered bool `json:"unanswered,omitempty"`
	// Unmatched holds the failing tests that count against no check here.
	Unmatched []Unmatched `json:"unmatched,omitempty"`
	// ExactNames takes cases that differ only in parameters for different tests, as earlier rules did.
	ExactNames bool `json:"exact_names,omitempty"`
	// Requester is nil in a dry run.
	Requester  *Requester  `json:"requester,omitempty"`
	Approvals  []Approval  `json:"approvals,omitempty"`
	Rejections []Rejection `json:"rejections,omitempty"`
	// Override is the basis on which the glass was broken, if it was.
	Override string `json:"override,omitempty"`
}

// Contract is a version that governs the candidate.
type Contract struct {
	Key          string        `json:"key"`
	Title        string        `json:"title"`
	Version      int           `json:"version"`
	Risk         contract.Risk `json:"risk"`
	Capabilities []string      `json:"capabilities,omitempty"`
	Claimed      bool          `json:"claimed,omitempty"`
	// New is set for a claim that no other revision brought here first, or that keeps the work to a scope.
	New bool `json:"new,omitempty"`
	// Standing is set, if the release has a History, for a claim of which some version already stands here.
	Standing bool `json:"standing,omitempty"`
	// SupersededBy is the version that the claim, or the contract that includes this, should have named, or 0.
	// StalePin is set if that is all that is wrong with an included version.
	SupersededBy int  `json:"superseded_by,omitempty"`
	StalePin     bool `json:"stale_pin,omitempty"`
	// Diverged is set if SupersededBy is another branch's version.
	Diverged bool `json:"diverged,omitempty"`
	// FileDeleted is set if the revision's history had the contract's file, and the revision lacks it.
	FileDeleted bool     `json:"file_deleted,omitempty"`
	Draft       bool     `json:"draft,omitempty"`
	Clauses     []Clause `json:"clauses"`
	Checks      []Check  `json:"checks,omitempty"`
}

// Clause is a clause of a governing version.
type Clause struct {
	ID         string              `json:"id"`
	Kind       contract.ClauseKind `json:"kind"`
	Obligation string              `json:"obligation,omitempty"`
	Statement  string              `json:"statement,omitempty"`
	Digest     string              `json:"digest"`
	Accepted   bool                `json:"accepted"`
	Declined   bool                `json:"declined,omitempty"`
	Areas      []string            `json:"areas,omitempty"`
}

// Check is a check of a governing version, with every result that bears its id.
type Check struct {
	ID             string            `json:"id"`
	Obligation     string            `json:"obligation"`
	Statement      string            `json:"statement"`
	Strength       contract.Strength `json:"strength"`
	Method         contract.Method   `json:"method"`
	Digest         string            `json:"digest"`
	Judge          contract.Judge    `json:"judge,omitzero"`
	MinCases       int               `json:"min_cases"`
	Minimum        float64           `json:"minimum,omitempty"`
	Variants       []string          `json:"variants,omitempty"`
	PerEnvironment bool              `json:"per_environment,omitempty"`
	MaxAge         duration.Duration `json:"max_age,omitzero"`
	Results        []Result          `json:"results,omitempty"`
	// Controls holds the revision's own, then those of earlier ones, the nearest first. Released holds
	// the results of the environment's last release. Each is set only where the policy reads it.
	Controls []Result `json:"controls,omitempty"`
	Released []Result `json:"released,omitempty"`
	// OldTests is set while the check needs a test that the environment's last release did not have.
	OldTests *OldTests `json:"old_tests,omitempty"`
	// Sought holds the names that a test check looks for, if tests were reported and none counted for it.
	Sought []string `json:"sought,omitempty"`
	// Reuse is set for a check that names the files it depends on.
	Reuse *Reuse `json:"reuse,omitempty"`
	// Impacted is set while an impact on its obligation says that this revision may touch it.
	Impacted bool `json:"impacted,omitempty"`
	// Retest is the reason of the assessor who asked for a new run.
	Retest string `json:"retest,omitempty"`
}

// Result is what one upload says about a check, with its grade here and the classifications that
// count here applied. Its lists of cases are sorted and distinct.
type Result struct {
	Evidence string       `json:"evidence"`
	Grade    access.Grade `json:"grade"`
	At       time.Time    `json:"at"`

	// What it is bound to. All but Environment are digests.
	Check       string     `json:"check"`
	Assumptions string     `json:"assumptions"`
	Environment string     `json:"environment,omitempty"`
	Attributes  string     `json:"attributes,omitempty"`
	ValidUntil  *time.Time `json:"valid_until,omitempty"`

	Variant  string       `json:"variant,omitempty"`
	Shard    record.Shard `json:"shard,omitzero"`
	Job      string       `json:"job,omitempty"` // the name of the CI job that ran it, if known
	Passed   []string     `json:"passed,omitempty"`
	Failed   []string     `json:"failed,omitempty"`
	SetAside []string     `json:"set_aside,omitempty"`
	Flaky    []string     `json:"flaky,omitempty"`
	CutShort bool         `json:"cut_short,omitempty"`
	// Retried holds the failures of known flaky tests that passed on a retry. Marked explains those of Failed that are known to be flaky.
	Retried []string `json:"retried,omitempty"`
	Marked  []Marked `json:"marked,omitempty"`
	// Doubt says why it is cut short, if that is for the check's criteria.
	Doubt *record.Doubt `json:"doubt,omitempty"`
	// Premises are the ids of the checks that it rests on.
	Premises []string `json:"premises,omitempty"`
	// Judge and ByMachine are set only for a judgment.
	Judge     contract.Judge `json:"judge,omitzero"`
	ByMachine bool           `json:"by_machine,omitempty"`
	// Coverage is set for a coverage report, which has no cases, and Score for a mutation report.
	Coverage *Coverage       `json:"coverage,omitempty"`
	Score    coverage.Figure `json:"score,omitzero"`
	// Excused is set if the whole upload was set aside. Then being cut short holds nothing, and
	// shows nothing.
	Excused bool `json:"excused,omitempty"`
	// Silent marks a shard that had nothing on the check.
	Silent bool `json:"silent,omitempty"`
	// Outdated is set if an assessment has since asked for new evidence.
	Outdated bool `json:"outdated,omitempty"`
	// Void marks the word of a compromised token, of which only what is wrong still counts.
	Void bool `json:"void,omitempty"`
	// OtherJob marks the word of a CI job that ran for another revision.
	OtherJob bool `json:"other_job,omitempty"`
	// AttestedOn is the revision that the result was carried from: an earlier one, or with SameTree one with the same files.
	AttestedOn string `json:"attested_on,omitempty"`
	SameTree   bool   `json:"same_tree,omitempty"`
	// ReusedFrom is the source that it belongs to, if it is a source's.
	ReusedFrom string `json:"reused_from,omitempty"`
	// Artifacts lists the digests of what a provenance check's passes are about, sorted.
	Artifacts []string `json:"artifacts,omitempty"`
}

// Question is an open question.
type Question struct {
	ID       string `json:"id"`
	Contract string `json:"contract"`
	Text     string `json:"text"`
	// Late is set if it was answered, but only for a later version than the one that governs.
	Late bool `json:"late,omitempty"`
}

// Validity is how long the grants last under which someone acted.
type Validity struct {
	// Granted is unset once they are all revoked.
	Granted bool       `json:"granted"`
	Until   *time.Time `json:"until,omitempty"`
}

// Lasts reports whether the grants still give anything.
func (t Validity) Lasts(now time.Time) bool {
	return t.Granted && (t.Until == nil || now.Before(*t.Until))
}

// Requester is whoever last asked for the transition.
type Requester struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Validity Validity `json:"tenure"`
}

// Approval is an approving review that was not taken back: of the transition, of an earlier one with some of the same
// changes, or of a change's pull request.
type Approval struct {
	Review string `json:"review"`
	Person string `json:"person"`
	// Author is set if its reviewer wrote every change.
	Author   bool            `json:"author,omitempty"`
	At       time.Time       `json:"at"`
	Validity Validity        `json:"tenure"`
	Bindings record.Bindings `json:"bindings"`
	Saw      []string        `json:"saw,omitempty"`
	Waives   []string        `json:"waives,omitempty"`
	// Areas has those of the policy's areas for which its reviewer gave it, with how long they keep each.
	Areas map[string]Validity `json:"areas,omitempty"`
	// WroteRefused has, for each refused revision that is none of the release's changes, the changes of it that the reviewer wrote.
	WroteRefused map[string][]string `json:"wrote_refused,omitempty"`
	// The rest is set only if the release has a History. Wrote and Covers are sorted indexes of its changes:
	// those that the reviewer wrote, and those that the review was given for.
	Name   string `json:"name,omitempty"`
	Email  string `json:"email,omitempty"`
	Wrote  []int  `json:"wrote,omitempty"`
	Covers []int  `json:"covers,omitempty"`
	// From is the earlier revision, if it is not of this transition.
	From string `json:"from,omitempty"`
	// PullRequest is set if it was given at the forge. It then covers one change, and clears nothing for another.
	// SawControlPlane is set if the comment had shown all such files of that change.
	PullRequest     int  `json:"pull_request,omitempty"`
	SawControlPlane bool `json:"saw_control_plane,omitempty"`
}

// own reports whether it is a review of the transition itself.
func (a *Approval) own() bool { return a.From == "" && a.PullRequest == 0 }

// Rejection is a rejection of the revision for this environment that was not taken back.
type Rejection struct {
	Review  string `json:"review"`
	Name    string `json:"name"`
	Comment string `json:"comment"`
}
