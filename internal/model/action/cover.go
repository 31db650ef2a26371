package action

import (
	"cmp"

	"assent/internal/base/glob"
)

// Covers reports whether the permit matches all that another does, whatever either says of
// approval. It may say no in error, but never yes.
func (p Permit) Covers(other Permit) bool {
	if p.Operation == other.Operation && p.Target == other.Target {
		return true
	}
	return glob.Match(p.Target, other.Target) && p.Allows(Action{Operation: other.Operation, Target: other.Target}.Read())
}

// Covers reports whether the ban forbids all that another does. It may say no in error, but never yes.
func (b Ban) Covers(other Ban) bool {
	spelled := func(b Ban) Permit { return Permit{Operation: b.Operation, Target: cmp.Or(b.Target, glob.All)} }
	return spelled(b).Covers(spelled(other))
}
