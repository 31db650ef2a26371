package jsonexpr

import (
	"math"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// JSON has one kind of number, and CEL has three. CEL refuses 150.5 * 2, and takes 3 / 100 for 0, so that
// "data.failed / data.total < 0.01" would pass whenever the tool wrote whole numbers. These four operators are
// therefore replaced by functions that take any numbers and work in floating point.
type operation struct {
	operator string
	apply    func(a, b float64) float64
}

var operations = []operation{
	{operators.Add, func(a, b float64) float64 { return a + b }},
	{operators.Subtract, func(a, b float64) float64 { return a - b }},
	{operators.Multiply, func(a, b float64) float64 { return a * b }},
	{operators.Divide, func(a, b float64) float64 { return a / b }},
}

func (o operation) function() string { return "@number" + o.operator }

func arithmeticFunctions() (functions []cel.EnvOption) {
	for _, o := range operations {
		overload := cel.Overload(o.function(), []*cel.Type{cel.DynType, cel.DynType}, cel.DynType, cel.BinaryBinding(o.call))
		functions = append(functions, cel.Function(o.function(), overload))
	}
	return functions
}

func (o operation) call(left, right ref.Val) ref.Val {
	a, leftIsNumber := float(left)
	b, rightIsNumber := float(right)
	if !leftIsNumber || !rightIsNumber {
		return types.NewErr("%s takes two numbers, and got %s and %s", strings.Trim(o.operator, "_"), left.Type().TypeName(), right.Type().TypeName())
	}
	result := o.apply(a, b)
	if math.IsNaN(result) || math.IsInf(result, 0) {
		return types.NewErr("division by zero, or a number that is too large")
	}
	return types.Double(result)
}

func float(value ref.Val) (_ float64, isNumber bool) {
	switch number := value.(type) {
	case types.Int:
		return float64(number), true
	case types.Uint:
		return float64(number), true
	case types.Double:
		return float64(number), true
	default:
		return 0, false
	}
}

// replaceArithmetic leaves alone the + with which a macro such as filter adds to its accumulator, whose name starts with @.
func replaceArithmetic(e ast.Expr) {
	if e.Kind() != ast.CallKind {
		return
	}
	call := e.AsCall()
	for _, o := range operations {
		if call.FunctionName() == o.operator && !strings.HasPrefix(call.Args()[0].AsIdent(), "@") {
			e.SetKindCase(ast.NewExprFactory().NewCall(e.ID(), o.function(), call.Args()...))
			return
		}
	}
}
