package handlers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"
	"github.com/go-playground/form/v4"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

// input is a request, taken apart but not yet bound to an operation's type.
type input struct {
	path, query url.Values
	form        url.Values // a form's fields
	json        []byte     // or an API call's body
	file        io.Reader
	report      io.Reader // a report's body, which is too large to read before the request has a slot
}

// fieldName is what the decoder can take: name, name[key] or name[0].name.
var fieldName = lazyregexp.Regexp(`^[^\[\]]*(\[[^\[\]]+\](\.[^\[\]]+)?)?$`)

var (
	pathDecoder  = newDecoder("path")
	queryDecoder = newDecoder("query")
	formDecoder  = newDecoder("json")
)

func newDecoder(tag string) *form.Decoder {
	decoder := form.NewDecoder()
	decoder.SetMaxArraySize(validate.MaxList + 1)
	decoder.RegisterTagNameFunc(func(field reflect.StructField) string {
		if field.Anonymous {
			return field.Name
		}
		return cmp.Or(tagName(field, tag), "-")
	})
	decoder.RegisterCustomTypeFunc(func(values []string) (any, error) { return api.TextDocument(values[0]), nil }, api.Document{})
	decoder.RegisterCustomTypeFunc(func(values []string) (any, error) { return parseJSON([]byte(values[0])) }, json.RawMessage{})
	decoder.RegisterCustomTypeFunc(func(values []string) (any, error) { return splitNames(values), nil }, api.Names{})
	decoder.RegisterCustomTypeFunc(func(values []string) (any, error) { return parseTime(values[0]) }, time.Time{})
	return decoder
}

func splitNames(values []string) (names api.Names) {
	for name := range strings.FieldsFuncSeq(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == '\n' }) {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// parseTime reads what a browser's date and time inputs send, as UTC.
func parseTime(text string) (t time.Time, err error) {
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if t, err = time.Parse(layout, text); err == nil {
			break
		}
	}
	return t, err
}

func decode[In any](from input, in *In) error {
	if len(bytes.TrimSpace(from.json)) > 0 {
		if err := decodeBody(from.json, in); err != nil {
			return err
		}
		if spec, ok := any(in).(interface{ SetParameters(json.RawMessage) }); ok {
			exact, err := sentParameters(from.json)
			if err != nil {
				return err
			}
			spec.SetParameters(exact)
		}
	}
	if upload, ok := any(in).(interface{ SetFile(io.Reader) }); ok {
		upload.SetFile(from.file)
		if from.file == nil {
			return problem.Field("file", "choose a file")
		}
	}
	if upload, ok := any(in).(interface{ SetOptionalFile(io.Reader) }); ok {
		upload.SetOptionalFile(from.file)
	}
	if decodeValues(pathDecoder, from.path, in) != nil {
		return problem.New(problem.NotFound, "There is nothing at this address.")
	}
	return validate.First(decodeValues(formDecoder, from.form, in), decodeValues(queryDecoder, from.query, in))
}

// decodeValues takes an empty field as left out, and a browser's line ends as plain ones.
func decodeValues[In any](decoder *form.Decoder, values url.Values, in *In) error {
	given := url.Values{}
	for name, texts := range values {
		for _, text := range texts {
			if !isText(name) || !isText(text) {
				return problem.Field(shownName(name), "this must be UTF-8 text, with no NUL character")
			}
			if strings.ContainsAny(name, "[]") && !fieldName().MatchString(name) {
				return problem.Field(shownName(name), "this is no field's name")
			}
			if text != "" {
				given.Add(name, strings.ReplaceAll(text, "\r\n", "\n"))
			}
		}
	}
	if len(given) == 0 {
		return nil
	}
	err := decoder.Decode(in, given)
	if failures, ok := errors.AsType[form.DecodeErrors](err); ok {
		return problem.Field(slices.Min(slices.Collect(maps.Keys(failures))), "this is not the kind of value that is expected here")
	}
	if err != nil {
		return problem.New(problem.Invalid, "A field's name cannot be read: %v", err)
	}
	return nil
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

func newInput(r *http.Request) (input, error) {
	from := input{path: url.Values{}}
	params := chi.RouteContext(r.Context()).URLParams
	for i, name := range params.Keys {
		value := params.Values[i]
		if r.URL.RawPath != "" {
			value, _ = url.PathUnescape(value) // the server has already parsed the whole path
		}
		from.path.Set(name, value)
	}
	var err error
	if from.query, err = url.ParseQuery(r.URL.RawQuery); err != nil {
		return from, problem.New(problem.Invalid, "The address's query cannot be read: %v", err)
	}
	return from, nil
}

// parameters returns the fields of an operation's input that have a name under a tag.
func parameters(in reflect.Type, tag string) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(in), func(field reflect.StructField) bool { return tagName(field, tag) == "" })
}

func tagName(field reflect.StructField, tag string) string {
	name, _, _ := strings.Cut(field.Tag.Get(tag), ",")
	return strings.TrimPrefix(name, "-")
}

// known refuses a write with an unknown or repeated parameter. With `shard` misspelt, for example, one shard would
// count as a whole run. Names that start with _ belong to the form.
func known(in reflect.Type, values url.Values, tags ...string) error {
	kinds := map[string]reflect.Kind{}
	for _, tag := range tags {
		for _, field := range parameters(in, tag) {
			kinds[tagName(field, tag)] = field.Type.Kind()
		}
	}
	for name, texts := range values {
		base, _, indexed := strings.Cut(name, "[")
		switch kind, ok := kinds[base]; {
		case strings.HasPrefix(name, "_"):
		case !ok, indexed != (kind == reflect.Map) && kind != reflect.Slice:
			return problem.Field(shownName(name), "there is no such field or parameter here")
		case len(texts) > 1 && (indexed || kind != reflect.Slice):
			return problem.Field(base, "this is given twice")
		case kind == reflect.Bool && texts[0] == "":
			return problem.Field(base, "this must be true or false")
		}
	}
	return nil
}

// shownName makes a name that came with a request fit to be shown in its refusal.
func shownName(name string) string {
	return fmt.Sprintf("%.120s", strings.ToValidUTF8(strings.ReplaceAll(name, "\x00", ""), ""))
}
