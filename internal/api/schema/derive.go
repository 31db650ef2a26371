package schema

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"assent/internal/base/duration"
)

// A style says how strictly a type's JSON is described.
type style int

const (
	// written is for what people write: a misspelt field is an error, and most fields have defaults.
	written style = iota
	// stored is for what Assent writes: a later release may add fields and words.
	stored
)

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func (s style) of(t reflect.Type) *jsonschema.Schema {
	switch {
	case t.Kind() == reflect.Pointer:
		return s.of(t.Elem())
	case t == reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case t == reflect.TypeFor[duration.Duration]() && s == written:
		return &jsonschema.Schema{Type: "string", Pattern: `^([0-9]{1,10}[smhd]){1,4}$`}
	case implements[encoding.TextUnmarshaler](t):
		return &jsonschema.Schema{Type: "string"}
	case t.Kind() == reflect.Struct:
		return s.object(t)
	case implements[json.Unmarshaler](t):
		return &jsonschema.Schema{}
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return &jsonschema.Schema{Type: "array", Items: s.of(t.Elem())}
	case t.Kind() == reflect.Map:
		return s.pairs(t)
	default:
		return s.scalar(t)
	}
}

func (s style) scalar(t reflect.Type) *jsonschema.Schema {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case zero.CanInt(), zero.CanUint():
		return &jsonschema.Schema{Type: "integer"}
	case zero.CanFloat():
		return &jsonschema.Schema{Type: "number"}
	case t.Kind() != reflect.String:
		panic("no schema describes " + t.String())
	}
	text := &jsonschema.Schema{Type: "string"}
	if s == written {
		text.Enum = vocabulary(t)
	}
	return text
}

func (s style) pairs(t reflect.Type) *jsonschema.Schema {
	pairs := &jsonschema.Schema{Type: "object", AdditionalProperties: s.of(t.Elem())}
	if names := vocabulary(t.Key()); s == written && names != nil {
		pairs.PropertyNames = &jsonschema.Schema{Enum: names}
	}
	switch {
	case t.Elem().Kind() != reflect.String:
		orNull(pairs.AdditionalProperties)
	case s == written: // a number or a truth value stands for its text
		pairs.AdditionalProperties = &jsonschema.Schema{Types: []string{"string", "number", "boolean"}}
	}
	return pairs
}

func (s style) object(t reflect.Type) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		property := s.of(field.Type)
		property.Description = field.Tag.Get("doc")
		// A stored field that is absent may only be newer than its record, so few are required.
		if slices.Contains(required(t), name) {
			object.Required = append(object.Required, name)
		} else if s == written || options == "" && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, field.Type.Kind()) {
			orNull(property)
		}
		object.Properties[name], object.PropertyOrder = property, append(object.PropertyOrder, name)
	}
	if s == written {
		object.PatternProperties = map[string]*jsonschema.Schema{"^x-": {}}
		object.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	if implements[json.Unmarshaler](t) { // it has a short form
		object.Type, object.Types = "", []string{"object", "string"}
	}
	return object
}

func orNull(schema *jsonschema.Schema) {
	if schema.Type != "" {
		schema.Type, schema.Types = "", []string{schema.Type}
	}
	if schema.Types != nil {
		schema.Types = append(schema.Types, "null")
	}
	if schema.Enum != nil {
		schema.Enum = append(schema.Enum, nil)
	}
}
