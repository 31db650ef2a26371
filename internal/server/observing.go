package server

import (
	"io"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/mattn/go-isatty"
	"github.com/riverqueue/river"

	"assent/internal/infra/telemetry"
)

// ObserveFlags is the flags about the log and the metrics.
type ObserveFlags struct {
	LogFormat     string `env:"ASSENT_LOG_FORMAT" enum:"auto,json,text" default:"auto" help:"The form of the log: json, text, or auto for text on a terminal and else json."`
	LogLevel      string `env:"ASSENT_LOG_LEVEL" enum:"auto,debug,info,warn,error" default:"auto" help:"The least that is logged: debug, info (each request), warn, error, or auto for warn on a terminal and else info."`
	MetricsListen string `env:"ASSENT_METRICS_LISTEN" placeholder:"ADDRESS" help:"An address at which to serve /metrics to Prometheus, without sign-in. There is none by default."`
}

// logs returns the server's log, and that of its libraries, which say much of themselves at the level of info.
func (f ObserveFlags) logs(out io.Writer) (own, libraries *slog.Logger) {
	file, ok := out.(*os.File)
	terminal := ok && isatty.IsTerminal(file.Fd())
	var level slog.Level // info
	if level.UnmarshalText([]byte(f.LogLevel)) != nil && terminal {
		level = slog.LevelWarn
	}
	json := f.LogFormat == "json" || f.LogFormat != "text" && !terminal
	own = telemetry.NewLog(out, json, level)
	if level == slog.LevelInfo {
		return own, telemetry.NewLog(out, json, slog.LevelWarn)
	}
	return own, own
}

// serveMetrics goes on until its listener is closed.
func (r run) serveMetrics(metrics *telemetry.Metrics) {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", metrics.Handler())
	server := &http.Server{
		Handler: routes, ErrorLog: slog.NewLogLogger(r.log.Handler(), slog.LevelWarn), ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	_ = server.Serve(r.metricsListener) // it says only that the listener was closed
}

// watchJobs logs and counts the jobs that fail, until their client stops.
func (r run) watchJobs(worker *river.Client[pgx.Tx], metrics *telemetry.Metrics) {
	failures, _ := worker.Subscribe(river.EventKindJobFailed)
	go func() {
		for failure := range failures {
			job, why := failure.Job, ""
			if len(job.Errors) > 0 {
				why = job.Errors[len(job.Errors)-1].Error
			}
			metrics.JobFailed(job.Kind)
			r.log.Warn("job failed", "kind", job.Kind, "job", job.ID, "attempt", job.Attempt, "of", job.MaxAttempts, "error", why)
		}
	}()
}
