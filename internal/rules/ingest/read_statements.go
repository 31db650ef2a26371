package ingest

import (
	"fmt"
	"slices"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

func (in *Interpretation) readStatements(check facts.Check, statements []evidence.Statement) {
	var result record.Result
	statements, result.Doubt = applyCriteria(check, statements)
	spoke := len(statements) > 0
	for _, s := range statements {
		failures := len(result.Failed)
		for _, c := range countedCases(check, s) {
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
		if facts.Later(result.ValidUntil, s.ValidUntil) {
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
		in.observe(check, s, &result)
		result.Premises = append(result.Premises, s.Premises...)
	}
	result.Premises = validate.Set(result.Premises)
	if spoke {
		in.Attests = in.Attests || check.Method == contract.Review
		in.Verifies = in.Verifies || check.Method != contract.Review
		if !check.Judge().Admits(contract.Judge{Evaluator: result.Evaluator, Rubric: result.Rubric}) {
			in.Warnings = append(in.Warnings, "The result for "+check.Contract+"/"+check.ID+" does not apply: the check asks for another evaluator or rubric.")
		}
	}
	if key := (checkKey{check.Contract, check.ID}); !in.weighed[key] {
		in.Statements = append(in.Statements, statements...)
		in.weighed[key] = true
	}
	in.add(check, result, spoke)
}

// checkGrounds refuses statements that name an unknown check or premise, or mix evaluators, and notes a judgment that names no evaluator.
func (in *Interpretation) checkGrounds(checks []facts.Check, statements []evidence.Statement) error {
	known, judged, stated := map[checkKey]bool{}, map[checkKey]bool{}, map[checkKey]bool{}
	for _, check := range checks {
		key := checkKey{check.Contract, check.ID}
		known[key], judged[key] = true, judged[key] || check.Method == contract.Judgment
		stated[key] = stated[key] || check.Method != contract.Data
	}
	if i := slices.IndexFunc(statements, func(s evidence.Statement) bool { return !known[checkKey{s.Contract, s.Check}] }); i >= 0 {
		return ungoverned(fmt.Sprintf("results[%d].check", i), statements[i].Contract+"/"+statements[i].Check, checks)
	}
	judges := map[checkKey][2]string{}
	for i, s := range statements {
		if !stated[checkKey{s.Contract, s.Check}] {
			return problem.Field(fmt.Sprintf("results[%d].check", i),
				"only its expression decides a data check; post the tool's JSON with --check %s/%s", s.Contract, s.Check)
		}
		for j, premise := range s.Premises {
			if !known[checkKey{s.Contract, premise}] {
				own := slices.DeleteFunc(slices.Clone(checks), func(c facts.Check) bool { return c.Contract != s.Contract })
				return problem.Field(fmt.Sprintf("results[%d].premises[%d]", i, j),
					"%s has no check %q; a premise is the id alone of one of its checks, which include %s", s.Contract, premise, sample(own))
			}
		}
		key, judge := checkKey{s.Contract, s.Check}, [2]string{s.Evaluator, s.Rubric}
		if !judged[key] {
			continue
		}
		field := fmt.Sprintf("results[%d].evaluator", i)
		if first, seen := judges[key]; seen && first != judge {
			return problem.Field(field, "an earlier result for this check has another evaluator or rubric; post each one's results in a file of its own")
		}
		judges[key] = judge
		if s.Evaluator == "" && in.Unnamed == nil {
			in.Unnamed = problem.Field(field, "a machine's judgment must name its evaluator, such as the model and its version")
		}
	}
	return nil
}
