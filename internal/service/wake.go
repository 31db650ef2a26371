package service

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"assent/db"
)

// SettleJob asks for a project's held transitions to be evaluated again.
type SettleJob struct {
	Project string `json:"project"`
	// Due coalesces the jobs of one second. It is later than all their writes have committed, so
	// none of them can be folded into a job that is already running.
	Due time.Time `json:"due"`
}

// Kind implements river.JobArgs.
func (SettleJob) Kind() string { return "settle" }

// wake queues a SettleJob with the write that may have changed the facts.
func (s *Service) wake(ctx context.Context, conn pgx.Tx, project string) error {
	held, err := db.New(conn).AnyHeld(ctx, project)
	if err != nil || !held {
		return err
	}
	job := SettleJob{Project: project, Due: time.Now().UTC().Truncate(time.Second).Add(2 * time.Second)}
	_, err = s.jobs.InsertTx(ctx, conn, job, &river.InsertOpts{ScheduledAt: job.Due, MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true}})
	return err
}
