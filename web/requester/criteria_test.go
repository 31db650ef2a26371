package requester

import (
	"reflect"
	"strings"
	"testing"

	"assent/internal/model/contract"
)

// Whoever accepts a check must be able to read each of its criteria, and be told when one is loosened.
func TestEveryCriterionIsToldAndItsLooseningCalledOut(t *testing.T) {
	type row struct {
		method, strict, words string
		looser, tighter       []string
	}
	const good, bad = "{name: polite, expect: satisfies}", "{name: rude, expect: violates}"
	rows := map[string][]row{
		"NewTest": {{"test", "new_test: true", "must be new", []string{""}, nil}},
		"Tool":    {{"analysis", "tool: gosec", "tool must be gosec", []string{"", "tool: vet"}, nil}, {"analysis", "", "Any tool", []string{"tool: vet"}, nil}},
		"Level":   {{"analysis", "level: warning", "A warning or an error", []string{"", "level: error"}, []string{"level: note"}}},
		"Paths": {
			{"analysis", "paths: [a/**, b/**]", "count: anything in a/ and anything in b/", []string{"paths: [a/**]", "paths: [c/**]"}, []string{"", "paths: [c/**, b/**, a/**]"}},
			{"coverage", "paths: [a/**, b/**]", "count: anything in a/", []string{"", "paths: [a/**, b/**, c/**]"}, []string{"paths: [b/**, a/**]"}},
			{"mutation", "", "no minimum", []string{"paths: [a/**]"}, []string{"minimum: 1"}},
		},
		"Minimum":       {{"coverage", "minimum: 80.5", "At least 80.5%", []string{"", "minimum: 80"}, []string{"minimum: 81"}}},
		"PredicateType": {{"provenance", "predicate_type: slsa", "kind slsa", []string{"", "predicate_type: sbom"}, []string{"predicate_type: slsa, builder: ci"}}},
		"Builder":       {{"provenance", "builder: ci", "builder must be ci", []string{"", "builder: laptop"}, nil}},
		"Path":          {{"state", "path: [a, b]", "“a”, then “b”", []string{"", "path: [a]", "path: [b, a]"}, []string{"path: [a, c, b]"}}},
		"Material":      {{"state", "material: [a, b]", "“a” or “b”", []string{"material: [a]", "material: [a, c]"}, []string{"material: [c, b, a]"}}},
		"Evaluator":     {{"judgment", "evaluator: m@1", "evaluator must be m@1", []string{"", "evaluator: m@2"}, []string{"evaluator: m@1, rubric: r"}}},
		"Rubric":        {{"judgment", "rubric: tone@1", "rubric tone@1", []string{"", "rubric: tone@2"}, nil}},
		"Fixtures": {{
			"judgment", "fixtures: [" + bad + "]", "fail the example “rude”",
			[]string{"", "fixtures: [{name: rude, expect: satisfies}]"}, []string{"fixtures: [" + good + ", " + bad + "]"},
		}},
		"SecuritySeverity": {
			{"analysis", "security_severity: 4.5", "rated 4.5 or more", []string{"", "security_severity: 5"}, []string{"security_severity: 4"}},
			{"analysis", "", "rated 7 or more", []string{"security_severity: 9"}, []string{"security_severity: 7"}},
		},
		"Expr":   {{"data", "expr: data.p95 < 200", "“data.p95 < 200”", []string{"expr: data.p95 < 900"}, nil}},
		"Axioms": {{"proof", "axioms: [choice]", "only “choice” on trust", []string{"axioms: [choice, sorry]"}, []string{""}}},
	}
	for field := range reflect.TypeFor[contract.Criteria]().Fields() {
		set := false
		for _, r := range rows[field.Name] {
			strict := checkedBy(t, r.method, r.strict)
			check := strict.Obligations[0].Checks[0]
			set = set || !reflect.ValueOf(check.Criteria).FieldByIndex(field.Index).IsZero() && len(r.looser) > 0
			if words := checkWords(check); !strings.Contains(words, r.words) {
				t.Errorf("{%s} reads %q, without %q", r.strict, words, r.words)
			}
			for want, others := range map[int][]string{1: r.looser, 0: append(r.tighter, r.strict)} {
				for _, other := range others {
					if got := checkedBy(t, r.method, other).WeakerThan(strict, "o"); len(got) != want {
						t.Errorf("%s: from {%s} to {%s} gives %v, want %d weakenings", r.method, r.strict, other, got, want)
					}
				}
			}
		}
		if !set {
			t.Errorf("Criteria.%s needs its words, its weakening, and a row here that sets and loosens it", field.Name)
		}
	}
}

func checkedBy(t *testing.T, method, criteria string) *contract.Definition {
	t.Helper()
	proposal, err := contract.Parse([]byte("title: T\nobligations: [{id: o, statement: S., checks: [{id: c, method: " + method + ", " + criteria + "}]}]"))
	if err != nil {
		t.Fatal(err)
	}
	return proposal.Definition
}
