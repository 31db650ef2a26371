package e2e

import (
	"fmt"
	"time"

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
	c, run := s.onRelease()
	var code reason.Code
	switch s.fault {
	case "release":
		s.ci.withdrawRelease(run.Release).ok()
		code = reason.ReleaseNotActive
	case "contract":
		run, code = s.agent.startRun(onOrders).ok(), reason.ContractRetired
		s.requester.retire(s.requester.contract(orders).ok()).ok()
	case "environment":
		run, code = s.agent.startRun(api.NewRun{Contract: orders, Environment: staging}).ok(), reason.EnvironmentGone
		s.setPolicy("environments: {production: {approvals: 1}}")
	case "policy": // it needs no approval, which would lapse by itself
		e := s.agent.askEffect(run, readList).is(record.EffectAllowed)
		s.setProduction("attributes: {credentials: wider}")
		s.spend(e)
		return c
	case "grant": // a new grant does not revive what was asked under the old one
		worker := s.member("worker", access.Implementer)
		e := worker.askEffect(worker.startRun(onOrders).ok(), readList).is(record.EffectAllowed)
		s.revoke(worker)
		s.member("worker", access.Implementer).dispatchEffect(e).refused(problem.Conflict)
		wantText(s.t, "why it ended", worker.readEffect(e).is(record.EffectEnded).Ended.Comment, "may no longer act")
		return c
	}
	s.tryEffect(run, readList, record.EffectDenied, code)
	return c
}

// caughtEffect asks for what the contract allows, and something else stands in its way.
func caughtEffect(s scene) api.Candidate {
	const rules = `effect_rules: [{name: ledger, expr: 'effect.target.endsWith("/ledger")', then: deny}, {name: payroll, expr: 'effect.target.endsWith("/payroll")', then: hold}]`
	s.setProduction(rules)
	c, run := s.onRelease()
	spec, status, code := readList, record.EffectDenied, reason.RuleFailed
	switch s.fault {
	case "denied-by-rule":
		spec.Target = "account/ours/ledger"
	case "held-by-rule":
		spec.Target, status, code = "account/ours/payroll", record.EffectHeld, reason.RuleHeld
	case "held-by-its-run":
		run = s.agent.startRun(api.NewRun{Parent: run.ID, Allow: []record.Permission{{Operation: "read", Target: "*", Approval: action.Required}}}).ok()
		status, code = record.EffectHeld, reason.EffectNeedsApproval
	case "unsound-target":
		spec.Target, code = "../account/ours/list", reason.TargetUnsound
	case "rejected":
		e := s.agent.askEffect(run, migrateDB).is(record.EffectHeld)
		s.reviewer.reject(s.reviewOf(e).ok()).rejected(reason.ReviewerRejected, reason.ApprovalRequired)
		wantEqual(s.t, "its nonce", s.agent.readEffect(e).ok().Nonce, "")
		return c
	case "held-since":
		closing := time.Now().Add(brief)
		s.setProduction(fmt.Sprintf(`effect_rules: [{name: hours, expr: 'now >= timestamp(%q)', then: hold}]`, closing.UTC().Format(time.RFC3339Nano)))
		e := s.agent.askEffect(run, spec).is(record.EffectAllowed)
		time.Sleep(time.Until(closing))
		s.spend(e)
		return c
	}
	s.tryEffect(run, spec, status, code)
	return c
}

func strayToolCall(s scene) api.Candidate {
	d := writingOnly("src/**", ".github/**").withEffects(contract.Effects{Allow: []action.Permit{{Operation: action.Shell, Target: "*"}}})
	rules := promising("secure")
	rules.Scope = &contract.Scope{Protected: []string{"src/keys/**"}}
	s.agree(houseRules, rules)
	a := s.hooked(agents.Claude, string(d.including("house-rules@1").json()))
	switch s.fault {
	case "protected-by-include":
		a.write("src/keys/signing.go").objects("protects")
	case "out-of-scope":
		a.write("billing/rates.go").objects("scope")
	case "control-plane":
		theOnly(s.t, a.write(".github/workflows/ci.yml").held())
	case "unreadable":
		theOnly(s.t, a.shell(`echo "never closed`).held())
	default:
		a.write("src/list.go").passes()
		a.shell(`echo "closed"`).passes()
	}
	c := s.tested(promising("totals"))
	s.ship(c)
	return c
}
