package document

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
)

var textUnmarshaler = reflect.TypeFor[encoding.TextUnmarshaler]()

func isText(t reflect.Type) bool { return reflect.PointerTo(t).Implements(textUnmarshaler) }

func (w *walker) scalar(node *yaml.Node, want reflect.Type, at place) error {
	tag := node.ShortTag()
	switch {
	case !strings.HasPrefix(tag, "!!"):
		return problem.Field(at.path, "YAML takes %.40q for a tag; put quotes around text that starts with !", tag)
	case tag == tagNull && (at.path == "" || at.loose && want.Kind() == reflect.String):
		return wrongKind(want, at)
	case tag == tagNull:
		w.out.WriteString("null")
		return nil
	case isFree(want):
		return w.freeScalar(node, at)
	case isText(want):
		return w.parsedText(node.Value, want, at)
	case want.Kind() == reflect.String && (tag == tagString || !w.typed || at.loose):
		return w.text(node.Value, at)
	case want.Kind() == reflect.Struct && tag == tagString && reflect.PointerTo(want).Implements(jsonUnmarshaler):
		return w.text(node.Value, at) // a struct that has a short form
	case want.Kind() == reflect.Slice && want.Elem().Kind() == reflect.String && !w.typed:
		return w.list([]*yaml.Node{node}, want.Elem(), at)
	case want.Kind() == reflect.Bool && (tag == tagBool || !w.typed):
		var truth bool
		if node.Decode(&truth) == nil {
			w.out.WriteString(strconv.FormatBool(truth))
			return nil
		}
	case want.Kind() == reflect.Float64 && (tag == tagInt || tag == tagFloat) && shortNumber().MatchString(node.Value):
		w.out.WriteString(node.Value)
		return nil
	case want.Kind() == reflect.Int && tag == tagInt:
		if number, err := strconv.ParseInt(node.Value, 10, 32); err == nil {
			w.out.WriteString(strconv.FormatInt(number, 10))
			return nil
		}
	}
	return wrongKind(want, at)
}

// shortNumber is a JSON number with few enough digits for both jsonb and a float64.
var shortNumber = lazyregexp.Regexp(`^-?(0|[1-9]\d{0,15})(\.\d{1,30})?([eE][-+]?\d{1,2})?$`)

// freeScalar keeps a value of no fixed type. A number that JSON cannot hold, or that RFC 8785 would
// round to another whole number, is kept as its text.
func (w *walker) freeScalar(node *yaml.Node, at place) error {
	switch node.ShortTag() {
	case tagBool:
		return w.scalar(node, reflect.TypeFor[bool](), at)
	case tagInt, tagFloat:
		if number, _ := strconv.ParseFloat(node.Value, 64); shortNumber().MatchString(node.Value) && math.Abs(number) < 1<<53 {
			w.out.WriteString(node.Value)
			return nil
		}
	}
	return w.text(node.Value, at)
}

func (w *walker) parsedText(text string, want reflect.Type, at place) error {
	target, _ := reflect.TypeAssert[encoding.TextUnmarshaler](reflect.New(want))
	if err := target.UnmarshalText([]byte(text)); err != nil {
		if want == reflect.TypeFor[time.Time]() {
			return wrongKind(want, at)
		}
		return problem.Field(at.path, "%v", err)
	}
	return w.text(text, at)
}

func (w *walker) text(text string, at place) error {
	if strings.ContainsRune(text, 0) {
		return problem.Field(at.path, "text may not hold a NUL character")
	}
	if !strings.ContainsFunc(text, mayBeEscaped) {
		w.out.WriteByte('"')
		w.out.WriteString(text)
		return w.out.WriteByte('"')
	}
	quoted, err := json.Marshal(text)
	w.out.Write(quoted)
	return err
}

func mayBeEscaped(r rune) bool {
	return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '<' || r == '>' || r == '&'
}

func wrongKind(want reflect.Type, at place) error {
	kind := "a set of named fields"
	switch {
	case want == reflect.TypeFor[time.Time]():
		kind = "a time such as 2027-01-31T17:00:00Z"
	case want.Kind() == reflect.String, isText(want):
		kind = "text"
	case want.Kind() == reflect.Slice:
		kind = "a list"
	case want.Kind() == reflect.Bool:
		kind = "true or false"
	case want.Kind() == reflect.Int:
		kind = "a whole number"
	case want.Kind() == reflect.Float64:
		kind = "a plain number, such as 80 or 99.5"
	}
	return problem.Field(at.path, "this must be %s", kind)
}
