package facts

import (
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

func (f *Findings) readStatements(check Check, statements []evidence.Statement) {
	var result record.Result
	statements, result.Doubt = heldTo(check, statements)
	spoke := len(statements) > 0
	for _, s := range statements {
		failures := len(result.Failed)
		for _, c := range routed(check, s) {
			count(&result, c.FullName(), c.Status, false)
		}
		switch {
		case s.Verdict == evidence.Unresolved:
			result.CutShort = true
		case s.Verdict == evidence.Violates && len(result.Failed) == failures:
			result.Failed = append(result.Failed, check.ID)
		case s.Verdict == evidence.Satisfies && len(s.Cases) == 0:
			result.Passed = append(result.Passed, check.ID)
		}
		if later(result.ValidUntil, s.ValidUntil) {
			result.ValidUntil = s.ValidUntil
		}
		if check.Method == contract.Judgment {
			result.Evaluator, result.Rubric = s.Evaluator, s.Rubric
		}
		if check.Method == contract.Provenance && s.Verdict == evidence.Satisfies {
			for _, artifact := range s.Artifacts {
				result.Artifacts = append(result.Artifacts, evidence.ArtifactDigest(artifact))
			}
		}
		f.observe(check, s, &result)
		result.Premises = append(result.Premises, s.Premises...)
	}
	result.Premises = validate.Set(result.Premises)
	if spoke {
		f.Attests = f.Attests || check.Method == contract.Review
		f.Verifies = f.Verifies || check.Method != contract.Review
		if !check.Judge().Admits(contract.Judge{Evaluator: result.Evaluator, Rubric: result.Rubric}) {
			f.Warnings = append(f.Warnings, "The result for "+check.Contract+"/"+check.ID+" does not apply: the check asks for another evaluator or rubric.")
		}
	}
	if key := (checkKey{check.Contract, check.ID}); !f.weighed[key] {
		f.Statements, f.weighed[key] = append(f.Statements, statements...), true
	}
	f.add(check, result, spoke)
}
