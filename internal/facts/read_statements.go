package facts

import (
	"assent/internal/contract"
	"assent/internal/evidence"
	"assent/internal/record"
)

func (f *Findings) readStatements(check Check, statements []evidence.Statement) {
	var result record.Result
	spoke := len(statements) > 0
	for _, s := range statements {
		failures := len(result.Failed)
		for _, c := range s.Cases {
			count(&result, namedCase{full: c.FullName(), status: c.Status})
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
	}
	if spoke {
		f.Attests = f.Attests || check.Method == contract.Review
		f.Verifies = f.Verifies || check.Method != contract.Review
	}
	f.add(check, result, spoke)
}
