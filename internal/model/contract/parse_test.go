package contract_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/model/contract"
)

func parse(t *testing.T, text string) *contract.Proposal {
	t.Helper()
	proposal, err := contract.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return proposal
}

func TestSameDocument(t *testing.T) {
	t.Parallel()
	const short = "title: T\nobligations: [{id: a, statement: S}]\n"
	for text, same := range map[string]bool{
		"title: T\nrisk: standard\nobligations: [{id: a, statement: S, origin: inferred, strength: must, checks: [{id: a, method: review, min_cases: 1}]}]": true,
		`{"obligations": [{"statement": "S\r\n", "id": "a", "checks": []}], "title": " T"}`:                                                                 true,
		"# a comment\n" + short + "non_goals: []": true,
		short + "x-ticket: 7":                     false,
		short + "risk: low":                       false,
		strings.Replace(short, "T", "U", 1):       false,
	} {
		if got := parse(t, text).Digest == parse(t, short).Digest; got != same {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestRefusalsNameTheLine(t *testing.T) {
	t.Parallel()
	const (
		top        = "title: T\n"
		obligation = top + "obligations:\n- id: a\n  statement: S\n"
		check      = obligation + "  checks:\n  - id: c\n"
	)
	for _, row := range []struct{ text, want string }{
		{"intent: I", "line 1: title: this is required"},
		{top + "risk: none", "line 2: risk: "},
		{top + "owner: me", "line 2: owner: there is no such field"},
		{top + "environments: [a b]", "line 2: environments[0]: "},
		{top + "capabilities: ['']", "line 2: capabilities[0]: "},
		{top + "non_goals: [' ']", "line 2: non_goals[0]: "},
		{top + "assumptions: [{id: a}]", "line 2: assumptions[0].statement: "},
		{top + "assumptions: [{statement: S, origin: me}]", "line 2: assumptions[0].origin: "},
		{obligation + "- statement: S", "line 5: obligations[1].id: this is required"},
		{obligation + "- id: b", "line 5: obligations[1].statement: this is required"},
		{obligation + "- {id: terms, statement: S}", "line 5: obligations[1].id: "},
		{obligation + "- {id: 'removed:a', statement: S}", "line 5: obligations[1].id: "},
		{obligation + "- {id: a, statement: S}", "line 5: obligations[1].id: another obligation"},
		{obligation + "  origin: me", "line 5: obligations[0].origin: "},
		{obligation + "  strength: may", "line 5: obligations[0].strength: "},
		{obligation + "- {id: b, statement: S, checks: [{id: a, method: test}]}", "line 5: obligations[1].checks[0].id: another check"},
		{check, "line 6: obligations[0].checks[0].method: this is required"},
		{check + "    method: hope", "line 7: obligations[0].checks[0].method: "},
		{check + "    method: test\n    min_cases: 0", "line 8: obligations[0].checks[0].min_cases: "},
		{check + "    method: test\n    max_age: 0d", "line 8: obligations[0].checks[0].max_age: "},
		{check + "    method: test\n    variants: ['']", "line 8: obligations[0].checks[0].variants[0]: "},
		{check + "    method: test\n    every_revision: true", "line 8: obligations[0].checks[0].every_revision: "},
		{check + "    method: proof\n    match: [a]", "line 8: obligations[0].checks[0].match: "},
	} {
		if _, err := contract.Parse([]byte(row.text)); !problem.Is(err, problem.Invalid) || !strings.HasPrefix(err.Error(), row.want) {
			t.Errorf("%q: got %v, want %s", row.text, err, row.want)
		}
	}
}

func TestAThousandObligations(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	text.WriteString("title: T\nobligations:\n")
	for i := range 1000 {
		fmt.Fprintf(&text, "- {id: o%d, statement: S}\n", i)
	}
	if got := len(parse(t, text.String()).Obligations); got != 1000 {
		t.Errorf("got %d", got)
	}
	if _, err := contract.Parse([]byte(text.String() + "- {id: more, statement: S}")); err == nil || !strings.Contains(err.Error(), "1,000") {
		t.Errorf("got %v", err)
	}
}

func TestRisksAreOrdered(t *testing.T) {
	t.Parallel()
	order := []contract.Risk{"", "low", "standard", "high"}
	for i, a := range order {
		for j, b := range order {
			if got := a.Higher(b); got != order[max(i, j)] {
				t.Errorf("%q and %q: got %q", a, b, got)
			}
		}
	}
}

// Stored commitments and results name these digests, so the JSON beneath them never changes.
func TestDigestsArePinned(t *testing.T) {
	t.Parallel()
	sum := func(canonical string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(canonical))) }
	const (
		text = `{title: T, intent: I, environments: [live], capabilities: [net], assumptions: [{id: s, statement: A}], non_goals: [G], x-n: 1.10,
  obligations: [{id: a, statement: S <é>, detail: D, area: privacy,
    checks: [{id: c, method: test, match: [M*], variants: [v], per_environment: true, max_age: 48h}]}]}`
		check  = `{"id":"c","match":["M*"],"max_age":"2d","method":"test","min_cases":1,"per_environment":true,"variants":["v"]}`
		words  = `"detail":"D","id":"a","origin":"inferred","statement":"S <é>","strength":"must"}`
		clause = `{"area":"privacy","checks":[` + check + `],` + words
		terms  = `{"assumptions":[{"id":"s","origin":"inferred","statement":"A"}],"capabilities":["net"],"environments":["live"],"intent":"I","non_goals":["G"],`
	)
	s := begin(t).propose(text).accept(1)
	first := s.history().Clauses(1)
	removal := s.version("", b).clause(2, "removed:a")
	answered := s.propose(text).ask("q", "a").answer("q", "yes").clause(3, "a")
	for _, row := range []struct{ got, canonical string }{
		{parse(t, text).Digest, `{"document":` + terms + `"obligations":[` + clause + `],"risk":"standard","title":"T"},"extras":{"x-n":1.1}}`},
		{first[0].Digest, clause},
		{first[0].Wording, `{"area":"privacy",` + words},
		{first[0].Checks[0], `{"check":` + strings.Replace(check, `"max_age":"2d",`, "", 1) + `,"detail":"D","statement":"S <é>"}`},
		{first[1].Digest, terms + `"risk":"standard"}`},
		{removal.Digest, `{"removed":"` + sum(clause) + `"}`},
		{answered.Digest, `{"answers":"` + sum(`[{"option":"yes","question":"q"}]`) + `","content":"` + sum(clause) + `"}`},
		{answered.Checks[0], `{"answers":"` + sum(`[{"option":"yes","question":"q"}]`) + `","content":"` + first[0].Checks[0] + `"}`},
	} {
		if row.got != sum(row.canonical) {
			t.Errorf("%s is not the digest of %s", row.got, row.canonical)
		}
	}
}
