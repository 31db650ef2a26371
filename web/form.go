package web

import (
	"context"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
)

// A form is a component whose children are its fields. If it is the one that was refused, they show
// what was typed.
type form struct {
	action string
	// other is where a second button sends it, if it has one.
	other string
	// fixed holds the hidden fields that tell it from other forms with the same action.
	fixed     url.Values
	multipart bool
}

func post(action string) form { return form{action: action} }

func upload(action string) form { return form{action: action, multipart: true} }

func remove(action string) form { return post(action).with("_method", "DELETE") }

func (f form) with(name string, values ...string) form {
	fixed := url.Values{name: values}
	maps.Copy(fixed, f.fixed)
	f.fixed = fixed
	return f
}

// sent tells forms with one action apart by their fixed fields, or by a _for that the server ignores.
func (f form) sent(posted *Form) bool {
	if posted == nil || posted.Action != f.action && posted.Action != f.other {
		return false
	}
	for name, values := range f.fixed {
		if (name == "_for" || !strings.HasPrefix(name, "_")) && !slices.Equal(posted.Values[name], values) {
			return false
		}
	}
	return true
}

// Render implements templ.Component.
func (f form) Render(ctx context.Context, w io.Writer) error {
	ctx, fields := takeChildren(ctx)
	state := stateOf(ctx)
	state.forms++
	current := scope{id: "f" + strconv.Itoa(state.forms)}
	if posted := envOf(ctx).Form; !state.refusedShown && f.sent(posted) {
		state.refusedShown, current.refused = true, posted
	}
	return formElement(f, fields).Render(context.WithValue(ctx, scopeKey{}, current), w)
}

// scope is the form that a field is in.
type scope struct {
	id      string
	refused *Form
}

type scopeKey struct{}

// A field is one input with its label. Its value is what it holds until someone types.
type field struct {
	name, label, hint, value string
	kind                     string // an input's type; text unless given
	optional                 bool
	rows                     int
	code                     bool // holds YAML
}

// A choice is one value that a field offers.
type choice struct{ value, label, hint string }

// A control is a field as it stands in one form.
type control struct {
	field
	id      string
	values  []string
	problem string
}

// in places the field in the form being rendered, and notes it if it is the one at fault.
func (f field) in(ctx context.Context) control {
	current, _ := ctx.Value(scopeKey{}).(scope)
	c := control{field: f, id: current.id + "-" + strings.ReplaceAll(dotted(f.name), ".", "-")}
	if current.refused == nil {
		c.values = only([]string{f.value}, func(v string) bool { return v != "" })
		return c
	}
	c.values = current.refused.Values[f.name]
	p := current.refused.Problem
	inDocument := (f.code || f.kind == "file") && p.Line > 0
	if state := stateOf(ctx); state.fault == nil && (inDocument || overlaps(p.Field, f.name)) {
		c.problem, state.fault = plainly(p), &link{f.label, "#" + c.id}
	}
	return c
}

func (c control) text() string { return strings.Join(c.values, ", ") }

// attributes ties an input to its hint and its problem.
func (c control) attributes() templ.OrderedAttributes {
	attributes := templ.OrderedAttributes{{Key: "id", Value: c.id}}
	if c.hint != "" || c.problem != "" {
		attributes = append(attributes, templ.KeyValue[string, any]{Key: "aria-describedby", Value: c.id + "-about"})
	}
	return attributes
}

// overlaps reports whether one path, such as options[1].label, is the other or lies within it.
func overlaps(a, b string) bool {
	a, b = dotted(a)+".", dotted(b)+"."
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

func dotted(path string) string { return strings.NewReplacer("[", ".", "]", "").Replace(path) }

// typed lists the fields of a refused form that hold someone's own words.
func (f *Form) typed() []string {
	chosen := []string{"base", "basis", "digest", "version", "clauses", "waive", "decision", "check", "candidate",
		"obligation", "option", "verdict", "class", "outcome", "consequential", "compromised", "clear_detail"}
	return only(slices.Sorted(maps.Keys(f.Values)), func(name string) bool {
		return !strings.HasPrefix(name, "_") && !slices.Contains(chosen, name) && strings.Join(f.Values[name], "") != ""
	})
}

// named offers each name as itself.
func named(names []string) []choice {
	return mapped(names, func(name string) choice { return choice{value: name, label: name} })
}

// orNone puts a choice of nothing before the others.
func orNone(label string, choices []choice) []choice {
	return append([]choice{{label: label}}, choices...)
}
