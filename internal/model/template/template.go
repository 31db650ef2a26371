// Package template turns a routine request's arguments into a contract. It does no I/O and reads no clock.
package template

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/base/document"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
)

// MaxBytes bounds a template, also with its aliases written out.
const MaxBytes = 64 << 10

// Document is a template as its author writes it.
type Document struct {
	Title       string      `json:"title"`
	Description string      `json:"description,omitempty"`
	Parameters  []Parameter `json:"parameters,omitempty"`
	// Contract may name a parameter in any of its texts, as {{name}}.
	Contract contract.Document `json:"contract"`
}

// Template is a document that can be bound. It is immutable, and shared.
type Template struct {
	Document
	// Digest is the same for YAML and JSON that have the same fields.
	Digest string
	JSON   json.RawMessage
	YAML   string // empty after Load

	body json.RawMessage
}

// Parse reads a template from YAML or JSON, and tries it on sample arguments.
func Parse(data []byte) (*Template, error) {
	source, err := document.Decode(data, new(Document))
	if err != nil {
		return nil, err
	}
	if max(len(data), len(source.JSON)) > MaxBytes {
		return nil, problem.New(problem.TooLarge, "A template may be at most 64 KiB.")
	}
	t, err := Load(source.JSON)
	if err != nil {
		return nil, err
	}
	if err := t.validate(); err != nil {
		return nil, source.Locate(err)
	}
	t.YAML, err = source.YAML()
	return t, err
}

// Load reads a stored template. It checks nothing, so that what was once stored always opens.
func Load(stored json.RawMessage) (*Template, error) {
	t := &Template{JSON: stored}
	var raw struct {
		Contract json.RawMessage `json:"contract"`
	}
	canonical, err := digest.Canonical(stored)
	if err := errors.Join(err, json.Unmarshal(stored, &t.Document), json.Unmarshal(stored, &raw)); err != nil {
		return nil, fmt.Errorf("reading a stored template: %w", err)
	}
	t.Digest, t.body = digest.OfBytes(canonical), raw.Contract
	return t, nil
}

func (t *Template) validate() error {
	if len(t.Parameters) > MaxParameters {
		return problem.Field("parameters", "there may be at most %d of these", MaxParameters)
	}
	samples := map[string]string{}
	err := validate.First(validate.Line("title", t.Title), validate.Each("parameters", t.Parameters, func(field string, p Parameter) error {
		if _, taken := samples[p.Name]; taken {
			return problem.Field(field+".name", "another parameter has the name %q", p.Name)
		}
		samples[p.Name] = p.sample()
		return p.validate(field)
	}))
	if err != nil {
		return err
	}
	if len(t.Contract.Obligations) == 0 {
		return problem.Field("contract.obligations", "a template needs at least one")
	}
	bound, err := t.fill(samples)
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		refusal.Field, refusal.Line = strings.TrimSuffix("contract."+refusal.Field, "."), 0
	}
	if err != nil {
		return err
	}
	for i, p := range t.Parameters {
		if !slices.ContainsFunc(bound.Uses, func(u Use) bool { return u.Parameter == p.Name }) {
			return problem.Field(fmt.Sprintf("parameters[%d].name", i), "the contract never says {{%s}}, so its argument would be lost", p.Name)
		}
	}
	return nil
}

// Parameter returns the parameter of a name, or nil.
func (t *Template) Parameter(name string) *Parameter {
	if i := slices.IndexFunc(t.Parameters, func(p Parameter) bool { return p.Name == name }); i >= 0 {
		return &t.Parameters[i]
	}
	return nil
}
