package access

import "slices"

// Grade is how far evidence is from its subject's own word. It follows from who produced the
// evidence and under which grant, and is never read from a payload.
type Grade string

// The grades, from the lowest.
const (
	SelfReported    Grade = "self_reported"
	SeparateContext Grade = "separate_context"
	Deterministic   Grade = "deterministic"
)

// Grades lists every grade, from the lowest.
func Grades() []Grade { return []Grade{SelfReported, SeparateContext, Deterministic} }

// Meets reports whether g is at least the required grade. What is no grade meets only the lowest,
// and is met only by the highest.
func (g Grade) Meets(required Grade) bool {
	switch required {
	case SelfReported:
		return true
	case SeparateContext:
		return g == SeparateContext || g == Deterministic
	default:
		return g == Deterministic
	}
}

// Higher returns the higher of two grades. What is no grade is below them all.
func (g Grade) Higher(other Grade) Grade {
	if slices.Index(Grades(), other) > slices.Index(Grades(), g) {
		return other
	}
	return g
}

// Lower returns the lower of two grades.
func (g Grade) Lower(other Grade) Grade {
	if g.Higher(other) == g {
		return other
	}
	return g
}

// Member is an actor with the rights that it holds in one project.
type Member struct {
	Actor
	Rights Rights
}

// VerifierGrade is the grade of the member's evidence in an environment, authorship aside.
func (m Member) VerifierGrade(environment string) Grade {
	grade := SelfReported
	if m.Kind != Person && m.Rights.Has(Implementer) {
		return grade
	}
	for _, right := range m.Rights.In(environment, Verifier) {
		grade = grade.Higher(right.Grade)
	}
	return grade
}

// AttestationGrade is the grade of the member's word on a review check, authorship aside.
func (m Member) AttestationGrade(environment string) Grade {
	if m.Kind == Person && len(m.Rights.In(environment, Requester, Reviewer)) > 0 {
		return SeparateContext
	}
	return SelfReported
}
