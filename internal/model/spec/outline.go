package spec

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"assent/internal/base/lazyregexp"
)

// block is a heading, a paragraph or a piece of code. Comments are left out.
type block struct {
	// text keeps its line breaks and inline marks, but not its bullet, its #s or its fence.
	text string
	line int
	// level is a heading's, and 0 for anything else.
	level int
	// depth counts the list items around the block. item is set on the first block of one.
	depth  int
	item   bool
	fenced bool
	// label is set by splitAtLabels.
	label *label
	// owner is the id of the obligation that holds the block, or settled.
	owner string
}

// settled owns what a reader has understood, though it is in no obligation.
const settled = "-"

// outline returns the file's blocks in order. It is parsed once, and readers mark it as they go.
func (f *file) outline() []block {
	if f.blocks != nil {
		return f.blocks
	}
	o := outliner{source: []byte(spaced(f.body)), line: 1, blocks: make([]block, 0, strings.Count(f.body, "\n")/2)}
	// Inline marks stay as they were written, so only blocks are parsed.
	blocks := parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(shallow{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(commentsOnly{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
	o.walk(blocks.Parse(text.NewReader(o.source)), 0)
	f.blocks = o.blocks
	return f.blocks
}

// colourCode is what text that was copied from a terminal may hold. It would hide a label or a heading.
var colourCode = lazyregexp.Regexp(`\x1b\[[0-9;]*m`)

// spaced gives a heading or a bullet the plain space that Markdown wants after it. Without one, a
// requirement would pass for more of the one before.
func spaced(body string) string {
	body = strings.ReplaceAll(strings.ReplaceAll(body, "\u00a0", " "), "\u3000", " ")
	if strings.Contains(body, "\x1b") {
		body = colourCode().ReplaceAllString(body, "")
	}
	var out strings.Builder
	out.Grow(len(body))
	for line := range strings.Lines(body) {
		if words := strings.TrimLeft(line, "#"); words != line && !strings.HasPrefix(words, " ") && classify(words).role != other {
			line = line[:len(line)-len(words)] + " " + words
		}
		out.WriteString(line)
	}
	return out.String()
}

// commentsOnly keeps a tag such as <details> from hiding the Markdown under it.
type commentsOnly struct{ parser.BlockParser }

func (p commentsOnly) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(bytes.TrimSpace(line), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// shallow reads what is nested too deep as text, since the parser's work grows with the depth's square.
type shallow struct{ parser.BlockParser }

func (p shallow) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if len(context.OpenedBlocks()) > 32 {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

type outliner struct {
	source       []byte
	offset, line int
	item         bool // of the next block
	blocks       []block
}

func (o *outliner) walk(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.ListItem:
			o.item = true
			o.walk(node, depth+1)
			o.item = false
		case *ast.List, *ast.Blockquote:
			o.walk(node, depth)
		default:
			if node.Lines().Len() > 0 {
				o.leaf(node, depth)
			}
		}
	}
}

func (o *outliner) leaf(node ast.Node, depth int) {
	lines := node.Lines()
	start := max(o.offset, lines.At(0).Start)
	o.offset, o.line = start, o.line+bytes.Count(o.source[o.offset:start], []byte("\n"))
	b := block{text: string(lines.Value(o.source)), line: o.line, depth: depth, item: o.item}
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		b.fenced = true
	case *ast.HTMLBlock:
		if node.HasClosure() {
			b.text += string(node.ClosureLine.Value(o.source))
		}
	case *ast.Heading:
		// A sentence with a rule right under it was not meant as a heading.
		underlined := !bytes.HasSuffix(bytes.TrimRight(o.source[:start], " \t"), []byte("#"))
		if !underlined || (lines.Len() == 1 && !sentence(b.text)) {
			b.level = node.Level
		}
	}
	if !b.fenced {
		b.text = withoutComments(b.text)
		b.line += strings.Count(b.text[:len(b.text)-len(strings.TrimLeft(b.text, " \t\n"))], "\n")
		b.text = strings.TrimSpace(b.text)
	}
	if b.text != "" {
		o.blocks, o.item = append(o.blocks, b), false
	}
}

// title returns the first heading, if it is above all the others.
func (f *file) title() string {
	var first *block
	for i, b := range f.outline() {
		switch {
		case b.level == 0:
		case first == nil:
			first = &f.blocks[i]
		case b.level <= first.level && first.level > 1:
			return ""
		}
	}
	if first == nil {
		return ""
	}
	return plain(first.text)
}

// under returns what stands under the heading blocks[0], up to the next one of its level or above.
func under(blocks []block) []block {
	for i, b := range blocks[1:] {
		if b.level > 0 && b.level <= blocks[0].level {
			return blocks[1 : i+1]
		}
	}
	return blocks[1:]
}

// within returns the rest of the list item that blocks[0] opens.
func within(blocks []block) []block {
	for i, b := range blocks[1:] {
		if b.depth < blocks[0].depth || (b.depth == blocks[0].depth && (b.item || b.depth == 0)) {
			return blocks[1 : i+1]
		}
	}
	return blocks[1:]
}

// own gives blocks to an obligation, so that a MUST in them is not stray.
func own(blocks []block, id string) {
	for i := range blocks {
		blocks[i].owner = id
	}
}

// render writes blocks as text that is the same whatever their bullets, heading levels and wrapping.
func render(blocks []block) string {
	var out strings.Builder
	base := 0
	for i, b := range blocks {
		if i == 0 || b.depth < base {
			base = b.depth
		}
	}
	for i, b := range blocks {
		if i > 0 {
			out.WriteByte('\n')
			if !b.item {
				out.WriteByte('\n')
			}
		}
		switch {
		case b.fenced:
			out.WriteString("```\n" + strings.TrimRight(b.text, "\n") + "\n```")
		case b.item:
			out.WriteString(strings.Repeat("  ", max(0, b.depth-max(base, 1))))
			out.WriteString("- ")
			out.WriteString(oneLine(unticked(b.text)))
		case b.text[0] == '|':
			out.WriteString(b.text)
		default:
			out.WriteString(oneLine(b.text))
		}
	}
	return out.String()
}
