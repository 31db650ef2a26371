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
	"assent/internal/evidence"
	"assent/internal/problem"
	"assent/internal/reason"
	"assent/internal/record"
)

// routeCall is one valid request, in both encodings. The id fills its route's {id}.
type routeCall struct {
	id     string
	body   []byte
	fields url.Values
}

func callWith[In any](id string, in In) routeCall {
	encoder := form.NewEncoder()
	encoder.SetTagName("json")
	encoder.RegisterCustomTypeFunc(func(document any) ([]string, error) { return []string{string(document.(api.Document))}, nil }, api.Document{})
	fields, err := encoder.Encode(in)
	if err != nil {
		panic(err)
	}
	return routeCall{id: id, body: mustJSON(in), fields: fields}
}

// serverAdmin stands, among the roles, for whoever --admin names.
const serverAdmin access.Role = "operator"

type writeRule struct {
	roles   string // "person" bars machines that hold one of the roles
	prepare func(p *project, by *caller) routeCall
}

// writeRules says who may use each route that writes, and makes a new project ready for one of them
// to do so. P is the project's path. It is written by hand, from what each role is for.
var writeRules = map[string]writeRule{
	"POST /projects":       {"operator", func(p *project, _ *caller) routeCall { return callWith("", api.NewProject{Key: p.key + "-more"}) }},
	"DELETE P/grants/{id}": {"admin", func(p *project, _ *caller) routeCall { return routeCall{id: p.member("guest", access.Viewer).id} }},
	"DELETE P/tokens/{id}": {"admin", func(p *project, _ *caller) routeCall { return routeCall{id: p.ci.id} }},
	"POST P/grants": {"admin", func(p *project, _ *caller) routeCall {
		return callWith("", api.NewGrant{Role: access.Viewer, Claims: p.emailClaim("guest")})
	}},
	"POST P/tokens": {"admin", func(*project, *caller) routeCall {
		return callWith("", api.NewToken{Name: "board", Roles: []access.Role{access.Viewer}})
	}},
	"POST P/policy": {"admin", func(*project, *caller) routeCall {
		return callWith("", api.NewPolicy{Base: 1, Document: api.Document(`{"environments": {"production": {"approvals": 2}}}`)})
	}},

	"POST P/contracts":                {"requester implementer verifier", sending(api.NewContract{Key: orders, Document: promising("totals").json()})},
	"POST P/contracts/{key}/versions": {"requester implementer verifier", sending(api.NewVersion{Document: promising("totals").json()})},
	"POST P/contracts/{key}/match":    {"requester implementer verifier", sending(api.FindVersion{Document: promising("totals").json()})},
	"POST P/contracts/{key}/commitments": {"requester", func(p *project, _ *caller) routeCall {
		return callWith("", api.Accept{Version: 1, Clauses: clauseDigests(p.propose(orders, promising("totals")), nil)})
	}},
	"POST P/contracts/{key}/decline": {"requester", func(p *project, _ *caller) routeCall {
		return callWith("", api.Refuse{Version: p.propose(orders, promising("totals")).Version, Comment: "Not like this."})
	}},
	"POST P/contracts/{key}/retire": {"requester", func(p *project, _ *caller) routeCall {
		return callWith("", api.Refuse{Version: p.agree(orders, promising("totals")).Version, Comment: "We no longer offer this."})
	}},

	"POST P/contracts/{key}/questions": {"requester implementer verifier", func(p *project, _ *caller) routeCall {
		p.propose(orders, promising("totals"))
		return callWith("", yesOrNo("totals"))
	}},
	"POST P/questions/{id}/answers": {"requester", func(p *project, _ *caller) routeCall {
		q := questionBy(p, p.agent)
		return callWith(q.ID, api.NewAnswer{Digest: q.Digest, Option: "yes"})
	}},
	"POST P/questions/{id}/dismiss":  {"requester", func(p *project, _ *caller) routeCall { return commentOn(questionBy(p, p.agent).ID) }},
	"POST P/questions/{id}/withdraw": {"requester implementer verifier", func(p *project, by *caller) routeCall { return commentOn(questionBy(p, by).ID) }},

	"POST P/candidates": {"implementer verifier", sending(api.NewCandidate{Revision: "4f2a9c1", Subject: "List the orders"})},
	"POST P/candidates/{id}/strikes": {"admin", func(p *project, _ *caller) routeCall {
		return callWith(p.submit().ID, api.NewStrike{Author: p.email("owner"), Reason: "They were away."})
	}},
	"POST P/candidates/{id}/evidence": {"implementer verifier", func(p *project, _ *caller) routeCall {
		return routeCall{id: p.built(promising("totals")).ID, body: passing("totals")}
	}},
	"POST P/candidates/{id}/attestations": {"requester reviewer", func(p *project, _ *caller) routeCall {
		return callWith(p.built(contractOf(inWords("tone"))).ID, api.NewAttestation{Check: orders + "/tone", Verdict: evidence.Satisfies, Summary: "I read it."})
	}},
	"POST P/evidence/{id}/classifications": {"verifier reviewer", func(p *project, _ *caller) routeCall {
		failure := p.agent.upload(p.built(promising("totals")), failing("totals")).ok()
		return callWith(failure.ID, api.NewClassification{Class: record.TestDefect, Reason: "The test is wrong."})
	}},

	"POST P/transitions": {"deployer", func(p *project, _ *caller) routeCall {
		return callWith("", api.NewTransition{Candidate: p.submit().ID, Environment: production})
	}},
	"POST P/transitions/{id}/reviews": {"reviewer", func(p *project, _ *caller) routeCall {
		held := untestedHold(p)
		return callWith(held.ID, api.NewReview{Basis: held.Basis, Decision: record.Approve})
	}},
	"POST P/transitions/{id}/override": {"deployer person", func(p *project, _ *caller) routeCall {
		held := untestedHold(p)
		return callWith(held.ID, api.NewOverride{Basis: held.Basis, Comment: "Nobody can order."})
	}},
	"POST P/transitions/{id}/retract": {"reviewer admin", func(p *project, _ *caller) routeCall { return commentOn(p.reviewer.reject(untestedHold(p)).ok().ID) }},
	"POST P/transitions/{id}/cancel":  {"deployer", func(p *project, _ *caller) routeCall { return commentOn(untestedHold(p).ID) }},

	"POST P/releases/{id}/deployments": {"deployer", func(p *project, _ *caller) routeCall {
		return callWith(waivedRelease(p).Release, api.NewDeployment{Outcome: api.Succeeded})
	}},
	"POST P/releases/{id}/withdraw": {"deployer", func(p *project, _ *caller) routeCall { return commentOn(waivedRelease(p).Release) }},
	"POST P/residuals/{id}/close":   {"reviewer", func(p *project, _ *caller) routeCall { return commentOn(waivedRelease(p).ID) }},
}

func sending[In any](in In) func(*project, *caller) routeCall {
	return func(*project, *caller) routeCall { return callWith("", in) }
}

func commentOn(id string) routeCall { return callWith(id, api.Comment{Comment: "For a good reason."}) }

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
			path := d.path(p, call.id)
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
			if done := d.submit(person.signIn(), path, call); routeName(route) == "POST P/tokens" {
				done.answers(http.StatusCreated)
			} else {
				done.answers(http.StatusSeeOther).follow().answers(http.StatusOK)
			}

			for _, h := range entitled {
				p := newProject(t)
				by := h.in(p)
				call := rule.prepare(p, by)
				d.call(h, by, d.path(p, call.id), call.body).ok()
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
		"": {""}, "grants": {p.reviewer.id}, "tokens": {p.ci.id}, "ledger": {p.ledger()[0].ID}, "questions": {answered.ID, open.ID},
		"candidates": {released.Candidate, waiting.ID}, "evidence": {failure.ID, pass.ID}, "transitions": {released.ID, held.ID},
		"obligations": {"totals"}, "releases": {residual.Release}, "residuals": {residual.ID},
	}
}

func TestRoutesThatRead(t *testing.T) {
	p := parallelProject(t)
	doc, empty, stranger, records := fetchOpenAPI(t), newProject(t), p.person("stranger"), recordsToRead(p)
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
			d.call("the admin of an empty project", empty.admin, d.path(empty, ""), nil).ok()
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
