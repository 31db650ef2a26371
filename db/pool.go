// Package db is Assent's PostgreSQL: the pool, the migrations, and the queries that sqlc generates.
package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	oldestServer = 15
	poolSize     = 20
)

// Address says where a database is.
type Address struct {
	URL string
	// Pooler is set if the URL is that of a pooler in transaction mode.
	Pooler bool
}

// Open connects to the database and brings its schema up to date.
func (a Address) Open(ctx context.Context, log *slog.Logger) (*pgxpool.Pool, error) {
	pool, err := a.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, pool, log); err != nil {
		pool.Close()
		return nil, err
	}
	return pool, nil
}

// Connect requires a database that Assent can use, and changes nothing in it.
func (a Address) Connect(ctx context.Context) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(a.URL)
	if err != nil && strings.Contains(a.URL, "@") {
		err = errors.New("check its options, and write a password's special characters as in any URL, such as %2F for /") // the cause can quote the password
	}
	if err != nil {
		return nil, fmt.Errorf("--database-url must look like postgres://user:password@host/database: %w", err)
	}
	if !strings.Contains(a.URL, "pool_max_conns") {
		config.MaxConns = poolSize
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 5*time.Second)
	config.PingTimeout = 5 * time.Second
	if a.Pooler {
		// It takes no settings either: it refuses them at the start, and later passes them on to others.
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	} else {
		config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
			if err := refusePooler(ctx, conn); err != nil {
				return err
			}
			return configure(ctx, conn)
		}
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := checkServer(ctx, pool); err != nil {
		pool.Close()
		if !a.Pooler && fromPooler(err) {
			return nil, ErrPooler
		}
		return nil, err
	}
	return pool, nil
}

func checkServer(ctx context.Context, pool *pgxpool.Pool) error {
	var major int
	var encoding string
	err := pool.QueryRow(ctx, "SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding')").Scan(&major, &encoding)
	switch {
	case err != nil:
		return fmt.Errorf("PostgreSQL cannot be reached. Check that it is running, and that --database-url is right: %w", err)
	case major < oldestServer:
		return fmt.Errorf("This is PostgreSQL %d, and Assent needs %d or later. Upgrade it, or give another --database-url", major, oldestServer)
	case encoding != "UTF8":
		return fmt.Errorf("This database's encoding is %s. Give Assent one made with: createdb --encoding UTF8 --template template0 assent", encoding)
	}
	return nil
}

// Down reports whether an error means that the database cannot be used just now.
func Down(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// Connection, resources, operator intervention, system error; a server that is now a standby; and see configure.
		class := refusal.Code[:2]
		if class == "08" || class == "53" || class == "57" || class == "58" || refusal.Code == "25006" || refusal.Code == "25P03" {
			return true
		}
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[net.Error](err)
	return connecting || network || pgconn.SafeToRetry(err) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, context.DeadlineExceeded)
}

// DiskFull reports whether PostgreSQL refused for lack of space.
func DiskFull(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == "53100"
}
