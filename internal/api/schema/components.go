package schema

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Components describes the types of the API for OpenAPI, where each struct is named and referred to.
type Components struct {
	Schemas map[string]*jsonschema.Schema `json:"schemas"`
	// Types holds the struct behind each name in Schemas.
	Types map[string]reflect.Type `json:"-"`
	name  func(reflect.Type) string
}

// NewComponents returns an empty set, which names each struct with name.
func NewComponents(name func(reflect.Type) string) Components {
	return Components{Schemas: map[string]*jsonschema.Schema{}, Types: map[string]reflect.Type{}, name: name}
}

// Of returns a type's schema, and adds the structs that it refers to.
func (c Components) Of(t reflect.Type) *jsonschema.Schema {
	switch {
	case t.Kind() == reflect.Pointer:
		schema := c.Of(t.Elem())
		orNull(schema)
		return schema
	case implements[encoding.TextUnmarshaler](t):
		return stored.of(t)
	case t.Kind() == reflect.Struct:
		return &jsonschema.Schema{Ref: "#/components/schemas/" + c.add(t)}
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		return &jsonschema.Schema{Types: []string{"array", "null"}, Items: c.Of(t.Elem())}
	case t.Kind() == reflect.Slice && implements[json.Unmarshaler](t):
		// Without a description it would be written as true, which some client generators refuse.
		return &jsonschema.Schema{Description: "Any JSON value."}
	case t.Kind() == reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: c.Of(t.Elem())}
	}
	schema := stored.of(t)
	schema.Format = map[string]string{"integer": "int64", "number": "double"}[schema.Type]
	return schema
}

func (c Components) add(t reflect.Type) (name string) {
	name = c.name(t)
	if known, ok := c.Types[name]; ok {
		if known != t {
			panic("the schema " + name + " would describe both " + known.String() + " and " + t.String())
		}
		return name
	}
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	c.Schemas[name], c.Types[name] = object, t
	// A struct's own fields come before embedded ones: generated constructors follow the order of required.
	fields := reflect.VisibleFields(t)
	slices.SortStableFunc(fields, func(a, b reflect.StructField) int {
		return slices.Compare(a.Index[:len(a.Index)-1], b.Index[:len(b.Index)-1])
	})
	for _, field := range fields {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "" || key == "-" {
			continue
		}
		property := c.Of(field.Type)
		if doc := field.Tag.Get("doc"); doc != "" {
			property.Description = doc
		}
		if !strings.Contains(options, "omit") {
			object.Required = append(object.Required, key)
		}
		neverNull := field.Tag.Get("nullable") == "false" || field.Type.Kind() == reflect.Pointer && strings.Contains(options, "omitempty")
		if neverNull && slices.Contains(property.Types, "null") {
			property.Type, property.Types = property.Types[0], nil
		}
		object.Properties[key] = property
	}
	return name
}
