// Package evidence reads evidence files: JUnit XML and Assent's own JSON, plain or gzipped.
// It has no clock and does no I/O but on the reader it is given, and it never decides a grade.
package evidence

import "time"

// MaxBytes is the size limit of an evidence file, also after decompression.
const MaxBytes = 64 << 20

// Format names a kind of evidence file.
type Format string

// The formats that Read knows.
const (
	JUnit  Format = "junit"
	Assent Format = "assent"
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
}

// File is what an evidence file says. Every string in it is valid UTF-8 without NUL.
type File struct {
	Format Format
	// Cases are a test report's cases, in order, with repeats kept.
	Cases []Case
	// Broken says why the run was cut short. It holds no empty string.
	Broken []string
	// Statements are the results of Assent's own format.
	Statements []Statement
	Warnings   []string
}

// Summary is a file in a few numbers, as `assent evidence inspect` prints it.
type Summary struct {
	Format  Format `json:"format"`
	Passed  int    `json:"passed"`
	Failed  int    `json:"failed"`
	Skipped int    `json:"skipped"`
	// Flaky counts those of the passed cases that needed a retry.
	Flaky   int     `json:"flaky"`
	Verdict Verdict `json:"verdict"`
}
