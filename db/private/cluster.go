//go:build linux || darwin

package private

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"assent/internal/base/problem"
)

const (
	clusterName = "postgres"
	draftName   = "postgres.incomplete" // a cluster while it is being made; it has never held anyone's data
	pidFileName = "postmaster.pid"
)

// cluster is a folder of PostgreSQL's, with what is needed to run its programs there.
type cluster struct {
	path     string
	handle   *os.File // locked, and inherited by every process that works in the folder
	programs installation
	account  account
	log      *slog.Logger
}

// openCluster returns the cluster of a data folder that the caller has claimed, making it if there is none.
func openCluster(ctx context.Context, dir string, log *slog.Logger) (*cluster, error) {
	c, major, err := findCluster(ctx, dir, log)
	if err != nil {
		return nil, err
	}
	if major == 0 {
		if err := c.create(ctx); err != nil {
			return nil, err
		}
	}
	if err := c.claim(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// claim locks the cluster for a start of PostgreSQL.
func (c *cluster) claim(ctx context.Context) (err error) {
	if err := c.account.mustOwn(c.path); err != nil {
		return err
	}
	// A restored copy is often more open than PostgreSQL accepts.
	if err := os.Chmod(c.path, 0o700); err != nil {
		return unusable(filepath.Dir(c.path), err)
	}
	c.handle, err = claimCluster(ctx, c.path)
	return err
}

// findCluster changes nothing. The version is 0 if the cluster is yet to be made.
func findCluster(ctx context.Context, dir string, log *slog.Logger) (*cluster, int, error) {
	if _, err := os.Stat(filepath.Join(dir, "PG_VERSION")); err == nil {
		return nil, 0, problem.New(problem.Invalid,
			"The folder %q is a PostgreSQL cluster, not an Assent data folder. If Assent made it, name the folder above it with --data-dir. Otherwise start it yourself and use --database-url.", dir)
	}
	account, err := chooseAccount()
	if err != nil {
		return nil, 0, err
	}
	c := &cluster{path: filepath.Join(dir, clusterName), account: account, log: log}
	major, err := c.majorVersion()
	if err != nil {
		return nil, 0, err
	}
	if c.programs, err = findPrograms(ctx, major); err != nil {
		return nil, 0, err
	}
	return c, major, nil
}

func (c *cluster) close() { _ = c.handle.Close() }

// majorVersion is the version that made the cluster, or 0 if its folder is missing or empty.
func (c *cluster) majorVersion() (int, error) {
	entries, err := os.ReadDir(c.path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && len(entries) == 0:
		return 0, nil
	case err != nil:
		return 0, unusable(filepath.Dir(c.path), err)
	}
	text, err := os.ReadFile(filepath.Join(c.path, "PG_VERSION"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, unusable(filepath.Dir(c.path), err)
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || major <= 0 {
		return 0, problem.New(problem.Invalid,
			"The folder %q is not empty and is not a PostgreSQL cluster, so Assent left it alone. Restore it from a backup, move it away, or name another folder with --data-dir.", c.path)
	}
	return major, nil
}

// create makes the cluster beside its place and then renames it, so that it is there whole or not at all.
func (c *cluster) create(ctx context.Context) error {
	dir := filepath.Dir(c.path)
	c.log.Info("Making a new database", "folder", c.path, "postgresql", c.programs.major)
	draft := *c
	draft.path = filepath.Join(dir, draftName)
	if _, err := os.Lstat(draft.path); err == nil {
		// The programs of an interrupted start may still be writing there.
		leftover, err := claimCluster(ctx, draft.path)
		if err != nil {
			return err
		}
		if err := errors.Join(leftover.Close(), os.RemoveAll(draft.path)); err != nil {
			return unusable(dir, err)
		}
	}
	if err := os.Mkdir(draft.path, 0o700); err != nil {
		return unusable(dir, err)
	}
	var err error
	if draft.handle, err = claimCluster(ctx, draft.path); err != nil {
		return err
	}
	defer draft.close()
	if err := c.account.give(draft.handle); err != nil {
		return unusable(dir, err)
	}
	// Trust is safe here because the socket's permissions decide who can connect.
	if err := draft.run(ctx, "", "initdb", "-D", draft.childPath(), "--username="+superuser, "--encoding=UTF8", "--locale=C",
		"--auth-local=trust", "--auth-host=reject", "--data-checksums", "--no-instructions"); err != nil {
		return err
	}
	if err := draft.run(ctx, "CREATE DATABASE "+database+"\n", "postgres", "--single", "-D", draft.childPath(),
		"--exit_on_error=on", "--log_line_prefix=", "postgres"); err != nil {
		return err
	}
	// Unlike os.Rename, the system call replaces an empty folder. It never replaces one with files in it.
	if err := errors.Join(syscall.Rename(draft.path, c.path), syncFolder(dir)); err != nil {
		return unusable(dir, err)
	}
	return nil
}

func (c *cluster) run(ctx context.Context, input, program string, args ...string) error {
	step, err := c.spawn(input, program, args...)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		step.end(syscall.SIGKILL)
		return ctx.Err()
	case <-step.done:
	}
	if step.err != nil {
		return problem.New(problem.Unavailable,
			"PostgreSQL could not make a database in %q. Put right what it reports, or use another server with --database-url.%s\n%s",
			filepath.Dir(c.path), c.account.reachHint(), step.lastWords())
	}
	return nil
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// pidFile is what a running server says of itself in postmaster.pid.
type pidFile struct{ pid, folder, status string }

// readPIDFile leaves empty whatever has not been written yet.
func (c *cluster) readPIDFile() pidFile {
	text, _ := os.ReadFile(filepath.Join(c.path, pidFileName))
	var lines [8]string
	copy(lines[:], strings.Split(string(text), "\n"))
	return pidFile{pid: lines[0], folder: lines[1], status: strings.TrimSpace(lines[7])}
}
