package policy

import (
	"reflect"
	"sync"
	"time"
	_ "time/tzdata" // a rule may name a time zone on a host that has no list of them

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"

	"assent/internal/model/contract"
)

// maxCost bounds the work of one rule, in CEL's units: roughly, operations.
const maxCost = 100_000

// Rule is a condition in CEL that every release must meet.
type Rule struct {
	Name    string `json:"name"`
	Expr    string `json:"expr"`
	Message string `json:"message,omitempty"`
}

// Candidate is a candidate as rules see it.
type Candidate struct {
	ID           string            `json:"id" cel:"id"`
	Revision     string            `json:"revision" cel:"revision"`
	Subject      string            `json:"subject,omitempty" cel:"subject"`
	URL          string            `json:"url,omitempty" cel:"url"`
	Authors      []string          `json:"authors,omitempty" cel:"authors"`
	Contracts    []string          `json:"contracts,omitempty" cel:"contracts"` // the keys of its claims that govern here
	Capabilities []string          `json:"capabilities,omitempty" cel:"capabilities"`
	Assumptions  map[string]string `json:"assumptions,omitempty" cel:"assumptions"`
}

// Input is all that a rule can see.
type Input struct {
	Candidate   Candidate
	Artifacts   map[string]string
	Environment *Environment
	Risk        contract.Risk
	Now         time.Time
}

var releaseRules = newDialect(maxCost, sync.OnceValues(func() (*cel.Env, error) {
	texts := cel.MapType(cel.StringType, cel.StringType)
	return cel.NewEnv(
		ext.NativeTypes(ext.ParseStructTags(true), reflect.TypeFor[Candidate]()),
		cel.Variable("candidate", cel.ObjectType("policy.Candidate")),
		cel.Variable("artifacts", texts),
		cel.Variable("environment", cel.StringType),
		cel.Variable("attributes", texts),
		cel.Variable("risk", cel.StringType),
		cel.Variable("now", cel.TimestampType),
	)
}))

func (r Rule) validate(field string) error { return releaseRules.validate(field, r.Name, r.Expr) }

// Holds reports whether the rule is true. An error means that it could not be decided.
func (r Rule) Holds(in Input) (bool, error) {
	return releaseRules.eval(r.Expr, map[string]any{
		"candidate": in.Candidate, "artifacts": in.Artifacts, "environment": in.Environment.Name,
		"attributes": in.Environment.Attributes, "risk": string(in.Risk), "now": in.Now.UTC(),
	})
}
