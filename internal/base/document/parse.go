package document

import (
	"encoding/json"
	"errors"
	"io"
	"sort"
	"strconv"
	"strings"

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
	return problem.Line(line, "this is not valid YAML: %s. Indent with spaces, and put quotes "+
		"around text that holds a colon or starts with * or another sign", match[2])
}

// maxSearched bounds the texts that faultyLine reads a dozen times over.
const maxSearched = 128 << 10

// faultyLine returns the first line by which the text fails as the whole does. The YAML library
// names no line for some faults, and for bad indentation the one above the start of the block.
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
	*json.Decoder
	text    string
	counted int
	line    int
}

func parseJSON(text string) (*yaml.Node, error) {
	p := jsonParser{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	p.UseNumber()
	root, err := p.node(1)
	if err != nil {
		return nil, err
	}
	if _, err := p.Token(); !errors.Is(err, io.EOF) {
		return nil, problem.Line(p.here(), "this is not valid JSON: something follows its end")
	}
	return root, nil
}

func (p *jsonParser) here() int {
	offset := int(p.InputOffset())
	p.line += strings.Count(p.text[p.counted:offset], "\n")
	p.counted = offset
	return p.line
}

func (p *jsonParser) token() (json.Token, error) {
	token, err := p.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, problem.Line(p.here(), "this is not valid JSON: %v", err)
	}
	return token, nil
}

func (p *jsonParser) node(depth int) (*yaml.Node, error) {
	token, err := p.token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.here()}
	switch value := token.(type) {
	case string:
		node.Tag, node.Value = tagString, value
		if strings.ContainsAny(value, "\n\r\t\u0085\u2028\u2029") || value == "<<" {
			node.Style = yaml.DoubleQuotedStyle // keeps every kind of white space, and is never a merge
		}
	case bool:
		node.Tag, node.Value = tagBool, strconv.FormatBool(value)
	case json.Number:
		node.Tag, node.Value = tagInt, value.String()
		if strings.ContainsAny(node.Value, ".eE") {
			node.Tag = tagFloat
		}
	case json.Delim:
		return node, p.children(node, value, depth)
	default:
		node.Tag, node.Value = tagNull, "null"
	}
	return node, nil
}

func (p *jsonParser) children(node *yaml.Node, open json.Delim, depth int) error {
	if depth > MaxDepth {
		return tooDeep(node.Line)
	}
	node.Kind = yaml.SequenceNode
	if open == '{' {
		node.Kind = yaml.MappingNode
	}
	for p.More() {
		child, err := p.node(depth + 1)
		if err != nil {
			return err
		}
		node.Content = append(node.Content, child)
	}
	_, err := p.token()
	return err
}
