package action

import (
	"strings"

	"assent/internal/base/glob"
)

// Words says, for someone who reads no patterns, which actions the permit matches.
func (p Permit) Words() string { return words(p.Operation, p.Target) }

// Words says, for someone who reads no patterns, which actions the ban matches.
func (b Ban) Words() string { return words(b.Operation, b.Target) }

func words(operation, target string) string {
	verb, thing := "“"+operation+"” on", "anything"
	switch operation {
	case glob.All:
		verb = "do anything to"
	case Shell:
		verb, thing = "run", "any command"
	case Tool:
		verb, thing = "use", "any tool"
	case OtherTool:
		verb, thing = "use", "any other tool"
	case Fetch, Edit, Delete:
		verb = operation
	default:
		verb = "do " + verb
	}
	switch start, open := strings.CutSuffix(target, glob.All); {
	case start == "":
		return verb + " " + thing
	case strings.Contains(start, glob.All):
		return verb + " " + thing + " like “" + target + "”"
	case open:
		return verb + " " + thing + " that starts with “" + start + "”"
	}
	return verb + " “" + target + "”"
}
