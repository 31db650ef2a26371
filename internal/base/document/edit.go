package document

import (
	"bytes"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Fields is a set of named fields in a document that is being edited.
type Fields struct{ node *yaml.Node }

// Edit returns a document with one change made, and all else as it was. Its comments and layout stay,
// unless the change would then reach further than meant, as it can through an alias.
func Edit[T any](text string, change func(Fields)) ([]byte, error) {
	source, err := Decode([]byte(text), new(T))
	if err != nil {
		return nil, err
	}
	root, err := parseJSON(string(source.JSON))
	if err != nil {
		return nil, err
	}
	change(Fields{root})
	edited, err := decode(root, &Source{isJSON: true}, new(T))
	if err != nil {
		return nil, err
	}
	if !source.isJSON && len(source.JSON) <= maxRewritten {
		written := editInPlace(source.text, change)
		if again, err := Decode(written, new(T)); err == nil && bytes.Equal(again.JSON, edited.JSON) {
			return written, nil
		}
	}
	return edited.JSON, nil
}

// editInPlace returns nothing if the text cannot be written back.
func editInPlace(text string, change func(Fields)) []byte {
	var whole yaml.Node
	if yaml.Unmarshal([]byte(text), &whole) != nil {
		return nil
	}
	change(Fields{whole.Content[0]})
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if errors.Join(encoder.Encode(&whole), encoder.Close()) != nil {
		return nil
	}
	return out.Bytes()
}

// index returns where a field's name stands among the names and values, or -1.
func (f Fields) index(name string) int {
	for i := 0; i+1 < len(f.node.Content); i += 2 {
		if f.node.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// value returns a field's value, and makes it anew if it is missing or of another kind.
func (f Fields) value(name string, kind yaml.Kind) *yaml.Node {
	i := f.index(name)
	if i < 0 {
		i = len(f.node.Content)
		f.node.Content = append(f.node.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: tagString, Value: name}, &yaml.Node{})
	}
	if f.node.Content[i+1].Kind != kind {
		f.node.Content[i+1] = &yaml.Node{Kind: kind}
	}
	return f.node.Content[i+1]
}

// Set gives a field a text, or takes the field away if the text is empty.
func (f Fields) Set(name, text string) {
	if text != "" {
		node := f.value(name, yaml.ScalarNode)
		node.Tag, node.Value, node.Style = tagString, text, 0
	} else if i := f.index(name); i >= 0 {
		f.node.Content = slices.Delete(f.node.Content, i, i+2)
	}
}

// Item returns an item of a list. Past the list's end, it appends an empty one.
func (f Fields) Item(list string, i int) Fields {
	node := f.value(list, yaml.SequenceNode)
	if i >= len(node.Content) {
		i, node.Content = len(node.Content), append(node.Content, &yaml.Node{Kind: yaml.MappingNode})
	}
	return Fields{node.Content[i]}
}

// Remove takes an item out of a list.
func (f Fields) Remove(list string, i int) {
	if node := f.value(list, yaml.SequenceNode); i < len(node.Content) {
		node.Content = slices.Delete(node.Content, i, i+1)
	}
}
