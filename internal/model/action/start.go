package action

import (
	"slices"
	"strings"

	"assent/internal/base/glob"
)

// Start is the known words of a command, which any words may follow.
type Start struct{ known Reading }

// Start reports false unless the action is a command of which only the first words are known.
func (a Action) Start() (Start, bool) {
	if a.Kind != Unparsable || a.Operation != Shell || a.KnownWords <= 0 {
		return Start{}, false
	}
	words := strings.Fields(a.Target)
	a.Target = strings.Join(words[:min(a.KnownWords, len(words))], " ")
	return Start{a.Read()}, true
}

// AlwaysAllowed reports whether the permits allow the command whatever follows.
func (s Start) AlwaysAllowed(permits []Permit) bool {
	return slices.ContainsFunc(permits, func(p Permit) bool { return strings.HasSuffix(p.Target, glob.All) && p.Allows(s.known) })
}

// MayBeGuarded reports whether what follows could decide that one of the permits asks for an approval.
func (s Start) MayBeGuarded(permits []Permit) bool {
	return slices.ContainsFunc(permits, func(p Permit) bool { return p.Approval != "" && s.MayBeForbidden(Ban{p.Operation, p.Target}) })
}

// MayBeForbidden reports whether the ban matches the command with some words after it, or with none.
func (s Start) MayBeForbidden(b Ban) bool {
	if b.Forbids(s.known) {
		return true
	}
	if !b.names(s.known) {
		return false
	}
	own := readPattern(s.known, b.Target)
	for _, pattern := range []string{b.Target, own.Resolved, own.decoded} {
		head, _, starred := strings.Cut(pattern, glob.All)
		for _, form := range s.known.forms {
			if strings.HasPrefix(head, form+" ") || starred && strings.HasPrefix(form, head) {
				return true
			}
		}
	}
	return false
}
