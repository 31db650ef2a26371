package contract

import (
	"cmp"
	"slices"

	"assent/internal/evidence"
)

// The ways in which a check's criteria can ask for less.
const (
	OtherTool      WeakeningKind = "other_tool"
	HigherLevel    WeakeningKind = "higher_level"
	OtherPaths     WeakeningKind = "other_paths"
	LowerMinimum   WeakeningKind = "lower_minimum"
	PinLoosened    WeakeningKind = "pin_loosened"
	RouteLoosened  WeakeningKind = "route_loosened"
	FieldDropped   WeakeningKind = "field_dropped"
	FixtureDropped WeakeningKind = "fixture_dropped"
	OtherCondition WeakeningKind = "other_condition"
	AxiomAdded     WeakeningKind = "axiom_added"
)

// FailingLevel returns the lowest level at which a finding fails.
func (c Criteria) FailingLevel() evidence.Level { return cmp.Or(c.Level, evidence.Error) }

// FailingSeverity returns the lowest security-severity at which a finding fails.
func (c Criteria) FailingSeverity() float64 {
	return *cmp.Or(c.SecuritySeverity, new(evidence.HighSeverity))
}

// looserThan compares the criteria of two checks of one method.
func (c Criteria) looserThan(was Criteria, method Method) (w weakenings) {
	w.note(was.NewTest && !c.NewTest, OtherTestsMatched, "A test that already passed before the change can now show that it is kept.")
	w.note(was.Tool == "" && c.Tool != "", OtherTool, "Findings of other tools than %s no longer hold a release.", c.Tool)
	w.pin(was.Tool, c.Tool, OtherTool, "analysis tool")
	w.note(slices.Index(evidence.Levels(), c.FailingLevel()) > slices.Index(evidence.Levels(), was.FailingLevel()),
		HigherLevel, "A finding that is a %s no longer holds a release.", was.FailingLevel())
	w.note(c.FailingSeverity() > was.FailingSeverity(), HigherLevel,
		"A security finding now holds a release from a rating of %v, where it did from %v.", c.FailingSeverity(), was.FailingSeverity())
	w.note(c.Expr != was.Expr, OtherCondition, "The condition has changed, and may ask for less. It was “%s”, and is now “%s”.", was.Expr, c.Expr)

	dropped, added := without(was.Paths, c.Paths), without(c.Paths, was.Paths)
	switch {
	case len(was.Paths) == 0 && len(added) > 0:
		w.files(added, OtherPaths, "Only some files count now: %s.")
	case len(c.Paths) > 0 && len(dropped) > 0:
		w.files(dropped, OtherPaths, "Some files may no longer count: %s.")
	default:
		// More files can only add findings, but they can lift a share.
		w.note(method != Analysis && len(dropped)+len(added) > 0, OtherPaths, "More files count now, and they can make up for those that counted before.")
	}
	if was.Minimum != nil && c.Minimum == nil {
		w.note(true, LowerMinimum, "The minimum of %v%% is dropped.", *was.Minimum)
	} else if was.Minimum != nil {
		w.note(*c.Minimum < *was.Minimum, LowerMinimum, "The minimum goes down from %v%% to %v%%.", *was.Minimum, *c.Minimum)
	}

	w.pin(was.PredicateType, c.PredicateType, PinLoosened, "kind of record")
	w.pin(was.Builder, c.Builder, PinLoosened, "builder")
	w.pin(was.Evaluator, c.Evaluator, PinLoosened, "evaluator")
	w.pin(was.Rubric, c.Rubric, PinLoosened, "rubric")

	if missed := was.Unobserved(c.Path); len(missed) > 0 {
		w.note(true, RouteLoosened, "The step “%s” no longer has to be seen in its place.", missed[0])
	}
	for _, name := range without(was.Material, c.Material) {
		w.note(true, FieldDropped, "A change in “%s” no longer has to be assessed.", name)
	}
	for _, fixture := range was.Fixtures {
		w.note(!slices.Contains(c.Fixtures, fixture), FixtureDropped, "The evaluator no longer has to judge the example “%s” as was agreed.", fixture.Name)
	}
	for _, axiom := range without(c.Axioms, was.Axioms) {
		w.note(true, AxiomAdded, "The proof may take more on trust: “%s”.", axiom)
	}
	return w
}

// pin notes that something which had to be one thing may now be another, or any.
func (w *weakenings) pin(was, is string, kind WeakeningKind, what string) {
	w.note(was != "" && is == "", kind, "Any %s will now do, where it had to be %s.", what, was)
	w.note(was != "" && is != "" && is != was, kind, "The %s is now %s, where it had to be %s.", what, is, was)
}
