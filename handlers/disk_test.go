package handlers

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assent/internal/service"
)

func TestAFullDiskStopsOnlyWhatWouldAddToIt(t *testing.T) {
	for _, row := range []struct {
		method, path string
		full, runs   bool
	}{
		{http.MethodPost, "/projects", false, true},
		{http.MethodPost, "/projects", true, false},
		{http.MethodPost, signOutsPath, true, true},
		{http.MethodPost, ownLoginsPath, true, true},
		{http.MethodGet, "/projects", true, true},
		{http.MethodDelete, "/me/sessions", true, true},
	} {
		s, ran := &server{Config: Config{DiskFull: func() bool { return row.full }}}, false
		route := Route{Method: row.method, Path: row.path, run: func(context.Context, service.Caller, input) (outcome, error) {
			ran = true
			return outcome{}, nil
		}}
		_, err := s.run(httptest.NewRequest(row.method, "/", nil), route, service.Caller{}, input{})
		if refused := err != nil && strings.Contains(err.Error(), "is full"); ran != row.runs || refused == row.runs {
			t.Errorf("%+v: ran %v, with %v", row, ran, err)
		}
	}
}
