package redact

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
)

var (
	// xmlPart matches a CDATA section, a comment, a tag or text.
	xmlPart      = lazyregexp.Regexp(`(?s)<!\[CDATA\[.*?\]\]>|<!--.*?-->|<(?:[^>"']|"[^"]*"|'[^']*')*>|[^<]+`)
	xmlAttribute = lazyregexp.Regexp(`"[^"]*"|'[^']*'`)
)

// Except leaves out the values that only look secret, and that the code itself spells out: in a source
// file's path or, if they are plain words, in a test's name. To replace the password postgres there
// would hide a failure from the check that names it.
func (s Secrets) Except(paths, tests string) Secrets {
	return of(slices.DeleteFunc(slices.Clone(s.all), func(found secret) bool {
		plain := strings.Trim(found.value, "abcdefghijklmnopqrstuvwxyz_-") == ""
		return found.guessed && (strings.Contains(paths, found.value) || plain && strings.Contains(tests, found.value))
	}))
}

// XML returns a document without the secrets in its texts and its attributes' values, however they are escaped there.
func (s Secrets) XML(text string) string {
	if !s.In(text) && !s.In(html.UnescapeString(text)) {
		return text
	}
	return xmlPart().ReplaceAllStringFunc(text, func(part string) string {
		switch {
		case strings.HasPrefix(part, "<!"):
			return s.Text(part)
		case strings.HasPrefix(part, "<"):
			return xmlAttribute().ReplaceAllStringFunc(part, func(quoted string) string {
				return quoted[:1] + s.xmlText(quoted[1:len(quoted)-1]) + quoted[:1]
			})
		}
		return s.xmlText(part)
	})
}

func (s Secrets) xmlText(escaped string) string {
	text := html.UnescapeString(escaped)
	clean := s.Text(text)
	if clean == text {
		return escaped
	}
	var again strings.Builder
	for _, r := range html.EscapeString(clean) {
		if r < ' ' {
			fmt.Fprintf(&again, "&#%d;", r)
		} else {
			again.WriteRune(r)
		}
	}
	return again.String()
}

// Lines returns a log without the secrets. Each line that is a JSON object stays one.
func (s Secrets) Lines(text string) string {
	var clean, plain strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "{") {
			plain.WriteString(line)
			continue
		}
		clean.WriteString(s.Text(plain.String()))
		plain.Reset()
		clean.Write(s.JSON([]byte(line)))
	}
	return clean.String() + s.Text(plain.String())
}
