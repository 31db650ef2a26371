package e2e

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/reason"
)

// postgresOf returns a function that tells whether any of the server's present PostgreSQL processes still runs.
func postgresOf(t *testing.T, s *server) (running func() bool) {
	t.Helper()
	pids := columnOf[int](t, s.sql(t), `SELECT pid FROM pg_stat_activity UNION SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)::int`)
	running = func() bool {
		return slices.ContainsFunc(pids, func(pid int) bool {
			process, err := os.FindProcess(pid)
			state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // in a container, nothing may reap an orphan that has ended
			return err == nil && process.Signal(syscall.Signal(0)) == nil && !strings.Contains(string(state), ") Z ")
		})
	}
	wantTrue(t, "PostgreSQL runs", running())
	return running
}

func TestServeStopsPostgreSQLOnASignal(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT} {
		s.restart(t)
		running, process := postgresOf(t, s), s.process
		noError(t, s.end(signal))
		wantEqual(t, "the exit code on "+signal.String(), process.ProcessState.ExitCode(), 0)
		wantTrue(t, "PostgreSQL has ended before the server", !running())
	}
}

func TestServeKilledLeavesNoPostgreSQLAndLosesNothing(t *testing.T) {
	t.Parallel()
	p := startServer(t).newProject(t)
	released := p.ship(p.tested(promising("totals")))
	held := p.ci.request(p.passed(p.submit(orders), "totals"), production).held(reason.ApprovalRequired)
	before, running := p.ledger(), postgresOf(t, p.server)

	p.server.kill(t)
	eventually(t, "PostgreSQL has ended", func() bool { return !running() })
	p.server.restart(t)
	wantEqual(t, "the ledger", p.ledger(), before)
	wantEqual(t, "the release", theOnly(t, p.releases(production)).Transition, released.ID)
	p.reviewer.approve(held).admitted()
}

func TestServeFailsWhenItsPostgreSQLStops(t *testing.T) {
	t.Parallel()
	dir := migratedFolder.copied(t)
	serve := assentCommand("serve", "--listen", "127.0.0.1:0", "--data-dir", dir)
	var said strings.Builder
	serve.Stderr = &said
	ready, err := serve.StdoutPipe()
	noError(t, err)
	noError(t, serve.Start())
	_, err = ready.Read(make([]byte, 1))
	noError(t, err)

	postgres, err := os.FindProcess(postmasterIn(t, dir))
	noError(t, err)
	noError(t, postgres.Signal(os.Interrupt))
	wantTrue(t, "the exit code is not 0", exitCodeOf(serve.Wait()) > 0)
	wantText(t, "its last words", said.String(), "PostgreSQL stopped")
}

func TestServeGivesNoVerdictWhileItsDatabaseIsDown(t *testing.T) {
	t.Parallel()
	dir := migratedFolder.copied(t)
	postgres := startDatabaseIn(t, dir)
	p := startServer(t, "--database-url", postgres.URL()).newProject(t)
	c, browser := p.tested(promising("totals")), p.reviewer.signIn()
	gate := []string{"gate", "--environment", staging, "--revision", c.Revision}
	runAsCI(p, 0, gate...)

	noError(t, postgres.Stop())
	const words = "cannot reach its database"
	browser.open("/healthz").answers(http.StatusOK)
	for _, path := range []string{"/readyz", "/inbox", p.path("candidates", c.ID)} {
		wantText(t, path, browser.open(path).answers(http.StatusServiceUnavailable).text(), words)
	}
	for _, who := range []*caller{p.ci, p.admin} {
		wantText(t, "the dry run's refusal", who.gate(c, staging).refused(problem.Unavailable).Detail, words)
		wantText(t, "the request's refusal", who.request(c, staging).refused(problem.Unavailable).Detail, words)
	}
	wantText(t, "the gate's words", runAsCI(p, 4, gate...), words)

	startDatabaseIn(t, dir)
	t.Cleanup(func() { p.server.stop(t) }) // before its database
	eventually(t, "the server is ready again", p.server.ready)
	browser.open("/inbox").answers(http.StatusOK)
	runAsCI(p, 0, gate...)
	p.ship(c)
}

func TestServeSaysSoWhileItsProviderIsDown(t *testing.T) {
	t.Parallel()
	provider := authtest.Start(t)
	p := startServerWith(t, provider).newProject(t)
	c, signedIn, halfway := p.tested(promising("totals")), p.reviewer.signIn(), p.requester.visit()
	callback := halfway.open(halfway.open("/inbox").location()).location()

	provider.SetDown(true)
	wantText(t, "the end of a sign-in", halfway.open(callback).answers(http.StatusServiceUnavailable).text(), "provider")
	p.server.restart(t) // it forgets the provider's keys
	wantText(t, "the refusal of an ID token", p.admin.gate(c, staging).refused(problem.Unavailable).Detail, "provider")
	wantText(t, "the start of a sign-in", p.admin.visit().open("/inbox").answers(http.StatusServiceUnavailable).text(), "provider")
	signedIn.open("/inbox").answers(http.StatusOK)
	p.ci.request(c, staging).admitted()

	provider.SetDown(false)
	p.admin.gate(c, staging).admitted()
	p.admin.signIn()
}
