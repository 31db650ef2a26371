package service

import (
	"context"
	"errors"
	"time"

	"assent/db"
	"assent/internal/base/problem"
	"assent/internal/model/record"
)

// Options say how a write differs from the usual one.
type Options struct {
	// Shared takes the project's lock in shared mode, for evidence and candidates. See lock.
	Shared bool
	// Subject keeps shared writes about the same thing apart.
	Subject string
	// Content is the digest of a file that comes with the request, which its idempotency key must cover.
	Content string
	// Revision is the one that a shared write is about, if it could mend what puts a release at risk.
	Revision string
	// Before runs in the transaction before any lock is taken, for bulk that no rule reads.
	Before func(*db.Tx) error
	// Founding is for the write that creates the project.
	Founding bool
	// Once is for a write whose success must be answered only once: it ignores the idempotency key.
	Once bool
	// earlier is set by WriteSecret. A retry puts the stored reply there, and runs the operation again.
	earlier *string
}

// OnRevision is the options of a write that adds to one revision's records, and to nothing else that the gate reads.
func OnRevision(revision string) Options {
	return Options{Shared: true, Revision: revision, Subject: string(record.RevisionStream(revision))}
}

// Read runs an operation on one snapshot, with no lock, for a caller who has a role in the project.
func Read[T any](ctx context.Context, s *Service, caller Caller, project string, op func(*Tx) (T, error)) (T, error) {
	return ReadAbout(ctx, s, caller, project, "", op)
}

// ReadAbout is Read for an operation that will open a candidate, which then takes fewer round trips. The id may be empty.
func ReadAbout[T any](ctx context.Context, s *Service, caller Caller, project, candidate string, op func(*Tx) (T, error)) (T, error) {
	return read(ctx, s, db.Snapshot, caller, project, candidate, op)
}

// Precheck returns the candidate that a write is about, and refuses a caller by their roles before they
// send or cost any more. The write must check both again.
func (s *Service) Precheck(ctx context.Context, caller Caller, project, candidate string, may func(*Tx) error) (*record.Candidate, error) {
	return read(ctx, s, db.NoTx, caller, project, "", func(tx *Tx) (*record.Candidate, error) {
		if err := may(tx); err != nil {
			return nil, err
		}
		located, err := tx.LocateCandidate(ctx, candidate)
		return located, Found(err, "candidate", candidate)
	})
}

func read[T any](ctx context.Context, s *Service, mode db.Mode, caller Caller, project, candidate string, op func(*Tx) (T, error)) (out T, err error) {
	err = db.In(ctx, s.pool, mode, func(conn *db.Tx) error {
		opened, err := s.store.OpenFor(ctx, conn, project, candidate)
		if err != nil {
			return err
		}
		tx, err := s.enter(ctx, conn, opened, caller, false)
		if err == nil {
			out, err = op(tx)
		}
		return err
	})
	return out, err
}

// Write runs an operation under the project's exclusive lock. It stores all of it, or nothing.
func Write[T any](ctx context.Context, s *Service, caller Caller, project string, op func(*Tx) (T, error)) (T, error) {
	return WriteWith(ctx, s, caller, project, Options{}, op)
}

// WriteWith is Write with options. The clock, the grants and the facts are all read after the lock.
func WriteWith[T any](ctx context.Context, s *Service, caller Caller, project string, options Options, op func(*Tx) (T, error)) (T, error) {
	if caller.watch() != nil {
		options.Shared = false // it may admit
	}
	out, err := attempt(ctx, s, caller, project, options, op)
	if _, untold := errors.AsType[*UntoldError](err); untold {
		// What the job had yet to do is no consequence of this write. So do that first, and look again.
		_, err = Write(ctx, s, System(), project, func(tx *Tx) (struct{}, error) { return struct{}{}, caller.watch().Settle(ctx, tx) })
		if err == nil {
			out, err = attempt(ctx, s, caller, project, options, op)
		}
	}
	if errors.Is(err, errLapsed) {
		// A write of nothing withdraws it for good, even if the operation is then refused. Under the
		// exclusive lock the operation would withdraw whatever lapses next by itself.
		if _, err = Write(ctx, s, System(), project, func(*Tx) (struct{}, error) { return struct{}{}, nil }); err == nil {
			options.Shared = false
			out, err = attempt(ctx, s, caller, project, options, op)
		}
	}
	if err != nil {
		var none T
		return none, s.Refused(ctx, caller, project, err)
	}
	return out, nil
}

// attempt runs a write in one transaction: lock, load, authorize, apply, store.
func attempt[T any](ctx context.Context, s *Service, caller Caller, project string, options Options, op func(*Tx) (T, error)) (out T, err error) {
	keyed := newIdempotency(caller, options)
	var tx *Tx
	err = db.In(ctx, s.pool, db.Writing, func(conn *db.Tx) (err error) {
		if err := lock(ctx, conn, project, options, keyed); err != nil {
			return err
		}
		if err := keyed.load(ctx, db.New(conn)); err != nil {
			return err
		}
		tx, err = s.begin(ctx, conn, caller, project, options.Founding)
		if err != nil {
			return err
		}
		out, err = apply(ctx, tx, options, keyed, op)
		return err
	})
	if err != nil {
		return out, err
	}
	if s.Committed != nil {
		s.Committed(tx.Stored())
	}
	if caller.Attempt != nil {
		caller.Attempt.Made = tx.made
	}
	return out, nil
}

// lock takes a write's locks, which all last until its transaction ends.
//
// Every write takes them in this order, to avoid a deadlock: its idempotency key; the files that Before
// stores; its subject; its project. The project's lock is exclusive, but for submissions and evidence, which
// share it and wait only for others on the same subject. So an admission, which is exclusive, sees each
// upload whole or not at all, and nothing can change its facts before it commits. The clock and the records
// are read only after the last lock, so entries are in the order in which their facts were seen.
func lock(ctx context.Context, conn *db.Tx, project string, options Options, keyed *idempotency) error {
	if err := keyed.lock(ctx, db.New(conn)); err != nil {
		return err
	}
	if options.Before != nil {
		if err := options.Before(conn); err != nil {
			return err
		}
	}
	if !options.Shared {
		return conn.Queue().LockExclusive(ctx, "project "+project)
	}
	return conn.Queue().LockWithin(ctx, "project "+project, "subject "+project+" "+options.Subject)
}

// apply runs an operation that has its locks, or gives the reply that its idempotency key already has.
func apply[T any](ctx context.Context, tx *Tx, options Options, keyed *idempotency, op func(*Tx) (T, error)) (out T, err error) {
	if options.Shared {
		tx.Confine(record.Stream(options.Subject))
	}
	if keyed.answered() {
		if options.earlier == nil {
			return storedReply[T](tx, keyed)
		}
		if *options.earlier, err = storedReply[string](tx, keyed); err != nil {
			return out, err
		}
	}
	if err := tx.withdrawLapsed(ctx, options); err != nil {
		return out, err
	}
	if out, err = watching(ctx, tx, options, op); err != nil {
		return out, err
	}
	if err := keep(ctx, tx, keyed, out); err != nil {
		return out, err
	}
	return out, tx.wake(ctx, options.Shared)
}

// Refused returns an operation's error. If that is a lack of authority, it first records the
// attempt, in a transaction of its own since the operation's is gone.
func (s *Service) Refused(ctx context.Context, caller Caller, project string, cause error) error {
	refusal, ok := errors.AsType[*problem.Error](cause)
	if !ok || refusal.Code != problem.Forbidden || caller.Attempt == nil {
		return cause
	}
	// Hanging up does not spare the caller the record.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	_, err := WriteWith(ctx, s, System(), project, Options{Shared: true}, func(tx *Tx) (struct{}, error) {
		return struct{}{}, tx.AppendAs(ctx, caller.Actor(), &record.Refusal{Operation: caller.Attempt.Operation, Message: refusal.Message})
	})
	if err != nil {
		return err
	}
	return cause
}
