package evidence

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"assent/internal/base/problem"
)

// rawObject holds an object's values as slices of the file, since what one means can depend on a later one.
type rawObject map[string][]byte

// inTotoFields are all that a statement, an envelope or a bundle is read for.
var inTotoFields = []string{
	"_type", "subject", "predicateType", "predicate", "payloadType", "payload", "signatures", "dsseEnvelope", "verificationMaterial", "messageSignature",
}

// fields reads past a statement, an envelope or a bundle, which it finds well formed throughout.
func (d *jsonDocument) fields() (rawObject, error) {
	fields := rawObject{}
	return fields, d.object(func(key string) error {
		start := d.decoder.InputOffset()
		err := d.skip()
		if err == nil && slices.Contains(inTotoFields, key) {
			fields[key] = bytes.TrimLeft(d.data[start:d.decoder.InputOffset()], ": \t\r\n")
		}
		return err
	})
}

// into leaves its target alone if the field is absent.
func (o rawObject) into(name string, target any) error {
	if o[name] == nil {
		return nil
	}
	if _, values := countValues(o[name]); values > maxEntries {
		return tooMany()
	}
	err := json.Unmarshal(o[name], target)
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		if within := fieldPath(wrong.JSONPointer); within != "" {
			name = strings.Replace(name+"."+within, ".[", "[", 1)
		}
	}
	return problem.Field(name, "This is not the kind of value that in-toto has here.")
}
