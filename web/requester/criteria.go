package requester

import (
	"fmt"
	"strings"

	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/web/parts"
	"assent/web/ui"
)

var fixtureVerbs = map[evidence.Verdict]string{evidence.Satisfies: "pass", evidence.Violates: "fail", evidence.Unresolved: "leave undecided"}

// criteriaWords says what a check asks of its method, and also what it leaves open, since that is accepted too.
func criteriaWords(c contract.Check) (sentences []string) {
	say := func(given bool, format string, args ...any) {
		if given {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	if c.Method == contract.Analysis {
		sentences = append(sentences, ui.Either(c.Tool == "", "Any tool may do it.", "The tool must be "+c.Tool+"."), parts.FailingLevels.Of(c.FailingLevel()).Words)
		say(true, "So does a security finding rated %v or more out of 10.", c.FailingSeverity())
	}
	if c.Method == contract.Coverage || c.Method == contract.Mutation {
		share := ui.Either(c.Method == contract.Coverage, "of the code must be run by a test", "of them must be caught")
		say(c.Minimum == nil, "There is no minimum.")
		if c.Minimum != nil {
			say(true, "At least %v%% %s.", *c.Minimum, share)
		}
	}
	say(c.NewTest, "The test must be new: one that already passed in the last release does not count.")
	say(len(c.Paths) > 0, "Only these files count: %s.", filesWords(c.Paths))

	say(c.PredicateType != "", "The record must be of the kind %s.", c.PredicateType)
	say(c.Method == contract.Provenance, "%s", ui.Either(c.Builder == "", "Any builder will do.", "The builder must be "+c.Builder+"."))

	say(len(c.Path) > 0, "These steps must be seen, in this order: %s.", strings.Join(ui.Quoted(c.Path), ", then "))
	say(len(c.Material) > 0, "If what is observed changes in %s, someone must assess it. Other changes concern nobody.", ui.Listed(ui.Quoted(c.Material), "or"))

	say(c.Expr != "", "This must be true of the file that the tool writes: “%s”.", c.Expr)

	say(c.Method == contract.Judgment, "%s", ui.Either(c.Evaluator == "", "Any evaluator may give it.", "The evaluator must be "+c.Evaluator+"."))
	say(c.Rubric != "", "It must judge by the rubric %s.", c.Rubric)
	say(len(c.Fixtures) > 0, "To show that it can be trusted, it must %s.", ui.And(ui.Mapped(c.Fixtures, func(f contract.Fixture) string {
		return fixtureVerbs[f.Expect] + " the example “" + f.Name + "”"
	})))
	say(c.Method == contract.Judgment, "If only a machine judges it, a reviewer must agree.")

	say(c.Method == contract.Proof, "It may take %s on trust.", ui.Either(len(c.Axioms) == 0, "nothing", "only "+ui.And(ui.Quoted(c.Axioms))))

	say(len(c.DependsOn) > 0, "An earlier result can stand for a later release, until %s changes.", strings.Join(ui.Mapped(c.DependsOn, anyFileWords), " or "))
	return sentences
}
