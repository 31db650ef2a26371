package effect

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"assent/internal/base/duration"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/reason"
)

var noon = time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)

type change func(*Facts)

func factsWith(changes ...change) *Facts {
	f := &Facts{
		Action: Action{Operation: "read", Target: "ours/list"}, Environment: &policy.Environment{Name: "production"},
		Used: Used{Since: noon.Add(-time.Hour), Effects: 2, Cost: 0.1},
		Own: []Terms{{Contract: "reports", Version: 1, Accepted: true,
			Scope: &contract.Scope{Write: []string{"src/**", "AGENTS.md", ".git/**"}, Protected: []string{"src/keys/**"}},
			Effects: contract.Effects{
				Allow:  []action.Permit{{Operation: "*", Target: "ours/*"}, {Operation: "migrate", Target: "ours/db*", Approval: action.Required}, {Operation: action.Edit, Target: "/tmp/*"}},
				Forbid: []action.Ban{{Operation: "*", Target: "*secrets*"}},
			}}},
	}
	for _, apply := range changes {
		apply(f)
	}
	return f
}

func asking(operation, target string) change {
	return func(f *Facts) { f.Action.Operation, f.Action.Target = operation, target }
}

func part(kind action.Kind, operation, target string) change {
	return func(f *Facts) { f.Action = Action{Kind: kind, Operation: operation, Target: target} }
}

func ruled(then policy.Consequence, expr string) change {
	return func(f *Facts) {
		f.Earlier = []policy.Effect{Seen(Action{Operation: "read", Target: "ours/./payroll"})}
		if f.Environment != nil {
			f.Environment.EffectRules = append(f.Environment.EffectRules, policy.EffectRule{Name: "r", Expr: expr, Then: then})
		}
	}
}

func budgeted(b contract.Budget) change {
	return func(f *Facts) { f.Own[0].Effects.Budget, f.Action.Cost = b, 0.2 }
}

func limited(allow ...action.Permit) change {
	return func(f *Facts) { f.Limits = append(f.Limits, Limit{Run: "parent", Allow: allow}) }
}

func other(e contract.Effects) change {
	return func(f *Facts) {
		f.Others = append(f.Others, Terms{Contract: "other", Version: 2, Accepted: true, Effects: e})
	}
}

func unaccepted(f *Facts) { f.Own[0].Accepted = false }

type example struct {
	change change
	want   Outcome
	code   reason.Code
}

// actions change what is asked, and restrictions the circumstances of a request that is allowed.
var actions = []example{
	{asking("read", "ours/list"), Allowed, ""},
	{asking("read", "ours/../theirs/list"), Denied, reason.EffectNotAllowed},
	{asking("read", "ours/../../ours/list"), Denied, reason.TargetUnsound},
	{asking("read", "ours/Secrets"), Denied, reason.EffectForbidden},
	{asking("migrate", "ours/db"), Held, reason.EffectNeedsApproval},
	{asking("Migrate", "ours/DB"), Held, reason.EffectNeedsApproval},
	{asking("migrate", "ours/db/secrets"), Denied, reason.EffectForbidden},
	{asking(action.Edit, "src/a.go"), Denied, reason.EffectNotAllowed},
	{part(action.File, action.Edit, "src/a.go"), Allowed, ""},
	{part(action.File, "migrate", "src/a.go"), Denied, reason.EffectNotAllowed},
	{part(action.File, action.Delete, "src/a.go"), Denied, reason.ScopeViolation},
	{part(action.File, action.Edit, "src/../ours/a.go"), Denied, reason.ScopeViolation},
	{part(action.File, action.Edit, "src/Keys/a"), Denied, reason.ScopeViolation},
	{part(action.File, action.Edit, "src/secrets.go"), Denied, reason.EffectForbidden},
	{part(action.File, action.Edit, "AGENTS.md"), Held, reason.ControlPlaneChanged},
	{part(action.File, action.Edit, ".git/hooks/pre-commit"), Held, reason.ControlPlaneChanged},
	{part(action.File, action.Edit, "/tmp/a"), Allowed, ""},
	{part(action.File, action.Edit, "/tmp/../etc/a"), Denied, reason.EffectNotAllowed},
	{part(action.Unparsable, action.Shell, "ours/$(("), Held, reason.CommandUnparsable},
	{part(action.Unparsable, action.Shell, "cat secrets $(("), Denied, reason.EffectForbidden},
}

var restrictions = []example{
	{unaccepted, Denied, reason.ClauseUnaccepted},
	{func(f *Facts) { f.Own[0].Retired = true }, Denied, reason.ContractRetired},
	{func(f *Facts) { f.Stopped = "cancelled" }, Denied, reason.RunNotExecuting},
	{func(f *Facts) { f.ReleaseEnded = true }, Denied, reason.ReleaseNotActive},
	{func(f *Facts) { f.Lapsed = true }, Denied, reason.AuthorityLapsed},
	{func(f *Facts) { f.Environment = nil }, Denied, reason.EnvironmentGone},
	{func(f *Facts) { f.InDoubt = []string{"earlier"} }, Denied, reason.EffectInDoubt},
	{func(f *Facts) { f.UnderWay = []string{"earlier"} }, Denied, reason.EffectUnderWay},
	{other(contract.Effects{Forbid: []action.Ban{{Operation: "read"}}}), Denied, reason.EffectForbidden},
	{other(contract.Effects{Allow: []action.Permit{{Operation: "*", Target: "*"}}}), Allowed, ""},
	{limited(), Denied, reason.BeyondRunLimits},
	{limited(action.Permit{Operation: "*", Target: "*"}), Allowed, ""},
	{limited(action.Permit{Operation: "read", Target: "ours/a*"}), Denied, reason.BeyondRunLimits},
	{limited(action.Permit{Operation: "read", Target: "*", Approval: action.Required}), Held, reason.EffectNeedsApproval},
	{ruled(policy.Deny, `earlier.exists(e, e.target == "ours/payroll")`), Denied, reason.RuleFailed},
	{ruled(policy.Deny, `effect.cost > 1`), Allowed, ""},
	{ruled(policy.Hold, `effect.operation == "read"`), Held, reason.RuleHeld},
	{ruled(policy.Deny, `attributes["none"] == "x"`), Denied, reason.RuleFailed},
	{ruled(policy.Hold, `earlier[5].cost > 0`), Held, reason.RuleHeld},
	{ruled("", `effect.parameters == ""`), Denied, reason.RuleFailed},
}

var budgets = []example{
	{budgeted(contract.Budget{Effects: new(3), Cost: new(0.3), Time: duration.Duration(time.Hour + time.Second)}), Allowed, ""},
	{budgeted(contract.Budget{Effects: new(2)}), Denied, reason.BudgetSpent},
	{budgeted(contract.Budget{Cost: new(0.29)}), Denied, reason.BudgetSpent},
	{budgeted(contract.Budget{Time: duration.Duration(time.Hour)}), Denied, reason.BudgetSpent},
}

func TestDecide(t *testing.T) {
	t.Parallel()
	for i, c := range slices.Concat(actions, restrictions, budgets) {
		facts := factsWith(c.change)
		got := Decide(facts, noon)
		if got.Outcome != c.want || c.code == "" && len(got.Reasons) > 0 || c.code != "" && (len(got.Reasons) != 1 || got.Reasons[0].Code != c.code) {
			t.Errorf("example %d, %s %s: got %+v, want %s %s", i, facts.Action.Operation, facts.Action.Target, got, c.want, c.code)
		}
	}
}

func TestUnacceptedTermsPermitNothing(t *testing.T) {
	t.Parallel()
	for _, c := range actions {
		if facts := factsWith(c.change, unaccepted); Decide(facts, noon).Outcome != Denied {
			t.Errorf("%+v is not denied", facts.Action)
		}
	}
}

func TestNoCircumstanceLoosensAVerdictAndParametersChangeNone(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(6, 3))
	strictness := func(v Verdict) int { return slices.Index([]Outcome{Allowed, Held, Denied}, v.Outcome) }
	for range 400 {
		facts := factsWith(actions[random.IntN(len(actions))].change)
		for range 3 {
			before := Decide(facts, noon)
			restrictions[random.IntN(len(restrictions))].change(facts)
			after := Decide(facts, noon)
			if strictness(after) < strictness(before) {
				t.Fatalf("%+v went from %+v to %+v", facts, before, after)
			}
			claiming := *facts
			claiming.Action.Parameters, claiming.Action.PreState = json.RawMessage(`{"approved":true,"target":"ours/list"}`), "approved"
			if got := Decide(&claiming, noon); !reflect.DeepEqual(got, after) || claiming.Digest() == facts.Digest() {
				t.Fatalf("with parameters, %+v became %+v, or the facts kept their digest", after, got)
			}
		}
	}
}
