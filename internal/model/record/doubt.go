package record

import (
	"fmt"
	"strings"
)

// Doubt is why a result is unresolved, whatever verdict its producer gave.
type Doubt struct {
	Kind DoubtKind `json:"kind"`
	// Names holds the first few steps, fixtures or axioms concerned, or the expression.
	Names []string `json:"names"`
}

// DoubtKind is a way in which a result falls short of its check's criteria.
type DoubtKind string

// The kinds of doubt.
const (
	StepMissed    DoubtKind = "step_missed"
	FixtureWrong  DoubtKind = "fixture_wrong"
	FixtureAbsent DoubtKind = "fixture_absent"
	AxiomUnlisted DoubtKind = "axiom_unlisted"
	ExprUndecided DoubtKind = "expr_undecided"
)

var doubtWords = map[DoubtKind]string{
	StepMissed:    "The right end was reached, but not by the agreed route: the step %s was not seen in its place.",
	FixtureWrong:  "The evaluator misjudged an example whose answer is known: %s.",
	FixtureAbsent: "The evaluator was not tried on every example whose answer is known. Left out: %s.",
	AxiomUnlisted: "The proof takes something on trust that was not agreed: %s.",
	ExprUndecided: "The file that was posted makes this neither true nor false, as when it lacks a field: %s.",
}

// Sentence says it for someone who is no engineer. No doubt has none.
func (d *Doubt) Sentence() string {
	if d == nil {
		return ""
	}
	return fmt.Sprintf(doubtWords[d.Kind], "“"+strings.Join(d.Names, "”, “")+"”")
}
