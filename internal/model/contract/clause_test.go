package contract_test

import (
	"strings"
	"testing"
)

func TestClauses(t *testing.T) {
	t.Parallel()
	agreed := func() *story { return begin(t).version("", a, b).accept(1) }
	// In want, + marks a clause as accepted and ? as barred by an open question.
	for _, row := range []struct {
		name    string
		story   *story
		version int
		want    string
	}{
		{"a proposal has no authority", begin(t).version("", a, b), 1, "a b terms"},
		{"clause by clause", begin(t).version("", a, b).accept(1, "b"), 1, "a b+ terms"},
		{"a draft", begin(t).version("").accept(1), 1, "terms"},
		{"unchanged carries over", agreed().version("", b, aReworded), 2, "b+ a terms+"},
		{"title and x- are in no clause", agreed().propose("title: U\nx-a: 1\nobligations: [" + a + "," + b + "]"), 2, "a+ b+ terms+"},
		{"changed terms", agreed().version("live", a, b), 2, "a+ b+ terms"},
		{"nothing carries back", begin(t).version("", a).version("", a, b).accept(2, "a"), 1, "a terms"},
		{"an older version stays accepted", agreed().version("", aReworded, b).accept(2), 1, "a+ b+ terms+"},
		{"old wording does not return", agreed().version("", aReworded, b).accept(2).version("", a, b), 3, "a b+ terms+"},
		{"unless it never left", agreed().version("", aReworded, b).version("", a, b), 3, "a+ b+ terms+"},
		{"a removal", agreed().version("", b), 2, "b+ removed:a terms+"},
		{"a removal waits", agreed().version("", b).version("live", b), 3, "b+ removed:a terms"},
		{"until it is accepted", agreed().version("", b).accept(2).version("live", b), 3, "b+ terms"},
		{"the unaccepted just goes", begin(t).version("", a, b).version("", b), 2, "b terms"},
		{"the removed does not return", agreed().version("", b).accept(2).version("", a, b), 3, "a b+ terms+"},
		{"a question on one", begin(t).version("", a, b).ask("q", "a"), 1, "a? b terms"},
		{"a question on all", begin(t).version("", a, b).ask("q"), 1, "a? b? terms?"},
		{"a question on a removal", agreed().ask("q", "a").version("", b), 2, "b+ removed:a? terms+"},
		{"a question does not reach back", agreed().version("live", a, b).ask("q"), 1, "a+ b+ terms+"},
		{"a dismissal changes nothing", agreed().ask("q").dismiss("q"), 1, "a+ b+ terms+"},
		{"nor an inconsequential answer", agreed().ask("aside").answer("aside", "yes"), 1, "a+ b+ terms+"},
		{"an answer needs accepting", agreed().ask("q", "a").answer("q", "yes"), 1, "a b+ terms+"},
		{"so does a later answer", agreed().ask("q", "a").answer("q", "yes").accept(1).answer("q", "no"), 1, "a b+ terms+"},
		{"but not the same again", agreed().ask("q", "a").answer("q", "yes").accept(1).answer("q", "yes"), 1, "a+ b+ terms+"},
		{"standing keeps its answers", agreed().ask("q").answer("q", "yes").accept(1).release(1, "live", "r").answer("q", "no"), 1, "a+ b+ terms+"},
		{"and a late one leaves it open", agreed().release(1, "live", "r").ask("q", "a").answer("q", "yes"), 1, "a+? b+ terms+"},
		{"the next takes the answer", agreed().release(1, "live", "r").ask("q", "a").answer("q", "yes").version("", a, b), 2, "a b+ terms+"},
		{"older than agreed is frozen", agreed().ask("q", "a").version("live", a, b).accept(2).answer("q", "yes"), 1, "a+? b+ terms+"},
	} {
		var got []string
		history := row.story.history()
		for _, c := range history.Clauses(row.version) {
			got = append(got, c.ID+map[bool]string{true: "+"}[c.Accepted]+strings.Repeat("?", len(c.Open)))
		}
		whole := strings.Count(row.want, "+") == len(got)
		if strings.Join(got, " ") != row.want || history.Accepted(row.version) != whole {
			t.Errorf("%s: got %v, want %s", row.name, got, row.want)
		}
	}
}

func TestWhatEvidenceIsBoundTo(t *testing.T) {
	t.Parallel()
	const base = "{id: a, statement: A, checks: [{id: c, method: test}]}"
	for obligation, same := range map[string]bool{
		"{id: a, statement: A, checks: [{id: c, method: test, max_age: 1d}]}":               true,
		"{id: a, statement: A, area: x, strength: should, checks: [{id: c, method: test}]}": true,
		"{id: a, statement: A, checks: [{id: c, method: test}, {id: d, method: proof}]}":    true,
		"{id: a, statement: B, checks: [{id: c, method: test}]}":                            false,
		"{id: a, statement: A, detail: D, checks: [{id: c, method: test}]}":                 false,
		"{id: a, statement: A, checks: [{id: c, method: test, min_cases: 2}]}":              false,
	} {
		s := begin(t).version("", base).version("", obligation)
		before, after := s.clause(1, "a"), s.clause(2, "a")
		if (before.Checks[0] == after.Checks[0]) != same || before.Digest == after.Digest {
			t.Errorf("%s: want the same check: %v, and another clause", obligation, same)
		}
	}
}

func TestQuestionDigestCoversWhatItAffects(t *testing.T) {
	t.Parallel()
	s := begin(t).version("", a, b).ask("on a", "a").ask("on b", "b").ask("on all")
	before, after := s.history(), s.answer("on all", "yes").version("", aReworded, b).history()
	for _, question := range s.records.Questions {
		if same := before.QuestionDigest(question) == after.QuestionDigest(question); same != (question.ID == "on b") {
			t.Errorf("%s: the same is %v", question.ID, same)
		}
	}
}
