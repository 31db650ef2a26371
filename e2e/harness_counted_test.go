package e2e

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"assent/handlers"
	"assent/internal/infra/auth"
	"assent/internal/service"
)

// queryCounter is a pgx tracer. It counts every statement, also those of a batch, but for the note
// of a session's use, which comes once a minute with whatever request.
type queryCounter struct{ atomic.Int64 }

func (c *queryCounter) TraceQueryStart(ctx context.Context, _ *pgx.Conn, query pgx.TraceQueryStartData) context.Context {
	if !strings.HasPrefix(query.SQL, "-- name: NoteSessionUse ") {
		c.Add(1)
	}
	return ctx
}

func (*queryCounter) TraceBatchStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceBatchStartData) context.Context {
	return ctx
}

func (c *queryCounter) TraceBatchQuery(context.Context, *pgx.Conn, pgx.TraceBatchQueryData) { c.Add(1) }

func (*queryCounter) TraceBatchEnd(context.Context, *pgx.Conn, pgx.TraceBatchEndData) {}

func (*queryCounter) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

// during returns how many statements a call makes.
func (c *queryCounter) during(call func()) int64 {
	before := c.Load()
	call()
	return c.Load() - before
}

// again counts a call's second time, which does not depend on what the server happened to remember.
func (c *queryCounter) again(call func()) int64 {
	call()
	return c.during(call)
}

// startCountedServer serves in this process and runs no jobs, so that every query is a request's.
func startCountedServer(t testing.TB) (*server, *queryCounter) {
	t.Helper()
	counter := &queryCounter{}
	return serveHere(t, startMigratedDatabase(t).URL(), func(config *pgx.ConnConfig) { config.Tracer = counter }), counter
}

// serveHere serves a database in this process, without jobs, on connections that the test adjusts.
func serveHere(t testing.TB, databaseURL string, adjust func(*pgx.ConnConfig)) *server {
	t.Helper()
	migrated, err := openDatabase(t.Context(), databaseURL)
	noError(t, err)
	config := migrated.Config()
	migrated.Close()
	adjust(config.ConnConfig)
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	noError(t, err)
	t.Cleanup(pool.Close)

	listening := httptest.NewUnstartedServer(nil)
	t.Cleanup(listening.Close)
	url := "http://" + listening.Listener.Addr().String()
	provider, err := auth.New(shared.provider.Config(url + handlers.CallbackPath))
	noError(t, err)
	s, err := service.New(pool, service.Config{BaseURL: url, Issuer: provider.Issuer(), Admins: []string{operatorEmail}, WorkloadIssuers: []string{forge.Issuer}})
	noError(t, err)
	noError(t, s.InstallKey(t.Context()))
	listening.Config.Handler, err = handlers.New(t.Context(), handlers.Config{Service: s, Provider: provider, Log: slog.New(slog.DiscardHandler)})
	noError(t, err)
	listening.Start()
	return &server{url: url, provider: shared.provider}
}
