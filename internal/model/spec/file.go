package spec

import (
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/model/contract"
)

// file is a text that each reader is offered in turn.
type file struct {
	// text has no byte-order mark, and its lines end in \n.
	text string
	// front is the YAML front matter, which starts on frontLine. body is the text with those lines blank.
	front, body string
	frontLine   int
	blocks      []block
}

var (
	frontOpens  = lazyregexp.Regexp(`\A\s*(?:#[^\n]*\n\s*|(?s:<!--.*?-->)\s*)?(---[ \t]*\n)(?:[ \t]*(?:#[^\n]*)?\n)*["']?[\w-]+["']?:\s`)
	frontCloses = lazyregexp.Regexp(`(?m)^(?:---|\.\.\.)[ \t]*$`)
	ownWord     = lazyregexp.Regexp(`(?i)\b(?:title|intent|risk|obligations|statement)\b`)
	ownField    = lazyregexp.Regexp(`^["']?(?:title|intent|risk|obligations)["']?[ \t]*:`)
)

func open(data []byte) (*file, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	f := &file{text: text, body: text}
	if opens := frontOpens().FindStringSubmatchIndex(text); opens != nil {
		from := opens[3]
		if closes := frontCloses().FindStringIndex(text[from:]); closes != nil {
			f.front, f.frontLine = text[from:from+closes[0]], 1+strings.Count(text[:from], "\n")
			f.body = text[:opens[2]] + strings.Repeat("\n", 1+strings.Count(f.front, "\n")) + text[from+closes[1]:]
		}
	}
	return f, nil
}

// readOwn takes what opens as YAML or JSON, so that a fault in it is named with its line.
func readOwn(f *file) (*Spec, error) {
	if !f.isData() {
		return nil, nil
	}
	own, err := contract.Parse([]byte(f.text))
	if err != nil && !ownWord().MatchString(f.text) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &Spec{Format: Assent, Document: own.Document, Own: own, Warnings: own.Warnings()}, nil
}

var dataOpens = lazyregexp.Regexp(`^(?:[{%]|["']?[a-z][\w-]*["']?[ \t]*:(?:\s|$))`)

// isData reports whether the file is YAML or JSON, to which a Markdown heading is only a comment.
func (f *file) isData() bool {
	if f.front != "" && strings.TrimSpace(f.body) != "" && !f.onlyComments() {
		return false
	}
	first := true
	for line := range strings.Lines(f.text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line == "---":
		case line[0] == '#':
			if !first && strings.HasPrefix(line, "##") {
				return false
			}
		case first && (line[0] == '{' || ownField().MatchString(line)):
			return true
		case first && !dataOpens().MatchString(line):
			return false
		case ownField().MatchString(line):
			return true
		default:
			first = false
		}
	}
	return !first
}

func (f *file) onlyComments() bool {
	for line := range strings.Lines(f.body) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}
