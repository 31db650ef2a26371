package gate

import (
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// Evaluation is the gate's answer. Only the outcome Admitted lets anything through, so the zero
// value holds.
type Evaluation struct {
	Outcome record.Status `json:"outcome"`
	// Reasons holds the open and the waived, those that reject first.
	Reasons   []reason.Reason `json:"reasons"`
	Stage     Stage           `json:"stage"`
	Risk      contract.Risk   `json:"risk"`
	Checks    []CheckState    `json:"checks"`
	Approvals Approvals       `json:"approvals"`
	// Changes is set if the release is a list of changes. Risk is then the highest of theirs.
	Changes []ChangeState `json:"changes,omitzero"`
	// Untouched lists the standing contracts that were left out of the risk.
	Untouched []string `json:"untouched,omitempty"`
	// Problems holds those that are not closed, of all that governs the candidate.
	Problems []ProblemState `json:"problems,omitempty"`
	// Risks holds what would hold an ordinary release, if this is a rollback.
	Risks []reason.Reason `json:"-"`
	// ReportExpected is set if an earlier release had a report, so that this one needed one too.
	ReportExpected bool `json:"-"`
	// Basis is the digest of the bindings and of Before.
	Basis string `json:"-"`
	// Before lists the ids of the reasons as they are before any review is applied.
	Before []string `json:"-"`
}

// Approvals is the count of reviewers.
type Approvals struct {
	// Required is the most that any change needs.
	Required int `json:"required"`
	// Counted lists the transition's reviews that count for some change, one for each person.
	Counted []string `json:"counted"`
	// AreasLacking lists those of the policy's areas from which some change still needs an approval.
	AreasLacking []string `json:"areas_lacking,omitempty"`
	// SelfReview is set if an author's review counts, because the policy allows it.
	SelfReview bool `json:"self_review"`
	// Valid lists every approval that still stands, counted or not.
	Valid []string `json:"-"`
	// Uncounted has, by review, why one of the transition's approvals counts for nothing.
	Uncounted map[string]record.ApprovalFlaw `json:"-"`
}

// Satisfied is the status of a check that has no reason against it.
const Satisfied reason.Code = "satisfied"

// CheckState is what the evidence shows about one check.
type CheckState struct {
	Contract   string            `json:"contract"`
	Obligation string            `json:"obligation"`
	Statement  string            `json:"statement"`
	Strength   contract.Strength `json:"strength"`
	Check      string            `json:"check"`
	Method     contract.Method   `json:"method"`
	// Digest covers the check, and the wording and the answers that it is about.
	Digest string `json:"digest"`
	// Status is Satisfied, or the code of the reason against the check.
	Status reason.Code `json:"status"`
	// Grade is the highest at which the evidence is enough, if it is at any.
	Grade access.Grade `json:"grade,omitempty"`
	// Totals are those of a coverage or a mutation check, by variant.
	Totals []Total `json:"totals,omitempty"`
	// Failed, SetAside and Flaky name cases: at most 20 of each.
	Failed   []string `json:"failed,omitempty"`
	SetAside []string `json:"set_aside,omitempty"`
	Flaky    []string `json:"flaky,omitempty"`
	// AttestedOn is the revision whose attestation stands for this one: an earlier one, or with SameTree one with the same files.
	AttestedOn string `json:"attested_on,omitempty"`
	SameTree   bool   `json:"same_tree,omitempty"`
	// Reused is set if the results are an earlier revision's. NotReused says why they are not, for a
	// check with `depends_on` that is not satisfied.
	Reused    *Reused `json:"reused,omitempty"`
	NotReused *Bar    `json:"not_reused,omitempty"`
	// ToRun is set if it waits for a run, or a person's word, and VariantsToRun lists in which variants.
	ToRun         bool     `json:"to_run,omitempty"`
	VariantsToRun []string `json:"variants_to_run,omitempty"`
	// Deferred is set on a branch, if it waits for evidence that only a release can have.
	Deferred bool `json:"deferred,omitempty"`
	// Control is the one that counts, where the policy asks for controls.
	Control *Control `json:"control,omitempty"`
}

// Stage is how far a contract or a candidate has come. It is derived, never posted.
type Stage string

// The stages of a contract, then those of a candidate.
const (
	Requested             Stage = "requested"
	Scoped                Stage = "scoped"
	Implemented           Stage = "implemented"
	Tested                Stage = "tested"
	Verified              Stage = "verified"
	IndependentlyVerified Stage = "independently_verified"
	ReleaseEligible       Stage = "release_eligible"
	Released              Stage = "released"
	// Withdrawn is no stage that Evaluate gives, since it does not look at what became of a release.
	Withdrawn Stage = "withdrawn"
)
