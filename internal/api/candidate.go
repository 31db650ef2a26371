package api

import (
	"io"

	"assent/internal/base/media"
	"assent/internal/evidence"
	"assent/internal/evidence/coverage"
	"assent/internal/evidence/jsonexpr"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// NewCandidate submits a revision. Capabilities and assumptions that are left out are those of the
// revision's newest candidate.
type NewCandidate struct {
	InProject
	Revision     string            `json:"revision"`
	Contracts    Names             `json:"contracts,omitempty" doc:"Each a key, for its latest version, or key@2."`
	Keeps        Names             `json:"keeps,omitempty" doc:"Versions, as key@2, that stand somewhere and are not claimed. They also govern the revision where they do not stand yet."`
	Authors      Names             `json:"authors,omitempty"`
	Capabilities Names             `json:"capabilities,omitzero"`
	Assumptions  map[string]string `json:"assumptions,omitzero"`
	Subject      string            `json:"subject,omitempty"`
	URL          string            `json:"url,omitempty"`
	Preview      string            `json:"preview,omitempty" doc:"An http or https address at which people can try the revision. It replaces an earlier one."`
	Links        record.Links      `json:"links,omitzero" doc:"Where the revision can be seen."`
	Deleted      Names             `json:"deleted,omitempty" doc:"The keys of contracts whose file a commit deleted, and the revision lacks. Their requesters are asked to retire them."`
	Reverted     Names             `json:"reverted,omitempty" doc:"The keys of contracts whose work a commit reverted, with none for them since. They are in doubt in its releases."`
	Fixes        Names             `json:"fixes,omitempty" doc:"The ids of the problems that it fixes. Each also takes a new passing test."`
	CommitObject string            `json:"commit_object,omitempty" doc:"What git cat-file commit prints for the revision, in base64. It proves the tree, and is not kept."`
	// Commits and CommitsLeftOut are for reviewers to read, and no part of the candidate's identity.
	Commits        []record.Commit `json:"commits,omitempty" doc:"Those that lead up to the revision, newest first: at most 100."`
	CommitsLeftOut int             `json:"commits_left_out,omitempty" doc:"How many more there are."`
}

// MaxCommits is the most commits that one submission lists.
const MaxCommits = 100

// Candidate is a revision with the capabilities it asks for and its execution assumptions.
type Candidate struct {
	ID       string `json:"id"`
	Revision string `json:"revision"`
	// Contracts holds the revision's claims as key@version, and Claims the same with their titles.
	Contracts    []string          `json:"contracts"`
	Claims       []Claim           `json:"claims"`
	Authors      []string          `json:"authors"`
	Capabilities []string          `json:"capabilities"`
	Assumptions  map[string]string `json:"assumptions"`
	Subject      string            `json:"subject,omitempty"`
	// SnapshotOf is set for uncommitted work, to the commit that it was made on. A snapshot is never released.
	SnapshotOf string   `json:"snapshot_of,omitempty"`
	Fixes      []string `json:"fixes,omitempty" doc:"The problems that it says it fixes."`
	// Struck lists the authors and the claims, as key@version, that an admin took off the revision.
	Struck []string `json:"struck,omitempty"`
	// URL is the submitter's link to the revision, and Page the candidate's own page.
	URL     string   `json:"url,omitempty"`
	Page    string   `json:"page"`
	Preview *Preview `json:"preview,omitempty"`
	Act
}

// Claim is a version that a revision claims.
type Claim struct {
	record.Claim
	Title string `json:"title"`
}

// CandidateDetail is a candidate with all that is known of it.
type CandidateDetail struct {
	Candidate
	Source Source `json:"source" doc:"Where its own commit can be seen."`
	// Stage is the furthest that it has reached in any environment.
	Stage gate.Stage `json:"stage"`
	// Timeline holds what happened to it, newest first.
	Timeline []Event `json:"timeline"`
	// Environments holds a dry run of the gate for each.
	Environments []Evaluation        `json:"environments"`
	Evidence     []Evidence          `json:"evidence"`
	Impacts      []Impact            `json:"impacts"`
	Reports      []Report            `json:"reports"`
	Transitions  []TransitionSummary `json:"transitions"`
	Releases     []Release           `json:"releases" doc:"Newest first, as they stand now."`
	Lineage      Lineage             `json:"lineage"`
	CanAttest    Permit              `json:"can_attest"`
}

// ListCandidates asks for candidates, newest first.
type ListCandidates struct {
	SearchIn
	Revision string `query:"revision" json:"-"`
	Released string `query:"released" json:"-" doc:"An environment that it was released to."`
}

// ListEvidence asks for the evidence about a candidate's revision, newest first.
type ListEvidence struct {
	SearchIn
	ID      string           `path:"id" json:"-"`
	Verdict evidence.Verdict `query:"verdict" json:"-"`
}

// File is a stored file, to download.
type File struct {
	Name string
	Size int64
	Send func(io.Writer) error
	// Content takes the place of Send for a file of which any part can be read, and Digest is then its own.
	Content io.ReadSeeker
	Digest  string
	// Type is set if a browser may show it.
	Type media.Type
}

// NewStrike takes a mistaken author or claim off a candidate's revision.
type NewStrike struct {
	ByID
	Author   string `json:"author,omitempty"`
	Contract string `json:"contract,omitempty" doc:"A key, for the version now claimed, or key@2."`
	Reason   string `json:"reason"`
}

// InEnvironment addresses a candidate in one environment.
type InEnvironment struct {
	ByID
	Environment string `query:"environment" json:"-" required:"true"`
}

// DryRun asks what the gate would say, and records nothing.
type DryRun struct {
	InEnvironment
	Artifacts []string `query:"artifact" json:"-" doc:"NAME=DIGEST. Unless given, those of the candidate's held transition or active release."`
}

// Evaluation is a dry run of the gate.
type Evaluation struct {
	gate.Evaluation
	Candidate   string            `json:"candidate"`
	Revision    string            `json:"revision"`
	Environment string            `json:"environment"`
	Artifacts   map[string]string `json:"artifacts,omitempty"`
	// Transition is the held or admitted one whose reviews were counted.
	Transition string `json:"transition,omitempty"`
	URL        string `json:"url"`
	CanRequest Permit `json:"can_request"`
}

// Upload posts a file of evidence.
type Upload struct {
	ByID
	Name        string `query:"name" json:"-"`
	Environment string `query:"environment" json:"-"`
	Check       string `query:"check" json:"-" doc:"contract/check"`
	Variant     string `query:"variant" json:"-"`
	Shard       string `query:"shard" json:"-" doc:"Such as 2/4."`
	Control     bool   `query:"control" json:"-" doc:"The tests ran against a build that was broken on purpose, to show that they can fail."`
	ExitCode    int    `query:"exit_code" json:"-" doc:"That of the command which wrote the report. Unless it is 0, or a failed case explains it, the run is cut short."`
	Grade       string `query:"grade" json:"-" doc:"Ignored, with a warning: a grade follows from the producer."`
	// Roots say where, in the names of a report's files, the repository starts.
	Roots   []string `query:"root" json:"-" doc:"A folder or Go module path by which the report calls the repository's top. May be repeated."`
	Folders []string `query:"folder" json:"-" doc:"The folder of the repository in which the tool ran, from which relative names start. Repeat it if in doubt."`
	// File is the request's body, or a form's part named file.
	File io.Reader `json:"-"`
}

// UploadRuns posts a zip of reports, which count together or not at all. Its parameters hold for each run
// in the zip that does not give its own.
type UploadRuns struct{ Upload }

// SetFile gives the request its body.
func (in *Upload) SetFile(file io.Reader) { in.File = file }

// NewAttestation is a person's word on one review check. It is stored as evidence in Assent's JSON.
type NewAttestation struct {
	ByID
	Check       string           `json:"check" doc:"contract/check"`
	Digest      string           `json:"digest,omitempty" doc:"The check's, as it was read. If given, any other wording is refused as stale."`
	Verdict     evidence.Verdict `json:"verdict"`
	Summary     string           `json:"summary,omitempty"`
	Environment string           `json:"environment,omitempty"`
}

// Evidence is an upload, and what it was found to say.
type Evidence struct {
	ID        string          `json:"id"`
	Candidate string          `json:"candidate"`
	Revision  string          `json:"revision"`
	Name      string          `json:"name,omitempty"`
	Format    evidence.Format `json:"format"`
	// Grade is that in the environment it names, or else the highest that it has in any.
	Grade       access.Grade     `json:"grade"`
	Environment string           `json:"environment,omitempty"`
	Variant     string           `json:"variant,omitempty"`
	Shard       string           `json:"shard,omitempty"`
	Digest      string           `json:"digest"`
	Size        int64            `json:"size"`
	Summary     evidence.Summary `json:"summary"`
	Results     []Result         `json:"results"`
	Attachments []Attachment     `json:"attachments"`
	// ExitCode is that of the command which wrote the file, if it was given and is not 0.
	ExitCode int `json:"exit_code,omitempty"`
	// Rewritten lists the tracked files that the pipeline had changed when it ran, as its config allows.
	Rewritten []string `json:"rewritten,omitempty"`
	// Tools names the programs that made the file, and Observations are an outcome certificate's.
	Tools        []string               `json:"tools,omitempty"`
	Observations *evidence.Observations `json:"observations,omitempty"`
	// Failures holds the first 200 failing cases, and Broken says why the run was cut short.
	Failures []Failure `json:"failures,omitempty"`
	Broken   []string  `json:"broken,omitempty"`
	// Retried names the first 100 cases that passed only when their tool tried them again.
	Retried []string `json:"retried,omitempty"`
	// Findings holds an analyzer's first 100, those that fail a check ahead.
	Findings        []record.Finding `json:"findings,omitempty"`
	Classifications []Classification `json:"classifications"`
	// Control marks a run against a build that was broken on purpose. It neither passes nor fails the revision.
	Control bool `json:"control,omitempty"`
	// Untested holds the first 50 of a report's least covered files, or of its surviving mutants.
	Untested    []record.Message `json:"untested,omitempty"`
	Attestation *Attestation     `json:"attestation,omitempty"`
	// FileExpired is set once the file is no longer kept. Its digest and results stay.
	FileExpired bool  `json:"file_expired,omitempty"`
	Erased      *Note `json:"erased,omitempty" doc:"Who erased the file and its messages, when and why. Its digest and results stay."`
	// Imported says where it came from, if that is another project.
	Imported *record.Origin `json:"imported,omitempty"`
	// Void is set once its producer's token or key was revoked as compromised.
	Void         bool     `json:"void,omitempty"`
	Warnings     []string `json:"warnings"`
	CanClassify  Permit   `json:"can_classify"`
	CanMarkFlaky Permit   `json:"can_mark_flaky"`
	URL          string   `json:"url"`
	// FileURL is where someone who is signed in downloads the original. It is empty if that was not imported, has expired or was erased.
	FileURL string `json:"file_url"`
	Act
}

// Result is what evidence says about one check.
type Result struct {
	Contract string `json:"contract"`
	Check    string `json:"check"`
	// Statement is the obligation's, while the check still governs the revision as it was examined.
	Statement string           `json:"statement,omitempty"`
	Verdict   evidence.Verdict `json:"verdict"`
	Passed    int              `json:"passed"`
	Failed    int              `json:"failed"`
	// Figure is what a coverage or a mutation report counts in the check's paths, in place of cases.
	Figure  coverage.Figure `json:"figure,omitzero"`
	Summary string          `json:"summary,omitempty"`
	URL     string          `json:"url,omitempty"`
	// Doubt says why it is unresolved, if that is for the check's criteria.
	Doubt string `json:"doubt,omitempty"`
	// Observed holds the material fields of a state check, each as JSON text.
	Observed map[string]string `json:"observed,omitempty"`
	// Evaluated is the expression of a data check, with the values that it read.
	Evaluated *jsonexpr.Outcome `json:"evaluated,omitempty"`
	evidence.Grounds
}

// Failure is a failing case.
type Failure struct {
	Name    string `json:"name"`
	Message string `json:"message,omitempty"`
	// OtherMessages holds what else was said if it failed more than once, as in several browsers.
	OtherMessages []string `json:"other_messages,omitempty"`
	// Unmatched is set if no check matches the case.
	Unmatched bool `json:"unmatched,omitempty"`
	// Flaky is set if the test is marked as flaky, and passed on a retry.
	Flaky bool `json:"flaky,omitempty"`
}

// NewClassification says what caused a failure, or a run that was cut short.
type NewClassification struct {
	ByID
	Class  record.Class   `json:"class"`
	Reason string         `json:"reason"`
	Cases  []string       `json:"cases,omitempty" doc:"Names of failing cases. None is all of the evidence."`
	Of     ClassifiedPart `json:"of,omitempty" doc:"cases or all. If it is given, a list of cases that disagrees with it is refused."`
}

// ClassifiedPart says how much of an upload a cause is given for.
type ClassifiedPart string

// The parts that can be classified.
const (
	OfCases ClassifiedPart = "cases"
	OfAll   ClassifiedPart = "all"
)

// Classification is a classification.
type Classification struct {
	ID        string       `json:"id"`
	Evidence  string       `json:"evidence"`
	Class     record.Class `json:"class"`
	Reason    string       `json:"reason"`
	Cases     []string     `json:"cases,omitempty"`
	SetsAside bool         `json:"sets_aside"`
	ByAuthor  bool         `json:"by_author,omitempty" doc:"Set if it sets nothing aside by itself, because its maker wrote some of the release."`
	Act
}
