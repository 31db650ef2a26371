package parts

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"assent/internal/api"
	effectaction "assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/web/ui"
)

// EffectTermsParts say what a run may do. A contract that is silent on effects shows none of them.
func EffectTermsParts(e contract.Effects) []ClausePart {
	lines := func(words []string) string {
		return strings.Join(ui.Mapped(words, func(w string) string { return strings.ToUpper(w[:1]) + w[1:] + "." }), "\n")
	}
	permitted := func(approval effectaction.Approval) string {
		return lines(ui.Mapped(ui.Only(e.Allow, func(p effectaction.Permit) bool { return p.Approval == approval }), effectaction.Permit.Words))
	}
	return []ClausePart{
		{"A run may, without asking", permitted("")},
		{"A run needs its owner's or a reviewer's approval to", permitted(effectaction.Owner)},
		{"A run needs an approval to", permitted(effectaction.Required)},
		{"A run may never", lines(ui.Mapped(e.Forbid, effectaction.Ban.Words))},
		{"Confirmed before a run is complete", strings.Join(ui.Mapped(e.Verify, func(c contract.Condition) string { return c.Statement }), "\n")},
		{"A run's budget", effectBudgetWords(e.Budget)},
	}
}

func effectBudgetWords(b contract.Budget) string {
	var limits []string
	if b.Effects != nil {
		limits = append(limits, ui.Count(*b.Effects, "effect"))
	}
	if b.Time > 0 {
		limits = append(limits, ui.Precisely(time.Duration(b.Time)))
	}
	if b.Cost != nil {
		limits = append(limits, "a cost of "+strconv.FormatFloat(*b.Cost, 'f', -1, 64))
	}
	return ui.Either(len(limits) > 0, "At most "+ui.And(limits)+", shared with the runs that it starts.", "")
}

// EffectPolicyWords says what an environment asks of the effects of runs.
func EffectPolicyWords(e api.PolicyEnvironment) []string {
	limits := "What a run is allowed to do must begin within " + ui.Precisely(time.Duration(e.NonceLife())) +
		". It is in doubt if no outcome is reported within " + ui.Precisely(time.Duration(e.ObservationTime())) + "."
	return append([]string{limits}, ui.Mapped(e.EffectRules, func(r policy.EffectRule) string {
		return ui.Either(r.Then == policy.Hold, "Held for approval: ", "Denied: ") + cmp.Or(r.Message, r.Name)
	})...)
}

// A ClausePart is one thing that a clause says, in the words that its card uses.
type ClausePart struct{ Name, Words string }
