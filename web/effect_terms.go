package web

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"assent/internal/api"
	effectaction "assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
)

// effectTermsParts say what a run may do. A contract that is silent on effects shows none of them.
func effectTermsParts(e contract.Effects) []part {
	lines := func(words []string) string {
		return strings.Join(mapped(words, func(w string) string { return strings.ToUpper(w[:1]) + w[1:] + "." }), "\n")
	}
	permitted := func(approval effectaction.Approval) string {
		return lines(mapped(only(e.Allow, func(p effectaction.Permit) bool { return p.Approval == approval }), effectaction.Permit.Words))
	}
	return []part{
		{"A run may, without asking", permitted("")},
		{"A run needs an approval to", permitted(effectaction.Required)},
		{"A run may never", lines(mapped(e.Forbid, effectaction.Ban.Words))},
		{"Confirmed before a run is complete", strings.Join(mapped(e.Verify, func(c contract.Condition) string { return c.Statement }), "\n")},
		{"A run's budget", effectBudgetWords(e.Budget)},
	}
}

func effectBudgetWords(b contract.Budget) string {
	var limits []string
	if b.Effects != nil {
		limits = append(limits, count(*b.Effects, "effect"))
	}
	if b.Time > 0 {
		limits = append(limits, precisely(time.Duration(b.Time)))
	}
	if b.Cost != nil {
		limits = append(limits, "a cost of "+strconv.FormatFloat(*b.Cost, 'f', -1, 64))
	}
	return either(len(limits) > 0, "At most "+and(limits)+", shared with the runs that it starts.", "")
}

// effectPolicyWords says what an environment asks of the effects of runs.
func effectPolicyWords(e api.PolicyEnvironment) []string {
	limits := "What a run is allowed to do must begin within " + precisely(time.Duration(e.NonceLife())) +
		". It is in doubt if no outcome is reported within " + precisely(time.Duration(e.ObservationTime())) + "."
	return append([]string{limits}, mapped(e.EffectRules, func(r policy.EffectRule) string {
		return either(r.Then == policy.Hold, "Held for approval: ", "Denied: ") + cmp.Or(r.Message, r.Name)
	})...)
}
