package service

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"assent/db"
)

// SettleJob asks for a project's held transitions to be evaluated again.
type SettleJob struct {
	Project string `json:"project"`
}

// Kind implements river.JobArgs.
func (SettleJob) Kind() string { return "settle" }

// InsertOpts coalesces a project's jobs. A change that comes while one is running waits for the
// next sweep, or for the next reader.
func (SettleJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}}
}

// wake queues a SettleJob with the write that may have changed the facts.
func (s *Service) wake(ctx context.Context, conn pgx.Tx, project string) error {
	held, err := db.New(conn).AnyHeld(ctx, project)
	if err == nil && held {
		_, err = s.jobs.InsertTx(ctx, conn, SettleJob{Project: project}, nil)
	}
	return err
}
