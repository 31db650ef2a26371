package handlers

import (
	"context"
	"net/http"
	"time"
)

type health struct {
	Status string `json:"status"`
}

func alive(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, health{"ok"}) }

func (s *server) ready(w http.ResponseWriter, r *http.Request) {
	select {
	case <-s.Stopping:
		writeJSON(w, http.StatusServiceUnavailable, health{"stopping"})
		return
	default:
	}
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	if _, err := s.Service.Queries().Now(ctx); err != nil {
		s.failAPI(w, r, s.databaseDown(err))
		return
	}
	writeJSON(w, http.StatusOK, health{"ready"})
}
