package spec

import (
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
)

// take notes that the document holds these blocks' words. Whatever no reader takes is kept as a section.
func (s *Spec) take(blocks ...block) {
	for _, b := range blocks {
		s.taken[b.line] = true
	}
}

// takeTitle takes the heading that names the file, unless it is a sentence: a title needs no accepting.
func (s *Spec) takeTitle(f *file) {
	if title := f.title(); title != "" && !sentence(title) {
		s.titleLine = lists.Find(f.outline(), func(b block) bool { return b.level > 0 }).line
	}
}

// formatHeading matches the slugs of the headings that only give a format its structure.
var formatHeading = lazyregexp.Regexp(`^(?:(?:(?:non-)?functional-|added-|modified-|removed-|renamed-)?requirements|` +
	`purpose|introduction|overview|summary|assumptions|out-of-scope|non-goals|user-scenarios(?:-testing)?|success-criteria|measurable-outcomes|` +
	`clarifications|bug-analysis|expected-behaviou?r(?:-correct)?|unchanged-behaviou?r(?:-regression-prevention)?)(?:-mandatory|-optional)?$`)

// sectionsOf returns what no reader has taken, each part under its heading. A heading with nothing left
// under it is kept too, unless it is the format's own.
func (s *Spec) sectionsOf(blocks []block) (sections []contract.Section) {
	var heading block
	var left []block
	closeSection := func() {
		ownHeading := heading.level == 0 || s.taken[heading.line] || formatHeading().MatchString(slug(heading.text))
		if len(left) > 0 || !ownHeading {
			sections = append(sections, contract.Section{Heading: headingWords(heading.text), Text: render(left)})
		}
		left = nil
	}
	for _, b := range blocks {
		_, inObligation := s.Lines[b.owner]
		switch {
		case inObligation:
		case b.line == s.titleLine:
			closeSection()
			heading = block{}
		case b.level > 0 && len(sections) < mostSections:
			closeSection()
			heading = b
		case !s.taken[b.line]:
			left = append(left, b)
		}
	}
	closeSection()
	return sections
}

// mostSections leaves room for those that readers add. Any more headings are text in the last section.
const mostSections = validate.MaxList - 10

// templateNote is what Spec Kit's template says of a heading, such as *(mandatory)*.
var templateNote = lazyregexp.Regexp(`\s*\*\((?:mandatory|optional|include if feature involves data)\)\*$`)

func headingWords(text string) string { return plain(templateNote().ReplaceAllString(text, "")) }

// keep adds a section that a reader has worded itself.
func (s *Spec) keep(heading, text string) {
	if text != "" {
		s.Document.Sections = append(s.Document.Sections, contract.Section{Heading: heading, Text: text})
	}
}

// keepRest adds what no reader has taken of some blocks.
func (s *Spec) keepRest(blocks []block) {
	s.Document.Sections = append(s.Document.Sections, s.sectionsOf(blocks)...)
}

// keepFields adds fields of YAML or JSON that nothing else holds. Their order does not matter.
func (s *Spec) keepFields(heading string, fields ...field) {
	var entries []string
	for _, f := range fields {
		if entry := f.entry(); entry != "" {
			entries = append(entries, "- "+entry)
		}
	}
	slices.Sort(entries)
	s.keep(heading, strings.Join(entries, "\n"))
}

const (
	frontMatter = "Front matter"
	otherFields = "Other fields"
)

// notes joins a change's sections into one, which is named after the requirements that it touches. So it
// replaces the notes of an earlier push of that change, and none of the spec's own sections.
func (s *Spec) notes() contract.Section {
	ids := lists.Map(s.Document.Obligations, func(o contract.Obligation) string { return o.ID })
	for _, gone := range s.Change.Removed {
		ids = append(ids, gone.ID)
	}
	for _, r := range s.Change.Renamed {
		ids = append(ids, r.To.ID)
	}
	var text strings.Builder
	for _, section := range s.Document.Sections {
		if section.Heading != "" {
			text.WriteString("**" + section.Heading + "**\n\n")
		}
		text.WriteString(section.Text + "\n\n")
	}
	return contract.Section{Heading: "Notes on the change to " + excerpt(strings.Join(validate.Set(ids), ", ")), Text: strings.TrimSpace(text.String())}
}

// withNotes returns a contract's sections once a change is applied.
func withNotes(sections []contract.Section, notes contract.Section) []contract.Section {
	at := slices.IndexFunc(sections, func(other contract.Section) bool { return other.Heading == notes.Heading })
	switch {
	case at < 0 && notes.Text == "":
		return sections
	case at < 0:
		return append(slices.Clone(sections), notes)
	case notes.Text == "":
		return slices.Concat(sections[:at], sections[at+1:])
	}
	return slices.Concat(sections[:at], []contract.Section{notes}, sections[at+1:])
}
