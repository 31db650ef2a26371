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
	// Shared takes the project's lock in shared mode, for evidence and candidates. An admission,
	// which takes it exclusively, still sees each such write wholly or not at all.
	Shared bool
	// Subject keeps shared writes about the same thing apart.
	Subject string
	// Content is the digest of a file that comes with the request, which its idempotency key must cover.
	Content string
	// Revision is the one that a shared write is about, if it could mend what puts a release at risk.
	Revision string
	// Before runs in the transaction before any lock is taken, for bulk that no rule reads.
	Before func(*db.Tx) error
	// SmallFile is the digest of what Before stores, if a write on a revision may share its transaction
	// with others. It must then be quick, and fit to run a second time, whether or not the first was stored.
	SmallFile string
	// Founding is for the write that creates the project.
	Founding bool
	// Once is for a write whose success must be answered only once: it ignores the idempotency key.
	Once bool
	// earlier is set by WriteSecret. A retry puts the stored reply there, and runs the operation again.
	earlier *string
}

// usualRecords is how many records most writes on a revision add.
const usualRecords = 2

// OnRevision is the options of a write that adds to one revision's records, and to nothing else that the gate reads.
func OnRevision(revision string) Options {
	return Options{Shared: true, Revision: revision, Subject: string(record.RevisionTopic(revision))}
}

// Read runs an operation on one snapshot, with no lock, for a caller who has a role in the project.
func Read[T any](ctx context.Context, s *Service, caller Caller, project string, op func(*Tx) (T, error)) (T, error) {
	return read(ctx, s, db.Snapshot, caller, project, op)
}

// Foresee returns the candidate that a write is about, and refuses a caller by their roles before they
// send or cost any more. The write must check both again.
func (s *Service) Foresee(ctx context.Context, caller Caller, project, candidate string, may func(*Tx) error) (*record.Candidate, error) {
	// A token has its roles with it. A refusal is recorded, so that needs the token to be checked.
	known, ok := s.candidates.Get(inProject{project, candidate})
	if ok && caller.Token != nil && caller.Token.Project == project && may(&Tx{Key: project, Member: caller.Token.Member()}) == nil {
		return known, nil
	}
	return read(ctx, s, db.Glance, caller, project, func(tx *Tx) (*record.Candidate, error) {
		if err := may(tx); err != nil {
			return nil, err
		}
		return tx.locate(ctx, candidate)
	})
}

func read[T any](ctx context.Context, s *Service, mode db.Mode, caller Caller, project string, op func(*Tx) (T, error)) (out T, err error) {
	err = db.In(ctx, s.pool, mode, func(conn *db.Tx) error {
		tx, err := s.begin(ctx, conn, caller, project)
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
	out, err := attempt(ctx, s, caller, project, options, op)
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

// write is an operation on its way through a transaction.
type write struct {
	Options
	caller  Caller
	project string
	keyed   *replay
	ahead   *lookAhead
	// perform runs the operation in a transaction that has its locks, and has read the terms.
	perform func(*Tx) error
}

func attempt[T any](ctx context.Context, s *Service, caller Caller, project string, options Options, op func(*Tx) (T, error)) (out T, err error) {
	w := &write{Options: options, caller: caller, project: project, keyed: newReplay(caller, options)}
	var done *Tx
	w.perform = func(tx *Tx) (err error) {
		if err := s.enter(ctx, tx, caller, options.Founding); err != nil {
			return err
		}
		if done = tx; options.Shared {
			tx.only, tx.ahead = new(record.Topic(options.Subject)), w.ahead
		}
		switch {
		case !w.keyed.answered():
		case options.earlier == nil:
			out, err = replayed[T](tx, w.keyed)
			return err
		default:
			if *options.earlier, err = replayed[string](tx, w.keyed); err != nil {
				return err
			}
		}
		if err := tx.withdrawLapsed(ctx, options); err != nil {
			return err
		}
		if out, err = op(tx); err != nil {
			return err
		}
		if err := keep(ctx, tx, w.keyed, out); err != nil {
			return err
		}
		return tx.wake(ctx, caller, options.Shared)
	}
	if err = errAlone; w.mayJoin() {
		err = s.inBatch(ctx, w)
	}
	if errors.Is(err, errAlone) {
		err = s.alone(ctx, w)
	}
	if err != nil {
		return out, err
	}
	for _, rec := range done.stored {
		if candidate, ok := rec.(*record.Candidate); ok {
			s.keepCandidate(candidate) // its evidence comes next
		}
	}
	if s.Committed != nil {
		s.Committed(done.stored)
	}
	if caller.Attempt != nil {
		caller.Attempt.Made = done.made
	}
	return out, nil
}

// alone gives a write a transaction of its own.
func (s *Service) alone(ctx context.Context, w *write) error {
	return db.In(ctx, s.pool, db.Writing, func(conn *db.Tx) error {
		if err := w.lock(ctx, conn); err != nil {
			return err
		}
		w.keyed.lookAhead(conn)
		if w.ahead = nil; w.Shared && w.Subject == string(record.RevisionTopic(w.Revision)) {
			w.ahead = s.lookAhead(conn, w.project, w.Revision)
			conn.ReserveEntries(usualRecords)
		}
		group, err := s.group(ctx, conn, w.caller, []string{w.project})
		if err != nil {
			return err
		}
		return w.perform(group[0])
	})
}

func (w *write) projectLock() string { return "project " + w.project }
func (w *write) subjectLock() string { return "subject " + w.project + " " + w.Subject }

func (w *write) lock(ctx context.Context, conn *db.Tx) error {
	if err := w.keyed.lock(ctx, db.New(conn)); err != nil {
		return err
	}
	if w.Before != nil {
		if err := w.Before(conn); err != nil {
			return err
		}
	}
	if !w.Shared {
		return conn.Later().LockExclusive(ctx, w.projectLock())
	}
	return conn.Later().LockWithin(ctx, w.projectLock(), w.subjectLock())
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
