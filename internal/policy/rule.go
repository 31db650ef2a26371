package policy

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"
	_ "time/tzdata" // a rule may name a time zone on a host that has no list of them

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"
	lru "github.com/hashicorp/golang-lru/v2"

	"assent/internal/contract"
	"assent/internal/problem"
	"assent/internal/valid"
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

var (
	celEnv = sync.OnceValues(func() (*cel.Env, error) {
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
	})
	// programs remembers compiled expressions. It changes no answer.
	programs, _ = lru.New[string, cel.Program](1024)
)

func compile(expr string) (cel.Program, error) {
	if program, ok := programs.Get(expr); ok {
		return program, nil
	}
	env, err := celEnv()
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(expr)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("%s (at character %d)", first.Message, first.Location.Column()+1)
	}
	if !ast.OutputType().IsAssignableType(cel.BoolType) {
		return nil, fmt.Errorf("it gives %s, where true or false is needed", ast.OutputType())
	}
	program, err := env.Program(ast, cel.CostLimit(maxCost))
	if err == nil {
		programs.Add(expr, program)
	}
	return program, err
}

func (r Rule) validate(field string) error {
	if err := valid.First(valid.Line(field+".name", r.Name), valid.Text(field+".expr", r.Expr)); err != nil {
		return err
	}
	if _, err := compile(r.Expr); err != nil {
		return problem.Field(field+".expr", "this is not a usable CEL rule: %v", err)
	}
	return nil
}

// Holds reports whether the rule is true. An error means that it could not be decided.
func (r Rule) Holds(in Input) (bool, error) {
	program, err := compile(r.Expr)
	if err != nil {
		return false, err
	}
	value, _, err := program.Eval(map[string]any{
		"candidate": in.Candidate, "artifacts": in.Artifacts, "environment": in.Environment.Name,
		"attributes": in.Environment.Attributes, "risk": string(in.Risk), "now": in.Now.UTC(),
	})
	if err != nil {
		return false, err
	}
	truth, ok := value.Value().(bool)
	if !ok {
		return false, errors.New("it gave something other than true or false")
	}
	return truth, nil
}
