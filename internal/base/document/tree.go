package document

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"
)

// Node is a value in a document whose fields are not known beforehand.
type Node struct {
	// Key is set on a mapping's entries. Text is set on a scalar that is not null.
	Key, Text string
	Line      int
	IsMapping bool
	Children  []Node
}

// Tree reads YAML or JSON under the same limits as Decode, with its aliases and merges written out.
func Tree(text string) (Node, error) {
	parse, isJSON := parseYAML, json.Valid([]byte(text))
	if isJSON {
		parse = parseJSON
	}
	root, err := parse(text)
	if err != nil {
		return Node{}, err
	}
	source := &Source{text: text, isJSON: isJSON}
	if _, err := decode(root, source, new(json.RawMessage)); err != nil {
		return Node{}, err
	}
	return new(walker).tree(root)
}

func (w *walker) tree(from *yaml.Node) (node Node, err error) {
	node.Line, from = from.Line, resolved(from)
	var pairs []pair
	switch {
	case from.Kind == yaml.MappingNode:
		node.IsMapping = true
		if pairs, err = w.pairs(from, place{}); err != nil {
			return node, err
		}
	case from.Kind == yaml.SequenceNode:
		for _, item := range from.Content {
			pairs = append(pairs, pair{value: item})
		}
	case from.ShortTag() != tagNull:
		node.Text = from.Value
	}
	for _, pair := range pairs {
		child, err := w.tree(pair.value)
		if err != nil {
			return node, err
		}
		if pair.key != nil {
			child.Key, child.Line = pair.key.Value, pair.key.Line
		}
		node.Children = append(node.Children, child)
	}
	return node, nil
}
