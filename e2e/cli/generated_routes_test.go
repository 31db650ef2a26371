package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
)

const routesIntroduction = "# Routes\n\n" +
	"Every route of [the API](api.md), with the names of its query parameters (`?name`) and of its body's fields (`{name}`).\n" +
	"Each is under `/api/v1`, and `P` stands for `/projects/{project}`. `GET /api/v1/openapi.json` has the types, the replies and\n" +
	"the `cursor` and `limit` of lists.\n"

// describedAPI is what the page of routes reads of the OpenAPI document.
type describedAPI struct {
	Paths      map[string]map[string]describedRoute
	Components struct{ Schemas map[string]describedBody }
}

type describedRoute struct {
	Summary     string
	Parameters  []struct{ Name, In string }
	RequestBody struct {
		Content map[string]struct{ Schema describedBody }
	}
}

type describedBody struct {
	Ref        string `json:"$ref"`
	Properties map[string]json.RawMessage
}

func routesPage(t *testing.T) string {
	t.Helper()
	var doc describedAPI
	NoError(t, json.Unmarshal(OpenAPIReply(t).Body, &doc))
	var outside, inside strings.Builder
	for _, full := range slices.Sorted(maps.Keys(doc.Paths)) {
		table, short := &outside, strings.TrimPrefix(full, "/api/v1")
		if rest, ok := strings.CutPrefix(short, "/projects/{project}"); ok {
			table, short = &inside, "P"+rest
		}
		for _, method := range slices.Sorted(maps.Keys(doc.Paths[full])) {
			route := doc.Paths[full][method]
			fmt.Fprintf(table, "| `%s %s` | %s | %s |\n", strings.ToUpper(method), short, asMarkdown(route.Summary), doc.inputs(route))
		}
	}
	const header = "\n\n| route | does | takes |\n|---|---|---|\n"
	return routesIntroduction + "\n## The server and the caller" + header + outside.String() + "\n## A project" + header + inside.String()
}

func (doc describedAPI) inputs(route describedRoute) string {
	var inputs []string
	for _, p := range route.Parameters {
		if p.In == "query" && p.Name != "cursor" && p.Name != "limit" {
			inputs = append(inputs, "`?"+p.Name+"`")
		}
	}
	content, isJSON := route.RequestBody.Content["application/json"]
	body := content.Schema
	if body.Ref != "" {
		body = doc.Components.Schemas[path.Base(body.Ref)]
	}
	switch {
	case len(body.Properties) > 0:
		inputs = append(inputs, "`{"+strings.Join(slices.Sorted(maps.Keys(body.Properties)), ", ")+"}`")
	case !isJSON && len(route.RequestBody.Content) > 0:
		inputs = append(inputs, "a file as the body")
	}
	return strings.Join(inputs, ", ")
}
