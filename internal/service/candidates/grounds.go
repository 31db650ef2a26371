package candidates

import (
	"cmp"

	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/rules/ingest"
)

// asWeighed returns a file as its checks took it, and amends its summary to match. Otherwise a
// fixture that was meant to fail would be shown as a failure of the revision, and a doubtful result as a pass.
func asWeighed(upload *record.Evidence, file *evidence.File, findings *ingest.Interpretation) *evidence.File {
	weighed := *file
	if len(findings.Statements) > 0 {
		weighed.Statements = findings.Statements
		upload.Summary = weighed.Summary()
	}
	if file.Format == evidence.Data {
		findings.DescribeData(&weighed)
		upload.Summary = weighed.Summary()
	}
	for _, result := range findings.Results {
		if result.Doubt != nil && upload.Summary.Verdict == evidence.Satisfies {
			upload.Summary.Verdict = evidence.Unresolved
		}
	}
	return &weighed
}

// keepGrounds adds what a file says about how it reached its results.
func keepGrounds(kept *record.Messages, file *evidence.File) {
	kept.Tools = file.Tools
	if file.Certificate != nil {
		kept.Observations = &file.Certificate.Observations
	}
	kept.Grounds = map[string]evidence.Grounds{}
	joined := func(a, b []string) []string {
		all := validate.Set(append(a, b...))
		return all[:min(len(all), evidence.MaxGrounds)]
	}
	for _, s := range file.Statements {
		name := s.Contract + "/" + s.Check
		if g, known := kept.Grounds[name]; known || len(kept.Grounds) < validate.MaxList {
			kept.Grounds[name] = evidence.Grounds{
				Procedure: cmp.Or(g.Procedure, s.Procedure), Boundary: cmp.Or(g.Boundary, s.Boundary),
				Evaluator: cmp.Or(g.Evaluator, s.Evaluator), Rubric: cmp.Or(g.Rubric, s.Rubric),
				Proposition: cmp.Or(g.Proposition, s.Proposition), Checker: cmp.Or(g.Checker, s.Checker),
				Axioms: joined(g.Axioms, s.Axioms), Premises: joined(g.Premises, s.Premises),
			}
		}
	}
}
