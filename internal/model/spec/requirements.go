package spec

import (
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/model/contract"
)

// readRequirements reads the formats that list requirements in Markdown. People mix them, so a
// labelled requirement beside headed ones is an obligation too.
func readRequirements(f *file) (*Spec, error) {
	blocks := splitAtLabels(f.outline())
	title, isFeature := cutFeature(f.title())
	s := newSpec(SpecKit, title)
	labelled := labelledAs(blocks, standard) > 0
	if !isFeature || !labelled {
		if err := s.readHeaded(blocks, headings(blocks, !labelled)); err != nil {
			return nil, err
		}
	}
	// One label of an unknown kind, such as a ticket's number, does not make a file a spec.
	if !isFeature && len(s.Lines) == 0 && s.Change.empty() && labelledAs(blocks, standard, common, story, behaviour) == 0 && labelledAs(blocks, unknown) < 2 {
		return nil, nil
	}
	if s.Format == SpecKit && !labelled && labelledAs(blocks, behaviour) > 0 {
		s.Format = Kiro
	}
	if err := s.readLabelled(blocks); err != nil {
		return nil, err
	}
	if len(s.Document.Obligations) == 0 && s.Change.empty() {
		return nil, nil
	}
	s.readTerms(blocks)
	s.nameFeature()
	s.takeTitle(f)
	s.askMarkers(blocks)
	s.askStrays(blocks)
	if f.front != "" {
		front := []block{{text: f.front, line: f.frontLine}}
		s.askMarkers(front)
		s.askStrays(front)
		s.keep(frontMatter, render([]block{{text: f.front, fenced: true}}))
	}
	s.keepRest(withoutInput(blocks, s.Document.Intent))
	s.askUnclosed(f)
	slices.SortStableFunc(s.Questions, func(a, b Question) int { return a.Line - b.Line })
	return s, nil
}

// cutFeature drops the words that open Spec Kit's titles, and a title that is a part of the format.
func cutFeature(title string) (string, bool) {
	if kind, name, ok := strings.Cut(title, ":"); ok && strings.EqualFold(kind, "feature specification") {
		return strings.TrimSpace(name), true
	}
	if l, labelled := labelOf(title); labelled && l.kind != unknown || classify(title).role != other {
		return "", false
	}
	return title, false
}

// strength is should only if the words say so, and demand nothing besides.
func strength(statement, detail string) contract.Strength {
	if !hasWord(statement, "SHOULD") && !hasWord(statement, "MAY") {
		return contract.Must
	}
	if all := strings.ToUpper(statement + " " + detail); demands(all) || hasWord(all, "REQUIRED") {
		return contract.Must
	}
	return contract.Should
}

var inputLine = lazyregexp.Regexp(`(?is)(?:^|\n)[*_]*input[*_]*:[*_]*\s*(?:user description:\s*)?(.+?)(?:\n\*\*|$)`)

// readTerms takes what the spec says around its requirements. A change leaves the terms alone.
func (s *Spec) readTerms(blocks []block) {
	if s.Change != nil {
		return
	}
	terms := &s.Document.Terms
	if s.Format == SpecKit {
		// The format has sections for these, so a file without them has none.
		terms.Assumptions, terms.NonGoals = []contract.Assumption{}, []string{}
	}
	sections := 0
	for i, b := range blocks {
		if b.level == 0 {
			if sections <= 1 && b.owner == "" && !b.fenced && terms.Intent == "" {
				if input := inputLine().FindStringSubmatch(b.text); input != nil {
					terms.Intent = inputWords(input[1])
				}
			}
			continue
		}
		sections++
		if b.owner != "" {
			continue
		}
		name, _, _ := strings.Cut(b.text, "(")
		switch slug(strings.TrimLeft(name, "0123456789. ")) {
		case "purpose", "introduction", "overview", "summary":
			if terms.Intent == "" {
				terms.Intent = render(opening(blocks[i+1:]))
				s.take(opening(blocks[i+1:])...)
			}
		case "assumptions":
			for _, point := range points(opening(blocks[i+1:])) {
				terms.Assumptions = append(terms.Assumptions, contract.Assumption{Statement: point, Origin: contract.FromSource})
			}
			s.take(opening(blocks[i+1:])...)
		case "out-of-scope", "non-goals":
			terms.NonGoals = append(terms.NonGoals, points(opening(blocks[i+1:]))...)
			s.take(opening(blocks[i+1:])...)
		}
	}
}

func inputWords(text string) string { return strings.Trim(oneLine(text), `"`) }

// withoutInput cuts Spec Kit's Input, which is the intent, out of the paragraph that it shares with other lines.
func withoutInput(blocks []block, intent string) []block {
	for i, b := range blocks {
		if b.level > 0 || b.owner != "" || b.fenced {
			continue
		}
		at := inputLine().FindStringSubmatchIndex(b.text)
		if at == nil || inputWords(b.text[at[2]:at[3]]) != intent {
			continue
		}
		blocks[i].text = strings.TrimSpace(b.text[:at[0]] + b.text[at[3]:])
		if blocks[i].text == "" {
			return slices.Delete(blocks, i, i+1)
		}
		break
	}
	return blocks
}

// opening returns the blocks before the first heading or requirement.
func opening(blocks []block) []block {
	if end := slices.IndexFunc(blocks, func(b block) bool { return b.level > 0 || b.owner != "" }); end >= 0 {
		return blocks[:end]
	}
	return blocks
}

// points returns each paragraph, and each list item with what it holds.
func points(blocks []block) []string {
	var all []string
	for i := 0; i < len(blocks); {
		first := blocks[i]
		var rest []block
		if first.item {
			rest = within(blocks[i:])
		}
		all = append(all, strings.TrimSpace(oneLine(unticked(first.text))+"\n"+render(rest)))
		i += 1 + len(rest)
	}
	return all
}

// unbolded drops the emphasis from a block's opening words, such as **WHEN**.
func unbolded(text string) string {
	if rest, bold := strings.CutPrefix(text, "**"); bold {
		if words, after, closed := strings.Cut(rest, "**"); closed && strings.TrimSpace(words) != "" && words[0] != '/' {
			return words + after
		}
	}
	return text
}
