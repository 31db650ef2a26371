package ingest_test

import (
	"fmt"
	"testing"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/evidence"
)

func TestOnlyItsExpressionDecidesADataCheck(t *testing.T) {
	t.Parallel()
	named := with(lt.For("speed"))
	wantResults(t, []string{lt.Checked("speed", "method: data", "expr: data.p95 < 200"), lt.Checked("other", "method: data", "expr: data.p95 < 1")}, []row{
		{"true", `{"p95": 150.5}`, "speed satisfies +speed", named},
		{"false", `{"p95": 200}`, "speed violates -speed", named},
		{"a stated verdict", lt.Verdict("orders/speed", evidence.Satisfies), "refused: only its expression decides", nil},
		{"a control", `{"p95": 200}`, "refused: a control is a run of tests", append(with(lt.AsControl), named...)},
	})
}

func TestAnUndecidedExpressionHoldsUntilItIsClassified(t *testing.T) {
	t.Parallel()
	for _, file := range []string{`{}`, `[1]`, `{"p95": "1"}`, lt.Verdict("orders/speed", evidence.Satisfies)} {
		l, c := built(t, lt.Checked("speed", "method: data", "expr: data.p95 < 200"))
		l.CI.Upload(c, file, lt.For("speed"))
		l.CI.Upload(c, `{"p95": 1}`, lt.For("speed"))
		c.Want("staging", "held evidence_unresolved")
	}
}

func TestAResultStaysWithItsExpression(t *testing.T) {
	t.Parallel()
	l, c := built(t, lt.Checked("speed", "method: data", "expr: data.p95 < 200"))
	first := l.CI.Upload(c, `{"p95": 150}`, lt.For("speed"))
	if again := l.CI.Upload(c, `{"p95": 150}`, lt.For("speed"), lt.Repeating(first)); again.ID != first.ID {
		t.Error("the same file under the same expression is new evidence")
	}
	l.Agree("orders", lt.Checked("speed", "method: data", "expr: data.p95 < 100"))
	c = c.Claim("orders")
	c.Want("staging", "held evidence_stale")
	if again := l.CI.Upload(c, `{"p95": 150}`, lt.For("speed"), lt.Repeating(first)); again.ID == first.ID {
		t.Error("evidence that shows the old expression gained a result of the new one")
	}
	c.Want("staging", "rejected evidence_violated")
}

func TestASevereFindingFailsWhateverItsLevel(t *testing.T) {
	t.Parallel()
	scan := func(rule, result string) string {
		return fmt.Sprintf(`{"version": "2.1.0", "runs": [{"results": [{"ruleId": "r" %s}],
			"tool": {"driver": {"name": "t", "rules": [{"id": "r", "properties": {"security-severity": %s}}, {"id": "r"}]}}}]}`, result, rule)
	}
	const neither, both, usual = "usual satisfies +t; lax satisfies +t", "usual violates -t; lax violates -t", "usual violates -t; lax satisfies +t"
	wantResults(t, []string{lt.Checked("usual", "method: analysis"), lt.Checked("lax", "method: analysis", "security_severity: 9.1")}, []row{
		{"no level", scan(`"9.8"`, ""), both, nil},
		{"a note", scan(`9.1`, `, "level": "note"`), both, nil},
		{"at the default", scan(`"7.0"`, ""), usual, nil},
		{"below it", scan(`"6.9"`, ""), neither, nil},
		{"a word", scan(`"HIGH"`, ""), usual, nil},
		{"the result's own", scan(`"2"`, `, "properties": {"security-severity": "8"}`), usual, nil},
		{"no score", scan(`{}`, `, "properties": []`), neither, nil},
		{"suppressed", scan(`"9.8"`, `, "suppressions": [{"kind": "inSource"}]`), neither, nil},
		{"an error with a low score", scan(`"1"`, `, "level": "error"`), both, nil},
	})
}

func TestAFixtureMayExpectNoVerdict(t *testing.T) {
	t.Parallel()
	for cases, want := range map[string]evidence.Verdict{
		`{"name": "vague", "status": "skipped"}`: evidence.Satisfies,
		`{"name": "vague", "status": "passed"}`:  evidence.Unresolved,
		`{"name": "vague", "status": "failed"}`:  evidence.Unresolved,
		``:                                       evidence.Unresolved,
	} {
		l, c := built(t, lt.Checked("tone", "method: judgment", "fixtures: [{name: vague, expect: unresolved}]"))
		read, _, err := l.CI.Read(c, lt.Verdict("orders/tone", evidence.Satisfies, `"evaluator": "m"`, `"cases": [`+cases+`]`))
		if err != nil || read.Results[0].Verdict != want {
			t.Errorf("%s: got %+v, %v", cases, read, err)
		}
	}
}
