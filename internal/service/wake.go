package service

import (
	"context"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"assent/internal/infra/notify"
	"assent/internal/model/record"
)

// SettleJob asks for a project's held transitions and live releases to be evaluated again, and then for whoever can
// act to be told.
type SettleJob struct {
	Project string `json:"project"`
	// Due coalesces the jobs of one second. It is later than all their writes have committed, so
	// none of them can be folded into a job that is already running.
	Due time.Time `json:"due"`
}

// Kind implements river.JobArgs.
func (SettleJob) Kind() string { return "settle" }

// ForgeQueue is that of ForgeJob, so that a slow forge holds up no other work.
const ForgeQueue = "forges"

// ForgeJob asks for a project's forge to be brought up to date. Due is as in a SettleJob.
type ForgeJob struct {
	Project string    `json:"project"`
	Due     time.Time `json:"due"`
	// Changed is set if a write may have changed a verdict.
	Changed bool `json:"changed,omitempty"`
}

// Kind implements river.JobArgs.
func (ForgeJob) Kind() string { return "sync_forge" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (j ForgeJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: ForgeQueue, ScheduledAt: j.Due, MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true}}
}

// WakeForge has a ForgeJob queued with this write, even if it stores nothing that the gate reads.
func (tx *Tx) WakeForge() { tx.forgeWoken = true }

func (tx *Tx) wakeForge(ctx context.Context, due time.Time) error {
	if tx.Records.Connected() == nil || !tx.forgeWoken && !slices.ContainsFunc(tx.Stored(), bearsOnVerdicts) {
		return nil
	}
	return tx.InsertJob(ctx, ForgeJob{Project: tx.Key, Due: due, Changed: true}, nil)
}

// bearsOnVerdicts reports whether a branch's verdict can rest on a record. A flaky test's marks are in no stream.
func bearsOnVerdicts(rec record.Record) bool {
	switch rec.(type) {
	case *record.Mark, *record.Unmark:
		return true
	default:
		return record.StreamOf(rec) != ""
	}
}

// A WakeRule says when a shared write queues a SettleJob.
type WakeRule int

// A write follows the first unless it says otherwise.
const (
	IfAnyHeld WakeRule = iota // or if its own revision is live
	IfItBears                 // its own revision is held or live, or any is held and may read it
	Never
)

// WakeIf narrows when this shared write queues the job.
func (tx *Tx) WakeIf(rule WakeRule) { tx.wakeIf = rule }

// Wake has a SettleJob queued with this write, even if it is the system's or stores no record.
func (tx *Tx) Wake() { tx.woken = true }

// wake ends a write. The jobs' unique rows are the last locks that it takes, to avoid a deadlock.
func (tx *Tx) wake(ctx context.Context, shared bool) (err error) {
	changed := len(tx.Stored()) > 0 && !tx.caller.system
	if changed && tx.caller.Person != nil {
		// Someone who only uses the API is told by what their own inbox holds, too.
		if err := tx.Queue().RememberPerson(ctx, tx.Member.ID, *tx.caller.Person, false); err != nil {
			return err
		}
	}
	if changed && shared && !tx.woken {
		changed, err = tx.watched(ctx)
	}
	job := SettleJob{Project: tx.Key, Due: time.Now().UTC().Truncate(time.Second).Add(2 * time.Second)}
	if err == nil {
		err = tx.wakeForge(ctx, job.Due)
	}
	if err != nil || !changed && !tx.woken {
		return err
	}
	return tx.InsertJob(ctx, job, &river.InsertOpts{ScheduledAt: job.Due, MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true}})
}

// watched reports whether a shared write, such as an upload, can bear on something that is held or live.
func (tx *Tx) watched(ctx context.Context) (bool, error) {
	if tx.wakeIf == Never {
		return false, nil
	}
	anyHeld, asked := tx.wakeIf == IfAnyHeld, false
	for _, name := range tx.LoadedRevisions() {
		revision := tx.Revision(name)
		anyHeld, asked = anyHeld || revision.ReadElsewhere(), asked || len(revision.Transitions) > 0
	}
	if !anyHeld && !asked { // a revision is neither held nor live unless its release was asked for
		return false, nil
	}
	return tx.Q.AnyWatched(ctx, tx.Key, anyHeld, tx.LoadedRevisions())
}

// InsertJob adds a job that runs only if this write commits.
func (tx *Tx) InsertJob(ctx context.Context, job river.JobArgs, options *river.InsertOpts) error {
	conn, err := tx.conn.Plain(ctx)
	if err == nil {
		_, err = tx.service.jobs.InsertTx(ctx, conn, job, options)
	}
	return err
}

// InsertJob adds a job, outside any transaction.
func (s *Service) InsertJob(ctx context.Context, job river.JobArgs) error {
	_, err := s.jobs.Insert(ctx, job, nil)
	return err
}

// Announce has an event told, if this write commits.
func (tx *Tx) Announce(ctx context.Context, event notify.Event) error {
	event.Message.At = tx.Now
	tx.Wake()
	return tx.Q.InsertAnnouncement(ctx, tx.Key, event)
}
