package ingest

import (
	"cmp"
	"slices"

	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// applyCriteria checks a file's statements against a check's axioms, path or fixtures. A statement that falls short
// becomes unresolved, and the first such doubt is returned. Fixtures are removed, since they are no cases of the revision.
func applyCriteria(check facts.Check, statements []evidence.Statement) (held []evidence.Statement, first *record.Doubt) {
	expected := map[string]evidence.Verdict{}
	for _, fixture := range check.Fixtures {
		expected[fixture.Name] = fixture.Expect
	}
	misjudged := fixtureDoubt(check.Fixtures, expected, statements)
	for _, s := range statements {
		var doubt *record.Doubt
		switch {
		case check.Method == contract.Proof:
			doubt = doubtOf(record.AxiomUnlisted, slices.DeleteFunc(slices.Clone(s.Axioms), func(axiom string) bool { return slices.Contains(check.Axioms, axiom) }))
		case len(check.Path) > 0 && s.Verdict == evidence.Satisfies && len(casesThat(evidence.Failed, s.Cases)) == 0:
			doubt = routeDoubt(check, casesThat(evidence.Passed, s.Cases))
		case len(expected) > 0:
			doubt, s.Cases = misjudged, slices.DeleteFunc(slices.Clone(s.Cases), func(c evidence.Case) bool { return expected[c.Name] != "" })
		}
		if doubt != nil {
			s.Verdict, s.Cases = evidence.Unresolved, nil
		}
		held = append(held, s)
		first = cmp.Or(first, doubt)
	}
	return held, first
}

func casesThat(status evidence.Status, cases []evidence.Case) (names []string) {
	for _, c := range cases {
		if c.Status == status {
			names = append(names, c.Name)
		}
	}
	return names
}

// countedCases returns the cases of a statement that count. On a check with a path, steps pass only in a run
// that went the whole way. Such a run also passes the check's own name, under which one may have failed.
func countedCases(check facts.Check, s evidence.Statement) []evidence.Case {
	switch {
	case len(check.Path) == 0:
		return s.Cases
	case s.Verdict != evidence.Satisfies || len(casesThat(evidence.Failed, s.Cases)) > 0:
		return slices.DeleteFunc(slices.Clone(s.Cases), func(c evidence.Case) bool { return c.Status == evidence.Passed })
	case check.Cases() > 1: // the name must not make up the number
		return s.Cases
	default:
		return append(slices.Clip(s.Cases), evidence.Case{Name: check.ID, Status: evidence.Passed})
	}
}

func routeDoubt(check facts.Check, observed []string) *record.Doubt {
	missed := check.Unobserved(observed)
	return doubtOf(record.StepMissed, missed[:min(len(missed), 1)])
}

var verdictOfStatus = map[evidence.Status]evidence.Verdict{evidence.Passed: evidence.Satisfies, evidence.Failed: evidence.Violates, evidence.Skipped: evidence.Unresolved}

// fixtureDoubt tries an evaluator on all that one file says about a check. A fixture's case has the
// evaluator's verdict on the example, so one that should be found wanting must have failed, and one that
// cannot be decided must be skipped.
func fixtureDoubt(fixtures []contract.Fixture, expected map[string]evidence.Verdict, statements []evidence.Statement) *record.Doubt {
	if len(fixtures) == 0 {
		return nil
	}
	tried, misjudged := map[string]bool{}, map[string]bool{}
	for _, s := range statements {
		for _, c := range s.Cases {
			if want := expected[c.Name]; want == evidence.Unresolved || want != "" && c.Status != evidence.Skipped {
				tried[c.Name], misjudged[c.Name] = true, misjudged[c.Name] || verdictOfStatus[c.Status] != want
			}
		}
	}
	var wrong, absent []string
	for _, fixture := range fixtures {
		if misjudged[fixture.Name] {
			wrong = append(wrong, fixture.Name)
		} else if !tried[fixture.Name] {
			absent = append(absent, fixture.Name)
		}
	}
	if len(wrong) > 0 {
		return doubtOf(record.FixtureWrong, wrong)
	}
	return doubtOf(record.FixtureAbsent, absent)
}

func doubtOf(kind record.DoubtKind, names []string) *record.Doubt {
	const most = 10
	if len(names) == 0 {
		return nil
	}
	return &record.Doubt{Kind: kind, Names: names[:min(len(names), most)]}
}
