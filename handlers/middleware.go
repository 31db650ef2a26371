package handlers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/go-chi/httprate"
	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/telemetry"
	"assent/internal/service"
)

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; media-src 'self'; script-src 'self'; connect-src 'self'; " +
	"form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

// allowFormsTo lets one page post to another site, given by its origin.
func allowFormsTo(w http.ResponseWriter, origin string) {
	w.Header().Set("Content-Security-Policy", strings.Replace(contentSecurityPolicy, "form-action 'self'", "form-action 'self' "+origin, 1))
}

func (s *server) guardHeaders(next http.Handler) http.Handler {
	https := strings.HasPrefix(s.Service.BaseURL, "https:")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if https {
			header.Set("Strict-Transport-Security", "max-age=31536000")
		}
		next.ServeHTTP(w, r)
	})
}

// leastCompressedJSON is the size under which a reply of the API goes as it is. Packing and unpacking one
// of that size takes longer than the gate does to decide.
const leastCompressedJSON = 64 << 10

// compressing gzips replies, except those to writes: only they can hold a secret, which compression could leak (BREACH).
func compressing(next http.Handler) http.Handler {
	from := func(size int) http.Handler {
		wrap, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed), gzhttp.EnableZstd(false), gzhttp.MinSize(size))
		if err != nil {
			panic(err) // of the options above
		}
		return wrap(next)
	}
	pages, replies := from(gzhttp.DefaultMinSize), from(leastCompressedJSON)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodGet:
			next.ServeHTTP(w, r)
		case strings.HasPrefix(r.URL.Path, api.Prefix):
			replies.ServeHTTP(w, r)
		default:
			pages.ServeHTTP(w, r)
		}
	})
}

// withTimeout sets a request's deadlines, so that a stalled database or client cannot hang it.
func withTimeout(limit time.Duration, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), limit)
		defer cancel()
		// Should this fail, the server's own ReadTimeout stands.
		control, end := http.NewResponseController(w), time.Now().Add(limit)
		_ = control.SetReadDeadline(end.Add(time.Second))
		// Cancelling the context does not interrupt a write to a client that has stopped reading.
		_ = control.SetWriteDeadline(end.Add(2 * time.Second))
		next(w, r.WithContext(ctx))
	}
}

// recovering turns a panic into a 500 with a problem body, in place of a dropped connection.
func (s *server) recovering(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if cause := recover(); cause != nil {
				if err, ok := cause.(error); ok && errors.Is(err, http.ErrAbortHandler) {
					panic(cause)
				}
				fail := s.failPage
				if strings.HasPrefix(r.URL.Path, api.Prefix) {
					fail = s.failAPI
				}
				fail(w, r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		next.ServeHTTP(w, r)
	})
}

// draining sends the refusal of a large request at once, and then takes in its rest for a few seconds.
// Many clients read no reply until they have sent all, and would see only a broken connection.
func draining(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		const small = 128 << 10 // net/http drains this much by itself
		control := http.NewResponseController(w)
		if r.ContentLength >= 0 && r.ContentLength <= small || control.EnableFullDuplex() != nil {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Connection", "close") // the deadline below must not outlive this request
		next.ServeHTTP(w, r)
		if control.Flush() == nil && control.SetReadDeadline(time.Now().Add(5*time.Second)) == nil {
			_, _ = io.Copy(io.Discard, r.Body)
		}
	})
}

// limit applies the rate limit, by identity or else by IP address. Over the limit it returns a 429, and otherwise
// the error from authenticating the caller, if any.
func (s *server) limit(w http.ResponseWriter, r *http.Request, caller service.Caller, unidentified error) error {
	if unidentified != nil && !problem.Is(unidentified, problem.Unauthenticated) {
		return unidentified // callers cannot be authenticated during an outage
	}
	seen := telemetry.From(r.Context())
	seen.Actor = caller.Actor().ID
	switch who := cmp.Or(seen.Actor, httprate.CanonicalizeIP(seen.Client)); {
	case s.limiter == nil:
	case refusedForm(r) == nil && s.limiter.OnLimit(w, r, who): // the form was counted
		return problem.New(problem.RateLimited, "This server takes at most %d requests a second from one identity. Wait a moment, and try again.", s.RateLimit)
	case beginsOrTriesLogin(r) && s.logins.OnLimit(w, r, who):
		return problem.New(problem.RateLimited, "One person or address may begin or confirm %d sign-ins of a command line in a minute. Wait a minute, and try again.", loginsAMinute)
	}
	return unidentified
}
