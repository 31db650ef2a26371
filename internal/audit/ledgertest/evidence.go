package ledgertest

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/ingest"
)

// JUnit returns a test report. A case passes, unless its name starts with "FAIL ", "SKIP " or "FLAKY ".
func JUnit(cases ...string) string {
	outcomes := map[string]string{"FAIL": "<failure/>", "SKIP": "<skipped/>", "FLAKY": "<flakyFailure/>"}
	xml := "<testsuite>"
	for _, name := range cases {
		word, rest, _ := strings.Cut(name, " ")
		if outcomes[word] != "" {
			name = rest
		}
		xml += fmt.Sprintf("<testcase name=%q>%s</testcase>", name, outcomes[word])
	}
	return xml + "</testsuite>"
}

// Crashed is the report of a test run that broke off.
const Crashed = `<testsuite><error message="out of memory"/></testsuite>`

// Verdict returns a file in Assent's own format, with one result for contract/check and any more of its JSON members.
func Verdict(check string, verdict evidence.Verdict, members ...string) string {
	key, id, _ := strings.Cut(check, "/")
	own := fmt.Sprintf(`"contract": %q, "check": %q, "verdict": %q`, key, id, verdict)
	return `{"results": [{` + strings.Join(append(members, own), ", ") + `}]}`
}

// An Option sets a parameter of an upload. Its producer is set already.
type Option func(*record.Evidence)

// In names the upload's environment.
func In(environment string) Option { return func(e *record.Evidence) { e.Environment = environment } }

// For names its check.
func For(check string) Option { return func(e *record.Evidence) { e.Check = check } }

// Variant names its variant.
func Variant(name string) Option { return func(e *record.Evidence) { e.Variant = name } }

// Shard makes it one part of a run.
func Shard(index, of int) Option {
	return func(e *record.Evidence) { e.Shard = record.Shard{Index: index, Of: of} }
}

// AsControl makes it a negative control.
func AsControl(e *record.Evidence) { e.Control = true }

// Repeating makes it a repeat of an earlier upload. Without this, no two uploads are the same.
func Repeating(earlier *record.Evidence) Option {
	return func(e *record.Evidence) { e.Fingerprint = earlier.Fingerprint }
}

// Read returns what a file would say if the actor uploaded it, and the upload's record. It stores nothing.
func (a *Actor) Read(c Candidate, text string, options ...Option) (*ingest.Interpretation, *record.Evidence, error) {
	a.l.t.Helper()
	upload := &record.Evidence{
		Header: record.Header{By: a.Member().Actor, At: a.l.Now}, Rights: a.Member().Rights, Revision: c.Revision, Candidate: c.ID,
		Assumptions: digest.OfPairs(c.Assumptions), File: digest.Of(text), Fingerprint: fmt.Sprint(a.l.entries),
	}
	for _, option := range options {
		option(upload)
	}
	file, err := evidence.Read(strings.NewReader(text))
	if slices.Contains(ingest.NamedMethods(c.Records(), upload.Check), contract.Data) {
		file, _, err = evidence.ReadData(strings.NewReader(text), int64(len(text)))
	}
	a.l.must(err)
	upload.Summary = file.Summary()
	read, err := ingest.Interpret(c.Records(), upload, file)
	if err == nil {
		upload.Summary.Verdict = read.Verdict(file)
	}
	return read, upload, err
}

// Upload stores a file's results, and the impacts that it raises. It returns the evidence, which for a repeat is the earlier one.
func (a *Actor) Upload(c Candidate, text string, options ...Option) *record.Evidence {
	a.l.t.Helper()
	read, upload, err := a.Read(c, text, options...)
	a.l.must(err)
	stored, results := read.Repeats(a.l.Now)
	reading := &record.Reading{Revision: c.Revision, Attests: read.Attests, Control: upload.Control, Results: results}
	var impacts []*record.Impact
	if stored == nil {
		impacts, _ = read.Compare(a.l.Now)
		stored, reading.Failing, reading.Recovered = upload, read.Failing, read.Recovered
		a.l.add(upload.By, upload)
	}
	if len(reading.Results)+len(reading.Failing)+len(reading.Recovered) > 0 {
		reading.Evidence = stored.ID
		a.Add(reading)
	}
	for _, impact := range impacts {
		impact.Evidence = stored.ID
		a.l.add(access.Assent(), impact)
	}
	return stored
}

// Passed has CI upload a report of some cases, as JUnit takes them.
func (c Candidate) Passed(cases ...string) Candidate {
	c.l.t.Helper()
	c.l.CI.Upload(c, JUnit(cases...))
	return c
}

// Classify says what caused the failure of some cases, or else of a whole upload.
func (a *Actor) Classify(upload *record.Evidence, class record.Class, cases ...string) {
	a.l.t.Helper()
	a.Add(&record.Classification{Revision: upload.Revision, Evidence: upload.ID, Class: class, Cases: cases, Rights: a.Member().Rights})
}
