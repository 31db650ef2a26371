package spec

import (
	"strings"
	"testing"

	"assent/internal/model/contract"
)

const lockersChange = "## ADDED Requirements\n### Requirement: Light\nA locker SHALL be lit.\n" +
	"## MODIFIED Requirements\n### Requirement: Unlocking\nA locker SHALL open for a card.\n" +
	"## REMOVED Requirements\n### Requirement: größe der fächer\nIt SHALL fit.\n\n**Reason**: one size\n" +
	"## RENAMED Requirements\n- FROM: `### Requirement: Opening`\n- TO: `### Requirement: Unlocking`\n"

// versionOf returns what the server would store for a file.
func versionOf(t *testing.T, text string, latest *contract.Document) (*contract.Proposal, []Question) {
	t.Helper()
	doc, questions, err := mustRead(t, text).Onto(latest)
	if err != nil {
		t.Fatal(err)
	}
	proposal, err := Propose(doc)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return proposal, questions
}

func checkedLockers(t *testing.T) *contract.Document {
	t.Helper()
	first, _ := versionOf(t, lockersOpenSpec, nil)
	doc := first.Document
	doc.Risk = contract.High
	doc.Obligations[0].Checks = []contract.Check{{ID: "door", Method: contract.Test, Match: []string{"Door*"}, MinCases: new(1)}}
	return &doc
}

func TestAChangeAppliesOnce(t *testing.T) {
	latest := checkedLockers(t)
	once, questions := versionOf(t, lockersChange, latest)
	mustEqual(t, "ids", idsOf(once.Document), "unlocking light")
	mustEqual(t, "statement", once.Obligations[0].Statement, "A locker SHALL open for a card.")
	mustEqual(t, "checks", once.Obligations[0].Checks, latest.Obligations[0].Checks)
	terms := latest.Terms
	terms.Sections = []contract.Section{{
		Heading: "Notes on the change to größe-der-fächer, light, unlocking", Text: "**Requirement: größe der fächer**\n\nIt SHALL fit.\n\n**Reason**: one size",
	}}
	mustEqual(t, "terms", once.Terms, terms)
	mustEqual(t, "title", once.Title, "Lockers")
	mustEqual(t, "questions", questions, nil)
	mustEqual(t, "the latest version", latest, checkedLockers(t))

	again, questions := versionOf(t, lockersChange, &once.Document)
	mustEqual(t, "digest", again.Digest, once.Digest)
	mustEqual(t, "questions", questions, nil)
}

func TestAnEditedSpecKeepsWhatItCannotSay(t *testing.T) {
	latest := checkedLockers(t)
	next, _ := versionOf(t, strings.Replace(lockersOpenSpec, "its code", "a card", 1), latest)
	mustEqual(t, "checks", next.Obligations[0].Checks, latest.Obligations[0].Checks)
	mustEqual(t, "risk", next.Risk, contract.High)
	mustEqual(t, "the untouched obligation", next.Obligations[1], latest.Obligations[1])
}

func TestAChangeToWhatIsNotThere(t *testing.T) {
	for text, want := range map[string]int{
		"## MODIFIED Requirements\n### Requirement: Openin\nIt SHALL open.": 1,
		"## RENAMED Requirements\nFROM: Openin\nTO: Unlocking":              1,
		"## REMOVED Requirements\n- `### Requirement: Long gone`":           0,
	} {
		next, questions := versionOf(t, text, checkedLockers(t))
		mustEqual(t, text, len(questions), want)
		mustEqual(t, text+": kept", next.Obligations[0], checkedLockers(t).Obligations[0])
	}
}

func TestAChangeThatContradictsItself(t *testing.T) {
	const renaming = "## RENAMED Requirements\n- FROM: A\n"
	for text, want := range map[string]string{
		"## ADDED Requirements\n### Requirement: A\n## REMOVED Requirements\n### Requirement: A": "line 2 does something else",
		renaming + "- TO: B\n## MODIFIED Requirements\n### Requirement: A":                       "line 5 does something else",
		renaming + "- TO: B\n- FROM: B\n- TO: C":                                                 "line 3 does something else",
		renaming:                                                                                 "no TO:",
		"## RENAMED Requirements\n- TO: B":                                                       "no FROM:",
		"## RENAMED Requirements\n- FROM: Opening\n- TO: Größe der Fächer":                       "already has",
	} {
		s, err := Read([]byte(text))
		if err == nil {
			_, _, err = s.Onto(checkedLockers(t))
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, not %q", text, err, want)
		}
	}
}

// FuzzRequirements holds that what is read has its lines, and that a second push changes nothing.
func FuzzRequirements(f *testing.F) {
	for _, seed := range []string{lockersKit, lockersOpenSpec, lockersKiro, lockersChange, storiesKit, lockersBugfix, "| FR-1 | `a` |\n> 1. <!-- x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Read([]byte(text))
		if err != nil || (s.Format != SpecKit && s.Format != OpenSpec && s.Format != Kiro) {
			return
		}
		for _, o := range s.Document.Obligations {
			if line := s.Lines[o.ID]; line < 1 || line > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
				t.Errorf("%s is on line %d", o.ID, line)
			}
		}
		doc, _, err := s.Onto(checkedLockers(t))
		if err != nil {
			return
		}
		if once, err := Propose(doc); err == nil {
			again, _ := versionOf(t, text, &once.Document)
			mustEqual(t, "digest", again.Digest, once.Digest)
		}
	})
}
