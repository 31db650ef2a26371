package glob

import (
	"strings"

	"assent/internal/base/lazyregexp"
)

var (
	// All that follows these is a parameter: a Go subtest's name, JUnit 5's "[1] ", and PHPUnit's data set.
	parameterTail = lazyregexp.Regexp(`((?:^|\.)(?:Test|Fuzz)\w*/|(?:^|\.)\[\d+\] | with data set ).*`)
	// Some runners put parameters into the title, where only their shape gives them away: quoted text, a hash or a
	// UUID, a number or a time, and a memory address.
	inlineValue = lazyregexp.Regexp(`"[^"]*"|\B'[^']*'\B|\b[0-9a-fA-F]{8}[0-9a-fA-F-]*\b|\b\d+(?:[.:T+-]\d+)*Z?\b|\b0x[0-9a-fA-F]+\b`)
)

// WithoutParameters returns a case's name without its parameters, so that all runs of a parameterized test have the same one.
func WithoutParameters(name string) string {
	// The gate asks this of every new case, and the expressions are slow, so each runs only where it can match.
	if strings.Contains(name, "/") || strings.Contains(name, "] ") || strings.Contains(name, " with data set ") {
		name = parameterTail().ReplaceAllString(name, "$1")
	}
	name = withoutBrackets(name)
	if !mayHaveInlineValue(name) {
		return name
	}
	return inlineValue().ReplaceAllString(name, "_")
}

// mayHaveInlineValue reports whether a name has a quote, or a word that starts with a digit or with eight hex digits.
func mayHaveInlineValue(name string) bool {
	inWord := false
	for i := range len(name) {
		c := name[i]
		digit := '0' <= c && c <= '9'
		if c == '"' || c == '\'' || !inWord && (digit || startsWithHash(name[i:])) {
			return true
		}
		inWord = digit || c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	}
	return false
}

func startsWithHash(text string) bool {
	return len(text) >= 8 && strings.TrimLeft(text[:8], "0123456789abcdefABCDEF") == ""
}

// withoutBrackets empties each outermost pair of brackets. After one that never closes, the name stays as it is.
func withoutBrackets(name string) string {
	var kept strings.Builder
	depth, start := 0, 0
	for i, r := range name {
		switch {
		case r == '[' || r == '(':
			if depth == 0 {
				kept.WriteString(name[start:i])
				start = i
			}
			depth++
		case (r == ']' || r == ')') && depth > 0:
			depth--
			if depth == 0 {
				kept.WriteString("()")
				start = i + 1
			}
		}
	}
	return kept.String() + name[start:]
}
