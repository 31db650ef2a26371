package policy

import (
	"cmp"
	"reflect"
	"sync"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"

	"assent/internal/base/duration"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

// The defaults are not filled in, so that a policy which says nothing of effects keeps its digest.
const (
	defaultNonceTTL      = duration.Duration(15 * time.Minute)
	defaultObserveWithin = duration.Duration(time.Hour)
)

// NonceLife returns how long an allowed effect may wait to be dispatched.
func (s *Settings) NonceLife() duration.Duration { return cmp.Or(s.NonceTTL, defaultNonceTTL) }

// ObservationTime returns how long a dispatched effect may go unobserved before it is in doubt.
func (s *Settings) ObservationTime() duration.Duration {
	return cmp.Or(s.ObserveWithin, defaultObserveWithin)
}

// Consequence is what an effect rule does to an effect that it catches.
type Consequence string

// The consequences.
const (
	Deny Consequence = "deny"
	Hold Consequence = "hold"
)

// EffectRule denies or holds the effects of which its expression, in CEL, is true.
type EffectRule struct {
	Name    string      `json:"name"`
	Expr    string      `json:"expr"`
	Message string      `json:"message,omitempty"`
	Then    Consequence `json:"then"`
}

// Effect is an effect as rules see it: with its target resolved, and without its parameters.
type Effect struct {
	Operation string  `json:"operation" cel:"operation"`
	Target    string  `json:"target" cel:"target"`
	Cost      float64 `json:"cost,omitempty" cel:"cost"`
}

// EffectInput is all that an effect rule can see.
type EffectInput struct {
	Effect      Effect
	Earlier     []Effect
	Environment *Environment
	Now         time.Time
}

// A rule may go through every earlier effect of a long run, so it may work harder than a release's.
var effectRules = newDialect(10*maxCost, sync.OnceValues(func() (*cel.Env, error) {
	effect := cel.ObjectType("policy.Effect")
	return cel.NewEnv(
		ext.NativeTypes(ext.ParseStructTags(true), reflect.TypeFor[Effect]()),
		cel.CrossTypeNumericComparisons(true),
		cel.Variable("effect", effect),
		cel.Variable("earlier", cel.ListType(effect)),
		cel.Variable("environment", cel.StringType),
		cel.Variable("attributes", cel.MapType(cel.StringType, cel.StringType)),
		cel.Variable("now", cel.TimestampType),
	)
}))

// Catches reports whether the rule's expression is true. An error means that it could not be decided.
func (r EffectRule) Catches(in EffectInput) (bool, error) {
	return effectRules.eval(r.Expr, map[string]any{
		"effect": in.Effect, "earlier": in.Earlier, "environment": in.Environment.Name,
		"attributes": in.Environment.Attributes, "now": in.Now.UTC(),
	})
}

func validEffectRules(field string, rules []EffectRule) error {
	named := map[string]bool{}
	return validate.Each(field, rules, func(field string, r EffectRule) error {
		if named[r.Name] {
			return problem.Field(field+".name", "another effect rule here has the name %q", r.Name)
		}
		named[r.Name] = true
		return validate.First(effectRules.validate(field, r.Name, r.Expr), validate.OneOf(field+".then", r.Then, Deny, Hold))
	})
}
