package spec

import (
	"slices"
	"strings"

	"assent/internal/base/duration"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
)

// entry is a list item, a facet, or all of a section's loose paragraphs.
type entry struct {
	name string
	// lead is the paragraph that introduces its list.
	lead   block
	facet  bool
	blocks []block
}

var (
	entryName      = lazyregexp.Regexp("^(?:\\*\\*)?`([^`\\s]+)`(?:\\*\\*)?\\s*(?:$|[:(—–-])|^(?:\\*\\*)?([\\pL][\\pL\\pN_.-]*)(?:\\*\\*)?:")
	notAName       = lazyregexp.Regexp(`(?i)^(?:postconditions?|freshness|(?:im)?material|type|note|each|otherwise|never|always)$`)
	postconditions = lazyregexp.Regexp(`(?i)^[*_]*postconditions?\b`)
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
	var lead block
	for rest := c.blocks; len(rest) > 0; {
		b, n := rest[0], 1
		switch {
		case b.level > 0 && facets && !postconditions().MatchString(b.text):
			for n < len(rest) && (rest[n].level == 0 || rest[n].level > b.level) && (rest[n].depth > 0 || !postconditions().MatchString(rest[n].text)) {
				n++
			}
			entries, lead = append(entries, entry{name: strings.Trim(plain(b.text), "`"), facet: true, blocks: rest[:n]}), block{}
		case b.item && !b.fenced:
			n += len(within(rest))
			if n > 1 || !saysNone(b.text) {
				entries = append(entries, entry{name: nameOf(b.text), lead: lead, blocks: rest[:n]})
			}
		case !b.fenced && len(rest) > 1 && rest[1].item && len(b.text) <= longestLead && (b.level > 0 || strings.HasSuffix(plain(b.text), ":")):
			lead = block{text: oneLine(b.text), line: b.line}
		case b.fenced && len(loose) == 0:
		case !saysNone(b.text):
			loose, lead = append(loose, b), block{}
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
	own(c.blocks, settled)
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
			o.ID = wordedID(group, e.lead.text+o.Statement)
		}
		if c.name == "maintains" {
			material, unread := e.material()
			if len(unread) > 0 {
				s.warn(e.blocks[0].line, "This is called material, but not all of it was read as fields: “"+excerpt(strings.Join(unread, ", "))+"”. Name each field in backticks.")
			}
			o.Checks = []contract.Check{{ID: o.ID, Method: contract.State, MaxAge: shorter(age, e.freshness()), Criteria: contract.Criteria{Material: material}}}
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
		s.askMarkersOf(o.ID, e.blocks)
		s.take(e.lead)
		s.take(e.blocks...)
	}
	return nil
}

func (s *Spec) askMarkersOf(id string, blocks []block) {
	blocks = slices.Clone(blocks)
	own(blocks, id)
	s.askMarkers(blocks)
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
		first.Checks[i].Material = validate.Set(append(first.Checks[i].Material, check.Material...))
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
	return contract.Obligation{Statement: statement, Detail: strings.TrimSpace(e.lead.text + "\n\n" + render(rest)), Origin: contract.FromSource}
}
