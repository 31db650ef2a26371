package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assent/internal/base/digest"
	"assent/internal/model/contract"
)

const storiesKit = `# Feature Specification: Lockers

**Status**: waits for legal
**Input**: User description: "Collect parcels at night"
**Owner**: the depot team

## User Scenarios & Testing *(mandatory)*

### User Story 1 - Collect a parcel (Priority: P1)

A customer comes after dark.

**Acceptance Scenarios**:

1. **Given** a parcel, **When** its code is typed, **Then** the door opens
2. **Given** a wrong code, **When** it is typed, **Then** nothing opens

### Edge Cases

- The power fails while open.

## Requirements

### Only for couriers

- **FR-001**: A locker MUST take a parcel.

| id | what it asks |
|---|---|
| AC-001 | The door shuts by itself. |

### Key Entities *(include if feature involves data)*

- **Locker**: a box with a door

## Clarifications

- Q: Which codes are used? → A: Six digits only.

## Assumptions

Lockers have mains power.

### About the weather

> It never freezes there.
`

const lockersBugfix = `# Bugfix Requirements Document

## Introduction

Doors stay shut at night. Customers complain about it.

### Current Behavior (Defect)

1.1 WHEN it is dark THEN the door stays shut

### Expected Behavior (Correct)

2.1 WHEN it is dark THEN the door SHALL open within
2.5 seconds at most
2.2 WHEN it opens THEN the lamp SHALL light

### Unchanged Behavior (Regression Prevention)

- 3.1 WHEN the code is wrong THEN the door SHALL CONTINUE TO stay shut
`

const firstTemplateKit = "# Feature Specification: Lockers\n### Primary User Story\nA customer comes late.\n### Acceptance Scenarios\n1. Given a code, then it opens\n" +
	"### Edge Cases\n- The lamp is out.\n## Requirements\n- FR-1: It MUST open at night.\n"

// signed is all that a requester accepts of a version.
func signed(p *contract.Proposal) string {
	doc := p.Document
	doc.Title = ""
	return digest.Of(doc)
}

// TestNoSentenceChangesUnseen rewords, and then deletes, each run of plain words in a spec of each format.
func TestNoSentenceChangesUnseen(t *testing.T) {
	const notes = "\nA loose remark stands here.\n\n## Further thoughts on doors\n\n- They are painted red.\n\n  And they are heavy.\n\n```\nsome example code\n```\n\n## Nobody may climb in\n"
	const front = "---\nnote: ask the depot first\n---\n"
	inFront := func(text string) string { return strings.Replace(text, "---\n", "---\nnote: ask the depot first\n", 1) }
	words := regexp.MustCompile(`\b[a-z]+ [a-z]+\b`)
	for name, text := range map[string]string{
		"Spec Kit":            front + storiesKit + notes,
		"Spec Kit's first":    firstTemplateKit,
		"a title that says":   "# Doors are never locked.\n\n- FR-1: It opens for all.",
		"OpenSpec":            front + lockersOpenSpec + "\n## Overview\n\nA second summary of it.\n" + notes,
		"an OpenSpec change":  front + "Why we do this.\n\n" + strings.ReplaceAll(lockersChange, "größe der fächer", "Fit") + "\n" + notes,
		"Kiro":                lockersKiro + "\n## Glossary\n\n- Locker: a box with a door\n" + notes,
		"Kiro's bugfix":       lockersBugfix + notes,
		"OpenProse":           inFront(parcelsProse) + "\n### Description\n\nIt lists the parcels.\n\n### Strategies\n\n- Look at the shelves first.\n" + notes,
		"OpenProse functions": prose("function", "### Requires\n- a thing to use\n### Returns\n´´´\nsome example code\n´´´\nAll of these:\n- ´a´: its own place\n## the little helper\n### Goal\nTo help out.\n### Returns\n- ´b´: a wild guess"),
		"a skill":             inFront(parcelsSkill) + "\n## Run like this\n\n```\nfind the parcel\n```\n" + notes,
		"a definition":        strings.Replace(parcelsDefinition, "{text:", "{source: a phone call, text:", 1) + "profile: for the night shift\nx-why: they asked for it\n",
		"a command contract":  strings.Replace(parcelsCommand, "{", `{"x-why": "they asked for it",`, 1),
	} {
		var before *contract.Document
		if mustRead(t, text).Change != nil {
			before = checkedLockers(t)
		}
		first, _ := versionOf(t, text, before)
		runs := words.FindAllStringIndex(text, -1)
		if len(runs) < 2 {
			t.Errorf("%s has no words to change", name)
		}
		for _, at := range runs {
			line := text[strings.LastIndex(text[:at[0]], "\n")+1 : at[1]]
			if strings.Contains(line, "include if") {
				continue // the template's note on a heading
			}
			for _, edit := range []string{"not " + text[at[0]:at[1]], "x"} {
				next, _ := versionOf(t, text[:at[0]]+edit+text[at[1]:], &first.Document)
				if signed(next) == signed(first) {
					t.Errorf("%s: nothing needs accepting after %q became %q", name, line, edit)
				}
			}
		}
		again, _ := versionOf(t, text, &first.Document)
		mustEqual(t, name+", pushed again", again.Digest, first.Digest)
	}
}

func TestStoriesAndSections(t *testing.T) {
	s := mustRead(t, storiesKit)
	mustEqual(t, "ids", idsOf(s.Document), "US-1 FR-001 AC-001")
	mustEqual(t, "the story", s.Document.Obligations[0], sourced("US-1", "Collect a parcel (Priority: P1)", "A customer comes after dark.\n\n**Acceptance Scenarios**:\n"+
		"- **Given** a parcel, **When** its code is typed, **Then** the door opens\n- **Given** a wrong code, **When** it is typed, **Then** nothing opens", contract.Must))
	mustEqual(t, "sections", s.Document.Sections, []contract.Section{
		{Text: "**Status**: waits for legal **Owner**: the depot team"},
		{Heading: "Edge Cases", Text: "- The power fails while open."},
		{Heading: "Only for couriers", Text: "| id | what it asks |\n|---|---|"},
		{Heading: "Key Entities", Text: "- **Locker**: a box with a door"},
		{Heading: "Clarifications", Text: "- Q: Which codes are used? → A: Six digits only."},
		{Heading: "About the weather", Text: "It never freezes there."},
	})
	mustEqual(t, "the first template's story", mustRead(t, firstTemplateKit).Document.Obligations[0],
		sourced("US-1", "A customer comes late.", "Acceptance Scenarios\n- Given a code, then it opens", contract.Must))
	many, _ := versionOf(t, "- FR-1: One.\n"+strings.Repeat("## A note\n", 2000), nil)
	mustEqual(t, "headings beyond the limit", strings.Count(fmt.Sprint(many.Sections), "A note"), 2000)
}

func TestKirosBugfix(t *testing.T) {
	s := mustRead(t, lockersBugfix)
	mustEqual(t, "what is read", fmt.Sprintf("%s %s %d", s.Format, idsOf(s.Document), len(s.Questions)), "kiro requirement-2-1 requirement-2-2 requirement-3-1 0")
	mustEqual(t, "a wrapped statement", s.Document.Obligations[0].Statement, "WHEN it is dark THEN the door SHALL open within 2.5 seconds at most")
	mustEqual(t, "the defect", s.Document.Sections, []contract.Section{{Heading: "Current Behavior (Defect)", Text: "1.1 WHEN it is dark THEN the door stays shut"}})
}

func TestATitleThatNamesNoFeatureGivesWay(t *testing.T) {
	for _, row := range [][4]string{
		{lockersKiro, ".kiro/specs/parcel-lockers/requirements.md", "", "Parcel lockers"},
		{lockersKiro, "night_doors.md", "Requirements Document", "Night doors"},
		{lockersKiro, "night_doors.md", "Our name", "Our name"},
		{lockersBugfix, "bugfix.md", "", "Doors stay shut at night"},
		{strings.Replace(lockersKiro, "Document", "Document: Doors", 1), "other.md", "Our name", "Doors"},
		{lockersKit, "other.md", "", "Parcel lockers"},
	} {
		s := mustRead(t, row[0])
		s.NameAfter(FeatureOf(row[1]))
		doc, _, err := s.Onto(&contract.Document{Title: row[2]})
		mustEqual(t, row[1], fmt.Sprint(doc.Title, err), row[3]+"<nil>")
	}
}

func TestWhatAPushDropsIsNamed(t *testing.T) {
	checked, err := Propose(*checkedLockers(t))
	mustEqual(t, "error", err, nil)
	stories, _ := versionOf(t, storiesKit, nil)
	for _, row := range []struct {
		was  *contract.Proposal
		text string
		want []string
	}{
		{checked, lockersOpenSpec, nil},
		{checked, "## RENAMED Requirements\n- FROM: Opening\n- TO: Unlocking", nil},
		{checked, "## MODIFIED Requirements\n### Requirement: Opening\nIt SHALL open.", []string{"The file drops a scenario of opening: “Right code”"}},
		{checked, strings.Replace(lockersOpenSpec, "Opening", "Unlocking", 1), []string{"The file drops opening, and with it the check door, which was added by hand."}},
		{stories, strings.Replace(storiesKit, "Story 1", "Story 2", 1), nil},
		{stories, strings.Replace(storiesKit, "nothing opens", "it opens", 1), []string{"The file drops a scenario of US-1: “Given a wrong code, When it is typed, Then nothing opens”"}},
	} {
		next, _ := versionOf(t, row.text, &row.was.Document)
		if got := Dropped(row.was.Definition, next.Definition); !slices.Equal(got, row.want) {
			t.Errorf("%.60q drops %q, want %q", row.text, got, row.want)
		}
	}
}
