package spec

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"assent/internal/base/glob"
	"assent/internal/model/contract"
)

const lockersBrief = `# Night pick-up

People work late. They miss their parcels.

## Requirements

1. A locker opens for its code.
   - A code has six digits.
2. A code expires after a week.

It must never:

- open two doors at once

## Nice to have

- [ ] A light comes on

## Out of scope

- Returns

### Later

Cooled lockers.
`

const lockersSheet = `ID,Requirement,Priority,Notes
FR-1,A locker opens for its code,Must,Six digits
FR-2,"A code expires, after a week",Could,
FR-3,Returns,Won't,
`

const lockersFeature = `@night
Feature: Lockers
  People collect parcels late.

  Background:
    Given a parcel in locker 4

  Scenario: Right code
    When the code is typed
    Then the door opens

  Scenario: Right code twice
    When the code is typed twice
    Then the screen says:
      """
      Already collected
      """

  Rule: Codes expire

    Scenario Outline: After <days> days
      When <days> days pass
      Then the door <result>

      Examples: Limits
        | days | result |
        | 7    | opens  |
        | 8    | stays  |
`

// pointsOf lists a document's statements, with a ? after each optional one, and then its non-goals.
func pointsOf(s *Spec) string {
	var all []string
	for _, o := range s.Document.Obligations {
		all = append(all, o.Statement+map[contract.Strength]string{contract.Should: "?"}[o.Strength])
	}
	return fmt.Sprintf("%s: %s / %s", s.Format, strings.Join(all, "; "), strings.Join(s.Document.NonGoals, "; "))
}

func TestABrief(t *testing.T) {
	s := mustRead(t, lockersBrief)
	mustEqual(t, "points", pointsOf(s), "markdown: A locker opens for its code.; A code expires after a week.; "+
		"It must never: open two doors at once; A light comes on? / Returns; Cooled lockers.")
	mustEqual(t, "title", s.Document.Title, "Night pick-up")
	mustEqual(t, "detail", s.Document.Obligations[0].Detail, "- A code has six digits.")
	mustEqual(t, "line", s.Lines[s.Document.Obligations[1].ID], 9)
	same := strings.NewReplacer("[ ]", "[x]", "\n- ", "\n* ", "\n", "\r\n").Replace(lockersBrief)
	mustEqual(t, "ticked, with other bullets", mustRead(t, same).Document, s.Document)
}

func TestDocumentsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"Lockers\n\nWe need these:\n• Doors open\n• Codes expire\nOut of scope:\n• Returns":            "markdown: Doors open; Codes expire / Returns",
		"Hi,\n\n    a) Doors open\n    b) Codes expire\n\nOut of scope: returns, and cooling.":         "markdown: Doors open; Codes expire / returns, and cooling.",
		"**Non-goals**\n\n- Returns\n\n**Wanted**\n\n- Doors open\n- ~~Lights~~\n- [ ]":                "markdown: Doors open / Returns",
		"- Doors open\n- Out of scope:\n  - Returns\n- Doors open":                                     "markdown: Doors open / Returns",
		"# L\n## Phase 1\n### Tasks\n- Doors open\n## Phase 2\n### Tasks\n- Codes expire":              "markdown: Doors open; Codes expire / ",
		"Feature: lockers\n\n- Doors open\n\n```\n- no item\n```":                                      "markdown: Doors open / ",
		"| By | On |\n|---|---|\n| Ada | May |\n\n| # | Requirement |\n|-|-|\n| 1 | A \\| B |\n\n- Go": "markdown: A | B; Go / ",
		"Summary, in short\n- Doors open, always\n- Codes expire, soon":                                "markdown: Doors open, always; Codes expire, soon / ",
		"# L\n## Nice to have\n### Screens\n- Lights\n### Must have\n- Doors\n## Codes\n- Expiry":      "markdown: Lights?; Doors; Expiry / ",
		"- Pages have a title\n\n```json\n{\"title\": \"Home\"}\n```":                                  "markdown: Pages have a title / ",
		"Requirement\nDoors open\n\"Codes expire, soon\"":                                              "csv: Doors open; Codes expire, soon / ",
		"Nr;Krav;Eier\n1;Døren åpnes med kode;Ada\n2;Koden utløper;Bo":                                 "csv: Døren åpnes med kode; Koden utløper / ",
		"1,Doors open for a code\n2,Codes expire":                                                      "csv: Doors open for a code; Codes expire / ",
		"ID,Requirement\n1,Doors open\nOut of scope,\n2,Returns":                                       "csv: Doors open / Returns",
	} {
		mustEqual(t, text, pointsOf(mustRead(t, text)), want)
	}
}

func TestASheetAsSpreadsheetsSaveIt(t *testing.T) {
	semicolons := "ID;Requirement;Priority;Notes\nFR-1;A locker opens for its code;Must;Six digits\nFR-2;A code expires, after a week;Could;\nFR-3;Returns;Won't;\n"
	want := mustRead(t, lockersSheet)
	mustEqual(t, "points", pointsOf(want), "csv: A locker opens for its code; A code expires, after a week? / Returns")
	mustEqual(t, "ids", idsOf(want.Document), "FR-1 FR-2")
	mustEqual(t, "detail", want.Document.Obligations[0].Detail, "- Priority: Must\n- Notes: Six digits")
	for name, text := range map[string]string{
		"semicolons": semicolons,
		"tabs":       strings.ReplaceAll(semicolons, ";", "\t"),
		"Excel":      "\ufeffsep=;\r\n" + strings.ReplaceAll(semicolons, "\n", "\r\n"),
		"empty rows": strings.ReplaceAll(lockersSheet, "\n", "\n,,,\n\n"),
		"remarks":    "# Exported: May\n# By: Ada\n" + lockersSheet,
		"a title":    "Lockers,,,\n,,,\n" + lockersSheet,
	} {
		mustEqual(t, name, mustRead(t, text).Document.Obligations, want.Document.Obligations)
	}
	mustEqual(t, "title", mustRead(t, "Lockers,,,\n"+lockersSheet).Document.Title, "Lockers")
	mustEqual(t, "questions on a row with no requirement", len(mustRead(t, lockersSheet+"FR-4,,Must,Ask Ada\n").Questions), 1)
}

func TestProseAloneIsOnlyANewRequest(t *testing.T) {
	const prose = "People work late and miss their parcels.\n\nPlease help."
	s, err := ReadRequest([]byte(prose))
	if err != nil {
		t.Fatal(err)
	}
	mustEqual(t, "words", []string{s.Document.Title, s.Document.Intent}, []string{"People work late and miss their parcels", prose})
	_, err = Read([]byte(prose))
	mustEqual(t, "refused as a contract", err != nil, true)
}

func TestRefusedDocuments(t *testing.T) {
	for text, want := range map[string]string{
		"%PDF-1.7\n":                  "a PDF",
		"\xd0\xcf\x11\xe0\xa1\xb1":    "as .docx",
		`{\rtf1\ansi - a}`:            "rich text",
		"PK\x03\x04 and no more":      "cut short",
		"Title: T\nObligations:\n- a": "Title: there is no such field",
		"Note: new\ntitle: T\nobligations:\n  - id: a\n    statement: A.":                   "not read as plain text",
		"Here it is.\n\nobligations:\n  - id: a\n    statement: A.":                         "not read as plain text",
		"Here:\n\n```yaml\ntitle: T\nobligations:\n  - {id: a, statement: A.}\n```\n- More": "line 4: this is a contract in a code fence",
		"```json\n{\"title\": \"T\", \"obligations\": []}\n```\nNotes:\n- More":             "line 2: this is a contract in a code fence",
		"name: a package\nfiles:\n  - a":                                                    "No requirement",
		lockersSheet + "FR-4,Doors, lights,Must,Soon\n":                                     "line 5: this row has more cells",
		lockersSheet + "FR-4,\"Doors,Must,\nFR-5,Lights,Must,\n":                            "line 5: a quotation mark",
		"ID,Requirement,Priority\nFR-1,,Must\nFR-2,,Could":                                  "no row under its header",
		lockersSheet + "FR-1,Lights,Must,\n":                                                "same id",
		"Feature: F\nScenario: A\n  Given a\n  Wen b":                                       "line 4: Gherkin does not allow “Wen b”",
		"Feature: F\nScenario:\n  Given a":                                                  "line 2: a scenario's test is found by its name",
		"Feature: F\nScenario: A\n  Given a\nScenario: A\n  Given b":                        "same id",
		"# language: xx\nFeature: F\nScenario: A\n  Given a":                                "Language not supported",
		"Feature: F\nScenario: A\n  Given " + strings.Repeat("a", maxGherkinLine):           "line 3: this line is too long",
	} {
		if _, err := Read([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, not %q", text, err, want)
		}
	}
}

func TestGherkin(t *testing.T) {
	s := mustRead(t, lockersFeature)
	mustEqual(t, "about", []string{string(s.Format), s.Document.Title, idsOf(s.Document)}, []string{"gherkin", "Lockers", "right-code right-code-twice after-days-days"})
	mustEqual(t, "detail", s.Document.Obligations[0].Detail, "Background:\n\n- Given a parcel in locker 4\n\nScenario:\n\n- When the code is typed\n- Then the door opens")
	mustEqual(t, "rows that must pass", s.Document.Obligations[2].Checks[0].Cases(), 2)
	german := mustRead(t, "# language: de\nFunktionalität: Fächer\n  Szenario: Tür öffnen\n    Wenn der Code stimmt\n")
	mustEqual(t, "German", idsOf(german.Document), "tür-öffnen")
	mustEqual(t, "questions on a mistyped keyword", len(mustRead(t, "Feature: F\nscenario: A\n  Given a\nScenario: B\n  Given b").Questions), 1)
}

func TestAScenarioIsCheckedByItsOwnCaseOnly(t *testing.T) {
	obligations := mustRead(t, lockersFeature).Document.Obligations
	for name, want := range map[string]string{
		"Right code": "right-code", "Lockers - Right code": "right-code", "TestFeatures/Right_code": "right-code",
		"test_right_code": "right-code", "RightCode": "right-code", "Right code twice": "right-code-twice",
		"Codes expire - After <days> days - Limits - #1.1: After 7 days": "after-days-days",
		"After 8 days -- @1.2 Limits":                                    "after-days-days",
		"test_after_days_days[7-opens]":                                  "after-days-days",
		"Right code thrice":                                              "", "Not Right code": "", "After 9 days": "", "test_right_code_fails": "",
	} {
		var got []string
		for _, o := range obligations {
			if glob.Any(o.Checks[0].Match, name) {
				got = append(got, o.ID)
			}
		}
		mustEqual(t, name, strings.Join(got, " "), want)
	}
}

func TestScenariosThatPytestNamesAlikeHaveACaseEach(t *testing.T) {
	both := mustRead(t, "Feature: F\nScenario: 2 days pass\n  Given a\nScenario: 9 days pass\n  Given b").Document.Obligations
	for name, want := range map[string][]bool{"test_days_pass": {true, false}, "test_days_pass_1": {false, true}} {
		mustEqual(t, name, []bool{glob.Any(both[0].Checks[0].Match, name), glob.Any(both[1].Checks[0].Match, name)}, want)
	}
}

func TestANewExampleMustPassAndAnAddedPatternStays(t *testing.T) {
	first, _ := versionOf(t, lockersFeature, nil)
	first.Obligations[2].Checks[0].Match = append(first.Obligations[2].Checks[0].Match, "expiry*")
	second, _ := versionOf(t, lockersFeature+"        | 9 | stays |\n", &first.Document)
	check := second.Obligations[2].Checks[0]
	mustEqual(t, "cases", check.Cases(), 3)
	mustEqual(t, "patterns", []bool{slices.Contains(check.Match, "expiry*"), slices.Contains(check.Match, "After 9 days")}, []bool{true, true})
}

func TestEveryWordOfADocumentIsInTheContract(t *testing.T) {
	for _, text := range []string{lockersBrief, lockersSheet, lockersFeature} {
		before, _ := versionOf(t, text, nil)
		for at := 1; at < len(text); at++ {
			if !latin(text[at-1]) || latin(text[at]) {
				continue
			}
			edited := text[:at] + "q" + text[at:]
			if _, err := Read([]byte(edited)); err != nil {
				continue // a keyword was broken, and the file is refused
			}
			after, _ := versionOf(t, edited, &before.Document)
			if after.Digest == before.Digest && !strings.HasPrefix(text[at:], ". A") {
				t.Errorf("no new version after a change to %q", text[max(at-20, 0):at])
			}
		}
	}
}

func FuzzDocuments(f *testing.F) {
	for _, seed := range []string{lockersBrief, lockersSheet, lockersFeature, lockersWordBody, "| a | Story |\n|-|-|\n| 1 | b |"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, data := range [][]byte{[]byte(text), wordFile(t, text)} {
			s, err := ReadRequest(data)
			if err != nil || !s.Format.Informal() && s.Format != Gherkin {
				continue
			}
			doc, _, err := s.Onto(nil)
			mustEqual(t, "the error", err, nil)
			once, err := Propose(doc)
			if err != nil {
				continue
			}
			doc, _, _ = s.Onto(&once.Document)
			again, err := Propose(doc)
			mustEqual(t, "read twice", err == nil && again.Digest == once.Digest, true)
		}
	})
}

func BenchmarkReadingDocuments(b *testing.B) {
	const words = "The locker keeps parcel %[1]d until the customer who ordered it has typed the right code%[2]s"
	// With this much more in each, 1,000 items come close to the largest text that is taken.
	more := strings.Repeat(" and has shut the door", 38)
	for name, shape := range map[string][2]string{
		"markdown": {"# Lockers\n\n", "- " + words + "\n"},
		"csv":      {"Requirement,Priority\n", words + ",Must\n"},
		"gherkin":  {"Feature: Lockers\n", "Scenario: Parcel %[1]d\n  Given " + words + "\n"},
		"word":     {"", wordItem(0, words)},
	} {
		b.Run(name, func(b *testing.B) {
			read := func(n int, more string) (seconds, held float64) {
				var text strings.Builder
				text.WriteString(shape[0])
				for i := range n {
					fmt.Fprintf(&text, shape[1], i, more)
				}
				data := []byte(text.String())
				if name == "word" {
					data = wordFile(b, text.String())
				}
				before, start := liveHeap(), time.Now()
				var s *Spec
				var err error
				for range 1000 / n { // so that both sizes run as long, and collect as much garbage
					s, err = Read(data)
				}
				seconds = time.Since(start).Seconds()
				held = (liveHeap() - before) / float64(text.Len())
				if err != nil || len(s.Document.Obligations) != n {
					b.Fatalf("%d items were misread: %v", n, err)
				}
				runtime.KeepAlive(data)
				runtime.KeepAlive(text.String())
				return seconds, held
			}
			var small, large, sizes []float64
			for b.Loop() {
				few, _ := read(100, "")
				many, held := read(1000, "")
				small, large, sizes = append(small, few), append(large, many), append(sizes, held)
			}
			growth := 10 * slices.Min(large) / slices.Min(small)
			b.ReportMetric(growth, "1000/100")
			b.ReportMetric(slices.Min(large)*1000, "ms/1000")
			b.ReportMetric(slices.Min(sizes), "held/size-of-short-items")
			_, held := read(1000, more)
			b.ReportMetric(held, "held/size")
			if held > 3 {
				b.Errorf("the largest text takes %.1f times its size", held)
			}
			if growth > 20 {
				b.Errorf("ten times the items took %.1f times as long", growth)
			}
		})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
