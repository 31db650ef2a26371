package spec

import (
	"cmp"
	"slices"
	"strings"

	"assent/internal/contract"
	"assent/internal/duration"
	"assent/internal/lazy"
	"assent/internal/valid"
)

// OpenProse is the format of a .prose.md file, of any kind.
const OpenProse Format = "openprose"

// The last two kinds are retired, but their files still say what they promise.
var proseKind = lazy.Regexp(`(?im)^["']?kind["']?[ \t]*:[ \t]*["']?(responsibility|function|gateway|pattern|test|service|system)["']?[ \t]*(?:#.*)?$`)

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
		if titled = false; isTitle && !promisingSection(name) {
			continue
		}
		if start >= 0 {
			last := &sections[len(sections)-1]
			// A facet may bear the name of a section, such as errors.
			facet := (last.name == "maintains" || last.name == "requires") && b.level > max(level, 3) && !promisingSection(name)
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
	s.askStrays(f.outline())
	return s.promising("OpenProse")
}

func (s *Spec) unknownSection(c section) {
	name := excerpt(plain(c.heading.text))
	if !mandatory().MatchString(name) {
		s.warn(c.heading.line, "OpenProse has no section “"+name+"”, so it is not part of the contract.")
		return
	}
	own(c.blocks, settled)
	s.ask(Question{
		Text: "What does the section “" + name + "” require? “" + excerpt(render(c.blocks)) + "”",
		Why:  "OpenProse has no such section, so nothing would check it.",
		Line: c.heading.line,
	})
}

// entry is a list item, a facet, or all of a section's loose paragraphs.
type entry struct {
	name string
	// lead is the paragraph that introduces its list.
	lead   string
	facet  bool
	blocks []block
}

var (
	entryName      = lazy.Regexp("^(?:\\*\\*)?`([^`\\s]+)`(?:\\*\\*)?\\s*(?:$|[:(—–-])|^(?:\\*\\*)?([\\pL][\\pL\\pN_.-]*)(?:\\*\\*)?:")
	notAName          = lazy.Regexp(`(?i)^(?:postconditions?|freshness|(?:im)?material|type|note|each|otherwise|never|always)$`)
	postconditions = lazy.Regexp(`(?i)^[*_]*postconditions?\b`)
)

func nameOf(text string) string {
	match := entryName().FindStringSubmatch(unticked(text))
	if match == nil || notAName().MatchString(match[2]) {
		return ""
	}
	return match[1] + match[2]
}

// entries splits a section. Only with facets does a heading within it open an entry.
func (c section) entries(facets bool) (entries []entry, loose []block) {
	const longestLead = 300
	var lead string
	for rest := c.blocks; len(rest) > 0; {
		b, n := rest[0], 1
		switch {
		case b.level > 0 && facets && !postconditions().MatchString(b.text):
			for n < len(rest) && (rest[n].level == 0 || rest[n].level > b.level) && (rest[n].depth > 0 || !postconditions().MatchString(rest[n].text)) {
				n++
			}
			entries, lead = append(entries, entry{name: strings.Trim(plain(b.text), "`"), facet: true, blocks: rest[:n]}), ""
		case b.item && !b.fenced:
			n += len(within(rest))
			if n > 1 || !saysNone(b.text) {
				entries = append(entries, entry{name: nameOf(b.text), lead: lead, blocks: rest[:n]})
			}
		case !b.fenced && len(rest) > 1 && rest[1].item && len(b.text) <= longestLead && (b.level > 0 || strings.HasSuffix(plain(b.text), ":")):
			if lead = oneLine(b.text); !saysNone(rest[1].text) {
				rest[0].owner = settled
			}
		case b.fenced && len(loose) == 0:
		case !saysNone(b.text):
			loose, lead = append(loose, b), ""
		}
		rest = rest[n:]
	}
	return entries, loose
}

func saysNone(text string) bool {
	text = strings.Trim(text, "()*_`. ")
	return strings.EqualFold(text, "none") || strings.EqualFold(text, "n/a")
}

// readPromises makes an obligation of each entry, and one of the section's loose paragraphs.
func (s *Spec) readPromises(c section, age duration.Duration) error {
	group := strings.TrimPrefix(c.node+"."+c.name, ".")
	entries, loose := c.entries(c.name == "maintains")
	if len(loose) > 0 {
		entries = append([]entry{{blocks: loose}}, entries...)
	}
	for _, e := range entries {
		o := e.obligation(c.name)
		switch {
		case !e.blocks[0].item && !e.facet:
			o.ID = namedID(group, "in-general")
		case e.facet:
			o.ID = namedID(group+".facet", e.name)
		case e.name != "" && (c.name == "maintains" || c.name == "returns"):
			o.ID = namedID(group, e.name)
		default:
			o.ID = wordedID(group, e.lead+o.Statement)
		}
		if c.name == "maintains" {
			o.Checks = []contract.Check{{ID: o.ID, Method: contract.State, MaxAge: shorter(age, e.freshness()), Criteria: contract.Criteria{Material: e.material()}}}
			if e.name != "" && c.node == "" {
				s.Node.Maintains = append(s.Node.Maintains, slug(e.name))
			}
		}
		if c.name == "maintains" || c.name == "returns" {
			s.lintOutput(e)
		}
		if err := s.promiseAgain(o, e); err != nil {
			return err
		}
	}
	own(c.blocks, settled)
	return nil
}

// promiseAgain joins what a file says of one name in two places, such as a result and its fallback.
func (s *Spec) promiseAgain(o contract.Obligation, e entry) error {
	if _, repeated := s.Lines[o.ID]; !repeated {
		return s.promise(o, e.blocks[0].line)
	}
	first := &s.Document.Obligations[slices.IndexFunc(s.Document.Obligations, func(other contract.Obligation) bool { return other.ID == o.ID })]
	if strings.EqualFold(first.Statement, o.Statement) && first.Detail == o.Detail {
		return nil
	}
	const longestJoined = 32 << 10
	if len(first.Detail) > longestJoined {
		return s.add(o, e.blocks[0].line)
	}
	first.Detail = strings.TrimSpace(first.Detail + "\n\n" + o.Statement + "\n\n" + o.Detail)
	for i, check := range o.Checks {
		first.Checks[i].MaxAge = shorter(first.Checks[i].MaxAge, check.MaxAge)
		first.Checks[i].Material = valid.Set(append(first.Checks[i].Material, check.Material...))
	}
	return nil
}

func (e entry) obligation(section string) contract.Obligation {
	statement, rest := oneLine(unticked(e.blocks[0].text)), e.blocks[1:]
	if e.facet {
		statement = "`" + e.name + "` is kept current."
		if len(rest) > 0 && rest[0].depth == 0 && !rest[0].fenced {
			statement, rest = "`"+e.name+"`: "+oneLine(rest[0].text), rest[1:]
		}
	}
	switch section {
	case "expects-not":
		statement = "This does not happen: " + statement
	case "receives", "schedule", "emits":
		statement = capital(section) + ": " + statement
	}
	return contract.Obligation{Statement: statement, Detail: strings.TrimSpace(e.lead + "\n\n" + render(rest)), Origin: contract.FromSource}
}
