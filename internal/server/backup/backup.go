// Package backup writes a store and its ledger's key to one file, and makes a new store of that.
// PostgreSQL's own pg_dump and pg_restore do the copying.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/db/private"
	"assent/internal/audit/checkpoint"
)

// Store names a database: by its URL or, if that is empty, by a private one's data folder.
type Store struct{ URL, Dir string }

// StoreAt names a store as `assent serve` does: with neither given, it is the one in the default folder.
func StoreAt(url, dir string) (_ Store, err error) {
	if url == "" && dir == "" {
		dir, err = private.DefaultDir()
	}
	return Store{URL: url, Dir: dir}, err
}

// Keys is what the operator said of a key that the database does not hold.
type Keys struct {
	Given    *checkpoint.Key
	LeaveOut bool
}

// Write backs up one moment of a store, which may be in use. A private database that is not running runs meanwhile.
func Write(ctx context.Context, store Store, keys Keys, out io.Writer) (_ Manifest, err error) {
	if store.URL != "" {
		return write(ctx, store.URL, keys, out)
	}
	folder, err := private.Inspect(ctx, store.Dir)
	switch {
	case err != nil:
		return Manifest{}, err
	case !folder.Made:
		return Manifest{}, fmt.Errorf("The folder %q has no database to back up. Name the server's with --data-dir or --database-url", store.Dir)
	case folder.URL != "":
		return write(ctx, folder.URL, keys, out)
	}
	postgres, err := private.Start(ctx, private.Options{Dir: store.Dir})
	if err != nil {
		return Manifest{}, err
	}
	defer func() { err = errors.Join(err, postgres.Stop()) }()
	return write(ctx, postgres.URL(), keys, out)
}

func write(ctx context.Context, url string, keys Keys, out io.Writer) (Manifest, error) {
	source, err := connect(ctx, url)
	if err != nil {
		return Manifest{}, err
	}
	defer source.Close()
	m := Manifest{Format: format, Version: version, PostgreSQL: source.major, Digests: map[string]string{}}
	archive := zip.NewWriter(out)
	// The dump shares this snapshot, so that the manifest is true of it.
	err = pgx.BeginTxFunc(ctx, source, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		var snapshot string
		err := tx.QueryRow(ctx, "SELECT pg_export_snapshot(), now(), set_config('idle_in_transaction_session_timeout', '0', true)").Scan(&snapshot, &m.At, nil)
		if err == nil {
			m.At, err = m.At.UTC(), m.describe(ctx, tx, keys)
		}
		if err != nil {
			return err
		}
		return m.add(archive, dumpName, func(w io.Writer) error {
			return source.run(ctx, nil, w, "pg_dump", "--format=custom", "--compress=1", "--exclude-schema="+db.RestoredMark, "--snapshot="+snapshot)
		})
	})
	if err == nil && m.KeyIn == InFile {
		err = m.add(archive, keyName, func(w io.Writer) error {
			_, err := io.WriteString(w, keys.Given.Secret()+"\n")
			return err
		})
	}
	if err == nil {
		err = m.add(archive, manifestName, func(w io.Writer) error { return json.NewEncoder(w).Encode(m) })
	}
	if err != nil {
		return Manifest{}, err
	}
	return m, archive.Close()
}

// describe fills in the schema and the key. A key that is given must be the ledger's, even if it is left out.
func (m *Manifest) describe(ctx context.Context, tx pgx.Tx, keys Keys) (err error) {
	if m.Schema, err = db.StoredSchema(ctx, tx); err != nil {
		return err
	} else if m.Schema == 0 {
		return errors.New("This database has none of Assent's tables, so there is nothing to back up. Check --database-url or --data-dir")
	}
	stored, err := db.StoredKeys(ctx, tx)
	m.KeyIn = InDatabase
	if err != nil || len(stored) == 0 {
		return err
	}
	present := stored[len(stored)-1]
	m.Key = present.Public
	switch {
	case present.Secret != nil:
	case keys.Given != nil && keys.Given.Public() != m.Key:
		return fmt.Errorf("The ledger is signed by the key %s, and --signing-key is another. Give the one that the server has", m.Key)
	case keys.Given == nil || keys.LeaveOut:
		m.KeyIn = LeftOut
	default:
		m.KeyIn = InFile
	}
	return nil
}
