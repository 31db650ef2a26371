// Package server starts and stops what `assent serve` runs: the database, the jobs and the handlers.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"time"

	"assent/db"
	"assent/db/private"
	"assent/handlers"
	"assent/internal/infra/auth"
	"assent/internal/infra/forge/clients"
	"assent/internal/infra/telemetry"
	"assent/internal/server/demo"
	"assent/internal/server/jobs"
	"assent/internal/service"
	"assent/internal/service/impacts"
)

// stopTime is how long requests and jobs that are under way get to finish.
const stopTime = 10 * time.Second

// run is one life of the server.
type run struct {
	Config
	signIn
	workloads auth.Workloads
	keys      service.GivenKeys
	url       string
	listener  net.Listener
	log       *slog.Logger
	stdout    io.Writer
	filled    bool // with the demo, on this start

	jobsLog         *slog.Logger
	metricsListener net.Listener // nil without --metrics-listen
	diskFull        func() bool  // nil with --database-url
}

// Run serves until the context ends, and returns once all has stopped. It checks the flags and takes
// the port before it touches any data.
func Run(ctx context.Context, config Config, stdout, stderr io.Writer) error {
	if err := cmp.Or(config.validate(), config.requireSignIn()); err != nil {
		return err
	}
	listener, err := listen(ctx, "--listen", config.Listen)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // serving closes it too
	r := run{Config: config, stdout: stdout}
	r.log, r.jobsLog = config.Observe.logs(stderr)
	if r.listener, err = config.Network.secure(listener, r.log); err != nil {
		return err
	}
	if config.Observe.MetricsListen != "" {
		if r.metricsListener, err = listen(ctx, "--metrics-listen", config.Observe.MetricsListen); err != nil {
			return err
		}
		defer func() { _ = r.metricsListener.Close() }() // nothing is lost with it
	}
	if r.url, err = config.baseURL(listener.Addr()); err != nil {
		return err
	}
	if r.keys, err = config.Keys.read(); err != nil {
		return err
	}
	if config.Local {
		r.signIn = localSignIn(ctx, config, r.url, stdout)
	} else if r.signIn, err = newSignIn(config, r.url); err != nil {
		return err
	}
	if r.workloads, err = config.newWorkloads(r.url); err != nil {
		return err
	}
	if config.DatabaseURL != "" {
		err = r.onDatabase(ctx, config.DatabaseURL)
	} else {
		err = r.onPrivateDatabase(ctx)
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // told to stop while starting
	}
	return err
}

func (r run) onPrivateDatabase(ctx context.Context) (err error) {
	if r.DataDir == "" {
		if r.DataDir, err = private.DefaultDir(); err != nil {
			return err
		}
	}
	postgres, err := private.Start(ctx, private.Options{Dir: r.DataDir, Log: r.log})
	if err != nil {
		return err
	}
	r.diskFull = postgres.DiskFull
	err = r.onDatabase(ctx, postgres.URL())
	return errors.Join(err, postgres.Stop())
}

func (r run) onDatabase(ctx context.Context, url string) error {
	pool, err := db.Address{URL: url, Pooler: r.Store.DatabasePooler && r.DatabaseURL != ""}.Open(ctx, r.log)
	if err != nil {
		return err
	}
	defer pool.Close()
	s, err := service.New(pool, service.Config{
		BaseURL: r.url, Issuer: r.issuer, WorkloadIssuers: r.workloads.Issuers(), Admins: r.admins, IdleTimeout: time.Duration(r.Sessions.IdleTimeout),
		Notify: r.Notify, Forges: clients.New(r.Notify.Dialer()), Drafting: r.Drafting, Keys: r.keys, Local: r.local,
	})
	if err == nil && r.Local {
		err = openLocalStore(ctx, s)
	}
	if err == nil {
		err = s.InstallKey(ctx)
	}
	if err == nil {
		err = s.FinishRestore(ctx)
	}
	if err == nil {
		err = impacts.OpenEarlierRepairs(ctx, s)
	}
	if err != nil {
		return err
	}
	if r.Demo {
		// It takes a second, and is not to be left half made.
		if r.filled, err = demo.Fill(context.WithoutCancel(ctx), s); err != nil {
			return fmt.Errorf("making the demo: %w", err)
		}
	}
	room := r.Capacity.start(pool)
	var metrics *telemetry.Metrics
	if r.metricsListener != nil {
		metrics = telemetry.NewMetrics(pool, room)
		s.Committed = metrics.Committed
		go r.serveMetrics(metrics)
	}
	handler, err := handlers.New(ctx, handlers.Config{
		Service: s, Provider: r.client, Local: r.localSecret, Workloads: r.workloads, Builtin: r.builtin, RateLimit: r.RateLimit, Capacity: room,
		Log: r.log, Metrics: metrics, Secrets: r.secrets(), Proxies: r.Network.proxies(r.url), Stopping: ctx.Done(), DiskFull: r.diskFull,
	})
	if err != nil {
		return err
	}
	if !r.NoJobs {
		worker, err := jobs.New(pool, s, r.Store.KeepFiles, r.jobsLog)
		if err == nil {
			r.watchJobs(worker, metrics)
			err = worker.Start(ctx)
		}
		if err != nil {
			return fmt.Errorf("starting the background jobs: %w", err)
		}
		defer func() {
			stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
			defer cancel()
			_ = worker.StopAndCancel(stopping) // a job that is cut off is done by the next sweep
		}()
	}
	return r.serve(ctx, handler)
}
