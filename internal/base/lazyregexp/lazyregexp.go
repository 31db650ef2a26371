// Package lazyregexp puts off work that would be done when the program starts, since a coding agent
// starts it for each tool call.
package lazyregexp

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression when it is first needed.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
