package telemetry

import (
	"context"
	"io"
	"log/slog"
)

// NewLog returns a log, as JSON or as text, that adds its request's id to each line that has a context.
func NewLog(out io.Writer, json bool, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if json {
		return slog.New(naming{slog.NewJSONHandler(out, options)})
	}
	return slog.New(naming{slog.NewTextHandler(out, options)})
}

type naming struct{ slog.Handler }

func (n naming) Handle(ctx context.Context, line slog.Record) error {
	if r, ok := ctx.Value(requestKey{}).(*Request); ok {
		line.AddAttrs(slog.String("request_id", r.ID))
	}
	return n.Handler.Handle(ctx, line)
}

func (n naming) WithAttrs(attrs []slog.Attr) slog.Handler { return naming{n.Handler.WithAttrs(attrs)} }
func (n naming) WithGroup(name string) slog.Handler       { return naming{n.Handler.WithGroup(name)} }
