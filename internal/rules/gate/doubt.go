package gate

import (
	"assent/internal/model/record"
)

// doubtRemedies name the ways out. A doubtful run holds like any that was cut short, so that trying
// again until one gets through clears nothing.
var doubtRemedies = map[record.DoubtKind]string{
	record.StepMissed: "If the change skips that step, mend it in a new revision. If the run was at fault, classify it, and the check is run again. " +
		"If the new route is right, the requester can accept it in the check.",
	record.FixtureWrong:  "Find out why the evaluator erred and classify its run. Then the check is run again, by an evaluator that gets the examples right.",
	record.FixtureAbsent: "Classify that run. Then the check is run again, with a case for each of its examples.",
	record.ExprUndecided: "The evidence's page says what went wrong. If the file was at fault, classify it and post the right one. If the condition was, have the requester accept a corrected one.",
	record.AxiomUnlisted: "Classify that run and have it proved without, or have the requester accept it among the check's axioms.",
}
