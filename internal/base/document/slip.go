package document

import (
	"strings"

	"assent/internal/base/lazyregexp"
)

var (
	trailingComma = lazyregexp.Regexp(`^,\s*[\]}]`)
	noBreakSpace  = lazyregexp.Regexp(`^([^\n"']*:| *)\x{a0}`)
)

// Slip explains why a parser failed where rest starts, if that is something which pasting or editing
// often leaves in a file and the parser's own message does not name. Otherwise it returns "".
func Slip(rest string) string {
	line, _, _ := strings.Cut(rest, "\n")
	switch start := strings.TrimSpace(line); {
	case strings.HasPrefix(start, "```"):
		return "This line is a Markdown code fence. Keep only what is between the fences."
	case strings.HasPrefix(start, "//"), strings.HasPrefix(start, "/*"):
		return "This is a comment of a kind that neither JSON nor YAML has. Remove it."
	case trailingComma().MatchString(rest):
		return "A comma follows the last item here. Remove it."
	case noBreakSpace().MatchString(line):
		return "This line has a no-break space, as pasted text may. Type an ordinary one."
	}
	return ""
}

// yamlSlip explains a fault at a line. YAML reads a key before a no-break space as text, and so may fail only on the next.
func yamlSlip(text string, line int) (words string, at int) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for at = min(line, len(lines)); at >= max(line-1, 1); at-- {
		if words = Slip(lines[at-1]); words != "" {
			return words, at
		}
	}
	return "", line
}
