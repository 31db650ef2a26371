package spec

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"assent/internal/base/lazyregexp"
)

// typedHeading is the level of a line that stands for a heading, so that it ends no real heading's section.
const typedHeading = 6

var typedBullet = lazyregexp.Regexp(`^(?:[•◦▪●○■‣·・☐☑☒✓✔][ \t]*|(?:[-*+–—]|\d{1,3}(?:\.\d{1,3})*[.)]|\(\d{1,3}\)|\(?[a-z]\))[ \t]+|(?:\[[ xX]\]|\d{1,3}\.\d{1,3}\t))`)

// asMarkdown rewrites the lists and headings that people type in plain text. Every line keeps its number.
func asMarkdown(body string) string {
	lines := strings.Split(spaced(body), "\n")
	fence, margin, inList, afterBlank := "", "", false, true
	for i, line := range lines {
		words := strings.TrimSpace(line)
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		switch bullet := typedBullet().FindString(words); {
		case fence != "":
			if strings.HasPrefix(words, fence) {
				fence = ""
			}
		case strings.HasPrefix(words, "```") || strings.HasPrefix(words, "~~~"):
			fence = words[:3]
		case strings.Trim(words, "-*_= ") == "":
		case bullet != "":
			if !inList || len(indent) < len(margin) {
				margin = indent
			}
			lines[i], inList = strings.TrimPrefix(indent, margin)+"- "+strings.TrimSpace(words[len(bullet):]), true
		case len(indent) > len(margin) && inList:
			lines[i] = strings.TrimPrefix(line, margin)
		case headsWhatFollows(words, lines[i+1:], afterBlank, inList):
			lines[i], inList = strings.Repeat("#", typedHeading)+" "+words, false
		default:
			inList = inList && !afterBlank && words[0] != '#'
		}
		afterBlank = words == "" || strings.HasPrefix(lines[i], "#")
	}
	return strings.Join(lines, "\n")
}

// headsWhatFollows reports whether a line is a heading, though not marked as one.
func headsWhatFollows(line string, below []string, afterBlank, inList bool) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, "*_"))
	next, adjoins := "", true
	for _, later := range below {
		next = strings.TrimSpace(later)
		if next != "" {
			break
		}
		adjoins = false
	}
	underlined := adjoins && strings.Trim(next, "-=") == ""
	if !unicode.IsLetter(first) || next == "" || underlined {
		return false
	}
	words, overList := plain(line), typedBullet().MatchString(next)
	bold := strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimSuffix(line, ":"), "**") && strings.Count(line, "**") == 2
	short := utf8.RuneCountInString(words) <= 40 && strings.Count(words, " ") < 4
	switch {
	case outOfScope(words):
		return true
	case !afterBlank: // Markdown would take it for more of the item above
		return inList && overList && strings.HasSuffix(words, ":")
	case strings.ContainsAny(words, ".,!?。|") || strings.Contains(words, ": "):
		return false
	}
	return bold || short && (overList || adjoins)
}
