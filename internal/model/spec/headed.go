package spec

import (
	"cmp"
	"fmt"
	"strings"

	"assent/internal/model/contract"
)

func (s *Spec) readHeaded(blocks []block, heads []heading) error {
	var delta role
	deltaLevel, requirementLevel := 0, 0
	for i := 0; i < len(blocks); i++ {
		b, h := blocks[i], heads[i]
		switch {
		case h.isDelta():
			delta, deltaLevel, requirementLevel = h.role, b.level, 0
			if len(strings.Fields(b.text)) <= 2 {
				s.take(b)
			}
			s.Format, s.Change = OpenSpec, cmp.Or(s.Change, &Change{})
		case h.isRequirement():
			end := i + extent(blocks[i:], heads[i:])
			if err := s.readRequirement(blocks[i:end], heads[i:end], delta); err != nil {
				return err
			}
			i, requirementLevel = end-1, b.level
		case b.level > 0:
			if b.level <= deltaLevel {
				delta, deltaLevel = other, 0
			}
			if b.level == requirementLevel && b.label == nil {
				s.Warnings = append(s.Warnings, fmt.Sprintf("Line %d: %q stands among the requirements, but is not headed as one, so it is no obligation.", b.line, excerpt(b.text)))
			}
		case b.fenced:
		case delta == removed:
			s.readRemoval(&blocks[i])
		case delta == renames:
			if err := s.readRenaming(&blocks[i]); err != nil {
				return err
			}
		}
	}
	if s.Change == nil {
		return nil
	}
	return s.checkChange()
}

// extent counts the blocks of the requirement that blocks[0] heads. Its scenarios belong to it
// whatever their level.
func extent(blocks []block, heads []heading) int {
	for i := 1; i < len(blocks); i++ {
		level, h := blocks[i].level, heads[i]
		if h.isRequirement() || h.isDelta() || (level > 0 && level <= blocks[0].level && !h.isPart()) {
			return i
		}
	}
	return len(blocks)
}

func (s *Spec) readRequirement(blocks []block, heads []heading, delta role) error {
	h, line := heads[0], blocks[0].line
	name := Named{ID: h.id(), Name: cmp.Or(h.name, h.number), Line: line}
	if delta == removed {
		own(blocks, settled)
		s.take(blocks[0])
		s.Change.Removed = append(s.Change.Removed, name)
		return nil
	}
	if delta == modified {
		s.Change.Modified = append(s.Change.Modified, name)
	}
	own(blocks, name.ID)
	o := contract.Obligation{ID: name.ID, Origin: contract.FromSource, Strength: contract.Must}
	body := evened(blocks[1:], heads[1:])
	if len(body) > 0 && body[0].level == 0 && body[0].depth == 0 && !body[0].fenced {
		o.Statement, body = oneLine(body[0].text), body[1:]
	}
	o.Detail = render(body)
	if h.role == named {
		s.Format, o.Statement = OpenSpec, cmp.Or(o.Statement, h.name)
		o.Strength = strength(o.Statement, o.Detail)
		return s.add(o, line)
	}
	if s.Format != OpenSpec {
		s.Format = Kiro
	}
	o.Statement = kiroStatement(h, o.Statement)
	return s.add(o, line)
}

func (h heading) id() string {
	if h.role == numbered {
		return slug("requirement " + h.number)
	}
	return slug(h.name)
}

// kiroStatement is the requirement's name and its user story, or whichever it has.
func kiroStatement(h heading, story string) string {
	if rest, ok := cutWord(story, []string{"user story", "objective"}); ok && strings.HasPrefix(rest, ":") {
		story = strings.TrimSpace(rest[1:])
	}
	if h.name != "" && story != "" {
		return h.name + ": " + story
	}
	return cmp.Or(story, h.name, "Requirement "+h.number)
}

// evened writes the format's keywords one way, however they were typed.
func evened(blocks []block, heads []heading) []block {
	out := make([]block, 0, len(blocks))
	for i, b := range blocks {
		switch {
		case b.fenced:
		case heads[i].role == criteria:
			b.text = "Acceptance criteria:"
		case heads[i].role == scenario:
			b.text = "Scenario: " + heads[i].name
		default:
			b.text = unbolded(b.text)
			if strings.EqualFold(strings.TrimRight(b.text, ":"), "acceptance criteria") {
				b.text, b.level = "Acceptance criteria:", 1
			} else if b.depth == 0 && strings.HasPrefix(b.text, "•") {
				out = append(out, dotted(b)...)
				continue
			}
		}
		out = append(out, b)
	}
	return out
}

// dotted reads a paragraph whose lines start with •, as a word processor writes a list.
func dotted(b block) []block {
	var items []block
	for text := range strings.SplitSeq("\n"+b.text, "\n•") {
		text = strings.TrimSpace(text)
		if text != "" {
			items = append(items, block{text: unbolded(text), depth: 1, item: true})
		}
	}
	return items
}
