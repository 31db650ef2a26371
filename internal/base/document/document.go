// Package document reads YAML and JSON into Go types strictly: whatever is unknown, repeated or of
// the wrong kind is refused, by field and line. Fields are known by their `json` tags.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"assent/internal/base/problem"
	"assent/internal/base/text"
)

// The limits on a contract, policy, form or request body.
const (
	MaxBytes = 1 << 20
	MaxDepth = 64
)

// Source is a document as its author wrote it.
type Source struct {
	JSON   json.RawMessage
	Extras map[string]json.RawMessage // the `x-` fields, by path
	text   string
	isJSON bool
	want   reflect.Type
}

// TooLarge is the refusal of input past MaxBytes.
func TooLarge() error {
	return problem.New(problem.TooLarge, "A contract, policy or form may be at most 1 MiB.")
}

// Text turns a file's bytes into text, honouring a byte-order mark.
func Text(data []byte) (string, error) {
	if len(data) > MaxBytes {
		return "", TooLarge()
	}
	text, err := TextOfAnySize(data)
	if len(text) > MaxBytes { // UTF-16 can grow
		return "", TooLarge()
	}
	return text, err
}

// TextOfAnySize is Text for a caller that has a limit of its own.
func TextOfAnySize(data []byte) (string, error) {
	data = text.Decode(data)
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", problem.Line(number, "this is not UTF-8 text, or holds a NUL character; save it as UTF-8")
		}
	}
	return strings.TrimLeft(string(data), text.BOM), nil
}

// Decode reads a YAML or JSON document.
func Decode[T any](data []byte, into *T) (*Source, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	if json.Valid([]byte(text)) {
		return decodeJSON(text, into)
	}
	root, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	return decode(root, &Source{text: text}, into)
}

// DecodeJSON reads a document that must be JSON.
func DecodeJSON[T any](data []byte, into *T) error {
	text, err := Text(data)
	if err == nil {
		_, err = decodeJSON(text, into)
	}
	return err
}

func decodeJSON[T any](text string, into *T) (*Source, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	return decode(root, &Source{text: text, isJSON: true}, into)
}

func decode[T any](root *yaml.Node, source *Source, into *T) (*Source, error) {
	source.want, source.Extras = reflect.TypeFor[T](), map[string]json.RawMessage{}
	w := walker{extras: source.Extras, typed: source.isJSON}
	w.out.Grow(len(source.text))
	if err := w.value(root, source.want, place{}); err != nil {
		return nil, source.Locate(err)
	}
	source.JSON = w.out.Bytes()
	if err := json.Unmarshal(source.JSON, into); err != nil {
		return nil, fmt.Errorf("decoding a checked document: %w", err)
	}
	return source, nil
}

// Locate adds the line to a refusal that names a field, or the line of the nearest field around it.
func (s *Source) Locate(err error) error {
	refusal, ok := errors.AsType[*problem.Error](err)
	if !ok {
		return err
	}
	lines := s.lines()
	for path := refusal.Field; refusal.Line == 0; {
		refusal.Line = lines[path]
		if path == "" {
			break
		}
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	return refusal
}

// lines reads the document again, and returns the line of each field up to its first fault. Only a refusal needs them.
func (s *Source) lines() map[string]int {
	parse := parseYAML
	if s.isJSON {
		parse = parseJSON
	}
	root, err := parse(s.text)
	if err != nil {
		return nil
	}
	w := walker{extras: map[string]json.RawMessage{}, lines: map[string]int{}, typed: s.isJSON}
	_ = w.value(root, s.want, place{}) // the first reading has reported any fault
	return w.lines
}

// maxRewritten bounds the JSON that is rewritten, as the YAML encoder takes a kilobyte for each value.
const maxRewritten = 128 << 10

// YAML returns the author's own text, comments and all, or the JSON rewritten as YAML. Either
// reads back as the same document, so JSON that is large, or would outgrow MaxBytes, stays as it is.
func (s *Source) YAML() (string, error) {
	if !s.isJSON || len(s.JSON) > maxRewritten {
		return s.text, nil
	}
	root, err := parseJSON(string(s.JSON))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(root), encoder.Close()); err != nil {
		return "", err
	}
	if out.Len() > MaxBytes {
		return s.text, nil
	}
	return out.String(), nil
}
