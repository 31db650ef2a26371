package redact

import (
	"strings"

	"assent/internal/base/lazyregexp"
)

// NoPassword stands in an address in place of its password.
const NoPassword = "***"

// A password ends at the last @ before the host. It takes in no space, slash or stray quote, so that
// it cannot run on from a port into other text, as in "http://localhost:3000","to":"ada@example.com".
const (
	userPattern   = `://[^\s:/?#\[\]"'\\]*:`
	quotedPattern = `'[^\s'/]+'|\\?"[^\s"/]+"`
	barePattern   = `(?:[^\s/@"'\\]|\\+[^\s\w/"'\\])+(?:@[\w.~%+=!$*^-]*)*`
)

var (
	withPassword = lazyregexp.Regexp(`(` + userPattern + `)(` + quotedPattern + `|` + barePattern + `)@(sha256:)?`)
	// notAPassword is a variable, or a port with a query or fragment after it.
	notAPassword = lazyregexp.Regexp(`^(?:\\?")?\$(?:\{[\w:]+\}|[A-Z_][A-Z0-9_]*)(?:\\?")?$|^\d*[?#]`)
)

// Passwords returns a text without the passwords of its addresses, such as postgres://app:secret@host,
// and the passwords that it removed.
func Passwords(text string) (clean string, removed []string) {
	if !strings.Contains(text, "://") || !strings.Contains(text, "@") {
		return text, nil
	}
	clean = withPassword().ReplaceAllStringFunc(text, func(found string) string {
		parts := withPassword().FindStringSubmatch(found)
		user, password, imageDigest := parts[1], parts[2], parts[3]
		if imageDigest != "" || password == NoPassword || notAPassword().MatchString(password) {
			return found
		}
		removed = append(removed, password)
		return user + NoPassword + "@"
	})
	return clean, removed
}
