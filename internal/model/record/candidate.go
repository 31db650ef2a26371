package record

import (
	"fmt"
	"time"

	"assent/internal/evidence"
	"assent/internal/evidence/coverage"
	"assent/internal/model/access"
)

// Candidate is a revision with the capabilities it asks for and its execution assumptions.
type Candidate struct {
	Header
	Revision     string            `json:"revision"`
	Capabilities []string          `json:"capabilities,omitempty"`
	Assumptions  map[string]string `json:"assumptions,omitempty"`
	Digest       string            `json:"digest"`
}

// Submission adds claims and authors to a revision.
type Submission struct {
	Header
	Revision  string  `json:"revision"`
	Candidate string  `json:"candidate"`
	Claims    []Claim `json:"claims,omitempty"`
	// Keeps lists the standing versions that the revision has and does not claim. They govern it also in an
	// environment where they do not stand yet.
	Keeps []Claim `json:"keeps,omitempty"`
	// Deleted lists the contracts whose file the revision's history had, and it lacks.
	Deleted []string `json:"deleted,omitempty"`
	// Reverted lists the contracts whose work a commit in its history reverted, with none for them since.
	Reverted []string `json:"reverted,omitempty"`
	// Fixes lists the problems that the revision says it fixes.
	Fixes []string `json:"fixes,omitempty"`
	// Tree is the hash of the revision's tree, from a commit object that was found to hash to the revision.
	Tree string `json:"tree,omitempty"`
	// Authors holds the listed emails and, for an implementer, its own names and its owner.
	Authors []string `json:"authors,omitempty"`
	Subject string   `json:"subject,omitempty"`
	URL     string   `json:"url,omitempty"`
	Links   Links    `json:"links,omitzero"`
	// Preview is where the revision can be tried. The last one given stands.
	Preview string `json:"preview,omitempty"`
	// Commits holds those that lead up to the revision, less any that an earlier submission listed.
	Commits        []Commit `json:"commits,omitempty"`
	CommitsLeftOut int      `json:"commits_left_out,omitempty"`
}

// Commit is one commit, as a submitter names it.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject,omitempty"`
}

// Strike takes a mistaken author or claim off a revision, for good.
type Strike struct {
	Header
	Revision string `json:"revision"`
	Author   string `json:"author,omitempty"`
	Claim    *Claim `json:"claim,omitempty"`
	Reason   string `json:"reason"`
}

// Evidence is an upload, with its producer's rights at the time.
type Evidence struct {
	Header
	Revision    string           `json:"revision"`
	Candidate   string           `json:"candidate"`
	Assumptions string           `json:"assumptions"` // digest
	Rights      access.Rights    `json:"rights"`
	Name        string           `json:"name,omitempty"`
	File        string           `json:"file"` // digest
	Size        int64            `json:"size"`
	Summary     evidence.Summary `json:"summary"`
	Environment string           `json:"environment,omitempty"`
	Check       string           `json:"check,omitempty"`
	Variant     string           `json:"variant,omitempty"`
	Shard       Shard            `json:"shard,omitzero"`
	Attachments []Attachment     `json:"attachments,omitempty"`
	// Roots are what the file calls the top of the repository.
	Roots []string `json:"roots,omitempty"`
	// Folders are those of the repository from which the file's relative names may start.
	Folders []string `json:"folders,omitempty"`
	// Control marks a run against a build that was broken on purpose. It says nothing of the revision itself.
	Control bool `json:"control,omitempty"`
	// ExitCode is that of the command which wrote the file. CutShort is set if nothing in the run explains it,
	// or if the run wrote no report.
	ExitCode int  `json:"exit_code,omitempty"`
	CutShort bool `json:"cut_short,omitempty"`
	// Rewritten lists the tracked files that the pipeline had changed, as the commit's config allows.
	Rewritten []string `json:"rewritten,omitempty"`
	// Job is the CI job that it came from, if the command line could tell.
	Job evidence.Job `json:"job,omitzero"`
	// Fingerprint is the digest of all that makes another upload a repeat of this one.
	Fingerprint string `json:"fingerprint"`
	// Payloads lists the digests of its signed statements, sorted, whether or not a signer was known.
	Payloads []string `json:"payloads,omitempty"`
	// Poster is set if a signer is the producer.
	Poster *Poster `json:"poster,omitempty"`
	// Imported is set if it came in a bundle. Its importer is then its producer.
	Imported *Carried `json:"imported,omitempty"`
}

// Reading is what evidence was found to say, on arrival or when it was repeated.
type Reading struct {
	Header
	Revision string `json:"revision"`
	Evidence string `json:"evidence"`
	// Attests is set if a result is for a review check, and so may bear on later revisions.
	Attests bool     `json:"attests"`
	Control bool     `json:"control,omitempty"` // as its evidence has it
	Results []Result `json:"results"`
	// Failing lists a test report's failing cases, sorted, whether or not a check matches them. Only the first reading has it.
	Failing []string `json:"failing,omitempty"`
	// Recovered is the same for the cases that pass after failing, in this report or an earlier one of the same variant.
	Recovered []string `json:"recovered,omitempty"`
}

// Classification says what caused a failure or a run that was cut short.
type Classification struct {
	Header
	Revision string        `json:"revision"`
	Evidence string        `json:"evidence"`
	Class    Class         `json:"class"`
	Reason   string        `json:"reason"`
	Cases    []string      `json:"cases,omitempty"` // none is all of the evidence
	Rights   access.Rights `json:"rights"`
}

// Claim names a version of a contract.
type Claim struct {
	Contract string `json:"contract"`
	Version  int    `json:"version"`
}

func (c Claim) String() string { return fmt.Sprintf("%s@%d", c.Contract, c.Version) }

// Shard is an upload's place among the parts of one run. The zero value is a whole run.
type Shard struct {
	Index int `json:"index"`
	Of    int `json:"of"`
}

func (s Shard) String() string {
	if s.Of == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Of)
}

// Result is what one upload says about one check. Its lists of cases are sorted and distinct.
type Result struct {
	Contract   string           `json:"contract"`
	Check      string           `json:"check"`
	Digest     string           `json:"digest"`               // of the check
	Attributes string           `json:"attributes,omitempty"` // digest, if the upload named an environment
	Verdict    evidence.Verdict `json:"verdict"`
	Passed     []string         `json:"passed,omitempty"`
	Failed     []string         `json:"failed,omitempty"`
	Flaky      []string         `json:"flaky,omitempty"`
	CutShort   bool             `json:"cut_short,omitempty"`
	Doubt      *Doubt           `json:"doubt,omitempty"`
	// Evaluator and Rubric are a judgment's, and Premises the ids of the checks that the result rests on.
	Evaluator string   `json:"evaluator,omitempty"`
	Rubric    string   `json:"rubric,omitempty"`
	Premises  []string `json:"premises,omitempty"`
	// Figure is what a coverage or a mutation report counts in the check's paths, and Coverage the former's files there.
	Figure   coverage.Figure `json:"figure,omitzero"`
	Coverage []coverage.File `json:"coverage,omitempty"`
	// Observed holds the material fields of a state check, each as JSON.
	Observed map[string]string `json:"observed,omitempty"`
	// Silent marks a shard that had nothing on the check. It shows only that the shard arrived.
	Silent     bool       `json:"silent,omitempty"`
	ValidUntil *time.Time `json:"valid_until,omitempty"`
	// Artifacts lists the digests of what its passes are about, sorted, for a provenance check.
	Artifacts []string `json:"artifacts,omitempty"`
}
