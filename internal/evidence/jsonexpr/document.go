package jsonexpr

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/go-json-experiment/json/jsontext"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/text"
)

const (
	// maxMembers bounds the memory of one evaluation: the fields and items of all the objects and lists that it opens.
	maxMembers = 250_000
	// shownAtEachEnd is how many of the first values read are reported, and of the last, where all() and exists() stop.
	shownAtEachEnd = 10
)

var (
	errTooManyMembers = errors.New("it opens objects and lists with more than 250,000 fields and items in all; post a summary of the file")
	identifier        = lazyregexp.Regexp(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// Memory returns about the most that one evaluation takes, beside the JSON itself. A member takes at least two bytes of that.
func Memory(size int64) int64 {
	const perMember = 300
	return min(size/2, maxMembers) * perMember
}

// A document is JSON that is decoded only as far as an expression reads it.
type document struct {
	read    []*node
	members int
}

// A node is one value of a document.
type node struct {
	doc     *document
	parent  *node
	name    string // in an object
	raw     []byte
	decoded ref.Val // nil until it is read
	index   int32   // in a list
	asked   bool    // it is an object, and a field was looked for
	entered bool    // one of its members was read
}

// adapter is how CEL asks for a member of an object or a list.
type adapter struct{}

// NativeToValue implements types.Adapter.
func (adapter) NativeToValue(value any) ref.Val {
	if n, ok := value.(*node); ok {
		return n.value()
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// object tells whether it has a field without reading that field.
type object struct {
	traits.Mapper
	fields map[string]any
	node   *node
}

// Find implements traits.Mapper.
func (o object) Find(key ref.Val) (ref.Val, bool) {
	o.node.asked = true
	return o.Mapper.Find(key)
}

// Contains implements traits.Container.
func (o object) Contains(key ref.Val) ref.Val {
	o.node.asked = true
	name, ok := key.(types.String)
	return types.Bool(ok && o.fields[string(name)] != nil)
}

func (n *node) kind() jsontext.Kind { return jsontext.Value(n.raw).Kind() }

func (n *node) value() ref.Val {
	if n.decoded != nil {
		return n.decoded
	}
	n.doc.read = append(n.doc.read, n)
	if n.parent != nil {
		n.parent.entered = true
	}
	decoded, err := n.decode()
	if err != nil {
		decoded = types.WrapErr(err)
	}
	n.decoded = decoded
	return decoded
}

func (n *node) decode() (ref.Val, error) {
	raw := bytes.TrimSpace(n.raw)
	switch kind := n.kind(); kind {
	case '{':
		fields := map[string]any{}
		err := n.members(func(member *node) { fields[member.name] = member })
		return object{types.NewStringInterfaceMap(adapter{}, fields), fields, n}, err
	case '[':
		items := []any{}
		err := n.members(func(member *node) { items = append(items, member) })
		return types.NewDynamicList(adapter{}, items), err
	case '"':
		unquoted, err := jsontext.AppendUnquote(nil, raw)
		return types.String(unquoted), err
	case 't', 'f':
		return types.Bool(kind == 't'), nil
	case 'n':
		return types.NullValue, nil
	default:
		whole, err := strconv.ParseInt(string(raw), 10, 64)
		if err == nil {
			return types.Int(whole), nil
		}
		number, err := strconv.ParseFloat(string(raw), 64)
		return types.Double(number), err
	}
}

// members lists an object's fields or a list's items, and decodes none of them.
func (n *node) members(add func(*node)) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(n.raw), jsontext.AllowDuplicateNames(true)) // the reader refused those
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	isObject := n.kind() == '{'
	for i := int32(0); decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; i++ {
		n.doc.members++
		if n.doc.members > maxMembers {
			return errTooManyMembers
		}
		member := &node{doc: n.doc, parent: n, index: i}
		if isObject {
			name, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			member.name = name.String()
		}
		raw, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		end := int(decoder.InputOffset())
		member.raw = n.raw[end-len(raw) : end]
		add(member)
	}
	return nil
}

// values reports what was read, less the objects and lists that only led to something else.
func (d *document) values() (values []Value, omitted int) {
	ends := slices.DeleteFunc(d.read, func(n *node) bool { return n.entered || n.onlyFetched() })
	omitted = max(len(ends)-2*shownAtEachEnd, 0)
	if omitted > 0 {
		ends = slices.Delete(ends, shownAtEachEnd, shownAtEachEnd+omitted)
	}
	for _, n := range ends {
		values = append(values, Value{Path: shown(n.path()), Text: shown(n.describe())})
	}
	return values, omitted
}

// onlyFetched reports whether this is an object in a list that nothing looked into. CEL fetches the next item
// before it ends a loop, and that one must not be shown as if it had decided.
func (n *node) onlyFetched() bool {
	return n.index > 0 && n.parent.kind() == '[' && n.kind() == '{' && !n.asked
}

func (n *node) path() string {
	switch {
	case n.parent == nil:
		return variable
	case n.parent.kind() == '[':
		return n.parent.path() + "[" + strconv.Itoa(int(n.index)) + "]"
	case identifier().MatchString(n.name):
		return n.parent.path() + "." + n.name
	default:
		return n.parent.path() + "[" + strconv.Quote(shown(n.name)) + "]"
	}
}

func (n *node) describe() string {
	switch value := n.decoded.(type) {
	case object:
		return "an object with " + text.Count(len(value.fields), "field")
	case traits.Lister:
		size, _ := value.Size().(types.Int)
		return "a list of " + text.Count(int(size), "item")
	case types.String:
		return strconv.Quote(shown(string(value)))
	case *types.Err:
		return "too large to read"
	default:
		return string(bytes.TrimSpace(n.raw))
	}
}
