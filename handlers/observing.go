package handlers

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"assent/internal/base/redact"
	"assent/internal/infra/telemetry"
	"assent/static"
)

const (
	requestIDHeader = "X-Request-Id"
	// statusClientLeft is no reply's status. It keeps a client that hung up from counting as a failure.
	statusClientLeft = 499
)

var usualMethods = []string{http.MethodGet, http.MethodPost, http.MethodDelete, http.MethodHead}

// observed is a reply whose status is noted.
type observed struct {
	http.ResponseWriter
	request telemetry.Request
}

func (o *observed) WriteHeader(status int) {
	o.request.Status = status
	o.ResponseWriter.WriteHeader(status)
}

func (o *observed) Unwrap() http.ResponseWriter { return o.ResponseWriter }

// observing gives a request its id and its client's address, and logs and counts it when it ends.
func (s *server) observing(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, reply := time.Now(), &observed{ResponseWriter: w, request: telemetry.Request{Method: "other", Status: http.StatusOK}}
		seen := &reply.request
		if slices.Contains(usualMethods, r.Method) {
			seen.Method = r.Method
		}
		r = r.WithContext(telemetry.With(r.Context(), seen))
		seen.Client, _, _ = net.SplitHostPort(r.RemoteAddr)
		if client, id, trusted := s.Proxies.forwarded(r); trusted {
			seen.Client, seen.ID, r.RemoteAddr = client, id, net.JoinHostPort(client, "0")
		}
		if seen.ID == "" {
			seen.ID = strconv.FormatUint(rand.Uint64()|1<<63, 16)
		}
		w.Header().Set(requestIDHeader, seen.ID)
		defer func() { // also for a download that broke off
			seen.Route, seen.Took = cmp.Or(chi.RouteContext(r.Context()).RoutePattern(), "other"), time.Since(start)
			s.Metrics.Served(seen)
			seen.Log(r.Context(), s.Log, levelOf(seen))
		}()
		next.ServeHTTP(reply, r)
		if seen.Status >= http.StatusInternalServerError && seen.Fault == "" && errors.Is(r.Context().Err(), context.Canceled) {
			seen.Status, seen.Refusal = statusClientLeft, ""
		}
	})
}

func levelOf(r *telemetry.Request) slog.Level {
	switch {
	case r.Fault != "":
		return slog.LevelError
	case r.Status == http.StatusTooManyRequests:
		return slog.LevelWarn
	case r.Route == "/healthz", r.Route == "/readyz", strings.HasPrefix(r.Route, static.Prefix):
		return slog.LevelDebug
	default:
		return slog.LevelInfo
	}
}

// noteFault keeps what went wrong for the request's line in the log, unless its client had left. A
// provider's error can repeat what it was sent, so the secrets of the request and the server are taken out.
func (s *server) noteFault(r *http.Request, err error) {
	if errors.Is(r.Context().Err(), context.Canceled) {
		return
	}
	sent := redact.From([]string{"BEARER_TOKEN=" + bearerToken(r), "CODE_SECRET=" + r.URL.Query().Get("code")})
	telemetry.From(r.Context()).Fault = s.Secrets.Text(sent.Text(err.Error()))
}
