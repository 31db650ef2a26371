// Package telemetry tells an operator what a server does: in its log, and in Prometheus metrics. Neither
// is given a request's address, headers or body, which can hold secrets.
package telemetry

import (
	"context"
	"log/slog"
	"time"
)

// Request is what is known of one request, filled in as it is served.
type Request struct {
	ID, Client string
	// Method and Route take few values, since they label metrics.
	Method, Route  string
	Actor, Project string
	Status         int
	Took           time.Duration
	// Refusal is the code of its problem, and Fault what went wrong on the server's side.
	Refusal, Fault string
}

type requestKey struct{}

// With returns a context whose log lines name the request.
func With(ctx context.Context, r *Request) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

// From returns the context's request. Outside any, it is one that nobody reads.
func From(ctx context.Context) *Request {
	if r, ok := ctx.Value(requestKey{}).(*Request); ok {
		return r
	}
	return new(Request)
}

// Log writes the request's one line. The context must be the request's.
func (r *Request) Log(ctx context.Context, log *slog.Logger, level slog.Level) {
	if !log.Enabled(ctx, level) {
		return
	}
	attrs := append(make([]slog.Attr, 0, 9),
		slog.String("method", r.Method), slog.String("route", r.Route), slog.Int("status", r.Status),
		slog.Int64("duration_us", r.Took.Microseconds()), slog.String("client", r.Client))
	for _, field := range [...][2]string{{"actor", r.Actor}, {"project", r.Project}, {"refusal", r.Refusal}, {"error", r.Fault}} {
		if field[1] != "" {
			attrs = append(attrs, slog.String(field[0], field[1]))
		}
	}
	line := slog.NewRecord(time.Now(), level, "request", 0) // the logger would also look up its caller
	line.AddAttrs(attrs...)
	_ = log.Handler().Handle(ctx, line) // a log that cannot be written has nowhere to say so
}
