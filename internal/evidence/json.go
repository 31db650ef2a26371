package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"assent/internal/base/document"
	"assent/internal/base/problem"
)

// jsonDocument walks JSON value by value, so that it stops at the first fault and can name its field and line.
// It is built on jsontext because encoding/json lets a repeated key or invalid UTF-8 through.
type jsonDocument struct {
	data    []byte
	decoder *jsontext.Decoder
	entries int
}

func newJSONDocument(data []byte) *jsonDocument {
	return &jsonDocument{data: data, decoder: jsontext.NewDecoder(bytes.NewBuffer(data))}
}

// object calls member for each key, which must read that key's value.
func (d *jsonDocument) object(member func(key string) error) error {
	return d.each('{', '}', "This must be an object, in { }.", func() error {
		key, err := d.next()
		if err != nil {
			return err
		}
		return member(key.String())
	})
}

// list calls item for each item, which must read it. A null is an empty list.
func (d *jsonDocument) list(item func() error) error {
	if d.decoder.PeekKind() == 'n' {
		return d.skip()
	}
	return d.each('[', ']', "This must be a list, in [ ]. "+knownFormats, item)
}

func (d *jsonDocument) each(opening, closing jsontext.Kind, otherwise string, read func() error) error {
	token, err := d.next()
	if err != nil {
		return err
	}
	if token.Kind() != opening {
		return d.invalid("%s", otherwise)
	}
	for d.decoder.PeekKind() != closing {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = d.next()
	return err
}

// text reads a string, as plain text. A null is the empty string.
func (d *jsonDocument) text() (string, error) {
	token, err := d.next()
	switch {
	case err != nil || token.Kind() == 'n':
		return "", err
	case token.Kind() != '"':
		return "", d.invalid("This must be text, in quotes.")
	}
	text := token.String()
	if strings.ContainsRune(text, 0) {
		return "", d.invalid("Text may not contain a NUL character. Remove it.")
	}
	return plain(text), nil
}

// skip reads past one value of any kind.
func (d *jsonDocument) skip() error {
	depth := d.decoder.StackDepth()
	for {
		if _, err := d.next(); err != nil || d.decoder.StackDepth() <= depth {
			return err
		}
	}
}

// end refuses anything after the document.
func (d *jsonDocument) end() error {
	if rest := bytes.TrimLeft(d.data[d.decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return unreadable(lineAt(d.data, len(d.data)-len(rest)), "More text follows the JSON document. Put all results in one list.")
	}
	return nil
}

func (d *jsonDocument) next() (jsontext.Token, error) {
	token, err := d.decoder.ReadToken()
	if err != nil {
		return token, d.malformed(err)
	}
	if d.decoder.StackDepth() > maxDepth {
		return token, tooDeep(d.line())
	}
	if tooWide(d.decoder) {
		return token, tooMany()
	}
	return token, nil
}

func (d *jsonDocument) malformed(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return unreadable(lineAt(d.data, len(d.data)), "The JSON is cut off here. Check that the tool finished writing it.")
	}
	refusal := unreadable(lineAt(d.data, int(syntax.ByteOffset)), "The JSON is not well formed: %s.", shorten(plain(syntax.Err.Error()), 200))
	rest := d.data[min(int(syntax.ByteOffset), len(d.data)):]
	if slip := document.Slip(string(rest[:min(len(rest), headBytes)])); slip != "" {
		refusal.Message = "The JSON is not well formed. " + slip + " " + knownFormats
	}
	if errors.Is(err, jsontext.ErrDuplicateName) {
		refusal.Message = "This field is given twice. Keep one."
	}
	refusal.Field = fieldPath(syntax.JSONPointer)
	return refusal
}

// invalid refuses the key or value that was just read.
func (d *jsonDocument) invalid(format string, args ...any) *problem.Error {
	refusal := problem.Field(d.field(), format, args...)
	refusal.Line = d.line()
	return refusal
}

// missing refuses the object that was just read, for lack of a key.
func (d *jsonDocument) missing(key string) error {
	refusal := d.invalid("This field is required.")
	refusal.Field += "." + key
	return refusal
}

func (d *jsonDocument) line() int { return lineAt(d.data, int(d.decoder.InputOffset())) }

func (d *jsonDocument) field() string { return fieldPath(d.decoder.StackPointer()) }

// fieldPath writes /results/0/url as results[0].url.
func fieldPath(pointer jsontext.Pointer) string {
	var path strings.Builder
	for step := range pointer.Tokens() {
		if index, err := strconv.Atoi(step); err == nil {
			fmt.Fprintf(&path, "[%d]", index)
		} else {
			path.WriteString("." + shorten(plain(step), 60))
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
