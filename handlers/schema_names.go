package handlers

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"assent/internal/access"
	"assent/internal/action"
	"assent/internal/contract"
	"assent/internal/evidence"
	"assent/internal/gate"
	"assent/internal/measure"
	"assent/internal/policy"
	"assent/internal/reason"
	"assent/internal/record"
	"assent/internal/template"
	"assent/internal/worth"
)

// schemaPrefixes gives what starts the names of a package's schemas. Generated clients use those names, so
// they stay as they were released when a package moves or is renamed. Each package is given by one of its types.
// Any other, such as api, has no prefix.
var schemaPrefixes = map[string]string{
	packageOf[access.Right]():       "Access.",
	packageOf[action.Permit]():      "Action.",
	packageOf[contract.Check]():     "Contract.",
	packageOf[evidence.Summary]():   "Evidence.",
	packageOf[gate.CheckState]():    "Gate.",
	packageOf[measure.Figure]():     "Measure.",
	packageOf[policy.Rule]():        "Policy.",
	packageOf[reason.Reason]():      "Reason.",
	packageOf[record.Claim]():       "Record.",
	packageOf[template.Parameter](): "Template.",
	packageOf[worth.Share]():        "Worth.",
}

func packageOf[T any]() string { return reflect.TypeFor[T]().PkgPath() }

func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return schemaPrefixes[t.PkgPath()] + huma.DefaultSchemaNamer(t, hint)
}
