package evidence

import (
	"fmt"
	"strings"
)

// bracedPoint is a test point that ends in "{". Vitest writes its subtests after it, up to a "}",
// so it is added only there, which is where TAP 14 has a parent.
type bracedPoint struct {
	text         string
	indent, line int
}

// openBrace decides, by the line that follows a point, whether its brace opens subtests or ends its name.
func (r *tapReader) openBrace(next string, indent int) error {
	braced := *r.braced
	r.braced = nil
	if indent > braced.indent && next != "---" {
		r.endMessage()
		r.parents = append(r.parents, braced)
		return nil
	}
	point, _ := parseTAPPoint(braced.text)
	return r.point(point, braced.indent, braced.line)
}

// closeBraces adds the open parents at an indentation or deeper. Only one that the line closes has ended.
func (r *tapReader) closeBraces(indent int, closing bool) error {
	for len(r.parents) > 0 && last(r.parents).indent >= indent {
		parent := *last(r.parents)
		r.parents = r.parents[:len(r.parents)-1]
		if !closing || parent.indent != indent {
			r.file.cutShort(fmt.Sprintf("The brace on line %d is not closed, as when a run is stopped.", parent.line))
		}
		point, _ := parseTAPPoint(strings.TrimSuffix(parent.text, " {"))
		err := r.point(point, parent.indent, parent.line)
		if err != nil {
			return err
		}
	}
	return nil
}
