package document

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"assent/internal/base/problem"
)

// Limits against alias bombs ("billion laughs"): aliases, merges and long keys can blow up a document that is
// within MaxBytes. These bound the JSON produced, and the bytes of paths and values visited.
const (
	maxExpanded = 8 * MaxBytes
	maxWork     = 16 * MaxBytes
	stepWork    = 8
)

var (
	freeForm        = reflect.TypeFor[json.RawMessage]()
	jsonUnmarshaler = reflect.TypeFor[json.Unmarshaler]()
)

// walker checks a tree against a Go type, and writes it out as JSON.
type walker struct {
	extras map[string]json.RawMessage
	lines  map[string]int // by path, or nil if they are not wanted
	typed  bool           // JSON says of each value what kind it is; in YAML, 2024 may well be a title
	out    bytes.Buffer
	work   int
}

// step counts the work of going through a text, and refuses a document that takes too much.
func (w *walker) step(size int) error {
	w.work += stepWork + size
	if w.work > maxWork || w.out.Len() > maxExpanded {
		return problem.New(problem.TooLarge, "With its aliases and field names written out, this document is far over the limit of 1 MiB.")
	}
	return nil
}

type place struct {
	path  string
	depth int
	loose bool // a value of a map of texts, where a number or a truth value stands for its text
}

func (p place) key(name string) place {
	return place{path: strings.TrimPrefix(p.path+"."+name, "."), depth: p.depth + 1}
}

func (p place) index(i int) place {
	return place{path: p.path + "[" + strconv.Itoa(i) + "]", depth: p.depth + 1}
}

func (w *walker) value(node *yaml.Node, want reflect.Type, at place) error {
	err := w.write(node, want, at)
	// A free value is not validated later, so its line numbers are kept only if it is refused.
	if w.lines != nil && (want != freeForm || err != nil) {
		if _, seen := w.lines[at.path]; !seen {
			w.lines[at.path] = node.Line
		}
	}
	return err
}

func (w *walker) write(node *yaml.Node, want reflect.Type, at place) error {
	node = resolved(node)
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	if err := w.step(len(at.path) + len(node.Value)); err != nil {
		return err
	}
	if node.Kind == yaml.ScalarNode {
		return w.scalar(node, want, at)
	}
	if at.depth >= MaxDepth {
		return tooDeep(node.Line)
	}
	free := isFree(want)
	switch {
	case node.Kind == yaml.SequenceNode && free:
		return w.list(node.Content, freeForm, at)
	case node.Kind == yaml.SequenceNode && want.Kind() == reflect.Slice:
		return w.list(node.Content, want.Elem(), at)
	case node.Kind == yaml.MappingNode && (free || want.Kind() == reflect.Map || isStruct(want)):
		return w.mapping(node, want, at)
	default:
		return wrongKind(want, at)
	}
}

func (w *walker) list(items []*yaml.Node, want reflect.Type, at place) error {
	w.out.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			w.out.WriteByte(',')
		}
		if resolved(item).ShortTag() == tagNull && want != freeForm {
			return &problem.Error{Code: problem.Invalid, Field: at.index(i).path, Line: item.Line, Message: "this entry is empty"}
		}
		if err := w.value(item, want, at.index(i)); err != nil {
			return err
		}
	}
	w.out.WriteByte(']')
	return nil
}

func (w *walker) mapping(node *yaml.Node, want reflect.Type, at place) error {
	pairs, err := w.pairs(node, at)
	if err != nil {
		return err
	}
	w.out.WriteByte('{')
	for i, pair := range pairs {
		if i > 0 {
			w.out.WriteByte(',')
		}
		inner := at.key(pair.key.Value)
		inner.loose = want.Kind() == reflect.Map
		if w.lines != nil && want != freeForm {
			w.lines[inner.path] = pair.key.Line
		}
		if err := w.text(pair.key.Value, at); err != nil {
			return err
		}
		w.out.WriteByte(':')
		if err := w.field(pair, want, inner); err != nil {
			return err
		}
	}
	w.out.WriteByte('}')
	return nil
}

func (w *walker) field(pair pair, owner reflect.Type, at place) error {
	switch {
	case isFree(owner):
		return w.value(pair.value, freeForm, at)
	case owner.Kind() == reflect.Map:
		return w.value(pair.value, owner.Elem(), at)
	case strings.HasPrefix(pair.key.Value, "x-"):
		start := w.out.Len()
		err := w.value(pair.value, freeForm, at)
		w.extras[at.path] = bytes.Clone(w.out.Bytes()[start:])
		return err
	}
	fields := fieldsOf(owner)
	if want, known := fields[pair.key.Value]; known {
		return w.value(pair.value, want, at)
	}
	if len(fields) == 0 {
		return problem.Field(at.path, "no field is expected here")
	}
	return problem.Field(at.path, "there is no such field; the fields here are %s",
		strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
}

type pair struct{ key, value *yaml.Node }

// pairs lists a mapping's own entries, then those that YAML's `<<` merges in and it does not have.
func (w *walker) pairs(node *yaml.Node, at place) ([]pair, error) {
	if err := w.step(0); err != nil {
		return nil, err
	}
	if node.Kind != yaml.MappingNode || at.depth >= MaxDepth {
		return nil, problem.Line(node.Line, "<< can only merge other fields in, and not its own")
	}
	pairs := make([]pair, 0, len(node.Content)/2)
	var merges []*yaml.Node
	seen := map[string]bool{}
	for entry := range slices.Chunk(node.Content, 2) {
		key, value := resolved(entry[0]), entry[1]
		if err := w.step(len(key.Value)); err != nil {
			return nil, err
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, problem.Line(key.Line, "a field's name must be plain text")
		case key.ShortTag() == tagMerge && resolved(value).Kind == yaml.SequenceNode:
			merges = append(merges, resolved(value).Content...)
		case key.ShortTag() == tagMerge:
			merges = append(merges, value)
		case seen[key.Value]:
			return nil, &problem.Error{Code: problem.Invalid, Field: at.key(key.Value).path, Line: key.Line, Message: "this field is given twice"}
		default:
			seen[key.Value] = true
			pairs = append(pairs, pair{key, value})
		}
	}
	for _, merge := range merges {
		more, err := w.pairs(resolved(merge), place{path: at.path, depth: at.depth + 1})
		if err != nil {
			return nil, err
		}
		for _, extra := range more {
			if !seen[extra.key.Value] {
				seen[extra.key.Value] = true
				pairs = append(pairs, extra)
			}
		}
	}
	return pairs, nil
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isFree(t reflect.Type) bool {
	return t == freeForm || t.Kind() == reflect.Slice && t.ConvertibleTo(freeForm) && reflect.PointerTo(t).Implements(jsonUnmarshaler)
}

func isStruct(t reflect.Type) bool { return t.Kind() == reflect.Struct && !isText(t) }

// knownFields caches fieldsOf by type, since it is called for every key of a document.
var knownFields sync.Map

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	cached, _ := knownFields.Load(t)
	if fields, found := cached.(map[string]reflect.Type); found {
		return fields
	}
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	knownFields.Store(t, fields)
	return fields
}
