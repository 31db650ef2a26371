// Package handlers serves the operations over HTTP. One table of routes gives the JSON API, the
// pages and the OpenAPI document. It decodes, calls one operation and renders; it decides nothing.
package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"
	lru "github.com/hashicorp/golang-lru/v2"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/infra/auth"
	"assent/internal/infra/auth/builtin"
	"assent/internal/infra/limiter"
	"assent/internal/infra/telemetry"
	"assent/internal/service"
	"assent/internal/service/admin"
	"assent/internal/service/candidates"
	"assent/internal/service/comments"
	"assent/internal/service/contracts"
	"assent/internal/service/flaky"
	"assent/internal/service/forges"
	"assent/internal/service/impacts"
	"assent/internal/service/imports"
	"assent/internal/service/pulls"
	"assent/internal/service/runs"
	"assent/internal/service/templates"
	"assent/internal/service/transitions"
	"assent/internal/service/views"
	"assent/static"
)

// Config is what the handlers are made of.
type Config struct {
	Service *service.Service
	// People sign in through Provider or, on a local server, with Local's secret. The other is nil.
	Provider  *auth.Provider
	Local     *auth.Local
	Workloads auth.Workloads
	// Builtin is the built-in provider, if that is the one in use.
	Builtin *builtin.Provider
	// RateLimit is how many requests each identity may make in a second, or 0 for any number.
	RateLimit int
	// Capacity limits concurrent requests. If it is nil there is no limit.
	Capacity *limiter.Server
	Log      *slog.Logger
	Metrics  *telemetry.Metrics
	// Secrets are taken out of the errors that are logged.
	Secrets redact.Secrets
	Proxies Proxies
	// Stopping is closed when the server should get no more requests.
	Stopping <-chan struct{}
	// DiskFull reports whether the database is out of space. It is nil if the server cannot see that disk.
	DiskFull func() bool
}

type server struct {
	Config
	cookies     *cookies
	browserKeys browserKeys
	// Rate limits: limiter counts every request, and logins those that begin a login or try its code.
	limiter, logins *httprate.RateLimiter
	members         *lru.Cache[membership, struct{}]
	// pages serves the table's GET routes as pages, also to show a refused form again.
	pages chi.Router
}

// Routes returns the table of routes, whose operations run on the given service.
func Routes(s *service.Service) []Route {
	return slices.Concat(
		viewRoutes(views.Ops{Service: s}),
		accountRoutes(s),
		projectRoutes(admin.Ops{Service: s}),
		signerRoutes(admin.Ops{Service: s}),
		flakyRoutes(flaky.Ops{Service: s}),
		contractRoutes(contracts.Ops{Service: s}),
		templateRoutes(templates.Ops{Service: s}),
		questionRoutes(contracts.Ops{Service: s}),
		candidateRoutes(candidates.Ops{Service: s}),
		reportRoutes(candidates.Ops{Service: s}),
		forgeRoutes(forges.Ops{Service: s}),
		pullRequestRoutes(pulls.Ops{Service: s}),
		importRoutes(imports.Ops{Service: s}),
		impactRoutes(impacts.Ops{Service: s}),
		problemRoutes(impacts.Ops{Service: s}),
		transitionRoutes(transitions.Ops{Service: s}),
		releaseRoutes(transitions.Ops{Service: s}),
		runRoutes(runs.Ops{Service: s}),
		commentRoutes(comments.Ops{Service: s}),
		notificationRoutes(s),
	)
}

// New returns the handler of the whole server.
func New(ctx context.Context, config Config) (http.Handler, error) {
	key, err := config.Service.CookieKey(ctx)
	if err != nil {
		return nil, err
	}
	s := &server{Config: config, cookies: newCookies(key, config.Service.BaseURL, config.Local != nil), pages: chi.NewRouter()}
	if config.RateLimit > 0 {
		s.limiter, s.logins = httprate.NewRateLimiter(config.RateLimit, time.Second), httprate.NewRateLimiter(loginsAMinute, time.Minute)
	}
	if s.members, err = lru.New[membership, struct{}](cachedMembers); err != nil {
		return nil, err
	}
	routes := Routes(config.Service)
	description, err := describe(routes, config.Service.BaseURL)
	if err != nil {
		return nil, err
	}
	forms := http.NewCrossOriginProtection()
	forms.SetDenyHandler(s.refusing(s.failPage, problem.Forbidden, "This form was sent from another site, so nothing was done."))
	if err := forms.AddTrustedOrigin(config.Service.BaseURL); err != nil {
		return nil, err
	}

	root := chi.NewRouter()
	root.Use(s.observing, s.recovering, s.guardHeaders, draining, middleware.GetHead, compressing)
	if config.Local != nil {
		root.Use(s.loopbackOnly)
	}
	getAndHead(root, "/healthz", alive)
	getAndHead(root, "/readyz", s.ready)
	getAndHead(root, static.Prefix+"*", static.Serve)
	s.offerOwnArchive(root)
	if config.Builtin != nil {
		root.Handle(builtin.Path+"/*", config.Builtin)
	}
	root.Mount(api.Prefix, s.apiRouter(routes, description))
	root.Mount(api.LoginPath, forms.Handler(s.loginRouter()))
	root.Mount("/", forms.Handler(s.pageRouter(routes)))
	return root, nil
}

// getAndHead routes both methods. Beside the pages, which are mounted at the root, GetHead would not.
func getAndHead(router chi.Router, path string, handler http.HandlerFunc) {
	router.Get(path, handler)
	router.Head(path, handler)
}

func (s *server) apiRouter(routes []Route, description []byte) http.Handler {
	router := chi.NewRouter()
	unknown := s.refusing(s.failAPI, problem.NotFound, "There is no such route. "+api.Prefix+"/openapi.json lists them all.")
	router.NotFound(unknown)
	router.MethodNotAllowed(unknown)
	router.Get("/openapi.json", func(w http.ResponseWriter, _ *http.Request) { write(w, http.StatusOK, "application/json", description) })
	router.Get("/schemas/{name}", s.serveSchema)
	for _, route := range routes {
		router.Method(route.Method, route.Path, withTimeout(route.timeLimit(), s.asAPI(route)))
	}
	return router
}

func (s *server) pageRouter(routes []Route) http.Handler {
	router := chi.NewRouter()
	unknown := s.refusing(s.failPage, problem.NotFound, "There is no such page.")
	for _, r := range []chi.Router{router, s.pages} {
		r.NotFound(unknown)
		r.MethodNotAllowed(unknown)
	}
	router.Get("/auth/login", withTimeout(RequestTime, s.login))
	router.Post("/auth/logout", withTimeout(RequestTime, s.logout))
	router.Get("/auth/signed-out", s.signedOut)
	router.Get(projectPath+"/forge/app/made", withTimeout(RequestTime, s.fromGitHub(s.appMade)))
	router.Get(projectPath+"/forge/app/installed", withTimeout(RequestTime, s.fromGitHub(s.appInstalled)))
	if s.Local != nil {
		router.Get(localSignInPath, withTimeout(RequestTime, s.localSignIn))
		router.Post(browserKeyPath, withTimeout(RequestTime, s.registerBrowserKey))
	} else {
		router.Get(CallbackPath, withTimeout(RequestTime, s.callback))
	}
	writes := map[string][]Route{}
	for _, route := range routes {
		if route.Method != http.MethodGet {
			writes[route.Path] = append(writes[route.Path], route)
			router.Method(route.Method, route.Path, withTimeout(route.timeLimit(), s.asForm(route)))
			router.Post(route.Path, withTimeout(route.timeLimit(), s.asOneOf(writes[route.Path]))) // a form can only post, also to delete
			continue
		}
		page := withTimeout(route.timeLimit(), s.asPage(route))
		s.pages.Get(route.Path, s.asPage(route))
		getAndHead(router, route.Path, page)
		if route.Path == inboxPath {
			getAndHead(router, "/", page)
		}
	}
	return router
}
