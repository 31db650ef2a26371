package faults_test

import (
	"os"
	"slices"
	"testing"

	"assent/db/private"
	. "assent/e2e/harness"
)

// killableDatabase is a PostgreSQL that no server owns, and that a test may kill.
type killableDatabase struct {
	t   *testing.T
	dir string
	*private.Server
}

func startKillableDatabase(t *testing.T) *killableDatabase {
	d := &killableDatabase{t: t, dir: BlankDataDir(t)}
	d.start()
	t.Cleanup(func() { _ = d.Stop() }) // fails if a failing test left it dead
	return d
}

func (d *killableDatabase) start() {
	d.t.Helper()
	postgres, err := private.Start(d.t.Context(), private.Options{Dir: d.dir})
	NoError(d.t, err)
	d.Server = postgres
}

// crash kills all its processes, and starts it again.
func (d *killableDatabase) crash() {
	d.t.Helper()
	killProcesses(append([]int{PostmasterIn(d.t, d.dir)}, backendsAt(d.t, d.URL(), "true")...)...)
	_ = d.Stop() // it fails, unless PostgreSQL has already been started again
	d.start()
}

// backendsAt lists the other processes of a test's own PostgreSQL that meet a condition on pg_stat_activity.
func backendsAt(t testing.TB, url, condition string) []int {
	t.Helper()
	conn := ConnectTo(t, url)
	defer func() { NoError(t, conn.Close(t.Context())) }()
	return ColumnOf[int](t, conn, "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND "+condition)
}

func killProcesses(pids ...int) {
	for _, pid := range pids {
		if process, err := os.FindProcess(pid); err == nil {
			_ = process.Kill() // fails if it has ended with the one before
		}
	}
}

// blocks reports whether a session with this application_name waits for it.
func blocks(o LockHolder, application string) bool { return slices.Contains(o.Waiting(), application) }
