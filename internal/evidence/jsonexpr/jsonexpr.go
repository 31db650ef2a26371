// Package jsonexpr evaluates a data check's CEL expression on a JSON document, and reports the values that it read.
package jsonexpr

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/interpreter"

	"assent/internal/base/lists"
	"assent/internal/base/redact"
	"assent/internal/base/text"
)

const (
	variable = "data"
	// maxCost bounds the work of one evaluation, in CEL's units: roughly, operations.
	maxCost = 1_000_000
)

// Outcome is what an expression made of a document.
type Outcome struct {
	Expr  string `json:"expr"`
	Holds bool   `json:"holds"`
	// Error says why the expression gave neither true nor false.
	Error string `json:"error,omitempty"`
	// Values are the first and the last that it read, and Omitted counts those between.
	Values  []Value `json:"values,omitempty"`
	Omitted int     `json:"omitted,omitempty"`
}

// Value is one value of a document. An object or a list is given only by its size.
type Value struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Lines gives each value that was read a line, in order.
func (o Outcome) Lines() []string {
	lines := lists.Map(o.Values, func(v Value) string { return v.Path + " is " + v.Text })
	if o.Omitted > 0 {
		lines = slices.Insert(lines, len(lines)/2, fmt.Sprintf("… and %d more …", o.Omitted))
	}
	return lines
}

var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(append(arithmeticFunctions(),
		cel.Variable(variable, cel.DynType),
		cel.CustomTypeAdapter(adapter{}),
		cel.CrossTypeNumericComparisons(true),
		cel.Macros(cel.GlobalMacro(operators.Has, 1, expandHas)),
	)...)
})

// expandHas turns has(a.b) into "b" in a. CEL's own has would fetch the value, which would then be shown.
func expandHas(factory cel.MacroExprFactory, _ ast.Expr, args []ast.Expr) (ast.Expr, *common.Error) {
	if args[0].Kind() != ast.SelectKind {
		return nil, factory.NewError(args[0].ID(), "has() takes a field, as in has(data.total)")
	}
	field := args[0].AsSelect()
	return factory.NewCall(operators.In, factory.NewLiteral(types.String(field.FieldName())), field.Operand()), nil
}

// Validate returns why an expression cannot be used, or nil.
func Validate(expr string) error {
	_, err := compile(expr)
	return err
}

func compile(expr string) (cel.Program, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	tree, issues := env.Parse(expr)
	if issues.Err() != nil {
		return nil, firstIssue(issues)
	}
	readsData := false
	ast.PostOrderVisit(tree.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		readsData = readsData || e.AsIdent() == variable
		replaceArithmetic(e)
	}))
	tree, issues = env.Check(tree)
	switch {
	case issues.Err() != nil:
		return nil, firstIssue(issues)
	case !tree.OutputType().IsAssignableType(cel.BoolType):
		return nil, fmt.Errorf("it gives %s, where true or false is needed", tree.OutputType())
	case !readsData:
		return nil, errors.New("it never reads data, which is the posted JSON")
	}
	return env.Program(tree, cel.CostLimit(maxCost))
}

func firstIssue(issues *cel.Issues) error {
	first := issues.Errors()[0]
	return fmt.Errorf("%s (at line %d, character %d)", first.Message, first.Location.Line(), first.Location.Column()+1)
}

// Evaluate runs an expression on well-formed JSON.
func Evaluate(expr string, json []byte) Outcome {
	doc := &document{}
	holds, err := doc.evaluate(expr, json)
	outcome := Outcome{Expr: expr, Holds: holds}
	outcome.Values, outcome.Omitted = doc.values()
	if err != nil {
		outcome.Error = shown(err.Error())
	}
	return outcome
}

func (d *document) evaluate(expr string, json []byte) (bool, error) {
	program, err := compile(expr)
	if err != nil {
		return false, err
	}
	root := &node{doc: d, raw: json}
	value, _, err := program.Eval(map[string]any{variable: root.value()})
	_, tooCostly := errors.AsType[interpreter.EvalCancelledError](err)
	switch {
	case d.members > maxMembers:
		return false, errTooManyMembers
	case tooCostly:
		return false, errors.New("it takes more than 1,000,000 cost units; post a summary of the file")
	case err != nil:
		return false, err
	}
	holds, ok := value.(types.Bool)
	if !ok {
		return false, fmt.Errorf("it gave a %s, where true or false is needed", value.Type().TypeName())
	}
	return bool(holds), nil
}

// shown makes a piece of a document fit for a page. Tokens are removed before it is cut, so that no part of one is left.
func shown(piece string) string {
	const most = 200
	return text.Short(text.Line(redact.TokensInText(piece)), most)
}
