package effect

import (
	"slices"
	"testing"
	"time"

	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/reason"
)

func TestWhichHoldsAnOwnerMayApprove(t *testing.T) {
	t.Parallel()
	permit := func(target string, approval action.Approval) action.Permit {
		return action.Permit{Operation: action.Shell, Target: target, Approval: approval}
	}
	free, owners, others := permit("*", ""), permit("git push*", action.Owner), permit("git push*--force*", action.Required)
	push, forced := Action{Operation: action.Shell, Target: "git push"}, Action{Operation: action.Shell, Target: "git push --force"}
	unclear := Action{Kind: action.Unparsable, Operation: action.Shell, Target: "$X"}
	gitHook := Action{Kind: action.File, Operation: action.Edit, Target: ".git/hooks/pre-push"}
	for name, c := range map[string]struct {
		asked        Action
		allow, limit []action.Permit
		rule         string
		want         bool
	}{
		"left to the owner":               {asked: push, allow: []action.Permit{owners, others}, want: true},
		"also required":                   {asked: forced, allow: []action.Permit{owners, others}},
		"a tool that takes another":       {asked: Action{Operation: action.Tool, Target: "x"}, allow: []action.Permit{owners, {Operation: action.OtherTool, Target: "*", Approval: action.Required}}},
		"required by the run":             {asked: forced, allow: []action.Permit{owners}, limit: []action.Permit{others}},
		"relaxed by the run":              {asked: forced, allow: []action.Permit{others}, limit: []action.Permit{owners}},
		"held by the policy too":          {asked: push, allow: []action.Permit{owners}, rule: "true"},
		"unclear, all left to the owner":  {asked: unclear, allow: []action.Permit{free, owners}, want: true},
		"unclear, and something required": {asked: unclear, allow: []action.Permit{free, owners, others}},
		"unclear, on the run's own word":  {asked: unclear, allow: []action.Permit{free}, limit: []action.Permit{free, owners}},
		"control plane, all the owner's":  {asked: gitHook, allow: []action.Permit{owners}, want: true},
		"control plane, with no owner":    {asked: gitHook, allow: []action.Permit{free}},
	} {
		f := &Facts{Action: c.asked, Environment: &policy.Environment{}, Own: []Terms{{Accepted: true, Effects: contract.Effects{Allow: c.allow}}}}
		if c.limit != nil {
			f.Limits = []Limit{{Allow: c.limit}}
		}
		if c.rule != "" {
			f.Environment.EffectRules = []policy.EffectRule{{Name: "all", Expr: c.rule, Then: policy.Hold}}
		}
		verdict := Decide(f, time.Time{})
		got := !slices.ContainsFunc(verdict.Reasons, func(r reason.Reason) bool { return !r.ByOwner })
		if verdict.Outcome != Held || got != c.want {
			t.Errorf("%s: got %+v", name, verdict)
		}
	}
}
