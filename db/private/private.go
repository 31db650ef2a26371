// Package private runs a PostgreSQL of Assent's own as a child process, for people who have no database
// server. It listens on a Unix socket only. The package knows nothing of the schema, never deletes or
// re-initialises a cluster, and changes the permissions of no folder but the cluster's.
package private

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"assent/internal/base/problem"
)

// SpareMiB is the space that callers should leave free. PostgreSQL crashes when its write-ahead log cannot
// grow, and cannot recover, even for reading, until there is space again.
const SpareMiB = 128

// Options says where the database lives.
type Options struct {
	Dir string       // the data folder, made if missing; the cluster is its subfolder "postgres"
	Log *slog.Logger // receives PostgreSQL's log, mostly at debug level; nil discards it
	// Settings, each as name=value, outrank the durable ones that Assent gives PostgreSQL. They are for tests.
	Settings []string
}

// Server is a PostgreSQL that is started again whenever it dies. It holds its data folder against other servers until Stop.
type Server struct {
	url      string
	diskFull func() bool
	stop     func() error
}

// Start returns once PostgreSQL accepts connections, making the cluster first if there is none.
// The context bounds the start only: the server then runs until Stop, or until this process dies.
func Start(ctx context.Context, options Options) (*Server, error) {
	if options.Dir == "" {
		return nil, problem.New(problem.Invalid, "No data folder was given. Name one with --data-dir.")
	}
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, unusable(options.Dir, err)
	}
	log := options.Log
	log = cmp.Or(log, slog.New(slog.DiscardHandler))
	return start(ctx, dir, log, options.Settings...)
}

// URL is a connection string for the database "assent", as a superuser. It is valid until Stop.
func (s *Server) URL() string { return s.url }

// DiskFull reports whether less than SpareMiB is free on the cluster's disk, or PostgreSQL cannot start for lack of space.
func (s *Server) DiskFull() bool { return s.diskFull() }

// Stop ends open connections, shuts PostgreSQL down cleanly and waits for it. If PostgreSQL was
// not running, the error says why. Further calls return the same result.
func (s *Server) Stop() error { return s.stop() }

// DefaultDir is the data folder to use when none is named. It does not make the folder.
func DefaultDir() (string, error) {
	if os.Geteuid() == 0 {
		return "/var/lib/assent", nil
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "assent"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", problem.New(problem.Invalid, "There is no home folder to keep data in (%v). Name a folder with --data-dir.", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "assent"), nil
	}
	return filepath.Join(home, ".local", "share", "assent"), nil
}

func unusable(dir string, cause error) error {
	refusal := problem.New(problem.Unavailable,
		"The data folder %q cannot be used (%v). Put that right, or name another folder with --data-dir.", dir, cause)
	refusal.Cause = cause
	return refusal
}
