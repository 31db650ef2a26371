package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-playground/form/v4"

	"assent/handlers"
	"assent/internal/access"
	"assent/internal/api"
	"assent/internal/problem"
	"assent/internal/reason"
	"assent/internal/record"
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

func questionBy(p *project, by *caller) api.Question {
	p.propose(orders, promising("totals"))
	return by.ask(orders, yesOrNo()).ok()
}

func untestedHold(p *project) api.Transition {
	return p.ci.request(p.built(promising("totals")), production).held(reason.EvidenceMissing, reason.ApprovalRequired)
}

func waivedRelease(p *project) api.Residual {
	p.reviewer.waive(untestedHold(p), reason.EvidenceMissing).admitted()
	return theOnly(p.t, listOf[api.Residual](p.admin, "/residuals"))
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
	t   *testing.T
	doc openAPI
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

func TestRoutesThatWrite(t *testing.T) {
	t.Parallel()
	doc, foreign := fetchOpenAPI(t), newProject(t).ci
	writes := slices.DeleteFunc(handlers.Routes(nil), func(route handlers.Route) bool { return route.Method == http.MethodGet })
	wantItems(t, "the routes that writeRules covers", slices.Collect(maps.Keys(writeRules)), pluck(writes, routeName)...)
	for _, route := range writes {
		t.Run(routeName(route), func(t *testing.T) {
			t.Parallel()
			d, rule := routeDriver{route, t, doc}, writeRules[routeName(route)]
			if rule.roles == anyPerson {
				d.forAnyPerson(rule)
				return
			}
			newProject, foreign := newProject, foreign
			if routeName(route) == draftingRoute { // which the shared server has off
				newProject = startServer(t, startModel(t).flags()...).newProject
				foreign = newProject(t).ci
			}
			roles, outsiders := strings.Fields(rule.roles), problem.NotFound
			entitled := slices.DeleteFunc(append(roleHolders(), roleHolder{role: serverAdmin}), func(h roleHolder) bool {
				return !slices.Contains(roles, string(h.role)) || h.machine && slices.Contains(roles, "person")
			})
			if entitled[0].role == serverAdmin {
				outsiders = problem.Forbidden // there is no project to hide
			}

			// The refused share one project. The form that ends it shows that they left the request valid.
			p := newProject(t)
			person := entitled[0].in(p)
			call := rule.prepare(p, person)
			path := d.path(p, call.id) + call.query
			d.call("nobody", p.anonymous(), path, call.body).refused(problem.Unauthenticated)
			d.call("a stranger", p.person("stranger"), path, call.body).refused(outsiders)
			d.call("another project's token", foreign, path, call.body).refused(outsiders)
			d.submit(person.visit(), path, call).answers(http.StatusUnauthorized)
			d.submit(p.person("stranger").signIn(), path, call).answers(statusOfCode[outsiders])
			for _, h := range roleHolders() {
				if !slices.Contains(entitled, h) {
					d.call(h, h.in(p), path, call.body).refused(problem.Forbidden)
				}
			}
			if done := d.submit(person.signIn(), path, call); routeName(route) == "POST P/tokens" || strings.HasSuffix(route.Path, "/preview") {
				done.answers(http.StatusCreated)
			} else {
				done.answers(http.StatusSeeOther).follow().answers(http.StatusOK)
			}

			for _, h := range entitled {
				p := newProject(t)
				by := h.in(p)
				call := rule.prepare(p, by)
				d.call(h, by, d.path(p, call.id)+call.query, call.body).ok()
			}
		})
	}
}

// recordsToRead fills a project with records that are settled and records that wait. It returns
// their ids, by the collection that a route's {id} follows.
func recordsToRead(p *project) map[string][]string {
	answered := p.requester.answer(questionBy(p, p.agent), "yes").ok()
	residual := waivedRelease(p)
	p.ci.deploy(residual.Release, api.Succeeded).ok()
	released := get[api.Transition](p.admin, "/transitions/"+residual.Transition).ok()
	p.propose(orders, contractOf(testedBy("totals"), inWords("tone")))
	open, waiting := p.agent.ask(orders, yesOrNo("tone")).ok(), p.submit(orders)
	failure := p.ci.upload(waiting, failing("totals")).ok()
	p.reviewer.classify(failure, record.TestDefect).ok()
	pass, held := p.ci.upload(waiting, passing("totals")).ok(), p.ci.request(waiting, production).hasStatus(record.Held)
	return map[string][]string{
		"": {""}, "grants": {p.reviewer.id}, "signers": {p.signer("builder").id}, "tokens": {p.ci.id}, "ledger": {p.ledger()[0].ID}, "questions": {answered.ID, open.ID},
		"candidates": {released.Candidate, waiting.ID}, "evidence": {failure.ID, pass.ID}, "transitions": {released.ID, held.ID},
		"reports":     {p.ci.report(waiting, changesSince(released.Revision, "orders/list.go")).ok().ID},
		"templates":   {"bug-fix", p.admin.publishTemplate("copy", 0, copyTemplate).ok().Name},
		"impacts":     {p.ci.raise(waiting, traceOn("totals")).ok().ID},
		"obligations": {"totals"}, "releases": {residual.Release}, "residuals": {residual.ID},
	}
}

func TestRoutesThatRead(t *testing.T) {
	p := parallelProject(t)
	doc, empty, stranger, records := fetchOpenAPI(t), newProject(t), p.person("stranger"), runsToRead(p, recordsToRead(p))
	callers, browsers, strangers := map[roleHolder]*caller{}, map[roleHolder]*visitor{}, stranger.signIn()
	for _, h := range roleHolders() {
		if callers[h] = h.in(p); !h.machine {
			browsers[h] = callers[h].signIn()
		}
	}
	for _, route := range slices.DeleteFunc(handlers.Routes(nil), func(route handlers.Route) bool { return route.Method != http.MethodGet }) {
		d, outsiders := routeDriver{route, t, doc}, http.StatusNotFound
		if !strings.Contains(route.Path, "{project}") {
			outsiders = http.StatusOK
		}
		if !strings.Contains(route.Path, "{id}") && !strings.Contains(route.Path, "{key}") {
			d.call("the admin of an empty project", empty.admin, d.path(empty, ""), nil).require(http.StatusOK)
		}
		ids := records[strings.TrimSuffix(regexp.MustCompile(`\w+/\{id\}`).FindString(route.Path), "/{id}")]
		wantTrue(t, "recordsToRead makes something for "+route.Path, len(ids) > 0)
		for _, id := range ids {
			path := d.path(p, id)
			if field, ok := route.In.FieldByName("Environment"); ok && field.Tag.Get("required") == "true" {
				path += "?environment=" + production
			}
			d.call("nobody", p.anonymous(), path, nil).refused(problem.Unauthenticated)
			d.call("a stranger", stranger, path, nil).require(outsiders)
			d.call("another project's token", empty.ci, path, nil).require(outsiders)
			wantText(t, "where "+path+" sends nobody", stranger.visit().open(path).answers(http.StatusFound).location(), shared.provider.Issuer+"/")
			strangers.open(path).answers(outsiders)
			for h, c := range callers {
				d.call(h, c, path, nil).require(http.StatusOK)
			}
			for _, v := range browsers {
				page := v.open(path).answers(http.StatusOK)
				if !route.GivesFile() {
					wantText(t, path, page.header.Get("Content-Type")+page.html, "text/html", "<h1", "</html>")
				}
			}
		}
	}
}

// openAPI is as much of the OpenAPI document as replies are held to.
type openAPI struct {
	Paths map[string]map[string]struct {
		Responses map[string]struct {
			Content map[string]struct{ Schema *jsonSchema }
		}
	}
	Components struct{ Schemas map[string]*jsonSchema }
}

type jsonSchema struct {
	Ref        string          `json:"$ref"`
	Type       json.RawMessage // one name, or a list of them
	Required   []string
	Properties map[string]*jsonSchema
	Items      *jsonSchema
}

func openAPIReply(t *testing.T) reply[openAPI] {
	return get[openAPI](&caller{t: t, server: shared}, "/openapi.json")
}

func fetchOpenAPI(t *testing.T) openAPI { return openAPIReply(t).ok() }

func (doc openAPI) resolve(ref string) *jsonSchema {
	if name, local := strings.CutPrefix(ref, "#/components/schemas/"); local {
		return doc.Components.Schemas[name]
	}
	return nil
}

// faults lists where a value lacks a required field, or has null for a list. A list with nothing in
// it is [], whatever else its schema would allow.
func (doc openAPI) faults(at string, schema *jsonSchema, value json.RawMessage) (faults []string) {
	switch {
	case schema == nil:
	case schema.Ref != "":
		return doc.faults(at, doc.resolve(schema.Ref), value)
	case strings.Contains(string(schema.Type), `"array"`):
		var items []json.RawMessage
		if json.Unmarshal(value, &items) != nil || items == nil {
			return []string{at + " is " + string(value) + ", not a list"}
		}
		for _, item := range items {
			faults = append(faults, doc.faults(at+"[]", schema.Items, item)...)
		}
	case string(schema.Type) == `"object"`:
		var fields map[string]json.RawMessage
		if json.Unmarshal(value, &fields) != nil || fields == nil {
			return []string{at + " is " + string(value) + ", not an object"}
		}
		for _, name := range schema.Required {
			if fields[name] == nil {
				faults = append(faults, at+" lacks "+name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			faults = append(faults, doc.faults(at+"."+name, schema.Properties[name], fields[name])...)
		}
	}
	return faults
}
