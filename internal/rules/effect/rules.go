package effect

import (
	"assent/internal/model/action"
	"assent/internal/rules/ruletoggle"
)

// RulesVersion goes up whenever the same records could give another verdict.
const RulesVersion = 2

// Rules is all in which the versions differ. A stored effect or dispatch is replayed under its own.
type Rules struct {
	// Same reports whether an earlier effect was an attempt at the action that is asked for.
	Same func(earlier, asked action.Reading) bool
	// OneAtATime denies an action while an attempt at it is dispatched and unobserved.
	OneAtATime bool
	// FirstControlPlane guards only the files that release 1.0.0 did.
	FirstControlPlane bool
	// OpenHosts lets an allow of https://example.com* match https://example.com.test.
	OpenHosts bool
}

var rulesByVersion = map[int]Rules{
	1: {Same: sameResolved, FirstControlPlane: true, OpenHosts: true},
	2: {Same: sameAsForbidden, OneAtATime: true},
}

// KnowsRules reports whether effects under a version of the rules can be replayed.
func KnowsRules(version int) bool { return rulesByVersion[version].Same != nil }

// RulesOf returns the rules of a known version.
func RulesOf(version int) Rules { return rulesByVersion[version] }

// CurrentRules are those under which new effects and dispatches are decided.
func CurrentRules() Rules { return rulesByVersion[RulesVersion] }

// Under returns the facts as some rules read them.
func (f *Facts) Under(rules Rules) *Facts {
	then := *f
	then.openHosts = rules.OpenHosts
	if f.Environment != nil && rules.FirstControlPlane {
		then.Environment = new(*f.Environment)
		then.Environment.ControlPlane.First = true
	}
	return &then
}

func sameResolved(a, b action.Reading) bool {
	return a.Operation == b.Operation && a.Resolved == b.Resolved
}

func sameAsForbidden(a, b action.Reading) bool {
	return sameResolved(a, b) || action.Same(a, b) && ruletoggle.On("effect/same_action")
}
