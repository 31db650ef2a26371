package evidence

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// reportJSON walks what a tool wrote. Unlike in Assent's own format, a null is an absent value, and a
// message may hold any bytes, since tools quote what they were given.
type reportJSON struct {
	*jsonDocument
}

func newReportJSON(data []byte) *reportJSON {
	return &reportJSON{jsonDocument: &jsonDocument{data: data, decoder: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true))}}
}

func (d *reportJSON) null() bool { return d.decoder.PeekKind() == 'n' }

// fields calls member for each key, which must read that key's value.
func (d *reportJSON) fields(member func(key string) error) error {
	if d.null() {
		return d.skip()
	}
	return d.object(member)
}

func (d *reportJSON) only(name string, read func() error) error {
	return d.fields(func(key string) error {
		if key == name {
			return read()
		}
		return d.skip()
	})
}

func (d *reportJSON) words(into *string) error {
	token, err := d.next()
	switch {
	case err != nil || token.Kind() == 'n':
		return err
	case token.Kind() != '"':
		return d.invalid("This must be text, in quotes.")
	}
	*into = plain(token.String())
	return nil
}

func (d *reportJSON) brief(into *string, limit int) error {
	err := d.words(into)
	if len(*into) > limit {
		*into = strings.Clone(shorten(*into, limit))
	}
	return err
}

func (d *reportJSON) whole(into *int) error {
	token, err := d.next()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	number, err := strconv.ParseFloat(token.String(), 64)
	*into = int(int32(number))
	if token.Kind() != '0' || err != nil || float64(*into) != number {
		return d.invalid("This must be a whole number.")
	}
	return nil
}

func (d *reportJSON) flag(into *bool) error {
	token, err := d.next()
	switch {
	case err != nil || token.Kind() == 'n':
		return err
	case token.Kind() != 't' && token.Kind() != 'f':
		return d.invalid("This must be true or false.")
	}
	*into = token.Bool()
	return nil
}

// endReport refuses anything after the document.
func (d *reportJSON) endReport() error {
	if rest := bytes.TrimLeft(d.data[d.decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return unreadable(lineAt(d.data, len(d.data)-len(rest)), "More text follows the JSON document. Have the tool write its report to a file of its own.")
	}
	return nil
}
