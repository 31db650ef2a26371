package e2e

import (
	"syscall"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
)

// The cases share one PostgreSQL, in turn, since making one costs as much as a case.
func TestFaultOnADatabaseApart(t *testing.T) {
	t.Parallel()
	database := startMortalDatabase(t)
	if !t.Run("killed in a migration", func(t *testing.T) { killedInAMigration(t, database) }) {
		return
	}
	// Both find the rest of the migrations to do.
	servers := startTwoAtOnce(t, "--database-url", database.URL())
	first, second := servers[0], servers[1]
	onBoth := func(t *testing.T) *workload {
		database.t = t
		w := newWorkload(t, first)
		w.doors = servers
		return w
	}

	t.Run("two servers race", func(t *testing.T) {
		w := onBoth(t)
		w.endure(func(int) {})
	})
	t.Run("one server of two is killed", func(t *testing.T) {
		w := onBoth(t)
		w.endure(func(round int) {
			servers[round%2].kill(t)
			w.proceed()
			servers[round%2].restart(t)
		})
		w.wantRetries()
	})
	t.Run("a server freezes with the lock", func(t *testing.T) { frozenWithTheLock(t, database, second) })
	t.Run("PostgreSQL is killed", func(t *testing.T) {
		w := onBoth(t)
		w.endure(func(round int) {
			if round%2 == 0 {
				database.crash()
			} else {
				// PostgreSQL then ends all the others, and recovers by itself.
				killProcesses(backendsAt(t, database.URL(), "backend_type = 'client backend' ORDER BY query_start DESC LIMIT 1")...)
			}
		})
		w.wantRetries()
	})
}

// frozenWithTheLock stands for a host that loses power, whose connections are never closed.
func frozenWithTheLock(t *testing.T, database *mortalDatabase, other *server) {
	frozen := startServer(t, "--database-url", database.URL()+"&application_name=frozen&idle_in_transaction_session_timeout=3s", "--no-jobs")
	p := other.newProject(t)
	c := p.tested(promising("totals"))
	ci := *p.ci.withKey("release")
	ci.server = frozen

	lock, answer := holdProject(p, database.URL()), make(chan transitionReply)
	go func() { answer <- ci.request(c, staging) }()
	eventually(t, "its request waits", func() bool { return lock.holdsUp("frozen") })
	noError(t, frozen.process.Process.Signal(syscall.SIGSTOP))
	lock.remove()
	elsewhere := p.ci.request(c, staging)
	noError(t, frozen.process.Process.Signal(syscall.SIGCONT))

	admitted := elsewhere.admitted()
	(<-answer).refused(problem.Unavailable)
	wantEqual(t, "the answer to its retry", ci.request(c, staging).admitted().ID, admitted.ID)
	wantList(t, "the releases", pluck(p.releases(staging), func(r api.Release) string { return r.Transition }), admitted.ID)

	pool, err := openDatabase(t.Context(), database.URL())
	noError(t, err)
	defer pool.Close()
	var limit string
	noError(t, pool.QueryRow(t.Context(), "SHOW idle_in_transaction_session_timeout").Scan(&limit))
	wantEqual(t, "the limit where the operator sets none", limit, "30s")
}

func TestFaultOnThePrivateDatabase(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	w := newWorkload(t, s)
	w.endure(func(round int) {
		if round%2 == 0 {
			s.kill(t)
		} else {
			// Its backends live on for a moment, and the next start must wait for them.
			killProcesses(postmasterIn(t, s.dataDir))
			select {
			case <-s.exited:
			case <-time.After(patience):
				t.Fatal("the server goes on without its PostgreSQL")
			}
			wantTrue(t, "its exit code tells a supervisor to start it again", s.process.ProcessState.ExitCode() > 0)
			s.process = nil
		}
		s.restart(t)
	})
	w.wantRetries()
}
