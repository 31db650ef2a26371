package e2e

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assent/handlers"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/record"
)

func TestRoutesThatWrite(t *testing.T) {
	t.Parallel()
	doc, foreign := fetchOpenAPI(t), newProject(t).ci
	writes := slices.DeleteFunc(handlers.Routes(nil), func(route handlers.Route) bool { return route.Method == http.MethodGet })
	wantItems(t, "the routes that writeRules covers", slices.Collect(maps.Keys(writeRules)), pluck(writes, routeName)...)
	for _, route := range writes {
		t.Run(routeName(route), func(t *testing.T) {
			t.Parallel()
			d, rule := driverOf(t, route, doc), writeRules[routeName(route)]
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
		d, outsiders := driverOf(t, route, doc), http.StatusNotFound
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

func TestServeDescribesExactlyItsRoutes(t *testing.T) {
	t.Parallel()
	served := openAPIReply(t)
	doc := served.ok()
	var described []string
	for path, operations := range doc.Paths {
		for method := range operations {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	wantItems(t, "the document's routes", described, pluck(handlers.Routes(nil), func(r handlers.Route) string { return r.Method + " " + api.Prefix + r.Path })...)

	refs := regexp.MustCompile(`"\$ref":\s*"([^"]*)"`).FindAllSubmatch(served.body, -1)
	wantTrue(t, "the document has references", len(refs) > len(described))
	for _, ref := range refs {
		wantTrue(t, string(ref[1])+" resolves", doc.resolve(string(ref[1])) != nil)
	}

	inbox := doc.Paths[api.Prefix+"/inbox"]["get"].Responses["200"].Content["application/json"].Schema
	wantItems(t, "the faults of a broken inbox", doc.faults("inbox", inbox, []byte(`{"items": null, "waiting": [], "projects": []}`)),
		"inbox lacks next", "inbox.items is null, not a list")
}
