// Package schema derives JSON Schemas from the types that Assent reads and writes, so that a new
// field is in its schema at once.
package schema

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"assent/internal/api"
	"assent/internal/audit/bundle"
	"assent/internal/base/lists"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/model/scope"
)

// Names lists the schemas.
func Names() []string { return []string{"contract", "policy", "evidence", "report", "bundle"} }

// JSON returns a schema by its name, or nil if there is no such.
func JSON(name string) ([]byte, error) {
	var schema *jsonschema.Schema
	switch name {
	case "contract":
		schema = written.of(reflect.TypeFor[contract.Document]())
	case "policy":
		schema = written.of(reflect.TypeFor[policy.Document]())
	case "evidence":
		schema = written.of(reflect.TypeFor[resultsFile]())
		schema.Properties["results"].MinItems, schema.AdditionalProperties = new(1), nil
	case "report":
		schema = written.of(reflect.TypeFor[api.NewReport]())
		schema.Properties["changed"].MaxItems = new(api.MaxReportPaths)
		schema.Properties["changes"].MaxItems = new(api.MaxChanges)
	case "bundle":
		schema = bundleLine()
	default:
		return nil, nil
	}
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "Assent "+name
	return json.MarshalIndent(schema, "", "  ")
}

// resultsFile is Assent's own format of evidence. Its reader streams and has no such type, so a
// test holds the two together.
type resultsFile struct {
	Results []result `json:"results"`
}

type result struct {
	Contract   string                     `json:"contract"`
	Check      string                     `json:"check"`
	Verdict    evidence.Verdict           `json:"verdict"`
	Summary    string                     `json:"summary"`
	URL        string                     `json:"url"`
	ValidUntil time.Time                  `json:"valid_until"`
	Cases      []resultCase               `json:"cases"`
	Artifacts  []string                   `json:"artifacts"`
	Observed   map[string]json.RawMessage `json:"observed"`
	Grade      json.RawMessage            `json:"grade" doc:"Ignored, with a warning: a grade follows from the producer."`
	evidence.Grounds
}

type resultCase struct {
	Name   string          `json:"name"`
	Status evidence.Status `json:"status"`
}

// required lists the fields of a type that have no default.
func required(t reflect.Type) []string {
	return map[reflect.Type][]string{
		reflect.TypeFor[contract.Document]():   {"title"},
		reflect.TypeFor[contract.Assumption](): {"statement"},
		reflect.TypeFor[contract.Obligation](): {"id", "statement"},
		reflect.TypeFor[contract.Check]():      {"id", "method"},
		reflect.TypeFor[contract.Fixture]():    {"name", "expect"},
		reflect.TypeFor[contract.Condition]():  {"statement"},
		reflect.TypeFor[action.Permit]():       {"operation", "target"},
		reflect.TypeFor[action.Ban]():          {"operation"},
		reflect.TypeFor[policy.Document]():     {"environments"},
		reflect.TypeFor[policy.Capability]():   {"name"},
		reflect.TypeFor[policy.Rule]():         {"name", "expr"},
		reflect.TypeFor[policy.EffectRule]():   {"name", "expr", "then"},
		reflect.TypeFor[policy.PreAccept]():    {"name", "template", "max_risk", "sponsor"},
		reflect.TypeFor[api.NewReport]():       {"baseline", "changed"},
		reflect.TypeFor[record.Brought]():      {"revision"},
		reflect.TypeFor[scope.Change]():        {"path", "change"},
		reflect.TypeFor[bundle.Header]():       {"format", "version", "project", "checkpoint", "sum"},
		reflect.TypeFor[bundle.Entry]():        {"entry", "kind", "record", "sum"},
		reflect.TypeFor[bundle.Text]():         {"comment", "sum"},
		reflect.TypeFor[bundle.Part]():         {"file", "data", "sum"},
		reflect.TypeFor[bundle.Expired]():      {"expired", "sum"},
		reflect.TypeFor[bundle.Seal]():         {"seal", "sum"},
		reflect.TypeFor[resultsFile]():         {"results"},
		reflect.TypeFor[result]():              {"contract", "check", "verdict"},
		reflect.TypeFor[resultCase]():          {"name", "status"},
	}[t]
}

// vocabulary lists the words that a type of text may hold, or nothing if it may hold any.
func vocabulary(t reflect.Type) []any {
	return map[reflect.Type][]any{
		reflect.TypeFor[access.Grade]():      words(access.Grades()...),
		reflect.TypeFor[action.Class]():      words(action.Classes()...),
		reflect.TypeFor[action.Approval]():   words(action.Required, action.Owner),
		reflect.TypeFor[contract.Risk]():     words(contract.Risks()...),
		reflect.TypeFor[contract.Method]():   words(contract.Methods()...),
		reflect.TypeFor[contract.Origin]():   words(contract.Origins()...),
		reflect.TypeFor[contract.Strength](): words(contract.Must, contract.Should),
		reflect.TypeFor[evidence.Level]():    words(evidence.Levels()...),
		reflect.TypeFor[evidence.Status]():   words(evidence.Passed, evidence.Failed, evidence.Skipped),
		reflect.TypeFor[evidence.Verdict]():  words(evidence.Satisfies, evidence.Violates, evidence.Unresolved),
		reflect.TypeOf(policy.Notify):        words(policy.Notify, policy.Withdraw),
		reflect.TypeOf(policy.ByID):          words(policy.ByID, policy.ByKeyAndID),
		reflect.TypeOf(policy.Deny):          words(policy.Deny, policy.Hold),
		reflect.TypeFor[scope.Kind]():        words(scope.Added, scope.Modified, scope.Deleted),
	}[t]
}

func words[T ~string](values ...T) []any {
	return lists.Map(values, func(value T) any { return string(value) })
}
