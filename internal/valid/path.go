package valid

import (
	"io/fs"
	"strings"

	"assent/internal/pattern"
	"assent/internal/problem"
)

// PathPattern checks a pattern of files. One that could match nothing in a repository is refused.
func PathPattern(field, value string) error {
	switch err := Line(field, value); {
	case err != nil:
		return err
	case strings.HasSuffix(value, "/"):
		return problem.Field(field, "%q names a folder; write %q for the files in it", value, value+"**")
	case !fs.ValidPath(value) || value == "." || strings.HasPrefix(value, "!"):
		return problem.Field(field, "%q must name files from the repository's root, like src/**, without a leading /, ./ or !, and without ..", value)
	case !pattern.ValidPath(value):
		return problem.Field(field, "%q is not a pattern: a bracket or brace is not closed", value)
	}
	return nil
}
