package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-playground/form/v4"

	"assent/handlers"
	"assent/internal/api"
	"assent/internal/model/access"
)

// routeCall is one valid request, in both encodings. The id fills its route's {id}.
type routeCall struct {
	id     string
	body   []byte
	fields url.Values
	query  string // with its question mark
}

func callWith[In any](id string, in In) routeCall {
	encoder := form.NewEncoder()
	encoder.SetTagName("json")
	encoder.RegisterCustomTypeFunc(func(document any) ([]string, error) { return []string{string(document.(api.Document))}, nil }, api.Document{})
	encoder.RegisterCustomTypeFunc(func(raw any) ([]string, error) { return []string{string(raw.(json.RawMessage))}, nil }, json.RawMessage{})
	fields, err := encoder.Encode(in)
	if err != nil {
		panic(err)
	}
	return routeCall{id: id, body: mustJSON(in), fields: fields}
}

// roleHolder is a person or a machine with exactly one role.
type roleHolder struct {
	role    access.Role
	machine bool
}

func roleHolders() (holders []roleHolder) {
	for _, role := range access.Roles() {
		holders = append(holders, roleHolder{role: role})
	}
	for _, role := range []access.Role{access.Viewer, access.Implementer, access.Verifier, access.Deployer} {
		holders = append(holders, roleHolder{role: role, machine: true})
	}
	return holders
}

func (h roleHolder) in(p *project) *caller {
	if h.machine {
		return p.machine(api.NewToken{Name: string(h.role), Roles: []access.Role{h.role}})
	}
	if h.role == serverAdmin {
		return p.server.operator(p.t)
	}
	if known := (map[access.Role]*caller{access.Admin: p.admin, access.Requester: p.requester, access.Reviewer: p.reviewer})[h.role]; known != nil {
		return known
	}
	return p.member(string(h.role), h.role)
}

// routeDriver calls one route, and holds every JSON reply to the OpenAPI document.
type routeDriver struct {
	handlers.Route
	t       *testing.T
	doc     openAPI
	checked *[]byte // the last reply that was held to it
}

func driverOf(t *testing.T, route handlers.Route, doc openAPI) routeDriver {
	return routeDriver{route, t, doc, new([]byte)}
}

func routeName(route handlers.Route) string {
	return route.Method + " " + strings.Replace(route.Path, "/projects/{project}", "P", 1)
}

func (d routeDriver) path(p *project, id string) string {
	return strings.NewReplacer("{project}", p.key, "{key}", orders, "{version}", "1", "{id}", id).Replace(d.Path)
}

func (d routeDriver) call(who any, c *caller, path string, body []byte) reply[json.RawMessage] {
	d.t.Helper()
	r := send[json.RawMessage](c.atRoot(), d.Method, path, "application/json", body)
	r.t, r.call = d.t, fmt.Sprintf("%s, by %+v", r.call, who)
	noError(d.t, r.err)
	responses := d.doc.Paths[api.Prefix+d.Path][strings.ToLower(d.Method)].Responses
	response, described := responses[strconv.Itoa(r.status)]
	if !r.succeeded() {
		response, described = responses["default"]
	}
	content, typed := response.Content[r.header.Get("Content-Type")]
	wantTrue(d.t, fmt.Sprintf("%s: the document describes status %d and its type", r.call, r.status), described && typed == (len(r.body) > 0))
	// Most roles get the same reply, and holding it to its schema costs more than the call.
	if bytes.Equal(*d.checked, r.body) {
		return r
	}
	*d.checked = r.body
	if faults := d.doc.faults("reply", content.Schema, r.body); len(faults) > 0 {
		d.t.Errorf("%s: %s", r.call, strings.Join(slices.Compact(faults), "; "))
	}
	return r
}

// submit posts a call as a form, or as one with a file.
func (d routeDriver) submit(v *visitor, path string, call routeCall) webPage {
	d.t.Helper()
	if d.Method == http.MethodDelete {
		return v.post(path, url.Values{"_method": {d.Method}})
	}
	if !d.TakesFile() {
		return v.post(path, call.fields)
	}
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	file, err := parts.CreateFormFile("file", "junit.xml")
	noError(d.t, err)
	_, err = file.Write(call.body)
	noError(d.t, err)
	noError(d.t, parts.Close())
	return v.do(http.MethodPost, path, &body, http.Header{"Content-Type": {parts.FormDataContentType()}, "Sec-Fetch-Site": {"same-origin"}})
}
