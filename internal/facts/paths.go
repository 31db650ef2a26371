package facts

import (
	"net/url"
	"path"
	"strings"

	"assent/internal/pattern"
)

// within reports whether a file, as a tool named it, is among a check's paths. No paths are all.
// Under one of the upload's roots it is matched whole from there. Of any other it is not known where
// the repository starts, so it is matched by each of its tails that starts at a folder.
func within(paths, roots []string, reported string) bool {
	if len(paths) == 0 {
		return true
	}
	name, rooted := fromRoot(roots, reported)
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		if matched := name != "" && pattern.AnyPath(paths, name); matched || rooted {
			return matched
		}
	}
	return false
}

// fromRoot returns a file's name from the innermost root that holds it, or else its whole name.
func fromRoot(roots []string, reported string) (name string, rooted bool) {
	whole := slashed(reported)
	name = whole
	for _, root := range roots {
		if rest, under := strings.CutPrefix(whole, strings.TrimSuffix(slashed(root), "/")+"/"); under && len(rest) < len(name) {
			name, rooted = rest, true
		}
	}
	return name, rooted
}

// slashed writes a path, a Windows path or a file: URI in one way.
func slashed(name string) string {
	if rest, isURI := strings.CutPrefix(name, "file:"); isURI {
		name = rest
		if unescaped, err := url.PathUnescape(rest); err == nil {
			name = unescaped
		}
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if drive := strings.TrimPrefix(name, "/"); len(drive) > 1 && drive[1] == ':' {
		return strings.ToUpper(drive[:1]) + drive[1:]
	}
	return name
}
