package spec

import (
	"cmp"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
)

// OpenProse is the format of a .prose.md file, of any kind.
const OpenProse Format = "openprose"

// The last two kinds are retired, but their files still say what they promise.
var proseKind = lazyregexp.Regexp(`(?im)^["']?kind["']?[ \t]*:[ \t]*["']?(responsibility|function|gateway|pattern|test|service|system)["']?[ \t]*(?:#.*)?$`)

// section is a heading of the format with all that stands under it.
type section struct {
	// node names the inline node that it belongs to, if any.
	node, name string
	heading    block
	blocks     []block
}

func promisingSection(name string) bool {
	return slices.Contains([]string{"maintains", "returns", "invariants", "expects", "expects-not", "ensures", "criteria", "constraints"}, name)
}

func knownSection(name string) bool {
	return promisingSection(name) || slices.Contains([]string{
		"description", "goal", "requires", "parameters", "continuity", "errors", "strategies", "environment", "runtime", "skills", "tools",
		"shape", "execution", "fixtures", "slots", "config", "delegation", "schedule", "receives", "emits", "payload", "metadata", "notes",
	}, name)
}

// proseSections goes by the headings' names and by their levels among each other, not by any fixed level.
func proseSections(blocks []block, titled bool) (sections []section) {
	var node string
	level, nodeLevel, start := 0, 0, -1
	for i, b := range blocks {
		if b.level == 0 {
			continue
		}
		name, isTitle := slug(b.text), titled
		titled = false
		if isTitle && !promisingSection(name) {
			continue
		}
		if start >= 0 {
			last := &sections[len(sections)-1]
			// A facet may bear the name of a section, such as errors.
			facet := (last.name == "maintains" || last.name == "requires") && b.level > level && !promisingSection(name) &&
				(b.level > 3 || !slices.Contains([]string{"requires", "continuity", "environment", "tools", "skills", "shape"}, name))
			if facet || b.level > level && !knownSection(name) {
				continue
			}
			last.blocks, start = blocks[start:i], -1
		}
		if b.level <= nodeLevel {
			node, nodeLevel = "", 0
		}
		if !knownSection(name) && opensNode(blocks[i:]) {
			node, nodeLevel = name, b.level
			continue
		}
		level, start = b.level, i+1
		sections = append(sections, section{node: node, name: name, heading: b, blocks: blocks[start:]})
	}
	return sections
}

func opensNode(blocks []block) bool {
	i := 1 + slices.IndexFunc(blocks[1:], func(b block) bool { return b.level > 0 })
	return blocks[i].level > blocks[0].level && knownSection(slug(blocks[i].text))
}

func readOpenProse(f *file) (*Spec, error) {
	kind := proseKind().FindStringSubmatch(f.front)
	if kind == nil {
		return nil, nil
	}
	sections := proseSections(f.outline(), f.title() != "")
	if !slices.ContainsFunc(sections, func(c section) bool { return knownSection(c.name) }) {
		return nil, nil
	}
	front, err := f.frontFields()
	if err != nil {
		return nil, err
	}
	name := front.get("name").words()
	title := f.title()
	if knownSection(slug(title)) {
		title = ""
	}
	s := newSpec(OpenProse, cmp.Or(title, capital(strings.ReplaceAll(name, "-", " ")), "OpenProse contract"))
	s.Node = &Node{Name: slug(cmp.Or(name, title)), Kind: strings.ToLower(kind[1])}
	s.askFront(front, "name", "kind", "id", "version", "subject", "description")
	s.readProseTerms(sections)
	ages := s.freshness(sections)
	// A gateway need not say what it maintains. Then what it takes in and passes on is its promise.
	bare := s.Node.Kind == "gateway" && !slices.ContainsFunc(sections, func(c section) bool { return promisingSection(c.name) })
	for _, c := range sections {
		switch {
		case promisingSection(c.name) || bare && slices.Contains([]string{"receives", "schedule", "emits"}, c.name):
			if err := s.readPromises(c, ages[c.node]); err != nil {
				return nil, err
			}
		case !knownSection(c.name):
			s.unknownSection(c)
		}
		s.lintSection(c)
	}
	s.askMarkers(f.outline())
	s.askStrays(f.outline())
	s.askUnclosed(f)
	s.takeTitle(f)
	s.keepFields(frontMatter, front.without("name", "kind").children()...)
	s.keepRest(s.evenedProse(f.outline(), sections))
	return s.promising("OpenProse")
}

// evenedProse writes the format's headings one way, however they were typed, and takes them.
func (s *Spec) evenedProse(blocks []block, sections []section) []block {
	names := map[int]string{}
	for _, c := range sections {
		if knownSection(c.name) {
			names[c.heading.line] = capital(strings.TrimPrefix(c.node+": "+c.name, ": "))
			s.take(c.heading)
		}
	}
	blocks = slices.Clone(blocks)
	for i, b := range blocks {
		blocks[i].text = cmp.Or(names[b.line], b.text)
	}
	return blocks
}

func (s *Spec) unknownSection(c section) {
	name := excerpt(plain(c.heading.text))
	if !mandatory().MatchString(name) {
		s.warn(c.heading.line, "OpenProse has no section “"+name+"”, so it gives no obligation.")
		return
	}
	own(c.blocks, settled)
	s.ask(Question{
		Text: "What does the section “" + name + "” require? “" + excerpt(render(c.blocks)) + "”",
		Why:  "OpenProse has no such section, so nothing would check it.",
		Line: c.heading.line,
	})
}
