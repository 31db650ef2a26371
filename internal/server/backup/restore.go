package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"assent/db"
	"assent/db/private"
)

// Restore makes a store of the backup, in an empty database or a data folder that has none, and writes a key
// that came as a file to keyFile. After an error there is neither.
func (a *Archive) Restore(ctx context.Context, store Store, keyFile string) (err error) {
	if a.KeyIn == InFile {
		var made bool
		if made, err = a.writeKey(keyFile); err != nil {
			return err
		}
		defer func() {
			if err != nil && made {
				err = errors.Join(err, os.Remove(keyFile))
			}
		}()
	}
	if store.URL != "" {
		return a.load(ctx, store.URL)
	}
	return private.MakeFilled(ctx, store.Dir, func(url string) error { return a.load(ctx, url) })
}

// writeKey leaves alone a file that holds this key already, and overwrites no other.
func (a *Archive) writeKey(name string) (made bool, err error) {
	if name == "" {
		return false, errors.New("This backup holds the ledger's key as a file. Say where to write it with --key-output")
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		if there, err := os.ReadFile(name); err != nil || !bytes.Contains(there, bytes.TrimSpace(a.key)) {
			return false, fmt.Errorf("%s exists, and may hold a key that is still needed. Name another file with --key-output", name)
		}
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.Write(a.key)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return false, errors.Join(err, os.Remove(name))
	}
	return true, nil
}

func (a *Archive) load(ctx context.Context, url string) error {
	target, err := connect(ctx, url)
	if err != nil {
		return err
	}
	defer target.Close()
	// What an extension brought, as some hosts add to every database, is nobody's data.
	var used bool
	err = target.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
		AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e'))`).Scan(&used)
	switch {
	case err != nil:
		return err
	case used:
		return errors.New("This database is not empty. Nothing was changed. Restore into a new one: createdb --encoding UTF8 --template template0 NAME")
	case target.major < a.PostgreSQL:
		return fmt.Errorf("This backup is from PostgreSQL %d, and this is %d. Nothing was changed. Restore it into %[1]d or later", a.PostgreSQL, target.major)
	}
	if err := db.MarkRestored(ctx, target); err != nil {
		return fmt.Errorf("Nothing was restored: %w", err)
	}
	dump, err := a.files.Open(dumpName)
	if err != nil {
		return err
	}
	defer func() { _ = dump.Close() }() // it was only read
	if err := target.run(ctx, dump, io.Discard, "pg_restore", "--single-transaction", "--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces"); err != nil {
		return fmt.Errorf("Nothing was restored: %w", err)
	}
	// A dump has no statistics. Should this fail, PostgreSQL gathers them soon by itself.
	_, _ = target.Exec(ctx, `DO $$ BEGIN EXECUTE (SELECT 'ANALYZE ' || string_agg(relid::regclass::text, ', ') FROM pg_stat_user_tables); END $$`)
	return nil
}
