package policy

import (
	"errors"
	"fmt"

	"cel.dev/cel-go/cel"
	lru "github.com/hashicorp/golang-lru/v2"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

// dialect is CEL with the variables that one kind of rule can see.
type dialect struct {
	env     func() (*cel.Env, error)
	maxCost uint64
	// programs remembers compiled expressions. It changes no answer.
	programs *lru.Cache[string, cel.Program]
}

func newDialect(maxCost uint64, env func() (*cel.Env, error)) dialect {
	programs, _ := lru.New[string, cel.Program](1024)
	return dialect{env, maxCost, programs}
}

func (d dialect) compile(expr string) (cel.Program, error) {
	if program, ok := d.programs.Get(expr); ok {
		return program, nil
	}
	env, err := d.env()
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
	program, err := env.Program(ast, cel.CostLimit(d.maxCost))
	if err == nil {
		d.programs.Add(expr, program)
	}
	return program, err
}

func (d dialect) validate(field, name, expr string) error {
	if err := validate.First(validate.Line(field+".name", name), validate.Text(field+".expr", expr)); err != nil {
		return err
	}
	if _, err := d.compile(expr); err != nil {
		return problem.Field(field+".expr", "this is not a usable CEL rule: %v", err)
	}
	return nil
}

func (d dialect) eval(expr string, variables map[string]any) (bool, error) {
	program, err := d.compile(expr)
	if err != nil {
		return false, err
	}
	value, _, err := program.Eval(variables)
	if err != nil {
		return false, err
	}
	truth, ok := value.Value().(bool)
	if !ok {
		return false, errors.New("it gave something other than true or false")
	}
	return truth, nil
}
