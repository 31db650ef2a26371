package e2e

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

// stuckMigration is a server that has stopped in the middle of a migration.
type stuckMigration struct {
	database *mortalDatabase
	serve    *exec.Cmd
	said     strings.Builder
	blocker  obstacle
}

// stuckAt starts a server after making one of a migration's tables first, and not committing.
func (d *mortalDatabase) stuckAt(table string) *stuckMigration {
	m := &stuckMigration{database: d, blocker: newObstacle(d.t, d.URL())}
	_, err := m.blocker.Exec(d.t.Context(), "CREATE TABLE "+table+" ()")
	noError(d.t, err)
	m.serve = assentCommand("serve", "--listen", "127.0.0.1:0", "--database-url", d.URL()+"&application_name=starting")
	m.serve.Stdout, m.serve.Stderr = &m.said, &m.said
	noError(d.t, m.serve.Start())
	d.t.Cleanup(func() { _ = m.serve.Process.Kill() }) // fails unless the test has
	eventually(d.t, "a migration waits to make "+table, func() bool { return m.blocker.holdsUp("starting") })
	return m
}

func (m *stuckMigration) killServer() {
	t := m.database.t
	noError(t, m.serve.Process.Kill())
	wantTrue(t, "the server was killed", m.serve.Wait() != nil)
	m.blocker.remove()
	eventually(t, "its sessions have ended", func() bool { return len(backendsAt(t, m.database.URL(), "application_name = 'starting'")) == 0 })
}

func (m *stuckMigration) killDatabase() {
	t := m.database.t
	m.database.crash()
	defer time.AfterFunc(patience, func() { _ = m.serve.Process.Kill() }).Stop()
	wantEqual(t, "the exit code", exitCodeOf(m.serve.Wait()), 1)
	wantText(t, "its last words", m.said.String(), "migrating")
}

func (d *mortalDatabase) column(query string) []string {
	return columnOf[string](d.t, connectTo(d.t, d.URL()), query)
}

func (d *mortalDatabase) tables(names string) []string {
	return d.column("SELECT tablename::text FROM pg_tables WHERE tablename ~ '^(" + names + ")$'")
}

// killedInAMigration kills the server in one of Assent's own, and PostgreSQL in one of the job queue's.
func killedInAMigration(t *testing.T, database *mortalDatabase) {
	database.t = t
	database.stuckAt("rulings").killServer()
	wantItems(t, "the tables of the baseline that was cut off", database.tables("ledger|rulings"))
	database.stuckAt("readable_entries").killServer()
	wantItems(t, "the baseline's tables, and none of the next migration's", database.tables("ledger|rulings|erasures"), "ledger", "rulings")
	database.stuckAt("river_queue").killDatabase()
	wantItems(t, "the tables", database.tables("erasures|river_job|river_queue"), "erasures", "river_job")
}

// The migration after release 1.0.0 makes the table erasures, alters comments, and then makes readable_entries.
func TestFaultInAnUpgradeOfAFullStore(t *testing.T) {
	t.Parallel()
	database := startMortalDatabase(t)
	restoreInto(t, database.URL(), contentOf(t, keptReleases, "1.0.0", keptStore))
	const entries = "SELECT concat_ws(' ', id, project, kind, record_id, md5(body)) FROM ledger ORDER BY id"
	before := database.column(entries)

	first := database.stuckAt("readable_entries")
	first.killServer()
	wantText(t, "what it said", first.said.String(), "Upgrading the database")
	wantItems(t, "the tables of the migration that was cut off", database.tables("erasures"))
	database.stuckAt("readable_entries").killDatabase()
	wantItems(t, "the tables after PostgreSQL's crash", database.tables("ledger|erasures"), "ledger")

	s := startServer(t, "--database-url", database.URL(), "--no-jobs")
	wantList(t, "the entries", database.column(entries), before...)
	wantItems(t, "the tables after the upgrade", database.tables("erasures"), "erasures")
	for _, key := range database.column("SELECT DISTINCT project FROM ledger") {
		p := &project{t: t, server: s, key: key}
		p.admin = s.operator(t).in(p)
		p.wantVerified()
	}
}
