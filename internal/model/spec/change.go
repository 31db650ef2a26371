package spec

import (
	"fmt"
	"strings"

	"assent/internal/base/problem"
)

func (c *Change) empty() bool { return c == nil || len(c.Removed)+len(c.Renamed) == 0 }

// referredTo reads a requirement's heading as a change quotes it. A bare name is not surely one.
func referredTo(text string, line int) (name Named, sure bool) {
	text = strings.Trim(text, "`*#\" ")
	if h := classify(text); h.isRequirement() {
		return Named{ID: h.id(), Name: strings.TrimSpace(h.number + " " + h.name), Line: line}, true
	}
	return Named{ID: slug(text), Name: text, Line: line}, false
}

// readRemoval reads a removal that is written as a list item, and not as a heading.
func (s *Spec) readRemoval(b *block) {
	first, _, saysMore := strings.Cut(b.text, "\n")
	if name, sure := referredTo(first, b.line); sure {
		s.Change.Removed, b.owner = append(s.Change.Removed, name), settled
		s.taken[b.line] = !saysMore
	} else if b.item && b.depth == 1 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("Line %d removes nothing. To remove a requirement, write \"Requirement:\" and its name.", b.line))
	}
}

func (s *Spec) readRenaming(b *block) error {
	line := b.line - 1
	for row := range strings.Lines(b.text) {
		line++
		word, rest, _ := strings.Cut(strings.TrimSpace(row), ":")
		last := len(s.Change.Renamed) - 1
		switch strings.ToLower(strings.Trim(word, "*_"+bullets)) {
		case "from":
			from, _ := referredTo(rest, line)
			s.Change.Renamed = append(s.Change.Renamed, Renaming{From: from})
		case "to":
			if last < 0 || s.Change.Renamed[last].To.ID != "" {
				return problem.Line(line, "this TO: has no FROM: before it")
			}
			s.Change.Renamed[last].To, _ = referredTo(rest, line)
		default:
			continue
		}
		if !strings.Contains(b.text, "\n") {
			b.owner = settled
			s.take(*b)
		}
	}
	return nil
}

// checkChange refuses a change that does two things to one name, since applying it again would
// then give something else.
func (s *Spec) checkChange() error {
	gone, arrives := map[string]int{}, map[string]int{}
	for _, name := range s.Change.Removed {
		if line, stays := s.Lines[name.ID]; stays {
			return twice(name, line)
		}
		gone[name.ID] = name.Line
	}
	for _, r := range s.Change.Renamed {
		if r.To.ID == "" {
			return problem.Line(r.From.Line, "this FROM: has no TO: after it")
		}
		if r.From.ID == r.To.ID {
			continue
		}
		if line := max(gone[r.From.ID], arrives[r.From.ID], s.Lines[r.From.ID]); line > 0 {
			return twice(r.From, line)
		}
		if line := max(gone[r.To.ID], arrives[r.To.ID]); line > 0 {
			return twice(r.To, line)
		}
		gone[r.From.ID], arrives[r.To.ID] = r.From.Line, r.To.Line
	}
	return nil
}

func twice(name Named, other int) error {
	return problem.Line(name.Line, "line %d does something else to %q; keep one of the two, or make two changes", other, name.Name)
}
