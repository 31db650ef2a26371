package faults_test

import (
	"strings"
	"syscall"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
)

// The cases share one PostgreSQL, in turn, since making one costs as much as a case.
func TestFaultOnADatabaseApart(t *testing.T) {
	t.Parallel()
	database := startKillableDatabase(t)
	if !t.Run("killed in a migration", func(t *testing.T) { killedInAMigration(t, database) }) {
		return
	}
	// Both find the rest of the migrations to do.
	servers := StartTwoAtOnce(t, "--database-url", database.URL())
	first, second := servers[0], servers[1]
	onBoth := func(t *testing.T) *workload {
		database.t = t
		w := newWorkload(t, first)
		w.servers = servers
		return w
	}

	t.Run("two servers race", func(t *testing.T) {
		w := onBoth(t)
		w.endure(func(int) {})
	})
	t.Run("one server of two is killed", func(t *testing.T) {
		w := onBoth(t)
		w.endure(func(round int) {
			servers[round%2].Kill(t)
			w.proceed()
			servers[round%2].Restart(t)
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
func frozenWithTheLock(t *testing.T, database *killableDatabase, other *Server) {
	frozen := StartServer(t, "--database-url", database.URL()+"&application_name=frozen&idle_in_transaction_session_timeout=3s", "--no-jobs")
	p := other.NewProject(t)
	c := p.Tested(Promising("totals"))
	ci := *p.CI.WithKey("release")
	ci.Server = frozen

	lock, answer := HoldProject(p, database.URL()), make(chan TransitionReply)
	go func() { answer <- ci.Request(c, Staging) }()
	Eventually(t, "its request waits", func() bool { return blocks(lock, "frozen") })
	NoError(t, frozen.Process.Process.Signal(syscall.SIGSTOP))
	lock.Remove()
	elsewhere := p.CI.Request(c, Staging)
	NoError(t, frozen.Process.Process.Signal(syscall.SIGCONT))

	admitted := elsewhere.Admitted()
	(<-answer).Refused(problem.Unavailable)
	WantEqual(t, "the answer to its retry", ci.Request(c, Staging).Admitted().ID, admitted.ID)
	WantList(t, "the releases", Pluck(p.Releases(Staging), func(r api.Release) string { return r.Transition }), admitted.ID)

	pool, err := OpenDatabase(t.Context(), database.URL())
	NoError(t, err)
	defer pool.Close()
	var limit string
	NoError(t, pool.QueryRow(t.Context(), "SHOW idle_in_transaction_session_timeout").Scan(&limit))
	WantEqual(t, "the limit where the operator sets none", limit, "30s")
}

func TestFaultOnThePrivateDatabase(t *testing.T) {
	t.Parallel()
	s := StartPrivateServer(t)
	w := newWorkload(t, s)
	w.endure(func(round int) {
		if round%2 == 0 {
			s.Kill(t)
			s.Restart(t)
			return
		}
		// Its backends live on for a moment, and the next start must wait for them.
		restarts := func() int { return strings.Count(s.Log(), "PostgreSQL is running again") }
		before := restarts()
		killProcesses(PostmasterIn(t, s.DataDir))
		Eventually(t, "the server has started it again", func() bool { return restarts() > before && s.Ready() })
	})
	w.wantRetries()
}
