package api

import (
	"time"

	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// ReadTrace asks for a candidate's lineage in one environment, or for the part of it that rests on something.
type ReadTrace struct {
	ByID
	Environment string `query:"environment" json:"-" doc:"Unless given, that of its newest transition, or else the last in which a contract governs it."`
	Transition  string `query:"transition" json:"-" doc:"One of the candidate's. Unless given, its newest in the environment."`
	Now         bool   `query:"now" json:"-" doc:"Gives the commitments as they stand now, also if the transition has ended."`
	Commitment  string `query:"commitment" json:"-" doc:"Only this one, as contract/obligation, with more of its runs and cases."`
	Test        string `query:"test" json:"-" doc:"Only the commitments that rest on the case of this name."`
	File        string `query:"file" json:"-" doc:"Only those whose checks name this file of the repository."`
	Evidence    string `query:"evidence" json:"-" doc:"Only those that this upload speaks to."`
	Search      string `query:"q" json:"-" doc:"A file's path, or a part of the name of a case, an upload, a request or a commitment."`
	Cursor      string `query:"cursor" json:"-" doc:"The previous reply's next."`
}

// Trace is a candidate's lineage: the graph of all its records, and its commitments in one environment.
type Trace struct {
	Lineage
	Candidate   string             `json:"candidate"`
	Revision    string             `json:"revision"`
	Subject     string             `json:"subject,omitempty"`
	Environment string             `json:"environment"`
	AsDecided   bool               `json:"as_decided" doc:"Set if the commitments are as the ended transition's last decision read them. Otherwise they are as they stand now."`
	Decision    *TracedDecision    `json:"decision,omitempty" doc:"Left out if no release was asked for there."`
	Release     *Release           `json:"release,omitempty" doc:"As it stands now."`
	Commitments []TracedCommitment `json:"commitments" doc:"At most 30: what failed, then what is open, then what changed, then the routine."`
	Next        *string            `json:"next"`
	Total       int                `json:"total" doc:"How many commitments govern it there."`
	Removed     int                `json:"removed,omitempty" doc:"How many more it takes out of their contracts."`
	Matching    int                `json:"matching" doc:"How many of all these were asked for."`
	Routine     int                `json:"routine" doc:"How many of those are routine."`
	OnAnyFile   int                `json:"on_any_file,omitempty" doc:"If a file was asked for: how many others have a check that names no files, and so depends on all."`
	Changed     []string           `json:"changed,omitempty" doc:"The first files that the revision changes."`
}

// TracedDecision is a transition's last decision, with the reviews that bear on it.
type TracedDecision struct {
	Transition string            `json:"transition"`
	Status     record.Status     `json:"status" doc:"The transition's."`
	Reasons    []reason.Reason   `json:"reasons"`
	At         time.Time         `json:"at"`
	Override   *Note             `json:"override,omitempty"`
	Reviews    []Review          `json:"reviews"`
	Carried    []CarriedApproval `json:"carried,omitempty" doc:"The approvals that count, and were given on an earlier release or in a pull request."`
}

// CarriedApproval is an approval of a change that was given outside the transition.
type CarriedApproval struct {
	gate.ChangeApproval
	At time.Time `json:"at"`
}

// Novelty says what a release does to a commitment in its environment.
type Novelty string

// The novelties.
const (
	Introduced Novelty = "new"
	Reworked   Novelty = "changed"
	Unchanged  Novelty = "standing"
	Removed    Novelty = "removed"
)

// TracedCommitment leads from a requester's words to the runs that checked them.
type TracedCommitment struct {
	Contract   string     `json:"contract"`
	Version    int        `json:"version"`
	Title      string     `json:"title" doc:"The contract's."`
	Obligation string     `json:"obligation"`
	Statement  string     `json:"statement"`
	Optional   bool       `json:"optional,omitempty"`
	Novelty    Novelty    `json:"novelty" doc:"new, changed, standing or removed. A removed one has no checks, and its acceptance is that of its removal."`
	Since      *time.Time `json:"since,omitempty" doc:"When a release first brought a standing one there, as it is now worded."`
	Routine    bool       `json:"routine" doc:"Set if it is standing, and nothing about it needs a look."`
	Later      bool       `json:"later,omitempty" doc:"Set if it is given as it stands now, and the ended transition was not judged by it in this form."`

	Request    TracedRequest     `json:"request"`
	WordedBy   *Act              `json:"worded_by,omitempty" doc:"Set if a requester wrote or chose its statement."`
	Questions  []TracedQuestion  `json:"questions,omitempty"`
	Acceptance *TracedAcceptance `json:"acceptance,omitempty" doc:"Left out if it is not accepted."`
	Checks     []TracedCheck     `json:"checks"`
	Reasons    []reason.Reason   `json:"reasons,omitempty" doc:"Those of the decision, or else of a dry run, that are about it."`
	Risks      []reason.Reason   `json:"risks,omitempty" doc:"Those of the release that are about it."`
	Because    []string          `json:"because,omitempty" doc:"How it rests on the test or the file that was asked for."`
}

// TracedRequest is the words that a contract started from.
type TracedRequest struct {
	Text        string `json:"text"`
	ByRequester bool   `json:"by_requester" doc:"Unset if someone else wrote them down."`
	Act
}

// TracedQuestion is a question that bears on a commitment.
type TracedQuestion struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Answer *Note  `json:"answer,omitempty" doc:"Left out while it is open."`
}

// TracedAcceptance says who accepted a commitment, and in which version.
type TracedAcceptance struct {
	Version int    `json:"version"`
	Rule    string `json:"rule,omitempty" doc:"Set if a rule of the policy accepted it."`
	Act
}

// TracedCheck is a check, with the runs that speak to it.
type TracedCheck struct {
	gate.CheckState
	Match     []string    `json:"match,omitempty"`
	Mentions  []string    `json:"mentions,omitempty"`
	DependsOn []string    `json:"depends_on,omitempty"`
	Paths     []string    `json:"paths,omitempty"`
	Runs      []TracedRun `json:"runs" doc:"Those that count come first, and of those the failed."`
	MoreRuns  int         `json:"more_runs,omitempty"`
}

// TracedRun is what one upload says about a check.
type TracedRun struct {
	Evidence string       `json:"evidence"`
	Name     string       `json:"name,omitempty"`
	Variant  string       `json:"variant,omitempty"`
	Grade    access.Grade `json:"grade"`
	From     string       `json:"from,omitempty" doc:"The other revision that it is carried over from."`
	Unused   string       `json:"unused,omitempty" doc:"Why it does not count, if it does not."`
	CutShort bool         `json:"cut_short,omitempty"`
	Void     bool         `json:"void,omitempty" doc:"Set if its producer is by now revoked as compromised."`
	// Cases has the failed first.
	Cases     []TracedCase `json:"cases"`
	MoreCases int          `json:"more_cases,omitempty"`
	FileURL   string       `json:"file_url" doc:"Empty if the original was not imported, has expired or was erased."`
	Act
}

// CaseOutcome says how a case came out.
type CaseOutcome string

// The outcomes of a case.
const (
	CaseFailed   CaseOutcome = "failed"
	CaseSetAside CaseOutcome = "set_aside"
	CaseRetried  CaseOutcome = "retried"
	CasePassed   CaseOutcome = "passed"
)

// TracedCase is a case that a check matched.
type TracedCase struct {
	Name    string      `json:"name"`
	Outcome CaseOutcome `json:"outcome" doc:"failed, set_aside, retried or passed."`
}
