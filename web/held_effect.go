package web

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"assent/internal/api"
	"assent/internal/base/text"
	"assent/internal/model/record"
)

func actionVerdict(t api.Transition) (tone, string) {
	switch t.Status {
	case record.Held:
		return waiting, "Held: this action is waiting for approval."
	case record.Admitted:
		return approvedVerdict(t.Effect.Status)
	case record.Rejected:
		return bad, "Rejected: a reviewer said no to this action."
	case record.Expired:
		return quiet, "Expired: this action was held too long, and is not allowed."
	default:
		return quiet, "Cancelled: this action is not allowed."
	}
}

func approvedVerdict(status record.EffectStatus) (tone, string) {
	switch status {
	case record.EffectAllowed:
		return good, "Approved, for one dispatch of exactly this."
	case record.EffectEnded:
		return quiet, "Approved, but that ended before it was used."
	default:
		return good, "Approved, and dispatched: the approval is spent."
	}
}

func hidesAnything(texts ...string) bool {
	return slices.ContainsFunc(texts, func(s string) bool { return strings.ContainsFunc(s, text.Hidden) })
}

// jsonLines lays JSON out for reading. Nothing but the space between its tokens changes.
func jsonLines(compact string) []string {
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(compact), "", "  ") != nil {
		return []string{compact}
	}
	return strings.Split(indented.String(), "\n")
}

// spelledOut shows lines with each hidden character as its code, in a mark that no text can imitate.
func spelledOut(lines []string) templ.Component {
	var html strings.Builder
	for i, line := range lines {
		html.WriteString(either(i > 0, "\n", ""))
		for _, r := range line {
			if text.Hidden(r) {
				html.WriteString(`<mark class="caution">` + text.Code(r) + "</mark>")
			} else {
				html.WriteString(templ.EscapeString(string(r)))
			}
		}
	}
	return templ.Raw(html.String())
}
