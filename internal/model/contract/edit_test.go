package contract

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assent/internal/base/digest"
	"assent/internal/base/validate"
	"assent/internal/model/record"
)

func historyOf(t *testing.T, text string) (*History, *Proposal) {
	t.Helper()
	proposal, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return NewHistory("orders", record.Contract{Versions: []*record.Version{{Number: 1}}}, []*Definition{proposal.Definition}), proposal
}

func TestAnEditReachesOnlyWhatWasMeant(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"an anchored statement": "title: T\nobligations:\n  - {id: a, statement: &s Same.}\n  - {id: b, statement: *s}\n",
		"a merged obligation":   "title: T\nobligations:\n  - &a {id: a, statement: Same.}\n  - {<<: *a, id: b}\n",
		"an aliased list":       "x-list: &l [{id: a, statement: Same.}, {id: b, statement: Same.}]\ntitle: T\nobligations: *l\n",
		"a stray document":      "---\n---\ntitle: T\r\nobligations:\r\n- {id: a, statement: Same.}\r\n- {id: b, statement: Same.}\r\n",
		"JSON":                  `{"title": "\ud83c\udf89", "obligations": [{"id": "a", "statement": "Same."}, {"id": "b", "statement": "Same."}]}`,
	} {
		h, before := historyOf(t, text)
		after, err := h.Reword(before.Obligation("a"), "no", "").Apply(before.YAML())
		if err != nil || after.Obligation("a").Statement != "no" || after.digests().parts["b"].content != before.digests().parts["b"].content || after.Title != before.Title {
			t.Errorf("%s: got %+v, %v", name, after, err)
		}
	}
}

func TestAnyWordsSurviveAsARequestAndAsACommitment(t *testing.T) {
	t.Parallel()
	texts := rapid.String().Filter(func(s string) bool { return tidy(s) != "" && !strings.ContainsAny(s, "\x00\r") })
	for seed := range 500 {
		words := texts.Example(seed)
		request, err := Request(words)
		if err != nil || request.Intent != tidy(words) {
			t.Fatalf("the request: got %+v, %v", request, err)
		}
		if err := validate.Name("key", NameFor(request.Title, "request", nil)); err != nil {
			t.Fatal(err)
		}
		h, draft := historyOf(t, request.YAML())
		added, err := h.Add(words, "", Requested).Apply(draft.YAML())
		if err != nil || added.Obligations[0].Statement != tidy(words) || added.digests().terms != request.digests().terms {
			t.Fatalf("the commitment: got %+v, %v", added, err)
		}
	}
}

func TestAQuestionsDigestCoversAStatementOnlyIfThereIsOne(t *testing.T) {
	t.Parallel()
	h, _ := historyOf(t, "title: T")
	question := &record.Question{Text: "Q?", Affects: []string{"a"}, Options: []record.Option{{ID: "1", Label: "Yes"}}}
	plain := digest.Of(json.RawMessage(`{"text": "Q?", "why": "", "options": [{"id": "1", "label": "Yes"}], "affected": {"a": ""}}`))
	without := h.QuestionDigest(question)
	question.Options[0].Statement = "S."
	if with := h.QuestionDigest(question); without != plain || with == plain {
		t.Errorf("got %s without and %s with; want only the first to be %s", without, with, plain)
	}
}

func TestWeakenings(t *testing.T) {
	t.Parallel()
	const test = "checks: [{id: c, method: test, "
	for _, c := range []struct {
		was, is string
		want    []WeakeningKind
	}{
		{"strength: should", "detail: More., area: privacy", nil},
		{"detail: More., area: privacy", "strength: should", []WeakeningKind{MadeOptional, DetailRemoved, AreaDropped}},
		{test + "max_age: 9d}]", test + "max_age: 2d, min_cases: 2, variants: [a], per_environment: true}]", nil},
		{test + "max_age: 2d, min_cases: 2, variants: [a, b], per_environment: true}]", test + "max_age: 9d, variants: [a]}]", []WeakeningKind{FewerCases, FewerVariants, NotPerEnvironment, LongerMaxAge}},
		{test + "match: [a, b]}]", "checks: [{id: renamed, method: test, match: [b, a]}]", nil},
		{test + "match: [a]}]", test + "}]", []WeakeningKind{OtherTestsMatched}},
		{test + "}]", test + "match: [a]}]", []WeakeningKind{FewerTestsMatched}},
		{test + "}]", "checks: [{id: c, method: review}]", []WeakeningKind{MethodChanged}},
		{test + "}, {id: d, method: proof}]", test + "}]", []WeakeningKind{CheckRemoved}},
		{"checks: [{id: o, method: review, every_revision: true}]", "strength: must", []WeakeningKind{NotEveryRevision}},
	} {
		with := func(fields string) *Obligation {
			_, p := historyOf(t, "{title: T, obligations: [{id: o, statement: S., "+fields+"}]}")
			return p.Obligation("o")
		}
		wantKinds(t, c.was+" to "+c.is, with(c.is).weakerThan(with(c.was)), c.want...)
	}
	strict := Terms{Risk: High, Environments: []string{"api-*"}, Capabilities: []string{"a"}}
	loose := Terms{Risk: Standard, Environments: []string{"api-eu"}, Capabilities: []string{"a", "b"}, Assumptions: []Assumption{{Statement: "S."}}, NonGoals: []string{"N."}}
	wantKinds(t, "looser terms", loose.weakerThan(strict), LowerRisk, NarrowerEnvironments, WiderCapabilities, MoreAssumed, MoreLeftOut)
	wantKinds(t, "stricter terms", strict.weakerThan(loose), CapabilityDropped)
}

func wantKinds(t *testing.T, what string, got []Weakening, want ...WeakeningKind) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(w Weakening, kind WeakeningKind) bool { return w.Kind == kind }) {
		t.Errorf("%s: got %+v, want %v", what, got, want)
	}
}
