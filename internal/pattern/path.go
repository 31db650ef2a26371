package pattern

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// ValidPath reports whether a pattern of files is well formed.
func ValidPath(pattern string) bool { return doublestar.ValidatePattern(pattern) }

// AnyPath reports whether a file, named from the repository's root, matches one of some patterns.
// There `*` stays within a folder, and `**` is any number of folders.
func AnyPath(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
}
