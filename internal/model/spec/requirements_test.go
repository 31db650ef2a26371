package spec

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assent/internal/model/contract"
)

const lockersKit = `# Feature Specification: Parcel lockers

**Input**: User description: "Let people collect parcels at night"

## Guidance

1. Use [NEEDS CLARIFICATION: specific question] for any guess

~~~
- **FR-900**: An example MUST not count [NEEDS CLARIFICATION: nor this?]
~~~

<!--
- **FR-901**: A comment MUST not count
-->

## Requirements

- **FR-001**: A locker MUST open for its code <!-- ask Ida -->
  and for no other.
  - A code has six digits.
- **FR-002**: A code MUST expire [NEEDS CLARIFICATION: after how
  many [working] days?]
- **NFR-001**: A door SHOULD open in a second.
- **SC-001**: Nine in ten parcels are collected.

## Assumptions

- Lockers have power.

## Out of Scope

- Returns

## Checklist

- [ ] No [NEEDS CLARIFICATION] markers remain
`

const lockersOpenSpec = `# Lockers

## Purpose

Collecting at night.

## Requirements

### Requirement: Opening

A locker SHALL open for its code.

#### Scenario: Right code

- **WHEN** the code is typed
- **THEN** the door opens

### Requirement: Größe der Fächer

A parcel SHALL fit.
`

const lockersKiro = `# Requirements Document

## Requirements

### Requirement 1: Opening

**User Story:** As a customer, I want my parcel.

#### Acceptance Criteria

1. WHEN the code is typed THEN the locker SHALL open
2. IF it is wrong THEN the locker SHALL stay shut

### Requirement 2

**User Story:** As a courier, I want a free locker.
`

func mustRead(t *testing.T, text string) *Spec {
	t.Helper()
	s, err := Read([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return s
}

func idsOf(doc contract.Document) string {
	var ids []string
	for _, o := range doc.Obligations {
		ids = append(ids, o.ID)
	}
	return strings.Join(ids, " ")
}

func mustEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func sourced(id, statement, detail string, strength contract.Strength) contract.Obligation {
	return contract.Obligation{ID: id, Statement: statement, Detail: detail, Origin: contract.FromSource, Strength: strength}
}

func TestSpecKit(t *testing.T) {
	s := mustRead(t, lockersKit)
	mustEqual(t, "format", s.Format, SpecKit)
	mustEqual(t, "document", s.Document, contract.Document{
		Title: "Parcel lockers",
		Terms: contract.Terms{
			Intent: "Let people collect parcels at night", NonGoals: []string{"Returns"},
			Assumptions: []contract.Assumption{{Statement: "Lockers have power.", Origin: contract.FromSource}},
			Sections: []contract.Section{
				{Heading: "Guidance", Text: "- Use [NEEDS CLARIFICATION: specific question] for any guess\n\n" +
					"```\n- **FR-900**: An example MUST not count [NEEDS CLARIFICATION: nor this?]\n```"},
				{Heading: "Checklist", Text: "- No [NEEDS CLARIFICATION] markers remain"},
			},
		},
		Obligations: []contract.Obligation{
			sourced("FR-001", "A locker MUST open for its code and for no other.", "- A code has six digits.", contract.Must),
			sourced("FR-002", "A code MUST expire [NEEDS CLARIFICATION: after how many [working] days?]", "", contract.Must),
			sourced("NFR-001", "A door SHOULD open in a second.", "", contract.Should),
			sourced("SC-001", "Nine in ten parcels are collected.", "", contract.Must),
		},
	})
	mustEqual(t, "lines", s.Lines, map[string]int{"FR-001": 19, "FR-002": 22, "NFR-001": 24, "SC-001": 25})
	mustEqual(t, "questions", s.Questions, []Question{
		{Text: "after how many [working] days?", Why: "The spec marks FR-002 as unclear.", Affects: []string{"FR-002"}, Line: 22},
	})
}

func TestOpenSpecAndKiro(t *testing.T) {
	s := mustRead(t, lockersOpenSpec)
	mustEqual(t, "format, intent and questions", fmt.Sprintf("%s %s %d", s.Format, s.Document.Intent, len(s.Questions)), "openspec Collecting at night. 0")
	mustEqual(t, "obligations", s.Document.Obligations, []contract.Obligation{
		sourced("opening", "A locker SHALL open for its code.", "Scenario: Right code\n- WHEN the code is typed\n- THEN the door opens", contract.Must),
		sourced("größe-der-fächer", "A parcel SHALL fit.", "", contract.Must),
	})
	s = mustRead(t, lockersKiro)
	mustEqual(t, "format", s.Format, Kiro)
	mustEqual(t, "obligations", s.Document.Obligations, []contract.Obligation{
		sourced("requirement-1", "Opening: As a customer, I want my parcel.",
			"Acceptance criteria:\n- WHEN the code is typed THEN the locker SHALL open\n- IF it is wrong THEN the locker SHALL stay shut", contract.Must),
		sourced("requirement-2", "As a courier, I want a free locker.", "", contract.Must),
	})
}

func TestHowASpecIsTypedDoesNotMatter(t *testing.T) {
	replacing := func(expression, with string) func(string) string {
		return func(text string) string { return regexp.MustCompile(expression).ReplaceAllString(text, with) }
	}
	keywords := regexp.MustCompile(`N?FR-|SC-|Requirements?|Scenario|Acceptance Criteria|User Story|Purpose|Assumptions|Feature Specification`)
	for name, retype := range map[string]func(string) string{
		"byte-order mark":       replacing(`\A`, "\ufeff"),
		"CRLF":                  replacing(`\n`, "\r\n"),
		"CR":                    replacing(`\n`, "\r"),
		"a ticked box":          replacing(`\[ \]`, "[x]"),
		"colour codes":          replacing(`(?m)^(.+)$`, "\x1b[32m$1\x1b[0m"),
		"stars":                 replacing(`(?m)^( *)- `, "$1* "),
		"pluses for numbers":    replacing(`(?m)^\d\. `, "+ "),
		"deeper headings":       replacing(`(?m)^#`, "##"),
		"flat headings":         replacing(`(?m)^##+`, "##"),
		"no-break spaces":       replacing(` `, "\u00a0"),
		"no space after #":      replacing(`# (Requirement[: ]|Scenario)`, "#$1"),
		"no emphasis":           replacing(`\*\*`, ""),
		"colon in the emphasis": replacing(`\*\*:`, ":**"),
		"no last line break":    strings.TrimSpace,
		"lower case":            func(text string) string { return keywords.ReplaceAllStringFunc(text, strings.ToLower) },
		"upper case":            func(text string) string { return keywords.ReplaceAllStringFunc(text, strings.ToUpper) },
	} {
		for _, text := range []string{lockersKit, lockersOpenSpec, lockersKiro} {
			got, want := mustRead(t, retype(text)), mustRead(t, text)
			if want.Format == Kiro && strings.HasSuffix(name, "case") {
				got.Document.Title = want.Document.Title
			}
			if text == lockersKit && name != "a ticked box" { // code is kept as it was typed
				got.Document.Sections[0].Text = want.Document.Sections[0].Text
			}
			mustEqual(t, name, got.Document, want.Document)
			mustEqual(t, name+": questions", len(got.Questions), len(want.Questions))
		}
	}
}

func TestWhatIsARequirement(t *testing.T) {
	for text, want := range map[string]string{
		"**FR-1**: One.\n**FR-2**: Two.":                                         "speckit FR-1 FR-2",
		"• FR-1: One.\n• FR-2: Two.":                                             "speckit FR-1 FR-2",
		"1. [x] FR-1.2 - One.\n2. `nfr-sec-3` (P1): Two.":                        "speckit FR-1.2 NFR-SEC-3",
		"| id | text |\n|--|--|\n| FR-1 | One. |\n| FR-2 | Two. |":               "speckit FR-1 FR-2",
		"- **FR-1**: One.\n\n| FR-1 | story 2 |\n\n**FR-1** came from support.":  "speckit FR-1",
		"- **FR-1**: One, as in\n  **FR-2** above.\n- **FR-2**: Two.":            "speckit FR-1 FR-2",
		"- **FR-1**: One.\n  - **FR-1a**: Nested.":                               "speckit FR-1 FR-1A",
		"### FR-1\n\nIt MUST be.\n\n### FR-2: Two":                               "speckit FR-1 FR-2",
		"- AC-1: One.\n- **rf-02** Two.\n- PERF-API-3: Three.\n- UTF-8: No.":     "speckit AC-1 RF-02 PERF-API-3",
		"### User Story 1 - A\n- AC-1: One.\n### User Story 2 - B\n- AC-1: Two.": "speckit US-1 US-2",
		"### User Story 1 - A\n#### Acceptance Scenarios\n1. One.\n- FR-1: Two.": "speckit US-1 FR-1",
		"- FR-1: One.\n## Out of Scope\n- EX-1: No.\n## Limits\n- CON-1: Two.":   "speckit FR-1 CON-1",
		"# SHOP-12: Doors\n\n---\nstatus: draft\n---\n- FR-1: One.":              "speckit FR-1",
		"<details>\n- **FR-1**: One.\n</details>":                                "speckit FR-1",
		"# Doors\n\n    - **FR-1**: Indented.":                                   "speckit FR-1",
		"### Requirement 1\n\nOne.\n\n## More\n\n- NFR-1: Fast.":                 "kiro requirement-1 NFR-1",
		"### 要件１\n\n開く。\n\n### 要件 2：閉じる":                                         "kiro requirement-1 requirement-2",
		"### Krav 1\n#### Kriterier\n1. Døren åpnes":                             "kiro requirement-1",
		"## 新增需求\n### 需求：开门\n系统SHALL开门":                                          "openspec 开门",
		"### Vaatimus: Ovi\nOvi aukeaa.\n#### Skenaario: Koodi\n- Avaa":          "openspec ovi",
		"### Requirement: Terms\nOne.\n---\nIt SHALL be.":                        "openspec terms-requirement",
	} {
		s := mustRead(t, text)
		mustEqual(t, text, fmt.Sprintf("%s %s", s.Format, idsOf(s.Document)), want)
		mustEqual(t, text+": questions", s.Questions, nil)
	}
}

func TestWhatBecomesAQuestion(t *testing.T) {
	for text, want := range map[string]int{
		"Logs MUST be kept.":                                    1,
		"ログを保存するSHALLこと":                                        1,
		"- Logs _SHALL_ be kept.":                               1,
		"SHA-256 MUST be used.":                                 1,
		"| logs | MUST be kept |":                               1,
		"## Logs MUST be kept":                                  1,
		"Logs must be kept, says MARSHALL, with `MUST_KEEP`.":   0,
		"Who? [needs clarification: who pays?]":                 1,
		"[NEEDS CLARIFICATION: a?] [NEEDS CLARIFICATION: b?]":   2,
		"Cost: [NEEDS CLARIFICATION]":                           1,
		"Write `[NEEDS CLARIFICATION: why?]`.":                  0,
		"Fine. <!-- It MUST [NEEDS CLARIFICATION: why?] -->":    0,
		"<!-- a note --> Logs MUST be kept.":                    1,
		"- **FR-2**:":                                           1,
		"```\nan example\n\n- **FR-2**: Hidden by the fence.\n": 1,
		"  ```\n  an indented\n  example":                       1,
		"<!-- a note\n\nand no end":                             1,
		"```\nLogs MUST be kept.\n```":                          0,
	} {
		s := mustRead(t, "- **FR-1**: One.\n\n## Notes\n\n"+text)
		mustEqual(t, text, len(s.Questions), want)
	}
	mustEqual(t, "in the front matter", len(mustRead(t, "---\nnote: Logs MUST be kept\n---\n- FR-1: One.").Questions), 1)
}

func TestAShouldThatAlsoDemandsIsAMust(t *testing.T) {
	for _, text := range []string{"- FR-1: It SHOULD be quick and must be safe.", "- FR-1: It MAY retry.\n  - It MUST then say so."} {
		mustEqual(t, text, mustRead(t, text).Document.Obligations[0].Strength, contract.Must)
	}
}

func TestMovingChangesNoObligationOrQuestion(t *testing.T) {
	parts := []string{"- FR-1: One [NEEDS CLARIFICATION: when?]\n", "- FR-2: Two.\n", "- Logs MUST be kept.\n"}
	before := mustRead(t, strings.Join(parts, ""))
	slices.Reverse(parts)
	after := mustRead(t, "\n\n"+strings.Join(parts, ""))
	slices.Reverse(after.Document.Obligations)
	slices.Reverse(after.Questions)
	mustEqual(t, "document", after.Document, before.Document)
	for i, q := range after.Questions {
		q.Line = before.Questions[i].Line
		mustEqual(t, "question", q, before.Questions[i])
	}
}

func TestRefusedSpecs(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "Spec Kit",
		"# Notes\n\nIt MUST work.":   "OpenSpec",
		"```\n- FR-1: One.\n```":     "Kiro",
		"## ADDED Requirements\n":    "No requirement",
		`{"name": "a package"}`:      "No requirement",
		"title: T\nobligatons: []\n": "obligatons",
		"- FR-1: One.\n- fr-1: Two.": "same id, FR-1, as line 1",
		"- FR-1: \xff":               "UTF-8",
		generatedSpec(SpecKit, 1001): "at most 1,000",
		strings.Repeat("> ", 200000): "No requirement",
		strings.Repeat("x", 1<<20+1): "1 MiB",
	} {
		if _, err := Read([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, not %q", text, err, want)
		}
	}
}
