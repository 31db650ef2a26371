package service

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/base/digest"
	"assent/internal/base/problem"
)

// Attempt is one request to write.
type Attempt struct {
	// Operation names it in the record of a refusal.
	Operation string
	// Key is its idempotency key, if it has one, and Payload tells it from others with that key.
	Key, Payload string
	// Form is set for a page's form. A double click then waits for the first, and a form that was
	// edited after going back is a new request.
	Form bool
	// Watch is set for a form too.
	Watch *Watch
	// Made is set by the write, if it made what was asked for.
	Made bool
}

// idempotency makes a write happen once for its idempotency key. The reply is stored in the write's own
// transaction, so that there is never one without the other. If it is nil, it does nothing.
type idempotency struct {
	key, payload string
	wait         bool
	stored       *db.GetReplyRow
}

func newIdempotency(caller Caller, options Options) *idempotency {
	attempt := caller.Attempt
	if attempt == nil || attempt.Key == "" || options.Once {
		return nil
	}
	payload := digest.Of([]string{attempt.Operation, attempt.Payload, options.Subject, options.Content})
	scope := []string{caller.Actor().ID, attempt.Key}
	if attempt.Form {
		scope = append(scope, payload)
	}
	return &idempotency{key: digest.Of(scope), payload: payload, wait: attempt.Form}
}

func (r *idempotency) lockName() string { return "reply " + r.key }

func (r *idempotency) lock(ctx context.Context, q *db.Queries) error {
	if r == nil {
		return nil
	}
	if r.wait {
		return q.LockExclusive(ctx, r.lockName())
	}
	locked, err := q.TryLock(ctx, r.lockName())
	if err == nil && !locked {
		return &problem.Error{Code: problem.Conflict, UnderWay: true, Message: "A request with this Idempotency-Key is still under way. Try again in a moment."}
	}
	return err
}

// load reads the key's stored reply, if it has one. It must come after the key's lock.
func (r *idempotency) load(ctx context.Context, q *db.Queries) error {
	if r == nil {
		return nil
	}
	stored, err := q.GetReply(ctx, r.key)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	r.stored = &stored
	return err
}

func (r *idempotency) answered() bool { return r != nil && r.stored != nil }

func storedReply[T any](tx *Tx, r *idempotency) (out T, _ error) {
	switch stored := r.stored; {
	case stored.Fingerprint != r.payload:
		return out, problem.Field("Idempotency-Key", "this key was already used for a different request; use a new one")
	case len(stored.Reply) == 0:
		return out, problem.New(problem.Gone, "This request was already carried out. Its reply held text that an admin has erased since, so it cannot be given again.")
	default:
		tx.made = stored.Made
		err := json.Unmarshal(stored.Reply, &out)
		return out, err
	}
}

func keep[T any](ctx context.Context, tx *Tx, r *idempotency, out T) error {
	if r == nil {
		return nil
	}
	reply, err := json.Marshal(out)
	if err != nil {
		return err
	}
	return tx.Queue().InsertReply(ctx, db.InsertReplyParams{Key: r.key, Fingerprint: r.payload, Made: tx.made, Reply: reply, At: tx.Now})
}
