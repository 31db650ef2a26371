package effect

import (
	"testing"

	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
)

func TestAnUnknownWordHoldsOnlyIfItCouldChangeTheVerdict(t *testing.T) {
	forbidding := func(target string) change {
		return other(contract.Effects{Forbid: []action.Ban{{Operation: action.Shell, Target: target}}})
	}
	allowing := func(permits ...action.Permit) change {
		return func(f *Facts) { f.Own[0].Effects = contract.Effects{Allow: permits} }
	}
	shell := func(target string, approval action.Approval) action.Permit {
		return action.Permit{Operation: action.Shell, Target: target, Approval: approval}
	}
	asked := func(f *Facts) {
		f.Action = Action{Kind: action.Unparsable, Operation: action.Shell, Target: "./run test $X", KnownWords: 2}
	}
	for name, c := range map[string]struct {
		change change
		want   Outcome
	}{
		"a forbid with another start":     {forbidding("./run deploy*"), Allowed},
		"a forbid of a longer word":       {forbidding("./run tests*"), Allowed},
		"a forbid of a shorter command":   {forbidding("./run"), Allowed},
		"a forbid of a later word":        {forbidding("./run test --live"), Held},
		"the same, spelled otherwise":     {forbidding("run test --live"), Held},
		"a forbid of a word anywhere":     {forbidding("*--live*"), Held},
		"a forbid of the known words":     {forbidding("./run test"), Held},
		"a forbid of what is written":     {forbidding("./run *"), Denied},
		"an allow of only some values":    {allowing(shell("./run test $*", "")), Held},
		"an allow of no further word":     {allowing(shell("./run test", "")), Held},
		"an approval for some value":      {allowing(shell("*", ""), shell("./run * --live", action.Required)), Held},
		"an approval for another start":   {allowing(shell("*", ""), shell("git *", action.Required)), Allowed},
		"a run that allows only some":     {limited(shell("./run test $X", "")), Held},
		"a rule that may read the target": {ruled(policy.Hold, "false"), Held},
		"no known word":                   {func(f *Facts) { f.Action.KnownWords = 0 }, Held},
	} {
		if got := Decide(factsWith(asked, allowing(shell("./run *", "")), c.change), noon); got.Outcome != c.want {
			t.Errorf("%s: %+v, want %s", name, got, c.want)
		}
	}
}

func TestAClassOnlyRestricts(t *testing.T) {
	commands, publishing := action.Permit{Operation: action.Shell, Target: "*"}, action.Permit{Operation: "publish", Target: "*"}
	for want, terms := range map[Outcome][]contract.Effects{
		Allowed: {{Allow: []action.Permit{commands}, Forbid: []action.Ban{{Operation: "deploy"}, {Operation: "publish", Target: "cargo *"}}}},
		Held:    {{Allow: []action.Permit{commands, {Operation: "publish", Target: "*", Approval: action.Owner}}}},
		Denied:  {{Allow: []action.Permit{publishing}}, {Allow: []action.Permit{commands}, Forbid: []action.Ban{{Operation: "publish"}}}},
	} {
		for _, effects := range terms {
			facts := factsWith()
			facts.Action, facts.Own[0].Effects = Action{Operation: action.Shell, Target: "npm publish", Class: action.Publish}, effects
			if got := Decide(facts, noon).Outcome; got != want {
				t.Errorf("%+v: %s, want %s", effects, got, want)
			}
		}
	}
}
