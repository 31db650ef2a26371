package doctor

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"assent/db"
	"assent/db/private"
	"assent/internal/service"
)

// storeTime bounds the checks of the database, since a pooler that has no session just waits.
const storeTime = 20 * time.Second

func (r *Report) store(ctx context.Context, s Setup) {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	if s.Database.URL == "" {
		s.Database = r.folder(ctx, s)
		if s.Database.URL == "" {
			return
		}
	}
	pool, err := s.Database.Connect(ctx)
	if err == nil {
		defer pool.Close()
		err = r.database(ctx, pool, s.Keys)
	}
	if err != nil {
		r.add("database", Failed, "%v", err)
	}
}

// folder returns the private database's address, if it is running. To start it would change it.
func (r *Report) folder(ctx context.Context, s Setup) db.Address {
	found, err := private.Inspect(ctx, s.DataDir)
	switch {
	case err != nil:
		r.add("data folder", Failed, "%v", err)
	case found.DiskFull:
		r.add("data folder", Failed, "The disk of %s is full: under %d MiB is free, so the server records nothing new. Free some space there", s.DataDir, private.SpareMiB)
	case !found.Made:
		r.add("data folder", OK, "The server will make a database in %s, with PostgreSQL %d from %s", s.DataDir, found.Major, found.Programs)
		r.key(nil, s.Keys)
	default:
		r.add("data folder", OK, "%s has a database, for PostgreSQL %d from %s", s.DataDir, found.Major, found.Programs)
		if found.URL == "" {
			r.add("database", Skipped, "It is not running. To check its schema and the signing key, start the server and ask again")
		}
	}
	return db.Address{URL: found.URL}
}

func (r *Report) database(ctx context.Context, pool *pgxpool.Pool, given service.GivenKeys) error {
	var version string
	var readOnly, mayCreate bool
	var off []string
	err := pool.QueryRow(ctx, `SELECT split_part(current_setting('server_version'), ' ', 1),
		current_setting('transaction_read_only')::boolean, coalesce(has_schema_privilege(current_schema(), 'CREATE'), false),
		ARRAY(SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit', 'full_page_writes') AND setting = 'off' ORDER BY name)`,
	).Scan(&version, &readOnly, &mayCreate, &off)
	switch {
	case err != nil:
		return err
	case readOnly:
		r.add("database", Failed, "PostgreSQL %s answers, but takes no writes. Give --database-url the primary", version)
	default:
		r.add("database", OK, "PostgreSQL %s answers, and is in UTF-8", version)
	}

	if len(off) > 0 {
		r.add("durability", Failed, "A crash can lose decisions that were acknowledged. In PostgreSQL, turn on %s", strings.Join(off, ", "))
	} else {
		r.add("durability", OK, "fsync, synchronous_commit and full_page_writes are on")
	}
	if db.Pooled(pool) {
		if err := r.pooler(ctx, pool); err != nil {
			return err
		}
	}

	var now time.Time
	asked := time.Now()
	if err := pool.QueryRow(ctx, "SELECT clock_timestamp()").Scan(&now); err != nil {
		return err
	}
	r.clock("database clock", now.Sub(asked)-time.Since(asked)/2)

	stored, err := db.StoredSchema(ctx, pool)
	if err != nil {
		return err
	}
	r.schema(stored, mayCreate)
	keys, err := db.StoredKeys(ctx, pool)
	if err == nil {
		r.key(keys, given)
	}
	return err
}

func (r *Report) schema(stored int64, mayCreate bool) {
	switch known := db.KnownSchema(); {
	case stored > known:
		r.add("schema", Failed, "Version %d is from a newer Assent, and this one knows up to %d. Run that newer one", stored, known)
	case db.SchemaTooOld(stored):
		r.add("schema", Failed, "Version %d is older than that of Assent 1.0.0. Start Assent 1.0.0 on this database once, and then this one", stored)
	case stored == known:
		r.add("schema", OK, "Version %d is this program's", stored)
	case !mayCreate:
		r.add("schema", Failed, "Assent may not make its tables. Make its role the database's owner: ALTER DATABASE name OWNER TO role")
	case stored == 0:
		r.add("schema", OK, "The server will make its tables when it starts")
	default:
		r.add("schema", Warning, "The server will take version %d to %d when it starts, and there is no way back. Run assent backup first", stored, known)
	}
}

func (r *Report) key(stored []db.ListSigningKeysRow, given service.GivenKeys) {
	const check = "signing key"
	if len(stored) == 0 {
		if given.Current == nil {
			r.add(check, OK, "The server will make one, and keep it in the database")
		} else {
			r.add(check, OK, "The ledger will be signed by %s", given.Current.Public())
		}
		return
	}
	switch present, err := stored[len(stored)-1], service.CheckKeys(stored, given); {
	case err != nil:
		r.add(check, Failed, "%v", err)
	case given.Current == nil:
		r.add(check, OK, "The ledger is signed by %s, which the database holds", present.Public)
	case given.Current.Public() == present.Public:
		r.add(check, OK, "The ledger is signed by %s, which is --signing-key", present.Public)
	default:
		r.add(check, Warning, "When the server starts, %s takes over from %s for good. Leave out --signing-key if that is not meant", given.Current.Public(), present.Public)
	}
}

func (r *Report) pooler(ctx context.Context, pool *pgxpool.Pool) error {
	lacking, err := db.LackingSettings(ctx, pool)
	if len(lacking) > 0 {
		r.add("pooler", Warning, "Assent cannot set up its sessions, so a frozen server could keep its locks, and queries be slow. Run ALTER ROLE name SET %s, and have the pooler reconnect",
			strings.Join(lacking, "; ALTER ROLE name SET "))
	} else if err == nil {
		r.add("pooler", OK, "Assent leaves nothing in a session. Give it a pool of 2 or more")
	}
	return err
}
