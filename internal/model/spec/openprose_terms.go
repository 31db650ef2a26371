package spec

import (
	"cmp"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/model/contract"
)

var (
	variables  = lazyregexp.Regexp("^(?:[*`]*\\$?[A-Za-z_]\\w{0,99}[*`]*(?:, *|,? and ))*[*`]*\\$?[A-Za-z_]\\w{0,99}[*`]*\\s*(?:$|[:=(—–]|-+ )|^[*`]+\\$?\\w{1,100}[*`]|^\\$?[A-Z][A-Z0-9]*_[A-Z0-9_]{1,80}\\b")
	identifier = lazyregexp.Regexp(`[A-Za-z_]\w*`)
	toolName   = lazyregexp.Regexp("^[*`]*([\\w.@/-]{1,100}(?::[\\w.@/-]{1,100})?)(?:[*`]|:?\\s*$|:\\s| [—–(-])")
	prohibited = lazyregexp.Regexp("(?is)^[*_`]*prohibited[*_`]*\\s*(?::[*_]*|$)(.*)")
)

func (s *Spec) readProseTerms(sections []section) {
	var goal, description []block
	var capabilities, forbidden []string
	s.Document.Assumptions = []contract.Assumption{}
	for _, c := range sections {
		switch {
		case c.name == "goal" && c.node == "" && len(goal) == 0:
			goal = c.blocks
		case c.name == "description" && c.node == "" && len(description) == 0:
			description = c.blocks
		case c.name == "environment":
			capabilities = append(capabilities, s.environment(c)...)
		case c.name == "tools" || c.name == "skills":
			capabilities = append(capabilities, s.tools(c)...)
		case c.name == "shape":
			forbidden = append(forbidden, s.prohibitions(c.blocks)...)
		case c.name == "requires" && s.Node.Kind == "responsibility":
			s.readNeeds(c)
		}
	}
	sortAssumptions(s.Document.Assumptions)
	if len(goal) == 0 {
		goal = description
	}
	s.take(goal...)
	s.Document.Intent, s.Document.Capabilities, s.Document.Effects.Forbid = render(goal), set(capabilities), bans(forbidden)
}

// environment returns names alone. What follows one may be a secret, so not even a question quotes it.
func (s *Spec) environment(c section) (names []string) {
	own(c.blocks, settled)
	s.take(c.blocks...)
	if len(c.blocks) > 0 {
		s.keep("Environment", "Its words are not kept, in case they hold a secret. Their fingerprint is "+fingerprint(render(c.blocks))+".")
	}
	for _, b := range c.blocks {
		if b.fenced || saysNone(b.text) {
			continue
		}
		var found []string
		if b.depth == 1 && b.item || b.depth == 0 && b.level == 0 && (b.text[0] == '`' || strings.Contains(b.text, "=")) {
			found = identifier().FindAllString(strings.ReplaceAll(variables().FindString(unticked(b.text)), " and ", " "), -1)
		}
		names = append(names, found...)
		if demands(withoutCode(b.text)) || len(found) == 0 && (b.depth == 1 && b.item || b.text[0] == '|') {
			subject := "an entry"
			if len(found) > 0 {
				subject = found[0]
			}
			s.ask(Question{
				Text: "What is required by " + subject + " under Environment?",
				Why:  "Only the names of variables are taken from there, and this says more, or names none. It is not quoted, in case it holds a secret.",
				Line: b.line,
			})
		}
	}
	return names
}

func (s *Spec) tools(c section) (names []string) {
	entries, _ := c.entries(false)
	for _, e := range entries {
		if match := toolName().FindStringSubmatch(e.blocks[0].text); match != nil {
			names = append(names, match[1])
		} else {
			s.askUnknown([]field{{Key: capital(c.name), Text: e.blocks[0].text, Line: e.blocks[0].line}})
		}
	}
	return names
}

// prohibitions takes each thing that a Shape prohibits: on the label's line, or in the list under it.
func (s *Spec) prohibitions(blocks []block) (forbidden []string) {
	for i := 0; i < len(blocks); i++ {
		match := prohibited().FindStringSubmatch(unticked(blocks[i].text))
		if match == nil || blocks[i].fenced {
			continue
		}
		end := i + 1 + len(within(blocks[i:]))
		if blocks[i].level > 0 {
			end = i + 1 + len(under(blocks[i:]))
		}
		texts := []string{match[1]}
		for _, b := range blocks[i+1 : end] {
			if !b.fenced {
				texts = append(texts, b.text)
				s.take(b)
			}
		}
		for _, text := range texts {
			forbidden = append(forbidden, operations(text)...)
		}
		own(blocks[i:end], settled)
		s.take(blocks[i])
		i = end - 1
	}
	return forbidden
}

// operations splits at semicolons, and at commas only between single words, which a run could name.
func operations(text string) (found []string) {
	for part := range strings.SplitSeq(strings.ReplaceAll(oneLine(text), "`", ""), ";") {
		part = strings.Trim(part, " .")
		words := strings.Split(strings.NewReplacer(", or ", ",", ", and ", ",", " or ", ",", " and ", ",", ", ", ",").Replace(part), ",")
		if strings.Contains(strings.Join(words, ""), " ") {
			words = []string{part}
		}
		for _, word := range words {
			if word != "" && !saysNone(word) {
				found = append(found, word)
			}
		}
	}
	return found
}

// readNeeds takes what a responsibility subscribes to, which its contract assumes.
func (s *Spec) readNeeds(c section) {
	entries, _ := c.entries(true)
	for _, e := range entries {
		s.take(e.lead)
		s.take(e.blocks...)
		o := e.obligation(c.name)
		text := strings.TrimSpace(o.Statement + "\n\n" + o.Detail)
		id := wordedID("requires", o.Statement)
		if e.name != "" {
			id = namedID("requires", e.name)
		}
		s.Document.Assumptions = append(s.Document.Assumptions, contract.Assumption{ID: id, Statement: "This is supplied: " + text, Origin: contract.FromSource})
		if c.node == "" {
			s.Node.Requires = append(s.Node.Requires, Need{Name: cmp.Or(e.name, excerpt(o.Statement)), Line: e.blocks[0].line, text: text})
		}
	}
}
