//go:build linux || darwin

package private

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"assent/internal/base/problem"
)

func TestServerIsPrivateDurableAndUTF8WhateverTheEnvironment(t *testing.T) {
	for name, value := range map[string]string{
		"LC_ALL": "xx_XX.ISO-8859-1", "PGPORT": "1", "PGHOST": "/nowhere", "PGDATA": "/nowhere", "PGUSER": "other", "PGSSLMODE": "require",
	} {
		t.Setenv(name, value)
	}
	dir := t.TempDir()
	must(t, os.Chmod(dir, 0o700))
	first := started(t, dir)
	query(t, first.URL(), "ALTER SYSTEM SET fsync = off")
	must(t, first.Stop())
	path := filepath.Join(dir, clusterName)
	must(t, os.Chmod(path, 0o755))

	server := started(t, dir)
	for sql, want := range map[string]string{
		"SELECT current_database()": "assent",
		"SHOW is_superuser":         "on",
		"SHOW server_encoding":      "UTF8",
		"SHOW listen_addresses":     "",
		"SHOW fsync":                "on",
		"SHOW synchronous_commit":   "on",
		"SHOW full_page_writes":     "on",
	} {
		if got := query(t, server.URL(), sql); got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
	for _, private := range []string{dir, path, filepath.Join(path, socket)} {
		if got := mode(t, private); got != 0o700 {
			t.Errorf("%s has mode %v", private, got)
		}
	}
}

func TestDataOutlivesAStopAndAMoveToAnyPath(t *testing.T) {
	t.Chdir(t.TempDir())
	dir := "relative"
	server := started(t, dir)
	remember(t, server.URL())
	for _, next := range []string{"a b+c", "it's $x,\"é\"&%41", strings.Repeat("long", 50)} {
		must(t, server.Stop())
		must(t, os.Rename(dir, next))
		dir, server = next, started(t, next)
		wantRemembered(t, server.URL())
	}
}

func TestURLCarriesTheFolderExactly(t *testing.T) {
	t.Parallel()
	const host = "/a b+c/it's&%41=é?#"
	config, err := pgx.ParseConfig(connectionURL(host))
	must(t, err)
	if config.Host != host {
		t.Fatalf("the host reads %q", config.Host)
	}
}

func TestFolderIsHeldFromStartToStop(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "not", "there")
	ctx, cancel := context.WithCancel(t.Context())
	server, err := Start(ctx, Options{Dir: dir})
	cancel()
	must(t, err)
	wantRefused(t, dir, problem.Conflict, "in use by another Assent", "--data-dir")

	open, err := pgx.Connect(t.Context(), server.URL())
	must(t, err)
	must(t, server.Stop())
	must(t, server.Stop())
	if open.Ping(t.Context()) == nil {
		t.Error("a connection outlived the server")
	}
	started(t, dir)
}

func TestInterruptedFirstStartIsDoneAgain(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() {
		_, err := Start(ctx, Options{Dir: dir})
		result <- err
	}()
	awaitDraft(t, dir)
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled start gave %v", err)
	}
	must(t, os.Mkdir(filepath.Join(dir, clusterName), 0o755)) // an empty folder is no obstacle either
	remember(t, started(t, dir).URL())
}

func TestForeignFoldersAreRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		name, file, text string
		code             problem.Code
		phrase           string
	}{
		{"not a cluster", "data/postgres/diary.txt", "dear diary", problem.Invalid, "not a PostgreSQL cluster"},
		{"damaged version file", "data/postgres/PG_VERSION", "", problem.Invalid, "Restore it from a backup"},
		{"another major version", "data/postgres/PG_VERSION", "99\n", problem.Unavailable, "Install PostgreSQL 99"},
		{"the cluster itself", "data/PG_VERSION", "15\n", problem.Invalid, "the folder above it"},
		{"a file", "data", "text", problem.Unavailable, "not a directory"},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			top := t.TempDir()
			file := filepath.Join(top, row.file)
			write(t, file, row.text)
			wantRefused(t, filepath.Join(top, "data"), row.code, row.phrase)
			beside, err := os.ReadDir(filepath.Dir(file))
			must(t, err)
			if read(t, file) != row.text || len(beside) != 1 {
				t.Errorf("the folder was changed, and holds %v", beside)
			}
		})
	}
	wantRefused(t, "", problem.Invalid, "--data-dir")
}

func TestFailedStartQuotesPostgreSQLAndKeepsTheData(t *testing.T) {
	t.Parallel()
	dir := usedFolder(t)
	server := started(t, dir)
	remember(t, server.URL())
	must(t, server.Stop())
	settings := filepath.Join(dir, clusterName, "postgresql.auto.conf")
	write(t, settings, "no_such_setting = 1\n")
	wantRefused(t, dir, problem.Unavailable, "did not start", "no_such_setting")
	write(t, settings, "")
	wantRemembered(t, started(t, dir).URL())
}

func TestClusterOfAnotherUserIsRefused(t *testing.T) {
	t.Parallel()
	other := account{name: "someone", uid: uint32(os.Geteuid()) + 1}
	wantProblem(t, other.mustOwn(t.TempDir()), problem.Invalid, "chown -R someone")
}

func TestDefaultDir(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", "/somewhere")
	want := "/somewhere/assent"
	if os.Geteuid() == 0 {
		want = "/var/lib/assent"
	}
	if got, err := DefaultDir(); err != nil || got != want {
		t.Fatalf("got %q and %v, want %q", got, err, want)
	}
}
