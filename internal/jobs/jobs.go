// Package jobs runs the background work, on River. No answer depends on it: it only does sooner
// what the next reader would do, and clears out what has expired.
package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"assent/internal/service"
	"assent/internal/service/transitions"
)

// sweepEvery bounds how long a change that only time brings, such as an expiry, goes unrecorded.
const sweepEvery = time.Minute

type sweep struct{}

func (sweep) Kind() string { return "sweep" }

// New returns a client that works the jobs once it is started.
func New(pool *pgxpool.Pool, s *service.Service, log *slog.Logger) (*river.Client[pgx.Tx], error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[service.SettleJob]) error {
		return transitions.Settle(ctx, s, job.Args.Project)
	}))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[sweep]) error {
		q := s.Queries()
		projects, err := q.ListProjectsWithHeld(ctx)
		for _, project := range projects {
			err = errors.Join(err, transitions.Settle(ctx, s, project))
		}
		return errors.Join(err, q.PruneSessions(ctx), q.PruneLogins(ctx), q.PruneReplies(ctx))
	}))
	return river.NewClient(riverpgxv5.New(pool), &river.Config{
		Logger: log, Workers: workers, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 2}},
		CompletedJobRetentionPeriod: time.Hour,
		PeriodicJobs: []*river.PeriodicJob{river.NewPeriodicJob(river.PeriodicInterval(sweepEvery),
			func() (river.JobArgs, *river.InsertOpts) { return sweep{}, &river.InsertOpts{MaxAttempts: 1} },
			&river.PeriodicJobOpts{RunOnStart: true})},
	})
}
