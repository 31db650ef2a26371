package spec

import (
	"slices"
	"strings"
	"unicode"

	"assent/internal/base/lazyregexp"
)

// kind is what a label is to its format.
type kind int

const (
	standard  kind = iota // FR, NFR and SC, which Spec Kit's template has
	common                // AC, SEC and others that surely label a requirement
	unknown               // any other capitals before a dash and a number
	story                 // User Story 1
	behaviour             // 2.1, in Kiro's bugfix.md
)

var (
	standardPrefixes = []string{"FR", "NFR", "SC"}
	commonPrefixes   = []string{"AC", "SEC", "REQ", "RF", "RNF", "US"}
	// notPrefixes open the names of standards, and of things that are no requirements.
	notPrefixes = []string{"ADR", "AES", "BCP", "CHK", "COVID", "CVE", "CWE", "ECMA", "GPT", "HTTP", "IEC", "IEEE", "ISO", "OOS", "OQ",
		"PEP", "Q", "RFC", "RSA", "SHA", "TLS", "UTC", "UTF", "WCAG"}

	storyHeading     = lazyregexp.Regexp(`(?i)^(?:(?:user story|hist[oó]ria de usu[aá]rio|用户故事|ユーザーストーリー)[ #-]*(\d{1,6}(?:\.\d{1,6})?[a-z]?)\b|primary user story)[ :：.–—-]*(.*)`)
	scenariosHeading = lazyregexp.Regexp(`(?i)^[\W\d]*acceptance (?:scenarios?|criteria)\W*$`)
	behaviourHeading = lazyregexp.Regexp(`(?i)^[\W\d]*(?:expected|unchanged) behaviou?r`)
	behaviourRow     = lazyregexp.Regexp(`^[*_]*(\d{1,4}\.\d{1,4}[a-z]?)[*_.:]* +([^\p{Ll} ].*)`)
	// asideHeading is over lists that people number like requirements, though they promise nothing.
	asideHeading = lazyregexp.Regexp(`(?i)^[\W\d]*(?:(?:open|known|key|related|resolved|explicitly|design) )?` +
		`(?:assumptions|out.of.scope|non.goals|questions|clarifications|risks|dependencies|decisions|references|issues|tickets|tasks|glossary|current behaviou?r)\b`)
)

// cutID also takes ids such as FR-007a, FR-1.2 and NFR-SEC-3.
func cutID(text string) (id, rest string, of kind) {
	const longestPrefix, longestNumber = 8, 40
	letters := strings.IndexFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
	if letters < 1 || letters > longestPrefix {
		return "", text, of
	}
	tail := strings.TrimLeft(text[letters:], dashes)
	end := 0
	for end < len(tail) && (latin(tail[end]) || tail[end] == '-' || tail[end] == '.') {
		end++
	}
	number, dashed := strings.TrimRight(tail[:end], "-."), len(tail) < len(text)-letters
	if digit := strings.IndexFunc(number, unicode.IsDigit); digit < 0 || digit > 0 && !dashed {
		return "", text, of
	}
	prefix := strings.ToUpper(text[:letters])
	numbered := unicode.IsDigit(rune(number[strings.LastIndex(number, "-")+1]))
	switch {
	case slices.Contains(standardPrefixes, prefix):
		of = standard
	case len(number) > longestNumber:
		return "", text, of
	case slices.Contains(commonPrefixes, prefix) && (dashed || prefix == text[:letters]):
		of = common
	case dashed && numbered && text[letters] != '_' && prefix == text[:letters] && !slices.Contains(notPrefixes, prefix):
		of = unknown
	default:
		return "", text, of
	}
	return prefix + "-" + strings.ToUpper(number), tail[len(number):], of
}

// place is where a block stands: the levels of the headings above it that decide what a label is, or 0.
type place struct{ aside, behaviours int }

func (p *place) enter(heading block) {
	if heading.level <= p.aside {
		p.aside = 0
	}
	if heading.level <= p.behaviours {
		p.behaviours = 0
	}
	switch {
	case heading.level == 1 || p.aside > 0:
	case asideHeading().MatchString(heading.text):
		p.aside = heading.level
	case p.behaviours == 0 && behaviourHeading().MatchString(heading.text):
		p.behaviours = heading.level
	}
}

// labelIn reads the label that opens a row of a block.
func (p *place) labelIn(b block, row string) (label, bool) {
	if b.level > 0 && p.aside == 0 {
		if match := storyHeading().FindStringSubmatch(undecorated(row)); match != nil {
			number := strings.ToUpper(match[1])
			if number == "" {
				number = "1"
			}
			return label{id: "US-" + number, rest: match[2], form: emphasised, kind: story}, true
		}
	}
	if p.behaviours > 0 {
		if match := behaviourRow().FindStringSubmatch(unticked(row)); match != nil {
			return label{id: slug("requirement " + match[1]), rest: match[2], form: emphasised, kind: behaviour}, true
		}
	}
	l, found := labelOf(row)
	switch {
	case !found || l.kind == standard:
		return l, found
	case l.kind == unknown && (l.form == mentioned && !strings.HasPrefix(row, "**") || b.level == 1):
		return l, false
	}
	return l, p.aside == 0
}

// labelledAs counts the labels of some kinds.
func labelledAs(blocks []block, kinds ...kind) (n int) {
	for _, b := range blocks {
		if b.label != nil && slices.Contains(kinds, b.label.kind) {
			n++
		}
	}
	return n
}

// dropRepeated unlabels what is numbered anew in each part of a spec, as AC-1 under each story is. Its words stay
// in what it stands under. A repeated FR, NFR or SC is a mistake, and is refused.
func (s *Spec) dropRepeated(blocks []block) {
	times := map[string]int{}
	for _, b := range blocks {
		if b.label != nil && b.label.kind != standard {
			times[b.label.id]++
		}
	}
	for i, b := range blocks {
		if b.label == nil || b.label.kind == standard {
			continue
		}
		if _, headed := s.Lines[b.label.id]; headed || times[b.label.id] > 1 {
			s.warn(b.line, b.label.id+" is given more than once, so it is no obligation by itself. To have it checked, give it a number of its own.")
			blocks[i].label = nil
		}
	}
}
