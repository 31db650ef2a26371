package document

import (
	"bytes"
	"errors"
	"io"
	"sort"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
)

const (
	tagString = "!!str"
	tagInt    = "!!int"
	tagFloat  = "!!float"
	tagBool   = "!!bool"
	tagNull   = "!!null"
	tagMerge  = "!!merge"
)

var yamlError = lazyregexp.Regexp(`(?s)^yaml: (?:line (\d+): )?(.*)$`)

func tooDeep(line int) error {
	return problem.Line(line, "a document may be nested at most %d levels deep", MaxDepth)
}

func parseYAML(text string) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var next yaml.Node
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, problem.Line(1, "the document is empty")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, yamlProblem(text, err)
		case next.Content[0].ShortTag() == tagNull:
			// A stray `---` opens an empty document, which says nothing.
		case root != nil:
			return nil, problem.Line(next.Line, "a second document starts here; keep one in each file")
		default:
			root = next.Content[0]
		}
	}
}

func yamlProblem(text string, err error) error {
	match := yamlError().FindStringSubmatch(err.Error())
	if match == nil {
		return problem.New(problem.Invalid, "this is not valid YAML: %v", err)
	}
	if strings.Contains(match[2], "exceeded max depth") {
		return tooDeep(0)
	}
	line, _ := strconv.Atoi(match[1])
	if len(text) <= maxSearched {
		line = faultyLine(text, err)
	}
	if slip, at := yamlSlip(text, line); slip != "" {
		return problem.Line(at, "this is not valid YAML. %s", slip)
	}
	return problem.Line(line, "this is not valid YAML: %s. Indent with spaces, and put quotes "+
		"around text that holds a colon or starts with * or another sign", match[2])
}

// maxSearched bounds the texts that faultyLine reads a dozen times over.
const maxSearched = 128 << 10

// faultyLine returns the line of a syntax error: the first by which the text fails as the whole does.
//
// Every other line number comes from the parser's nodes. But yaml.v3 gives no line for some syntax errors,
// and for bad indentation the one above the start of the block. yaml.v4 has the right lines, but reads
// some valid documents differently, such as [TestA:] and [-], and stored documents must read as they did.
func faultyLine(text string, fault error) int {
	lines := strings.SplitAfter(text, "\n")
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines[:last+1], "")))
		for {
			if err := decoder.Decode(new(yaml.Node)); err != nil {
				return err.Error() == fault.Error()
			}
		}
	})
}

// jsonParser gives JSON the same tree as YAML. The YAML library refuses some valid JSON, such as
// escaped surrogate pairs.
type jsonParser struct {
	*jsontext.Decoder
	text    string
	counted int
	line    int
}

// NewJSONDecoder returns a decoder that lets a repeated name through, for the caller to refuse by its
// field, and reads half a surrogate pair as U+FFFD.
func NewJSONDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// notJSON words a decoder's error without its offset.
func notJSON(err error) string {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = syntax.Err
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return "this is not valid JSON: " + err.Error()
}

func parseJSON(text string) (*yaml.Node, error) {
	p := jsonParser{Decoder: NewJSONDecoder([]byte(text)), text: text, line: 1}
	root, err := p.node()
	if err != nil {
		return nil, err
	}
	if rest := strings.TrimLeft(text[p.InputOffset():], " \t\r\n"); rest != "" {
		return nil, problem.Line(p.lineAt(len(text)-len(rest)), "this is not valid JSON: something follows its end")
	}
	return root, nil
}

// lineAt counts on from the last offset that it was given.
func (p *jsonParser) lineAt(offset int) int {
	offset = max(offset, p.counted)
	p.line += strings.Count(p.text[p.counted:offset], "\n")
	p.counted = offset
	return p.line
}

// node reads a value. It returns nil at the end of a list or an object.
func (p *jsonParser) node() (*yaml.Node, error) {
	token, err := p.ReadToken()
	if err != nil {
		offset := len(p.text)
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset = int(syntax.ByteOffset)
		}
		if slip := Slip(p.text[offset:]); slip != "" {
			return nil, problem.Line(p.lineAt(offset), "this is not valid JSON. %s", slip)
		}
		return nil, problem.Line(p.lineAt(offset), "%s", notJSON(err))
	}
	line := p.lineAt(int(p.InputOffset()))
	if kind := token.Kind(); kind == ']' || kind == '}' {
		return nil, nil
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: line, Value: token.String()}
	switch token.Kind() {
	case '"':
		node.Tag = tagString
		if strings.ContainsAny(node.Value, "\n\r\t\u0085\u2028\u2029") || node.Value == "<<" {
			node.Style = yaml.DoubleQuotedStyle // keeps every kind of white space, and is never a merge
		}
	case 't', 'f':
		node.Tag = tagBool
	case '0':
		node.Tag = tagInt
		if strings.ContainsAny(node.Value, ".eE") {
			node.Tag = tagFloat
		}
	case 'n':
		node.Tag = tagNull
	case '[':
		*node = yaml.Node{Kind: yaml.SequenceNode, Line: line}
		return p.children(node)
	case '{':
		*node = yaml.Node{Kind: yaml.MappingNode, Line: line}
		return p.children(node)
	default:
		return nil, nil
	}
	return node, nil
}

func (p *jsonParser) children(parent *yaml.Node) (*yaml.Node, error) {
	if p.StackDepth() > MaxDepth {
		return nil, tooDeep(parent.Line)
	}
	for {
		child, err := p.node()
		if child == nil || err != nil {
			return parent, err
		}
		parent.Content = append(parent.Content, child)
	}
}
