package handlers

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
)

const schemaPrefix = "#/components/schemas/"

var notWord = lazyregexp.Regexp(`\W+`)

// describe returns the OpenAPI document of the routes.
func describe(routes []Route, baseURL string) ([]byte, error) {
	schemas := huma.NewMapRegistry(schemaPrefix, schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[api.Document](), reflect.TypeFor[json.RawMessage]())
	doc := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{Title: "Assent", Version: "1", Description: "Each path is also a page or a form's target, without the prefix " + api.Prefix +
			". Replies may gain fields. A `document` is a JSON object, or a string of YAML."},
		Servers:  []*huma.Server{{URL: baseURL}},
		Security: []map[string][]string{{"bearer": {}}},
		Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{
			"bearer": {Type: "http", Scheme: "bearer", Description: "A service token, the secret of a command line's login, or an ID token of the sign-in provider."},
		}},
	}
	for _, route := range routes {
		doc.AddOperation(describeRoute(route, schemas))
	}
	for name, schema := range schemas.Map() {
		refine(schema, schemas.TypeFromRef(schemaPrefix+name))
	}
	return json.Marshal(doc)
}

// vocabularies holds the words of the types that a request can carry, and of the states that a
// program acts on. Codes and kinds are left open, since a later release may add some.
var vocabularies = map[reflect.Type][]any{
	reflect.TypeFor[access.Role]():             words(access.Roles()...),
	reflect.TypeFor[access.Grade]():            words(access.Grades()...),
	reflect.TypeFor[record.Class]():            words(record.Classes()...),
	reflect.TypeFor[record.Vote]():             words(record.Approve, record.Reject),
	reflect.TypeFor[record.Status]():           words(record.Statuses()...),
	reflect.TypeFor[record.RunStatus]():        words(record.RunStatuses()...),
	reflect.TypeFor[record.EffectStatus]():     words(record.EffectStatuses()...),
	reflect.TypeFor[record.Observed]():         words(record.SeenConfirmed, record.SeenFailed, record.SeenUncertain),
	reflect.TypeFor[evidence.Verdict]():        words(evidence.Satisfies, evidence.Violates, evidence.Unresolved),
	reflect.TypeFor[contract.Risk]():           words(contract.Risks()...),
	reflect.TypeFor[contract.QuestionStatus](): words(contract.Open, contract.Answered, contract.Dismissed, contract.Withdrawn),
	reflect.TypeFor[api.ReleaseStatus]():       words(api.ReleaseActive, api.ReleaseSuperseded, api.ReleaseWithdrawn),
	reflect.TypeFor[api.DeploymentOutcome]():   words(api.Cleared, api.Succeeded, api.Failed),
}

func words[T ~string](values ...T) []any {
	return service.Map(values, func(value T) any { return string(value) })
}

// refine says of a struct's schema what its Go type cannot.
func refine(schema *huma.Schema, t reflect.Type) {
	schema.AdditionalProperties = nil
	for _, field := range parameters(t, "json") {
		switch property := schema.Properties[tagName(field, "json")]; {
		case field.Type == reflect.TypeFor[api.Document]():
			property.OneOf = []*huma.Schema{{Type: huma.TypeObject}, {Type: huma.TypeString}}
		case property.Items != nil:
			property.Items.Enum = vocabularies[field.Type.Elem()]
		default:
			property.Enum = vocabularies[field.Type]
		}
	}
}

func describeRoute(route Route, schemas huma.Registry) *huma.Operation {
	content := func(mediaType string, t reflect.Type) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{mediaType: {Schema: schemas.Schema(t, true, "")}}
	}
	op := &huma.Operation{
		Method: route.Method, Path: api.Prefix + route.Path, Summary: route.Summary,
		OperationID: strings.Trim(notWord().ReplaceAllString(strings.ToLower(route.Method)+route.Path, "-"), "-"),
		Responses: map[string]*huma.Response{
			"default": {Description: "A refusal or a fault.", Content: content("application/problem+json", reflect.TypeFor[api.Problem]())},
		},
	}
	for _, in := range []string{"path", "query"} {
		for _, field := range parameters(route.In, in) {
			op.Parameters = append(op.Parameters, &huma.Param{
				Name: field.Tag.Get(in), In: in, Description: field.Tag.Get("doc"),
				Required: in == "path" || field.Tag.Get("required") == "true", Schema: schemas.Schema(field.Type, true, ""),
			})
		}
	}
	if route.Method == http.MethodDelete {
		op.Responses["204"] = &huma.Response{Description: "It is done."}
		return op
	}
	file := map[string]*huma.MediaType{fileType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
	if route.GivesFile() {
		op.Responses["200"] = &huma.Response{Description: "The file, as an attachment.", Content: file}
		return op
	}
	op.Responses["200"] = &huma.Response{Description: "Nothing new was made.", Content: content("application/json", route.Out)}
	if route.Method == http.MethodGet {
		op.Responses["200"].Description = "What was asked for."
		return op
	}
	op.Responses["201"] = &huma.Response{Description: "Something was made.", Content: content("application/json", route.Out)}
	op.Parameters = append(op.Parameters, &huma.Param{Name: "Idempotency-Key", In: "header", Schema: &huma.Schema{Type: huma.TypeString},
		Description: "The same key gets the same reply for 24 hours. Making a token ignores it."})
	op.RequestBody = &huma.RequestBody{Required: true, Content: file}
	if !route.TakesFile() {
		op.RequestBody.Content = content("application/json", route.In)
	}
	return op
}
