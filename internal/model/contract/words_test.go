package contract_test

import (
	"slices"
	"testing"
	"time"

	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

var rita = access.Actor{ID: "rita", Name: "Rita", Kind: access.Person}

// typed marks the latest version as a requester's.
func (s *story) typed() *story {
	s.records.Versions[len(s.definitions)-1].ByRequester = new(true)
	return s.by(rita)
}

func (s *story) from(parents ...int) *story {
	s.records.Versions[len(s.definitions)-1].Parents = parents
	return s
}

func (s *story) tick() time.Time {
	return time.Unix(int64(len(s.records.Declines)+len(s.records.Commitments)), 0)
}

func (s *story) decline(version int, id string) *story {
	s.records.Declines = append(s.records.Declines, &record.Decline{
		Header: record.Header{By: rita, At: s.tick()}, Version: version, Clauses: []string{s.clause(version, id).Digest}, IDs: []string{id},
	})
	return s
}

func (s *story) acceptAfterAll(version int) *story {
	s.accept(version, "a")
	s.records.Commitments[len(s.records.Commitments)-1].At = s.tick()
	return s
}

func TestADeclineStandsUntilTheWordingChangesOrIsAccepted(t *testing.T) {
	t.Parallel()
	declined := func() *story { return begin(t).version("", a).decline(1, "a") }
	const tested, optional = "{id: a, statement: A, checks: [{id: c, method: test}]}", "{id: a, statement: A, strength: should}"
	changeDeclined := func() *story { return begin(t).version("", a).accept(1).version("", optional).decline(2, "a") }
	withoutIDs := declined().version("", a, b)
	withoutIDs.records.Declines[0].IDs = nil
	for name, row := range map[string]struct {
		story   *story
		version int
		id      string
		stands  bool
	}{
		"a new version":       {declined().version("", a, b), 2, "a", true},
		"an older decline":    {withoutIDs, 2, "a", true},
		"another id":          {declined().version("", "{id: z, statement: A, origin: policy}"), 2, "z", true},
		"an answer":           {declined().ask("q", "a").answer("q", "yes"), 1, "a", true},
		"coming back":         {declined().version("", aReworded).version("", a), 3, "a", true},
		"an earlier version":  {begin(t).version("", a).version("", a, b).decline(2, "a"), 1, "a", true},
		"another branch":      {begin(t).version("", b).version("", b, a).from(1).decline(2, "a").version("", a).from(1), 3, "a", true},
		"a removal":           {begin(t).version("", a, b).accept(1).version("", b).decline(2, "removed:a").version("web", b), 3, "removed:a", true},
		"other words":         {declined().version("", aReworded), 2, "a", false},
		"other details":       {declined().version("", "{id: a, statement: A, detail: More}"), 2, "a", false},
		"other checks":        {declined().version("", tested), 2, "a", true},
		"another strength":    {declined().version("", optional), 2, "a", true},
		"another area":        {declined().version("", "{id: a, statement: A, area: privacy}"), 2, "a", true},
		"another change":      {changeDeclined().version("", tested), 3, "a", true},
		"as agreed, answered": {changeDeclined().version("", a).ask("q", "a").answer("q", "yes"), 3, "a", false},
		"its words accepted":  {declined().version("", tested).acceptAfterAll(2).version("", optional), 3, "a", false},
		"that form again":     {declined().version("", tested).acceptAfterAll(2).version("", a), 3, "a", true},
		"accepted after all":  {declined().acceptAfterAll(1).version("", aReworded).acceptAfterAll(2).version("", a), 3, "a", false},
		"accepted beforehand": {begin(t).version("", a).accept(1).version("", aReworded).accept(2).version("", a).decline(3, "a").version("", a, b), 4, "a", true},
	} {
		if got := row.story.history().Declined(row.version, row.story.clause(row.version, row.id)) != nil; got != row.stands {
			t.Errorf("%s: declined is %v", name, got)
		}
	}
}

func TestAReviewerDoesNotOverruleADecline(t *testing.T) {
	t.Parallel()
	cases := func(n string) string {
		return "{id: a, statement: A, checks: [{id: c, method: test, min_cases: " + n + "}]}"
	}
	for _, next := range []string{"1", "19", "21"} {
		s := begin(t).version("", cases("20")).accept(1).version("", cases("1")).decline(2, "a").version("", cases(next))
		if err := s.history().ReviewerMayAccept(3, s.clause(3, "a"), access.Actor{ID: "rex"}); err == nil {
			t.Errorf("a reviewer may accept %s cases", next)
		}
		if err := s.history().ReviewerMayAccept(3, s.clause(3, "a"), rita); err != nil {
			t.Errorf("%s cases, for whoever declined: got %v", next, err)
		}
	}
}

func TestGoingBackToWhatWasAgreedKeepsWhatWasAcceptedSince(t *testing.T) {
	t.Parallel()
	s := begin(t).version("", a).accept(1).version("web", aReworded, b)
	if _, same := s.history().AsAgreed(2); same != 1 || len(s.history().Departures(2)) != 3 {
		t.Errorf("got version %d and %v", same, s.history().Departures(2))
	}
	doc, same := s.accept(2, "b").history().AsAgreed(2)
	if same != 0 || len(doc.Obligations) != 2 || doc.Obligations[0].Statement != "A" || len(doc.Environments) > 0 {
		t.Errorf("got version %d and %+v", same, doc)
	}
	if got := begin(t).version("", a).history().Departures(1); got != nil {
		t.Errorf("nothing was agreed, yet got %v", got)
	}
}

const asked = "{id: a, statement: A, origin: requested}"

func TestOnlyARequestersWordsCountAsAskedFor(t *testing.T) {
	t.Parallel()
	uploaded := begin(t).version("", asked).typed()
	uploaded.records.Versions[0].Via = &record.Via{File: &record.SpecFile{}}
	for name, row := range map[string]struct {
		story *story
		want  bool
	}{
		"an agent's claim":       {begin(t).version("", asked), false},
		"a spec's claim":         {uploaded, false},
		"carried along":          {begin(t).version("", asked).version("", asked, b).typed(), false},
		"reworded by an agent":   {begin(t).version("", asked).typed().version("", "{id: a, statement: Less, origin: requested}"), false},
		"typed":                  {begin(t).version("", asked).typed(), true},
		"relabelled by an agent": {begin(t).version("", asked).typed().version("", "{id: z, statement: A}"), true},
		"reworded by them":       {begin(t).version("", a).version("", aReworded).typed(), true},
	} {
		h := row.story.history()
		if got := h.AskedFor(h.Latest(), &h.Definition(h.Latest()).Obligations[0]) != nil; got != row.want {
			t.Errorf("%s: asked for is %v", name, got)
		}
	}
}

func TestASpecKeepsAnAdditionUnlessItWasDeclined(t *testing.T) {
	t.Parallel()
	s := begin(t).version("", b).version("", b, asked).typed()
	kept := func() []string {
		h := s.history()
		return h.KeepTyped(&contract.Document{Obligations: slices.Clone(h.Definition(1).Obligations)}, &h.Definition(2).Document)
	}
	if got := kept(); !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %v", got)
	}
	s.decline(2, "a")
	if got := kept(); got != nil {
		t.Errorf("once it is declined: got %v", got)
	}
}

func TestChangesToUnacceptedWordsAreShown(t *testing.T) {
	t.Parallel()
	optional := func(w contract.Weakening) bool { return w.Kind == contract.MadeOptional }
	for name, s := range map[string]*story{"a requester's": begin(t).version("", asked).typed(), "an agent's": begin(t).version("", a)} {
		s.version("", "{id: a, statement: A, strength: should, checks: [{id: c, method: test}]}")
		if got := s.history().CallOuts(2, s.clause(2, "a")); len(got) != 1 || !optional(got[0]) {
			t.Errorf("%s commitment made optional: got %v", name, got)
		}
	}
	s := begin(t).propose("{title: T, intent: Mine}").typed().version("", asked).typed().propose("{title: T, intent: Theirs, obligations: [" + aReworded + "]}")
	if got := s.history().ChangedFrom(3, s.clause(3, "a")); got == nil || got.Statement != "A" {
		t.Errorf("a rewording: got %v", got)
	}
	if got := s.history().Original(3); got.Number != 1 {
		t.Errorf("the original request: got version %d", got.Number)
	}
	s = begin(t).version("", asked).typed().version("", b).version("web", b).typed()
	if _, got := s.history().Dropped(3); !slices.Equal(got, []string{"A"}) {
		t.Errorf("dropped before their next edit: got %v", got)
	}
	if _, got := s.accept(3).history().Dropped(3); got != nil {
		t.Errorf("dropped, and accepted so: got %v", got)
	}
}
