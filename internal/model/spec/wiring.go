package spec

import (
	"slices"
	"strings"
)

// Node is what an OpenProse file takes from others, and offers them.
type Node struct {
	Name, Kind string
	Requires   []Need
	// Maintains has the names of its entries and facets.
	Maintains []string
}

// Need is an entry under a responsibility's Requires.
type Need struct {
	Name string
	Line int
	text string
}

// Link says which nodes maintain what one requires, all by their index. It is sound with exactly one.
type Link struct {
	Node int
	Need
	Producers []int
}

// Wire matches each Requires to a Maintains: by its name, and by the nodes that it quotes in backticks.
func Wire(nodes []*Node) (links []Link) {
	called, offering := map[string][]int{}, map[string][]int{}
	for i, n := range nodes {
		if n.Kind != "responsibility" && n.Kind != "gateway" {
			continue
		}
		called[n.Name] = append(called[n.Name], i)
		for _, name := range set(append([]string{n.Name}, n.Maintains...)) {
			offering[name] = append(offering[name], i)
		}
	}
	for i, n := range nodes {
		for _, need := range n.Requires {
			links = append(links, Link{Node: i, Need: need, Producers: need.producers(i, called, offering)})
		}
	}
	return links
}

func (n Need) producers(self int, called, offering map[string][]int) []int {
	others := func(nodes []int) []int {
		return slices.DeleteFunc(slices.Clone(nodes), func(i int) bool { return i == self })
	}
	both := func(a, b []int) []int {
		return slices.DeleteFunc(slices.Clone(a), func(i int) bool { return !slices.Contains(b, i) })
	}
	byName := others(offering[slug(n.Name)])
	whole, part, dotted := strings.Cut(n.Name, ".")
	if dotted && len(byName) == 0 {
		byName = others(both(offering[slug(whole)], offering[slug(part)]))
	}
	var quoted []int
	for _, match := range quotedField().FindAllStringSubmatch(n.text, -1) {
		quoted = append(quoted, others(called[slug(match[1])])...)
	}
	switch narrowed := both(byName, quoted); {
	case len(narrowed) > 0:
		return narrowed
	case len(byName) > 0:
		return byName
	case dotted:
		quoted = both(quoted, offering[slug(part)])
	}
	slices.Sort(quoted)
	return slices.Compact(quoted)
}
