package service

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"assent/internal/infra/notify"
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

// Stir says when a shared write can give the job something to do.
type Stir int

// The cases. A write is of the first unless it says otherwise.
const (
	IfAnyHeld Stir = iota // or if its own revision is live
	IfItBears             // its own revision is held or live, or any is held and may read it
	Never
)

// Stirs narrows when this shared write wakes the job.
func (tx *Tx) Stirs(when Stir) { tx.stir = when }

// Wake has a SettleJob queued with this write, even if it is the system's or stores no record.
func (tx *Tx) Wake() { tx.woken = true }

// wake ends a write. The stir and then the job come last, so that no two writes can each wait for the other's.
func (tx *Tx) wake(ctx context.Context, caller Caller, shared bool) (err error) {
	changed := tx.wrote && !caller.system
	if changed && caller.Person != nil {
		// Someone who only uses the API is told by what their own inbox holds, too.
		if err := tx.Queue().RememberPerson(ctx, tx.Member.ID, *caller.Person, false); err != nil {
			return err
		}
	}
	if changed && shared && !tx.woken {
		changed, err = tx.watched(ctx)
	}
	if err != nil || !changed && !tx.woken {
		return err
	}
	job := SettleJob{Project: tx.Key, Due: time.Now().UTC().Truncate(time.Second).Add(2 * time.Second)}
	if err := tx.Queue().Stir(ctx, tx.Key); err != nil {
		return err
	}
	return tx.InsertJob(ctx, job, &river.InsertOpts{ScheduledAt: job.Due, MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true}})
}

// watched reports whether a shared write, such as an upload, can bear on something that is held or live.
func (tx *Tx) watched(ctx context.Context) (bool, error) {
	if tx.stir == Never {
		return false, nil
	}
	anyHeld, asked := tx.stir == IfAnyHeld, false
	for _, name := range tx.loaded.revisions {
		revision := tx.Revision(name)
		anyHeld, asked = anyHeld || revision.ReadElsewhere(), asked || len(revision.Transitions) > 0
	}
	if !anyHeld && !asked { // a revision is neither held nor live unless its release was asked for
		return false, nil
	}
	return tx.Q.AnyWatched(ctx, tx.Key, anyHeld, tx.loaded.revisions)
}

// OncePerStir runs a check, unless it has passed on this server since the last write that woke the job.
func (tx *Tx) OncePerStir(check func() error) error {
	if passed, ok := tx.service.settled.Get(tx.Key); ok && passed == tx.stirred {
		return nil
	}
	err := check()
	if err == nil {
		tx.service.settled.Put(tx.Key, tx.stirred, len(tx.stirred))
	}
	return err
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
