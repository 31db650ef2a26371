package conformance_test

import (
	"fmt"
	"time"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	agents "assent/internal/cli/hook"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// lostGround takes away something that a run stood on when it started.
func lostGround(s scene) api.Candidate {
	c, run := s.OnRelease()
	var code reason.Code
	switch s.fault {
	case "release":
		s.CI.WithdrawRelease(run.Release).OK()
		code = reason.ReleaseNotActive
	case "contract":
		run, code = s.Agent.StartRun(OnOrders).OK(), reason.ContractRetired
		s.Requester.Retire(s.Requester.Contract(Orders).OK()).OK()
	case "environment":
		run, code = s.Agent.StartRun(api.NewRun{Contract: Orders, Environment: Staging}).OK(), reason.EnvironmentGone
		s.SetPolicy("environments: {production: {approvals: 1}}")
	case "policy": // it needs no approval, which would lapse by itself
		e := s.Agent.AskEffect(run, ReadList).Is(record.EffectAllowed)
		s.SetProduction("attributes: {credentials: wider}")
		s.spend(e)
		return c
	case "grant": // a new grant does not revive what was asked under the old one
		worker := s.Member("worker", access.Implementer)
		e := worker.AskEffect(worker.StartRun(OnOrders).OK(), ReadList).Is(record.EffectAllowed)
		s.Revoke(worker)
		s.Member("worker", access.Implementer).DispatchEffect(e).Refused(problem.Conflict)
		WantText(s.T, "why it ended", worker.ReadEffect(e).Is(record.EffectEnded).Ended.Comment, "may no longer act")
		return c
	}
	s.tryEffect(run, ReadList, record.EffectDenied, code)
	return c
}

// caughtEffect asks for what the contract allows, and something else stands in its way.
func caughtEffect(s scene, d *Deadline) api.Candidate {
	const rules = `effect_rules: [{name: ledger, expr: 'effect.target.endsWith("/ledger")', then: deny}, {name: payroll, expr: 'effect.target.endsWith("/payroll")', then: hold}]`
	s.SetProduction(rules)
	c, run := s.OnRelease()
	spec, status, code := ReadList, record.EffectDenied, reason.RuleFailed
	switch s.fault {
	case "denied-by-rule":
		spec.Target = "account/ours/ledger"
	case "held-by-rule":
		spec.Target, status, code = "account/ours/payroll", record.EffectHeld, reason.RuleHeld
	case "held-by-its-run":
		run = s.Agent.StartRun(api.NewRun{Parent: run.ID, Allow: []record.Permission{{Operation: "read", Target: "*", Approval: action.Required}}}).OK()
		status, code = record.EffectHeld, reason.EffectNeedsApproval
	case "unsound-target":
		spec.Target, code = "../account/ours/list", reason.TargetUnsound
	case "rejected":
		e := s.Agent.AskEffect(run, MigrateDB).Is(record.EffectHeld)
		s.Reviewer.Reject(s.ReviewOf(e).OK()).Rejected(reason.ReviewerRejected, reason.ApprovalRequired)
		WantEqual(s.T, "its nonce", s.Agent.ReadEffect(e).OK().Nonce, "")
		return c
	case "held-since":
		life := d.Start()
		closing := time.Now().Add(life)
		s.SetProduction(fmt.Sprintf(`effect_rules: [{name: hours, expr: 'now >= timestamp(%q)', then: hold}]`, closing.UTC().Format(time.RFC3339Nano)))
		e := s.Agent.AskEffect(run, spec).Is(record.EffectAllowed)
		d.Pass()
		s.spend(e)
		return c
	}
	s.tryEffect(run, spec, status, code)
	return c
}

func strayToolCall(s scene) api.Candidate {
	d := WritingOnly("src/**", ".github/**").WithEffects(contract.Effects{
		Allow:  []action.Permit{{Operation: action.Shell, Target: "*"}},
		Forbid: []action.Ban{{Operation: action.Shell, Target: "go clean*"}, {Operation: string(action.Publish)}},
	})
	rules := Promising("secure")
	rules.Scope = &contract.Scope{Protected: []string{"src/keys/**"}}
	s.Agree(HouseRules, rules)
	a := s.Hooked(agents.Claude, string(d.Including("house-rules@1").JSON()))
	switch s.fault {
	case "protected-by-include":
		a.Write("src/keys/signing.go").Objects("protects")
	case "out-of-scope":
		a.Write("billing/rates.go").Objects("scope")
	case "control-plane":
		TheOnly(s.T, a.Write(".github/workflows/ci.yml").Held())
	case "unreadable":
		TheOnly(s.T, a.Shell(`echo "never closed`).Held())
	case "unknown-word":
		TheOnly(s.T, a.Shell("go $VERB").Held())
	case "forbidden-class":
		a.Shell("pnpm -r publish").Objects("forbids")
	default:
		a.Shell("go test $PACKAGES && pnpm -r build").Passes()
		a.Write("src/list.go").Passes()
		a.Shell(`echo "closed"`).Passes()
	}
	c := s.Tested(Promising("totals"))
	s.Ship(c)
	return c
}
