package handlers

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"assent/internal/api/schema"
	"assent/internal/base/problem"
)

// serveSchema needs no token, so that an editor can fetch a schema.
func (s *server) serveSchema(w http.ResponseWriter, r *http.Request) {
	body, err := schema.JSON(strings.TrimSuffix(chi.URLParam(r, "name"), ".json"))
	if err == nil && body == nil {
		err = problem.New(problem.NotFound, "There is no such schema. There are %s.json.", strings.Join(schema.Names(), ".json, "))
	}
	if err != nil {
		s.failAPI(w, r, err)
		return
	}
	write(w, http.StatusOK, "application/schema+json", body)
}
