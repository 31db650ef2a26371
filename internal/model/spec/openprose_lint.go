package spec

import (
	"fmt"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/validate"
)

var (
	vague = lazyregexp.Regexp(`(?i)(?:^|:)\s*(?:an? |the )?(?:(?:very|good|great|nice|complete|comprehensive|thorough|high[ -]quality|useful|helpful|appropriate|proper|best|detailed|and),? )+` +
		`(?:report|analysis|result|output|answer|response|summary|review|outcome|work)s?\.?$`)
	loops    = lazyregexp.Regexp(`(?i)^\s*(?:[-*+]\s+|\d+\.\s+)?(?:loop|while|until)\b|\b(?:repeat|retry|loop|iterate|keep \w+ing)\b.*\b(?:until|while|forever|indefinitely)\b`)
	bounded  = lazyregexp.Regexp(`(?i)(?:\b|_)max|\bup to\b|\bat most\b|\blimit|\bbudget|\b\d+ (?:times|rounds|attempts|tries)|\b(?:repeat|loop) \d`)
	secret   = lazyregexp.Regexp(`(?i)(?:api|access|private|secret|signing)[ _-]?keys?\b|(?:\b|_)(?:secrets?|passwords?|passwd|passphrase|credentials?)(?:\b|_)|token$`)
	secretIs = lazyregexp.Regexp(`(?i)^[^:]*:\s*(?:an? |the |your )?(?:\w+ )?(?:api key|access token|bearer token|password|private key)\b`)
)

func (s *Spec) warn(line int, text string) {
	if len(s.Warnings) < validate.MaxList {
		s.Warnings = append(s.Warnings, fmt.Sprintf("Line %d: %s", line, text))
	}
}

func (s *Spec) lintOutput(e entry) {
	if b := e.blocks[0]; len(e.blocks) == 1 && vague().MatchString(oneLine(b.text)) {
		s.warn(b.line, "This output is vague. Say what it holds, so that someone can tell whether it was delivered.")
	}
}

// lintSection warns of the faults of style that can be told without understanding the words.
func (s *Spec) lintSection(c section) {
	switch c.name {
	case "parameters", "requires":
		entries, _ := c.entries(true)
		for _, e := range entries {
			if secret().MatchString(e.name) && !pageToken().MatchString(e.name) || secretIs().MatchString(e.blocks[0].text) {
				s.warn(e.blocks[0].line, "This looks like a secret among the "+capital(c.name)+". Name it under Environment instead.")
			}
		}
	case "execution", "delegation", "strategies":
		for _, b := range c.blocks {
			for i, line := range strings.Split(b.text, "\n") {
				scope := line
				if !b.fenced {
					scope = b.text
				}
				if code, _, _ := strings.Cut(line, "#"); (b.fenced || i == 0) && looping(b, code) && !bounded().MatchString(scope) {
					s.warn(b.line+i, "This loop is unbounded. Give it a maximum, and say what happens when that is reached.")
				}
			}
		}
	case "maintains":
		if !materialWord().MatchString(render(c.blocks)) {
			s.warn(c.heading.line, "Maintains has no word on what is material, so no change in an observation can be told from noise.")
		}
	}
}

var (
	pageToken    = lazyregexp.Regexp(`(?i)(?:page|next|continuation|cursor)[_-]?token$`)
	materialWord = lazyregexp.Regexp(`(?i)\b(?:im)?material\b`)
	loopWord     = lazyregexp.Regexp(`(?i)\b(?:repeat|retry|loop|iterate|keep)\b`)
)

// looping reads a script by the line. In prose, a sentence that only opens with "while" is no loop.
func looping(b block, line string) bool {
	if b.fenced {
		return loops().MatchString(line)
	}
	return loopWord().MatchString(b.text) && loops().MatchString(oneLine(b.text))
}
