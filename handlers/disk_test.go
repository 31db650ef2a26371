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
		method     string
		full, runs bool
	}{
		{http.MethodPost, false, true},
		{http.MethodPost, true, false},
		{http.MethodGet, true, true},
		{http.MethodDelete, true, true},
	} {
		s, ran := &server{Config: Config{DiskFull: func() bool { return row.full }}}, false
		route := Route{Method: row.method, run: func(context.Context, service.Caller, input) (outcome, error) {
			ran = true
			return outcome{}, nil
		}}
		_, err := s.run(httptest.NewRequest(row.method, "/", nil), route, service.Caller{}, input{})
		if refused := err != nil && strings.Contains(err.Error(), "is full"); ran != row.runs || refused == row.runs {
			t.Errorf("%+v: ran %v, with %v", row, ran, err)
		}
	}
}
