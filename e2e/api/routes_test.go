package api_test

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/handlers"
	"assent/internal/api"
	"assent/internal/base/problem"
)

// repeatable matches the routes at which a second caller does just what the first did, and so needs no new project.
var repeatable = regexp.MustCompile(`/(comments|preview|mute)$`)

// showsItsReply matches the routes whose form is answered with a page, and not a redirect.
var showsItsReply = regexp.MustCompile(`/(tokens|preview|app)$`)

// releasesAtOnce matches the routes that ask first, when their form comes without the page that says what it releases.
var releasesAtOnce = regexp.MustCompile(`/(releases|transitions)/.*/(rollback|override)$`)

func TestRoutesThatWrite(t *testing.T) {
	t.Parallel()
	doc, foreign := fetchOpenAPI(t), NewProject(t).CI
	writes := slices.DeleteFunc(handlers.Routes(nil), func(route handlers.Route) bool { return route.Method == http.MethodGet })
	WantItems(t, "the routes that writeRules covers", slices.Collect(maps.Keys(writeRules)), Pluck(writes, routeName)...)
	for _, route := range writes {
		t.Run(routeName(route), func(t *testing.T) {
			t.Parallel()
			d, rule := driverOf(t, route, doc), writeRules[routeName(route)]
			if rule.roles == anyPerson {
				d.forAnyPerson(rule)
				return
			}
			newProject, foreign := NewProject, foreign
			if routeName(route) == DraftingRoute { // which the shared server has off
				newProject = StartServer(t, StartModel(t).Flags()...).NewProject
				foreign = newProject(t).CI
			}
			if routeName(route) == jobGrantsRoute {
				newProject = projectWithTrustedJobs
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
			d.call("nobody", p.Anonymous(), path, call.body).Refused(problem.Unauthenticated)
			d.call("a stranger", p.Person("stranger"), path, call.body).Refused(outsiders)
			d.call("another project's token", foreign, path, call.body).Refused(outsiders)
			d.submit(person.Visit(), path, call).Answers(http.StatusUnauthorized)
			d.submit(p.Person("stranger").SignIn(), path, call).Answers(StatusOfCode[outsiders])
			for _, h := range roleHolders() {
				if !slices.Contains(entitled, h) {
					d.call(h, h.in(p), path, call.body).Refused(problem.Forbidden)
				}
			}
			done := d.submit(person.SignIn(), path, call)
			if releasesAtOnce.MatchString(route.Path) {
				done = done.Confirm()
			}
			if showsItsReply.MatchString(route.Path) {
				done.Answers(http.StatusCreated)
			} else {
				done.Answers(http.StatusSeeOther).Follow().Answers(http.StatusOK)
			}

			for _, h := range entitled {
				if repeatable.MatchString(route.Path) {
					d.call(h, h.in(p), path, call.body).OK()
					continue
				}
				p := newProject(t)
				by := h.in(p)
				call := rule.prepare(p, by)
				d.call(h, by, d.path(p, call.id)+call.query, call.body).OK()
			}
		})
	}
}

func TestRoutesThatRead(t *testing.T) {
	p := ParallelProject(t)
	doc, empty, stranger, records := fetchOpenAPI(t), NewProject(t), p.Person("stranger"), RunsToRead(p, RecordsToRead(p))
	callers, browsers, strangers := map[roleHolder]*Caller{}, map[roleHolder]*Visitor{}, stranger.SignIn()
	for _, h := range roleHolders() {
		if callers[h] = h.in(p); !h.machine {
			browsers[h] = callers[h].SignIn()
		}
	}
	for _, route := range slices.DeleteFunc(handlers.Routes(nil), func(route handlers.Route) bool { return route.Method != http.MethodGet }) {
		d, outsiders := driverOf(t, route, doc), http.StatusNotFound
		if !strings.Contains(route.Path, "{project}") {
			outsiders = http.StatusOK
		}
		if !strings.Contains(route.Path, "{id}") && !strings.Contains(route.Path, "{key}") && !strings.HasSuffix(route.Path, "/admitted") {
			d.call("the admin of an empty project", empty.Admin, d.path(empty, ""), nil).Require(http.StatusOK)
		}
		ids := records[strings.TrimSuffix(regexp.MustCompile(`\w+/\{id\}`).FindString(route.Path), "/{id}")]
		WantTrue(t, "recordsToRead makes something for "+route.Path, len(ids) > 0)
		for _, id := range ids {
			path := d.path(p, id)
			if field, ok := route.In.FieldByName("Environment"); ok && field.Tag.Get("required") == "true" {
				path += "?environment=" + Production
			}
			if strings.HasSuffix(route.Path, "/admitted") {
				path += "&revision=abc"
			}
			d.call("nobody", p.Anonymous(), path, nil).Refused(problem.Unauthenticated)
			d.call("a stranger", stranger, path, nil).Require(outsiders)
			d.call("another project's token", empty.CI, path, nil).Require(outsiders)
			WantText(t, "where "+path+" sends nobody", stranger.Visit().Open(path).Answers(http.StatusFound).Location(), Shared.Provider.Issuer+"/")
			strangers.Open(path).Answers(outsiders)
			for h, c := range callers {
				d.call(h, c, path, nil).Require(http.StatusOK)
			}
			for _, v := range browsers {
				page := v.Open(path).Answers(http.StatusOK)
				if !route.GivesFile() {
					WantText(t, path, page.Header.Get("Content-Type")+page.HTML, "text/html", "<h1", "</html>")
				}
			}
		}
	}
}

func TestServeDescribesExactlyItsRoutes(t *testing.T) {
	t.Parallel()
	served := OpenAPIReply(t)
	doc := served.OK()
	var described []string
	for path, operations := range doc.Paths {
		for method := range operations {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	WantItems(t, "the document's routes", described, Pluck(handlers.Routes(nil), func(r handlers.Route) string { return r.Method + " " + api.Prefix + r.Path })...)

	refs := regexp.MustCompile(`"\$ref":\s*"([^"]*)"`).FindAllSubmatch(served.Body, -1)
	WantTrue(t, "the document has references", len(refs) > len(described))
	for _, ref := range refs {
		WantTrue(t, string(ref[1])+" resolves", doc.Resolve(string(ref[1])) != nil)
	}

	inbox := doc.Paths[api.Prefix+"/inbox"]["get"].Responses["200"].Content["application/json"].Schema
	WantItems(t, "the faults of a broken inbox", doc.Faults("inbox", inbox, []byte(`{"items": null, "waiting": [], "news": [], "projects": []}`)),
		"inbox lacks next", "inbox.items is null, not a list")
}
