package db

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"assent/migrations"
)

const insufficientPrivilege = "42501"

// migrate applies Assent's migrations and River's, one server at a time.
func migrate(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) (err error) {
	// The lock has a connection of its own, and goes with it whatever happens.
	guard, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, guard.Close(context.WithoutCancel(ctx))) }()
	if err := lockMigrations(ctx, guard, pool); err != nil {
		return err
	}
	err = migrateOwn(ctx, pool, log)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == insufficientPrivilege {
		return fmt.Errorf("Assent may not make its tables (%s). Make its role the database's owner: ALTER DATABASE name OWNER TO role", refusal.Message)
	} else if err != nil {
		return err
	}
	jobs, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = jobs.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("migrating the job tables: %w", err)
	}
	return nil
}

// lockMigrations leaves the guard in a transaction that holds the lock. Behind a pooler it waits outside
// any, or the servers that wait could take every session from the one that migrates.
func lockMigrations(ctx context.Context, guard *pgx.Conn, pool *pgxpool.Pool) error {
	for {
		lock, err := guard.Begin(ctx)
		if err == nil {
			// It is silent for as long as the migrations take.
			_, err = lock.Exec(ctx, "SET LOCAL idle_in_transaction_session_timeout = 0")
		}
		if err != nil {
			return err
		}
		if !Pooled(pool) {
			return New(lock).LockExclusive(ctx, "migrations")
		}
		if got, err := New(lock).TryLock(ctx, "migrations"); err != nil {
			return err
		} else if got {
			return needSecondSession(ctx, pool)
		}
		if err := lock.Rollback(ctx); err != nil {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func needSecondSession(ctx context.Context, pool *pgxpool.Pool) error {
	waiting, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	err := pool.Ping(waiting)
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("The pooler gives Assent no second connection, which it needs to start. Set its pool size to 2 or more: %w", err)
	}
	return err
}

// migrateOwn connects by itself, since the pool's settings would keep a migration from simply reading a whole table.
func migrateOwn(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) (err error) {
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDB(*pool.Config().ConnConfig), migrations.Files)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, provider.Close()) }()
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("reading the schema's version: %w", err)
	}
	if stored > known {
		return fmt.Errorf("This database has schema version %d, from a newer Assent; this one knows up to %d. "+
			"Nothing was changed. Run that newer Assent, or restore a backup from before the upgrade", stored, known)
	}
	if SchemaTooOld(stored) {
		return fmt.Errorf("This database has schema version %d, which is older than that of Assent 1.0.0. "+
			"Nothing was changed. Start Assent 1.0.0 on it once, and then this one", stored)
	}
	if stored > 0 && stored < known {
		log.InfoContext(ctx, "Upgrading the database, which can take minutes if it is large", "from_schema", stored, "to_schema", known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrating the database: %w", err)
	}
	return nil
}
