package handlers

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/auth/builtin"
	"assent/internal/service"
	"assent/internal/service/admin"
	"assent/internal/service/transitions"
	"assent/web/account"
	"assent/web/parts"
	"assent/web/ui"
)

// refusedKey holds, in a request's context, the form that was posted and refused.
type refusedKey struct{}

func refusedForm(r *http.Request) *ui.RefusedForm {
	form, _ := r.Context().Value(refusedKey{}).(*ui.RefusedForm)
	return form
}

func (s *server) asPage(route Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		caller, err := s.identify(r, s.session)
		err = s.limit(w, r, caller, err)
		if problem.Is(err, problem.Unauthenticated) && refusedForm(r) == nil && r.Header.Get("HX-Request") == "" {
			s.startLogin(w, r, r.URL.RequestURI())
			return
		}
		var from input
		if err == nil {
			from, err = newInput(r)
		}
		var out outcome
		caller.Showing = showing(r)
		switch {
		case err != nil:
		case !route.GivesFile():
			out, err = s.run(r, route, caller, from)
		case refusedForm(r) == nil:
			if err = s.serveFile(w, r, route, caller, from); err == nil {
				return
			}
		}
		if err != nil || route.GivesFile() {
			s.failPage(w, r, err)
			return
		}
		status := http.StatusOK
		if form := refusedForm(r); form != nil {
			status = form.Problem.Status
		}
		s.render(w, r, s.env(w, r, caller, from.path.Get("project")), status, out.pageResult().page)
	}
}

// showing tells a page that a person opened from a poll, a prefetch or a form shown again.
func showing(r *http.Request) service.Showing {
	if r.Method == http.MethodHead || refusedForm(r) != nil || r.Header.Get("HX-Request") != "" || r.Header.Get("Sec-Purpose") != "" {
		return service.Refreshed
	}
	return service.Opened
}

// asForm serves a route as a form's target. It answers 303, or shows the form again as it was typed.
func (s *server) asForm(route Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		caller, unknown := s.identify(r, s.session)
		unknown = s.limit(w, r, caller, unknown)
		from, err := newInput(r)
		if err == nil {
			err = from.readForm(r, route)
		}
		switch {
		case unknown != nil:
			err = unknown
		case err == nil && route.Method != r.Method && from.form.Get("_method") != route.Method:
			err = problem.New(problem.NotFound, "There is no such form.")
		case err == nil:
			err = s.checkBrowserKey(r, from.form.Get(browserKeyField))
		}
		var out outcome
		watch := transitions.Watch(from.path.Get("id"), from.form[api.ToldField])
		if err == nil {
			caller.Attempt = &service.Attempt{Operation: operationName(route, r), Key: from.form.Get("_key"), Form: true, Watch: watch}
			out, err = s.run(r, route, caller, from)
		}
		if untold, ok := errors.AsType[*service.UntoldError](err); ok {
			s.confirm(w, r, route, caller, from, untold.Consequences)
			return
		}
		if err != nil {
			s.showAgain(w, r, from.form, err)
			return
		}
		done := out.pageResult()
		if done.postsTo != "" {
			allowFormsTo(w, done.postsTo)
		}
		if done.page != nil {
			s.render(w, r, s.env(w, r, caller, from.path.Get("project")), http.StatusCreated, done.page)
			return
		}
		if done.back {
			done.url = localPath(from.form.Get("_page"), done.url)
		}
		s.cookies.setNotice(w, r, strings.TrimSpace(done.notice+" "+parts.Followed(watch.Followed, done.url)))
		http.Redirect(w, r, done.url, http.StatusSeeOther)
	}
}

// asOneOf serves the routes that share a path as the target of forms, which say in _method which one they mean.
func (s *server) asOneOf(routes []Route) http.HandlerFunc {
	if len(routes) == 1 {
		return s.asForm(routes[0])
	}
	return func(w http.ResponseWriter, r *http.Request) {
		// The route reads the body again, and reports whatever is wrong with it.
		body := bufio.NewReaderSize(r.Body, 16<<10)
		start, _ := body.Peek(body.Size())
		fields, _ := url.ParseQuery(string(start))
		r = r.Clone(r.Context())
		r.Body = io.NopCloser(body)
		meant := slices.IndexFunc(routes, func(route Route) bool { return route.Method == cmp.Or(fields.Get("_method"), http.MethodPost) })
		s.asForm(routes[max(meant, 0)])(w, r)
	}
}

// showAgain renders the page that a refused form was on, as that page is now.
func (s *server) showAgain(w http.ResponseWriter, r *http.Request, typed url.Values, cause error) {
	form := &ui.RefusedForm{Action: r.URL.EscapedPath(), Values: withoutCredentials(typed), Problem: s.problem(r, cause)}
	setProblemHeaders(w, form.Problem)
	ctx := context.WithValue(context.WithValue(r.Context(), refusedKey{}, form), chi.RouteCtxKey, nil)
	again := r.Clone(ctx)
	again.Method = http.MethodGet
	var err error
	if again.URL, err = url.ParseRequestURI(localPath(typed.Get("_page"), "/nowhere")); err != nil {
		s.failPage(w, r.WithContext(ctx), cause)
		return
	}
	s.pages.ServeHTTP(w, again)
}

func localPath(address, fallback string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host != "" || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return fallback
	}
	return address
}

// failPage shows an error as a page. If the error came while showing a refused form again, it shows the form's own error.
func (s *server) failPage(w http.ResponseWriter, r *http.Request, err error) {
	var shown api.Problem
	if form := refusedForm(r); form != nil {
		shown = form.Problem
	} else {
		shown = s.problem(r, err)
	}
	var caller service.Caller
	if shown.Code != problem.Unavailable {
		caller, _ = s.session(r) // nobody, if that fails too
	}
	setProblemHeaders(w, shown)
	s.render(w, r, s.env(w, r, caller, ""), shown.Status, ui.ProblemPage(shown))
}

func (s *server) env(w http.ResponseWriter, r *http.Request, caller service.Caller, project string) ui.Env {
	env := ui.Env{
		Path: r.URL.RequestURI(), Now: time.Now(), BaseURL: s.Service.BaseURL, Builtin: s.Builtin != nil, Local: s.Local != nil,
		Notice: s.cookies.takeNotice(w, r), Form: refusedForm(r), WorkloadIssuers: s.Service.WorkloadIssuers,
		DraftingModel: s.Service.Drafting.Model, WantsBrowserKey: s.wantsBrowserKey(r), Return: s.returnFrom(r),
	}
	if caller.Person != nil {
		env.Me = &api.Me{Who: service.Who(caller.Actor()), Admin: s.Service.IsAdmin(caller)}
	}
	if project != "" {
		// The page's own operation has just succeeded; if this one fails, the page only lacks the project's name.
		shown, err := admin.Ops{Service: s.Service}.Project(r.Context(), caller, api.InProject{Project: project})
		if err != nil {
			shown = api.Project{Key: project, Name: project}
		}
		env.Project = &shown
	}
	return env
}

func (s *server) render(w http.ResponseWriter, r *http.Request, env ui.Env, status int, page templ.Component) {
	env.Live = status == http.StatusOK && env.Me != nil
	if err := renderPage(w, r, env, status, page); err != nil {
		s.failAPI(w, r, err)
	}
}

func renderPage(w http.ResponseWriter, r *http.Request, env ui.Env, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(ui.WithEnv(context.WithoutCancel(r.Context()), env), &html); err != nil {
		return err
	}
	write(w, status, "text/html; charset=utf-8", bytes.ToValidUTF8(html.Bytes(), []byte("\uFFFD")))
	return nil
}

// Chooser renders the built-in provider's sign-in page.
func Chooser(w http.ResponseWriter, r *http.Request, page builtin.Page) {
	env, status := ui.Env{Now: time.Now(), Builtin: true}, http.StatusOK
	if page.Error != "" {
		status = http.StatusUnprocessableEntity
	}
	if err := renderPage(w, r, env, status, account.ChooserPage(page, r.PostFormValue("email"), r.PostFormValue("name"))); err != nil {
		http.Error(w, "The sign-in page could not be shown.", http.StatusInternalServerError)
	}
}
