package spec

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"assent/internal/model/contract"
)

// label is the FR-001, or the like, that opens a requirement of Spec Kit, and the words after it.
type label struct {
	id, rest string
	form     form
	kind     kind
}

// form is how surely a label defines its requirement. Beside a surer one, it only refers to that.
type form int

const (
	inTable   form = iota + 1
	mentioned      // opens a sentence, with no colon or dash after it
	unmarked
	emphasised
)

const (
	bullets = "•◦▪●‣·–— \t"
	dashes  = "-‐‑–_"
)

// labelOf reads the label that opens a text, in any letter case.
func labelOf(text string) (label, bool) {
	l := label{form: unmarked}
	text = unticked(strings.TrimLeft(text, bullets))
	if row, ok := strings.CutPrefix(text, "|"); ok {
		text, l.form = strings.TrimRight(strings.TrimSpace(row), "| "), inTable
	}
	bare := strings.TrimLeft(text, "*_`[")
	opener := text[:len(text)-len(bare)]
	l.id, l.rest, l.kind = cutID(bare)
	if l.id == "" {
		return l, false
	}
	if mark := strings.Trim(opener, "`["); mark != "" {
		// The emphasis may take in a name as well.
		l.rest = strings.Replace(l.rest, mark, "", 1)
		if l.form == unmarked {
			l.form = emphasised
		}
	}
	l.rest = strings.TrimSpace(strings.TrimLeft(l.rest[:min(1, len(l.rest))], "`]") + l.rest[min(1, len(l.rest)):])
	after := strings.TrimLeft(l.rest, ":：.|–— ")
	after = strings.TrimPrefix(after, "- ")
	qualified := strings.HasPrefix(after, "(") && strings.Contains(after, "):")
	defines := l.form == emphasised || after != l.rest || qualified || after == "" || demands(after)
	if l.form != inTable && after == l.rest && !qualified && after != "" {
		l.form = mentioned
	}
	l.rest = after
	return l, defines && !strings.HasPrefix(after, ",")
}

// splitAtLabels finds the labels, and gives each a block of its own: lines with no bullet that
// Markdown knows, and a table's rows, are one paragraph to the parser.
func splitAtLabels(blocks []block) []block {
	out := make([]block, 0, len(blocks))
	var at place
	for _, b := range blocks {
		if b.level > 0 {
			at.enter(b)
		}
		if !b.fenced {
			b = b.split(&out, &at)
		}
		out = append(out, b)
	}
	return out
}

// split appends all of a block's parts but the last, which it returns.
func (b block) split(out *[]block, at *place) block {
	text, start, end, line := b.text, 0, 0, b.line
	for row := range strings.Lines(text) {
		l, found := at.labelIn(b, strings.TrimPrefix(strings.TrimSpace(row), "- "))
		if found && end > 0 && l.form != inTable && wraps(text[:end], row, l) {
			found = false
		}
		if end > 0 && (found || (b.label != nil && b.label.form == inTable)) {
			b.text = strings.TrimSpace(text[start:end])
			*out = append(*out, b)
			b.line, b.label, b.item, start = line, nil, b.depth > 0, end
		}
		if found {
			b.label = new(l)
		}
		end, line = end+len(row), line+1
	}
	b.text = strings.TrimSpace(text[start:])
	return b
}

// wraps reports whether a row that opens with a label only goes on with the sentence before it.
func wraps(before, row string, l label) bool {
	if l.form == mentioned {
		last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(before))
		return !demands(l.rest) && (unicode.IsLetter(last) || last == ',')
	}
	return l.form == unmarked && (l.rest == "" || strings.HasPrefix(row, l.id+"."))
}

// readLabelled makes an obligation of each label that no other obligation holds.
func (s *Spec) readLabelled(blocks []block) error {
	surest := map[string]form{}
	for _, b := range blocks {
		if b.label != nil && b.owner == "" {
			if b.level > 0 {
				b.label.form = emphasised
			}
			surest[b.label.id] = max(surest[b.label.id], b.label.form)
		}
	}
	for i, b := range blocks {
		if b.label == nil || (b.owner == "" && b.label.form == surest[b.label.id]) {
			continue
		}
		blocks[i].label = nil
		if b.owner == "" && b.label.form != inTable {
			s.Warnings = append(s.Warnings, fmt.Sprintf("Line %d was read as a remark on %s, which another line defines.", b.line, b.label.id))
		}
	}
	s.dropRepeated(blocks)
	for i, b := range blocks {
		if b.label == nil {
			continue
		}
		_, wrapped, _ := strings.Cut(b.text, "\n")
		statement, detail := oneLine(b.label.rest+" "+wrapped), claim(blocks[i:])
		if statement == "" && len(detail) > 0 {
			statement, detail = oneLine(detail[0].text), detail[1:]
		}
		if statement == "" {
			s.ask(Question{Text: "What does " + b.label.id + " require?", Why: "The file gives it no words.", Line: b.line})
			continue
		}
		o := contract.Obligation{ID: b.label.id, Statement: statement, Detail: render(detail), Origin: contract.FromSource}
		o.Strength = strength(o.Statement, o.Detail)
		if err := s.add(o, b.line); err != nil {
			return err
		}
	}
	return nil
}

// claim gives the label blocks[0] what stands under it, and returns that. A label among those blocks
// keeps its own.
func claim(blocks []block) []block {
	head := &blocks[0]
	head.owner = head.label.id
	var detail []block
	for i := 1; i < len(blocks) && head.label.form != inTable; i++ {
		b := &blocks[i]
		switch {
		case head.label.kind == story && b.level >= head.level && scenariosHeading().MatchString(b.text):
			b.owner = head.owner
			detail = append(detail, *b)
		case head.level > 0 && b.level > 0 && b.level <= head.level,
			head.level == 0 && b.level > 0,
			head.level == 0 && head.depth == 0 && b.depth == 0 && !b.fenced,
			head.depth > 0 && (b.depth < head.depth || (b.depth == head.depth && b.item)),
			b.label != nil && !b.item:
			return detail
		case b.label != nil:
			i += len(within(blocks[i:]))
		default:
			b.owner = head.owner
			detail = append(detail, *b)
		}
	}
	return detail
}
