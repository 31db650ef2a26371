package effect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"assent/internal/base/digest"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/policy"
	"assent/internal/model/reason"
	"assent/internal/rules/ruletoggle"
)

// Outcome is the answer to a request.
type Outcome string

// The outcomes.
const (
	Allowed Outcome = "allowed"
	Held    Outcome = "held"
	Denied  Outcome = "denied"
)

// Verdict is an outcome with its reasons: all that deny, or else all that hold. It knows nothing of
// approvals, so an approved effect is still Held, for reasons with the ids that its reviewers saw.
type Verdict struct {
	Outcome Outcome         `json:"outcome"`
	Reasons []reason.Reason `json:"reasons,omitempty"`
}

// decision gathers the reasons. Each step only adds to them, so none can undo another.
type decision struct {
	*Facts
	asked          action.Reading
	now            time.Time
	denials, holds []reason.Reason
}

// Decide says whether an action may go ahead.
func Decide(facts *Facts, now time.Time) Verdict {
	d := &decision{Facts: facts, asked: facts.Action.Read(), now: now}
	d.asked.OpenHost = facts.openHosts || !ruletoggle.On("effect/host_ends")
	d.standing()
	d.forbids()
	d.permission()
	d.doubts()
	d.budgets()
	d.rules()
	switch {
	case len(d.denials) > 0:
		return Verdict{Denied, d.denials}
	case len(d.holds) > 0:
		return Verdict{Held, d.holds}
	}
	return Verdict{Outcome: Allowed}
}

func (d *decision) standing() {
	if d.Stopped != "" {
		d.deny(reason.RunNotExecuting, Terms{}, access.Implementer, fmt.Sprintf("The run, or one that started it, is %s.", d.Stopped), "Ask in a run that is executing.")
	}
	if d.ReleaseEnded {
		d.deny(reason.ReleaseNotActive, Terms{}, access.Implementer, "The run's release is no longer active.", "Start a run on the release that is active now.")
	}
	if d.Lapsed {
		d.deny(reason.AuthorityLapsed, Terms{}, access.Admin, "Whoever asked may no longer act in this environment.", "An admin can grant the role again.")
	}
	if d.Environment == nil {
		d.deny(reason.EnvironmentGone, Terms{}, access.Admin, "The policy no longer has the run's environment.", "Start a run in another environment.")
	}
}

func (d *decision) forbids() {
	for _, terms := range slices.Concat(d.Own, d.Others) {
		if i := slices.IndexFunc(terms.Effects.Forbid, func(b action.Ban) bool { return b.Forbids(d.asked) }); i >= 0 {
			ban := terms.Effects.Forbid[i]
			d.deny(reason.EffectForbidden, terms, access.Requester,
				fmt.Sprintf("%s forbids “%s” on %s.", terms.name(), ban.Operation, cmp.Or(ban.Target, "any target")),
				"Do without it, or propose a version that does not forbid it.")
		}
		if len(terms.Protected) > 0 && d.inRepository() && d.protects(terms) && ruletoggle.On("effect/protected_by_include") {
			d.deny(reason.ScopeViolation, terms, access.Requester, fmt.Sprintf("%s protects %.200s.", terms.name(), d.asked.Resolved), widen)
		}
	}
}

func (d *decision) doubts() {
	if len(d.InDoubt) > 0 {
		d.deny(reason.EffectInDoubt, Terms{}, access.Verifier,
			fmt.Sprintf("Nobody knows whether an earlier attempt at this took effect (%s).", strings.Join(d.InDoubt, ", ")),
			"A verifier or reviewer must find out, and record what happened.")
	}
	if len(d.UnderWay) > 0 {
		d.deny(reason.EffectUnderWay, Terms{}, access.Verifier,
			fmt.Sprintf("An earlier attempt at this was started, and has reported no outcome yet (%s).", strings.Join(d.UnderWay, ", ")),
			"Wait for it to end. If it was killed, a verifier or reviewer can check the target, and report the outcome on that effect's page.")
	}
}

func (d *decision) budgets() {
	// Costs are compared in millionths, so that 0.1 and 0.2 fit a budget of 0.3.
	millionths := func(cost float64) float64 { return math.Round(cost * 1e6) }
	for _, terms := range d.Own {
		spent := func(what string) {
			d.deny(reason.BudgetSpent, terms, access.Requester, fmt.Sprintf("%s limits a run to %s, and this would go past that.", terms.name(), what),
				"End the run with what is done, or propose a larger budget.")
		}
		budget := terms.Effects.Budget
		if budget.Effects != nil && d.Used.Effects >= *budget.Effects {
			spent(fmt.Sprintf("an effect count of %d", *budget.Effects))
		}
		if budget.Time > 0 && budget.Time.Passed(d.Used.Since, d.now) {
			spent("a time of " + budget.Time.String())
		}
		if budget.Cost != nil && millionths(d.Used.Cost+max(d.Action.Cost, 0)) > millionths(*budget.Cost) {
			spent(fmt.Sprintf("a cost of %v", *budget.Cost))
		}
	}
}

// rules takes a rule that cannot be decided to have caught the effect.
func (d *decision) rules() {
	if d.Environment == nil {
		return
	}
	in := policy.EffectInput{Earlier: d.Earlier, Environment: d.Environment, Now: d.now,
		Effect: policy.Effect{Operation: d.Action.Operation, Target: d.asked.Resolved, Cost: d.Action.Cost}}
	for _, rule := range d.Environment.EffectRules {
		caught, err := rule.Catches(in)
		message := strings.TrimSpace(fmt.Sprintf("The policy's rule “%s” applies. %s", rule.Name, rule.Message))
		if err != nil {
			message = fmt.Sprintf("The policy's rule “%s” could not be decided, so it applies: %v.", rule.Name, err)
		}
		switch {
		case err == nil && !caught:
		case rule.Then == policy.Hold:
			d.hold(reason.RuleHeld, Terms{}, message)
		default:
			d.deny(reason.RuleFailed, Terms{}, access.Admin, message, "Do without it, or ask an admin about the rule.")
		}
	}
}

func (d *decision) deny(code reason.Code, terms Terms, by access.Role, message, remedy string) {
	d.denials = with(d.denials, reason.Reason{Code: code, Contract: terms.Contract, Version: terms.Version, ClearedBy: by, Message: message, Remedy: remedy})
}

func (d *decision) hold(code reason.Code, terms Terms, message string) {
	r := reason.Reason{Code: code, Contract: terms.Contract, Version: terms.Version, ClearedBy: access.Reviewer,
		Message: message, Remedy: "A reviewer can approve it, for one use."}
	if d.leftToOwner(code) {
		r.ByOwner, r.Remedy = true, "The run's owner or a reviewer can approve it, for one use."
	}
	d.holds = with(d.holds, r)
}

// with adds a reason once, though a version may be both the run's own and standing.
func with(reasons []reason.Reason, r reason.Reason) []reason.Reason {
	const idLength = 16
	r.ID = strings.TrimPrefix(digest.Of(r), digest.Prefix)[:idLength]
	if !ruletoggle.Gives(r.Code) || slices.ContainsFunc(reasons, func(other reason.Reason) bool { return other.ID == r.ID }) {
		return reasons
	}
	return append(reasons, r)
}

func (t Terms) name() string { return fmt.Sprintf("Version %d of %s", t.Version, t.Contract) }
