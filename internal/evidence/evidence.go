// Package evidence reads the files that tools write about a revision, plain or gzipped.
// It has no clock and does no I/O but on the reader it is given, and it never decides a grade.
package evidence

import (
	"slices"
	"time"
)

// MaxBytes is the size limit of an evidence file, also after decompression.
const MaxBytes = 64 << 20

const (
	maxDepth = 64 // levels of nesting, in XML and JSON
	maxNotes = 20 // entries of File.Broken, and of File.Warnings
)

// Verdict is what evidence says about a check.
type Verdict string

// The verdicts.
const (
	Satisfies  Verdict = "satisfies"
	Violates   Verdict = "violates"
	Unresolved Verdict = "unresolved"
)

// Status is how a case ended.
type Status string

// The ways a case can end.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Case is one test, or one thing that another tool examined.
type Case struct {
	Class, Name string
	Status      Status
	// Flaky marks a pass that the test tool itself reached by retrying.
	Flaky bool
	// Message is the start of what the tool said about a failed case.
	Message string
}

// FullName is "class.name", or the name alone without a class.
func (c Case) FullName() string {
	if c.Class == "" {
		return c.Name
	}
	return c.Class + "." + c.Name
}

// Statement is one entry of "results" in Assent's own format.
type Statement struct {
	Contract, Check string
	Verdict         Verdict
	Summary, URL    string
	ValidUntil      *time.Time
	Cases           []Case
	// Artifacts lists the digests of what a result for a provenance check is about.
	Artifacts []string
	// Observed holds the fields of an observation, each as JSON.
	Observed map[string]string
	Grounds
}

// File is what an evidence file says. Every string in it is valid UTF-8 without NUL.
type File struct {
	Format Format
	// Tools names the programs that made the file, if it says.
	Tools []string
	// Certificate is set for an outcome certificate.
	Certificate *Certificate
	// Attestations are the statements of an in-toto file.
	Attestations []Attestation
	// Cases are a test report's cases, in order, with repeats kept.
	Cases []Case
	// Mentions are the files that a test report attaches.
	Mentions []Mention
	// Scans are an analyzer's runs.
	Scans []Scan
	// Measures is set for a coverage or a mutation report, which has no cases.
	Measures *Measures
	// Data is the JSON of a file for a data check.
	Data []byte
	// Broken says why the run was cut short. It holds no empty string.
	Broken []string
	// RunCutShort is set if that is for how its command ended. Then no result of the file is whole, in any format.
	RunCutShort bool
	// TestsUnreported is set on one file of such a run if it left no test report. The tests may be what crashed.
	TestsUnreported bool
	// Statements are the results of Assent's own format.
	Statements []Statement
	Warnings   []string

	// suiteFailed is set when Broken holds a reported error, and not only signs of an unfinished run.
	suiteFailed bool
	// topLevel counts TAP's outermost tests, where Cases also holds their subtests.
	topLevel *Summary
}

// addNote appends to a list of messages, unless it is full or already says so.
func addNote(notes []string, note string) []string {
	if len(notes) == maxNotes || slices.Contains(notes, note) {
		return notes
	}
	return append(notes, note)
}
