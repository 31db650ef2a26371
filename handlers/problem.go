package handlers

import (
	"context"
	"errors"
	"net/http"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/telemetry"
)

var statuses = map[problem.Code]int{
	problem.Unauthenticated: http.StatusUnauthorized,
	problem.Forbidden:       http.StatusForbidden,
	problem.NotFound:        http.StatusNotFound,
	problem.Gone:            http.StatusGone,
	problem.Stale:           http.StatusConflict,
	problem.Conflict:        http.StatusConflict,
	problem.TooLarge:        http.StatusRequestEntityTooLarge,
	problem.Invalid:         http.StatusUnprocessableEntity,
	problem.RateLimited:     http.StatusTooManyRequests,
	problem.Unavailable:     http.StatusServiceUnavailable,
	problem.Internal:        http.StatusInternalServerError,
}

func (s *server) databaseDown(cause error) *problem.Error {
	if db.DiskFull(cause) || s.outOfSpace() {
		return diskFull(cause)
	}
	return &problem.Error{Code: problem.Unavailable, Cause: cause,
		Message: "Assent cannot reach its database just now, so it can give no answer. Try again in a moment."}
}

// problem turns any error into what a caller may see, and logs what they may not.
func (s *server) problem(r *http.Request, err error) api.Problem {
	seen := telemetry.From(r.Context())
	refusal, ok := errors.AsType[*problem.Error](err)
	switch {
	case ok:
	case db.Down(err), errors.Is(err, context.Canceled):
		refusal = s.databaseDown(err)
	default:
		refusal = &problem.Error{Code: problem.Internal, Cause: err,
			Message: "Something went wrong in Assent itself. Its log says what; tell whoever runs it that the request was " + seen.ID + "."}
	}
	status := statuses[refusal.Code]
	if status >= http.StatusInternalServerError {
		s.noteFault(r, errors.Join(refusal, refusal.Cause))
	}
	seen.Refusal = string(refusal.Code)
	return api.Problem{
		Type: "about:blank", Title: http.StatusText(status), Status: status,
		Detail: refusal.Error(), Code: refusal.Code, Field: refusal.Field, Line: refusal.Line, UnderWay: refusal.UnderWay,
	}
}

func setProblemHeaders(w http.ResponseWriter, shown api.Problem) {
	if shown.Code == problem.Unavailable || shown.Code == problem.RateLimited || shown.UnderWay {
		w.Header().Set("Retry-After", "1")
	}
}

func (s *server) failAPI(w http.ResponseWriter, r *http.Request, err error) {
	shown := s.problem(r, err)
	setProblemHeaders(w, shown)
	if shown.Code == problem.Unauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	writeAs(w, shown.Status, "application/problem+json", shown)
}

// refusing returns a handler that refuses every request in the same words.
func (s *server) refusing(fail func(http.ResponseWriter, *http.Request, error), code problem.Code, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { fail(w, r, &problem.Error{Code: code, Message: message}) }
}
