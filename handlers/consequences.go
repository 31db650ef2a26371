package handlers

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"assent/internal/api"
	"assent/internal/service"
	"assent/web/parts"
	"assent/web/ui"
)

// confirm asks before a form releases or ends what its page had not told of. The answer sends the same fields again.
func (s *server) confirm(w http.ResponseWriter, r *http.Request, route Route, caller service.Caller, from input, c api.Consequences) {
	form := ui.Post(r.URL.RequestURI())
	if from.file != nil {
		form = ui.Upload(form.Action)
	}
	for name, values := range withoutCredentials(from.form) {
		switch name {
		case "_key", "_page", api.ToldField, browserKeyField:
		default:
			form = form.With(name, values...)
		}
	}
	project := from.path.Get("project")
	env := s.env(w, r, caller, project)
	env.Path = localPath(from.form.Get("_page"), api.ProjectPath(project))
	if path, _, _ := strings.Cut(env.Path, "?"); !s.pages.Match(chi.NewRouteContext(), http.MethodGet, path) {
		env.Path = api.ProjectPath(project) // it was on a preview, which has no address to go back to
	}
	s.render(w, r, env, http.StatusConflict, parts.ConfirmPage(form, parts.Recorded{Act: route.Summary, Fields: from.form}, from.file != nil, c))
}
