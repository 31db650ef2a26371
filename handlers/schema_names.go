package handlers

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"assent/internal/evidence"
	"assent/internal/evidence/coverage"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/model/template"
	"assent/internal/rules/gate"
	"assent/internal/rules/stats"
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
	packageOf[coverage.Figure]():    "Measure.",
	packageOf[policy.Rule]():        "Policy.",
	packageOf[reason.Reason]():      "Reason.",
	packageOf[record.Claim]():       "Record.",
	packageOf[template.Parameter](): "Template.",
	packageOf[stats.Share]():        "Worth.",
}

func packageOf[T any]() string { return reflect.TypeFor[T]().PkgPath() }

func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return schemaPrefixes[t.PkgPath()] + huma.DefaultSchemaNamer(t, hint)
}
