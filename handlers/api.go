package handlers

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/base/validate"
	"assent/internal/service"
)

// asAPI serves a route as JSON, to a caller with a bearer token.
func (s *server) asAPI(route Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		caller, err := s.identify(r, s.bearer)
		if err = s.limit(w, r, caller, err); err != nil {
			s.failAPI(w, r, err)
			return
		}
		from, err := newInput(r)
		if err == nil && route.Method != http.MethodGet {
			key := strings.Trim(r.Header.Get("Idempotency-Key"), `"`)
			caller.Attempt = &service.Attempt{Operation: operationName(route, r), Key: key}
			err = validate.First(validate.Optional("Idempotency-Key", key, validate.Line), from.readAPIBody(r, route))
		}
		var out outcome
		if err == nil && route.GivesFile() {
			err = s.serveFile(w, r, route, caller, from)
		} else if err == nil {
			out, err = s.run(r, route, caller, from)
		}
		switch {
		case err != nil:
			s.failAPI(w, r, err)
		case route.GivesFile(): // it has been sent
		case route.Method == http.MethodDelete:
			w.WriteHeader(http.StatusNoContent)
		case caller.Attempt != nil && caller.Attempt.Made:
			out.json(w, http.StatusCreated)
		default:
			out.json(w, http.StatusOK)
		}
	}
}

func operationName(route Route, r *http.Request) string {
	return route.Method + " " + redact.TokensInText(r.URL.EscapedPath())
}

func bearerToken(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// bearer returns who a service token, a command line's login, an ID token or a local server's secret stands for.
func (s *server) bearer(r *http.Request) (service.Caller, error) {
	token := bearerToken(r)
	switch issuer := s.Workloads.Of(token); {
	case issuer != nil:
		job, err := issuer.Verify(r.Context(), token)
		if err != nil {
			return service.Caller{}, err
		}
		return service.Caller{Job: &job}, nil
	case token == "":
		return service.Caller{}, problem.New(problem.Unauthenticated, "Send a service token or an ID token, as Authorization: Bearer TOKEN.")
	case s.Local != nil && s.Local.IsToken(token):
		return s.Service.LocalSecretCaller(), nil
	case strings.HasPrefix(token, service.LoginPrefix):
		return s.Service.LoginCaller(r.Context(), token)
	case s.Provider == nil, !strings.Contains(token, "."): // a JWT has two dots
		return s.Service.TokenCaller(r.Context(), token)
	default:
		person, err := s.Provider.Verify(r.Context(), token)
		if err != nil {
			return service.Caller{}, err
		}
		return service.Caller{Person: &person}, nil
	}
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) {
	writeAs(w, status, "application/json", value)
}

// replyBuffers spares the collector a copy of each reply.
var replyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func writeAs[T any](w http.ResponseWriter, status int, contentType string, value T) {
	const mostKept = 256 << 10
	body := replyBuffers.Get().(*bytes.Buffer)
	body.Reset()
	if err := json.NewEncoder(body).Encode(value); err != nil {
		panic(err) // a bug in the reply's type, which the caller sees as a 500
	}
	write(w, status, contentType, body.Bytes())
	if body.Cap() <= mostKept {
		replyBuffers.Put(body)
	}
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone cannot be told
}
