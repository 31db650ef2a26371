package policy

import (
	"strings"
	"testing"
)

func TestBadEffectRulesAreNamed(t *testing.T) {
	t.Parallel()
	for rules, field := range map[string]string{
		"{name: a, expr: 'true'}":                                                  "effect_rules[0].then",
		"{name: a, expr: 'true', then: allow}":                                     "effect_rules[0].then",
		"{name: a, expr: effect.target, then: deny}":                               "effect_rules[0].expr",
		"{name: a, expr: has(effect.parameters), then: deny}":                      "effect_rules[0].expr",
		"{name: a, expr: risk == 'low', then: deny}":                               "effect_rules[0].expr",
		"{name: a, expr: 'true', then: deny}, {name: a, expr: 'true', then: hold}": "effect_rules[1].name",
	} {
		if _, err := Parse([]byte("environments: {live: {effect_rules: [" + rules + "]}}")); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v, want %s named", rules, err, field)
		}
	}
}

func TestWritingOutTheDefaultsOfEffectsKeepsTheDigest(t *testing.T) {
	t.Parallel()
	silent := effective("live", Settings{})
	if effective("live", Settings{NonceTTL: silent.NonceLife(), ObserveWithin: silent.ObservationTime()}).Digest != silent.Digest {
		t.Error("the defaults changed the digest")
	}
	if effective("live", Settings{NonceTTL: 2 * silent.NonceLife()}).Digest == silent.Digest {
		t.Error("a longer nonce_ttl kept the digest")
	}
}

func TestAnEffectRuleCanReadALongRunButNotForEver(t *testing.T) {
	t.Parallel()
	in := EffectInput{Earlier: make([]Effect, 10_000), Environment: &Environment{}}
	if caught, err := (EffectRule{Expr: `earlier.exists(e, e.target.startsWith("secrets/"))`}).Catches(in); caught || err != nil {
		t.Errorf("got %v, %v", caught, err)
	}
	in.Earlier = in.Earlier[:1000]
	if _, err := (EffectRule{Expr: `earlier.exists(a, earlier.exists(b, a.cost > b.cost))`}).Catches(in); err == nil {
		t.Error("a million comparisons were within the limit")
	}
}
