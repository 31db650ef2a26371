package db

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Mode is the statement that begins a transaction.
type Mode string

// The modes. NoTx is no transaction: each statement sees the store as it is then.
const (
	Snapshot Mode = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	Writing  Mode = "BEGIN ISOLATION LEVEL READ COMMITTED"
	NoTx     Mode = ""
)

// Tx is a transaction that saves round trips, which cost more than most statements do. Its BEGIN, and
// whatever is given to Queue, go with the next statement that needs an answer, or with the COMMIT.
// PostgreSQL runs them in their order, and none after one that fails.
type Tx struct {
	Mode    Mode
	conn    *pgx.Conn
	waiting *pgx.Batch
}

// In runs a function in a transaction, which it commits unless that fails.
func In(ctx context.Context, pool *pgxpool.Pool, mode Mode, run func(*Tx) error) error {
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer pooled.Release() // which closes a connection that is still in a transaction
	tx := &Tx{Mode: mode, conn: pooled.Conn(), waiting: &pgx.Batch{}}
	if mode == NoTx {
		return run(tx)
	}
	tx.waiting.Queue(string(mode))
	if err = run(tx); err == nil {
		var tag pgconn.CommandTag
		tag, err = tx.Exec(ctx, "COMMIT")
		if err == nil && tag.String() != "COMMIT" {
			err = pgx.ErrTxCommitRollback
		}
	}
	if err != nil && tx.conn.PgConn().TxStatus() != 'I' {
		_, _ = tx.conn.Exec(ctx, "ROLLBACK") // should it fail, Release ends the transaction
	}
	return err
}

// Queue returns queries that are only queued, for those that give nothing back. An error shows at the
// next round trip, and the arguments must stay as they are until then.
func (tx *Tx) Queue() *Queries { return New(queued{tx}) }

type queued struct{ *Tx }

func (q queued) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	q.waiting.Queue(sql, args...)
	return pgconn.CommandTag{}, nil
}

// Flush sends what is waiting.
func (tx *Tx) Flush(ctx context.Context) error {
	if tx.waiting.Len() == 0 {
		return nil
	}
	batch := tx.waiting
	tx.waiting = &pgx.Batch{}
	return tx.conn.SendBatch(ctx, batch).Close()
}

// Exec implements DBTX.
func (tx *Tx) Exec(ctx context.Context, sql string, args ...any) (tag pgconn.CommandTag, err error) {
	if tx.waiting.Len() == 0 {
		return tx.conn.Exec(ctx, sql, args...)
	}
	tx.waiting.Queue(sql, args...).Exec(func(done pgconn.CommandTag) error {
		tag = done
		return nil
	})
	err = tx.Flush(ctx)
	return tag, err
}

// Query implements DBTX.
func (tx *Tx) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	if tx.waiting.Len() == 0 {
		return tx.conn.Query(ctx, sql, args...)
	}
	results, err := tx.sendWith(ctx, sql, args)
	if err != nil {
		return nil, err
	}
	rows, err := results.Query()
	if err != nil {
		return nil, errors.Join(err, results.Close())
	}
	return &lastRows{Rows: rows, results: results}, nil
}

// QueryRow implements DBTX.
func (tx *Tx) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	if tx.waiting.Len() == 0 {
		return tx.conn.QueryRow(ctx, sql, args...)
	}
	results, err := tx.sendWith(ctx, sql, args)
	return lastRow{results, err}
}

// sendWith sends a query after what is waiting, and reads up to its result.
func (tx *Tx) sendWith(ctx context.Context, sql string, args []any) (pgx.BatchResults, error) {
	batch, before := tx.waiting, tx.waiting.QueuedQueries
	tx.waiting = &pgx.Batch{}
	batch.Queue(sql, args...)
	results := tx.conn.SendBatch(ctx, batch)
	for _, statement := range before {
		if err := readResult(results, statement); err != nil {
			_ = results.Close() // it has no more to say
			return nil, err
		}
	}
	return results, nil
}

func readResult(results pgx.BatchResults, statement *pgx.QueuedQuery) error {
	if statement.Fn != nil {
		return statement.Fn(results)
	}
	_, err := results.Exec()
	return err
}

// lastRows ends its batch when it ends.
type lastRows struct {
	pgx.Rows
	results pgx.BatchResults
	err     error
}

func (r *lastRows) Next() bool {
	if r.Rows.Next() {
		return true
	}
	r.Close()
	return false
}

func (r *lastRows) Close() {
	r.Rows.Close()
	r.err = r.results.Close()
}

func (r *lastRows) Err() error {
	if err := r.Rows.Err(); err != nil {
		return err
	}
	return r.err
}

type lastRow struct {
	results pgx.BatchResults
	err     error
}

func (r lastRow) Scan(into ...any) error {
	if r.err != nil {
		return r.err
	}
	err := r.results.QueryRow().Scan(into...)
	if unfinished := r.results.Close(); unfinished != nil {
		return unfinished
	}
	return err
}

// Plain returns the same transaction for a library that needs pgx's own. Only In may end it.
func (tx *Tx) Plain(ctx context.Context) (pgx.Tx, error) {
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	return tx.conn.BeginTx(ctx, pgx.TxOptions{BeginQuery: "SELECT"})
}
