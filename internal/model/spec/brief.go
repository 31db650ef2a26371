package spec

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"assent/internal/base/lazyregexp"
	"assent/internal/model/contract"
)

// The formats of documents that were not written as specs. A Word file is read as Markdown.
const (
	Markdown Format = "markdown"
	CSV      Format = "csv"
)

// Informal reports whether a format's obligations are only Assent's proposal, for a requester to choose from.
func (f Format) Informal() bool { return f == Markdown || f == CSV }

var markupOpens = lazyregexp.Regexp(`(?i)\A\s*(?:<\?xml|<!doctype|<html|<testsuite|\[\s*\{)`)

// readBrief reads any other Markdown or text. All of it is the request's words, and its list items and
// table rows are proposed as obligations. It may have none. Data and OpenProse are no brief.
func readBrief(f *file) (*Spec, error) {
	if f.isData() || json.Valid([]byte(f.text)) || markupOpens().MatchString(f.text) || proseKind().MatchString(f.front) {
		return nil, nil
	}
	evenedOut := &file{body: asMarkdown(f.body)}
	blocks := evenedOut.outline()
	if !slices.ContainsFunc(blocks, isProse) {
		return nil, nil
	}
	s := newSpec(Markdown, "")
	title := titleOfBrief(blocks)
	if title != "" {
		blocks = blocks[1:]
	}
	s.Document.Intent = strings.TrimSpace(f.front + "\n" + render(blocks))
	s.Document.NonGoals = []string{}
	if err := s.readPoints(blocks); err != nil {
		return nil, err
	}
	opening := unticked(blocks[slices.IndexFunc(blocks, isProse)].text)
	if isTable(opening) && len(s.Document.Obligations) > 0 {
		opening = s.Document.Obligations[0].Statement
	}
	s.Document.Title = cmp.Or(title, firstWords(opening))
	s.askMarkers(blocks)
	s.askStrays(blocks)
	s.askUnclosed(evenedOut)
	return s, nil
}

func isProse(b block) bool {
	return b.level == 0 && !b.fenced && strings.ContainsFunc(b.text, unicode.IsLetter)
}

// titleOfBrief returns the heading that opens a document, unless it is just the first of its sections.
func titleOfBrief(blocks []block) string {
	first := blocks[0]
	hasPeer := slices.ContainsFunc(blocks[1:], func(b block) bool { return b.level > 0 && b.level <= first.level })
	if first.level == 0 || hasPeer && first.level != typedHeading || strings.HasSuffix(plain(first.text), ":") {
		return ""
	}
	if outOfScope(first.text) || plainHeading().MatchString(sectionWords(first.text)) || negation().MatchString(first.text) && blocks[1].item {
		return ""
	}
	return plain(first.text)
}

// firstWords makes a title as a request that was typed gets one.
func firstWords(text string) string {
	request, err := contract.Request(plain(text))
	if err != nil {
		return "Untitled request"
	}
	return request.Title
}

var (
	outOfScopeWords = lazyregexp.Regexp(`^(?:what s |what is |explicitly |explicit )?(?:out of scope|outside (?:of |the )?scope|not in scope|non ?goals?|not included|exclusions|` +
		`won t (?:have|do)|will not (?:have|do)|nicht im umfang|nicht ziele|hors (?:du )?périmètre|fuera del? alcance|fora d[eo] escopo|buiten scope|対象外|スコープ外|非目标|范围外)` +
		`(?: (?:for|in|of) .*| items| features| (?:and |or )?(?:out of scope|non ?goals))?$`)
	optionalWords = lazyregexp.Regexp(`^(?:nice to haves?|could(?: haves?)?|should(?: haves?)?|optional|stretch goals?)$`)
	// plainHeading matches the headings that add nothing to the items under them.
	plainHeading = lazyregexp.Regexp(`^(?:(?:functional )?requirements|acceptance criteria|checklist|goals|(?:in )?scope|must(?: haves?)?|to ?do|description)$`)
	// planHeading numbers a part of a plan, though it has the shape of a requirement's heading in an unknown language.
	planHeading = lazyregexp.Regexp(`(?i)^(?:phase|fase|faza|stage|step|schritt|paso|passo|[ée]tap[ea]?|sprint|milestone|meilenstein|iteration|release|version|` +
		`week|day|month|quarter|part|chapter|section|option|epic|goal|task|mvp|[mpqv]|этап|фаза|阶段|フェーズ)[\s\d:：#-]`)
	negation = lazyregexp.Regexp(`(?i)\b(?:not|never|cannot|no longer|avoid|forbidden|prohibited)\b|n['’]t\b`)
)

// sectionWords returns a heading's words, without its number, its punctuation or a remark in brackets.
func sectionWords(heading string) string {
	name, _, _ := strings.Cut(undecorated(heading), "(")
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

func outOfScope(heading string) bool {
	return len(heading) < 100 && outOfScopeWords().MatchString(sectionWords(heading))
}

// A setting is what a point of a document stands under.
type setting struct {
	// heading is the nearest. lead is the sentence that ends in a colon just above a list.
	heading, lead      string
	excluded, optional bool
}

func settingUnder(headings []block) (in setting) {
	for _, h := range headings {
		in.heading = plain(h.text)
		in.excluded = in.excluded || outOfScope(h.text)
		words := sectionWords(h.text)
		in.optional = optionalWords().MatchString(words) || in.optional && h.level != typedHeading && !demands(strings.ToUpper(words)) && !plainHeading().MatchString(words)
	}
	return in
}

func (s *Spec) readPoints(blocks []block) error {
	var headings []block
	var in setting
	listless := !slices.ContainsFunc(blocks, func(b block) bool { return b.item })
	for i := 0; i < len(blocks); i++ {
		b := &blocks[i]
		var err error
		switch {
		case b.level > 0 && !b.item:
			headings = append(slices.DeleteFunc(headings, func(above block) bool { return above.level >= b.level }), *b)
			in = settingUnder(headings)
		case b.item:
			item := blocks[i : i+1+len(within(blocks[i:]))]
			err = s.readItem(item, in)
			i += len(item) - 1
		case b.fenced:
		case isTable(b.text):
			err = s.readTable(b, in, listless)
		default:
			in.lead = s.readParagraph(b, in)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readParagraph takes any non-goal, and returns the paragraph's last sentence if that leads into a list.
func (s *Spec) readParagraph(b *block, in setting) (lead string) {
	words := plain(b.text)
	name, rest, _ := strings.Cut(words, ":")
	switch {
	case strings.HasSuffix(words, ":"):
		if stop := strings.LastIndex(words, ". "); stop >= 0 {
			return words[stop+2:]
		}
		return words
	case in.excluded:
		s.exclude(words)
	case rest != "" && outOfScope(name):
		s.exclude(rest)
	}
	return ""
}

func (s *Spec) exclude(words ...string) {
	for _, nonGoal := range words {
		if strings.TrimSpace(nonGoal) != "" {
			s.Document.NonGoals = append(s.Document.NonGoals, strings.TrimSpace(nonGoal))
		}
	}
}

// readItem reads a list item, which is blocks[0], with what is nested in it.
func (s *Spec) readItem(blocks []block, in setting) error {
	words, nested := unbolded(oneLine(unticked(blocks[0].text))), blocks[1:]
	name, rest, _ := strings.Cut(words, ":")
	own(blocks, settled)
	switch {
	case !saysSomething(words) && len(nested) == 0:
	case outOfScope(name):
		s.exclude(append([]string{rest}, points(nested)...)...)
	case in.excluded || outOfScope(in.lead):
		s.exclude(points(blocks)...)
	default:
		id, err := s.proposePoint(contract.Obligation{Statement: words, Detail: render(nested)}, in, blocks[0].line)
		own(blocks, id)
		return err
	}
	return nil
}

// saysSomething is false for an empty checkbox, and for what is struck out whole.
func saysSomething(words string) bool {
	struck := strings.HasPrefix(words, "~~") && strings.HasSuffix(words, "~~") && strings.Count(words, "~~") == 2
	return !struck && strings.ContainsFunc(unticked(words+" ."), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// proposePoint adds an item or a row as an obligation, and returns its id. Alone, "store cards" would say the
// opposite of what it does under "It must never:", so such a lead becomes a part of the statement.
func (s *Spec) proposePoint(o contract.Obligation, in setting, line int) (string, error) {
	context := cmp.Or(in.lead, in.heading)
	continues := strings.HasSuffix(context, ":") && strings.IndexFunc(o.Statement, unicode.IsLower) == 0
	switch {
	case context == "" || plainHeading().MatchString(sectionWords(context)):
	case continues || negation().MatchString(context):
		o.Statement = strings.TrimSuffix(context, ":") + ": " + o.Statement
	default:
		o.Detail = strings.TrimSpace(o.Detail + "\n\nUnder “" + excerpt(strings.TrimSuffix(context, ":")) + "”.")
	}
	o.Origin, o.Strength = contract.FromSource, cmp.Or(o.Strength, contract.Must)
	if in.optional && !demands(strings.ToUpper(o.Statement)) {
		o.Strength = contract.Should
	}
	if o.ID != "" {
		return o.ID, s.promise(o, line)
	}
	o.ID = wordedID("item", o.Statement)
	if s.Lines[o.ID] == 0 {
		return o.ID, s.promise(o, line)
	}
	// The same words twice are one obligation, with the details of both.
	first := &s.Document.Obligations[slices.IndexFunc(s.Document.Obligations, func(other contract.Obligation) bool { return other.ID == o.ID })]
	if !strings.Contains(first.Detail, o.Detail) {
		first.Detail = strings.TrimSpace(first.Detail + "\n\n" + o.Detail)
	}
	if o.Strength == contract.Must {
		first.Strength = contract.Must
	}
	return o.ID, nil
}
