package server_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/base/problem"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/reason"
)

// postgresOf returns a function that tells whether any of the server's present PostgreSQL processes still runs.
func postgresOf(t *testing.T, s *Server) (running func() bool) {
	t.Helper()
	pids := ColumnOf[int](t, s.SQL(t), `SELECT pid FROM pg_stat_activity UNION SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)::int`)
	running = func() bool {
		return slices.ContainsFunc(pids, func(pid int) bool {
			process, err := os.FindProcess(pid)
			state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // in a container, nothing may reap an orphan that has ended
			return err == nil && process.Signal(syscall.Signal(0)) == nil && !strings.Contains(string(state), ") Z ")
		})
	}
	WantTrue(t, "PostgreSQL runs", running())
	return running
}

func TestServeStopsPostgreSQLOnASignal(t *testing.T) {
	t.Parallel()
	s := StartPrivateServer(t)
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT} {
		s.Restart(t)
		running, process := postgresOf(t, s), s.Process
		NoError(t, s.End(signal))
		WantEqual(t, "the exit code on "+signal.String(), process.ProcessState.ExitCode(), 0)
		WantTrue(t, "PostgreSQL has ended before the server", !running())
	}
}

func TestServeKilledLeavesNoPostgreSQLAndLosesNothing(t *testing.T) {
	t.Parallel()
	p := StartPrivateServer(t).NewProject(t)
	released := p.Ship(p.Tested(Promising("totals")))
	held := p.CI.Request(p.Passed(p.Submit(Orders), "totals"), Production).Held(reason.ApprovalRequired)
	before, running := p.Ledger(), postgresOf(t, p.Server)

	p.Server.Kill(t)
	Eventually(t, "PostgreSQL has ended", func() bool { return !running() })
	p.Server.Restart(t)
	WantEqual(t, "the ledger", p.Ledger(), before)
	WantEqual(t, "the release", TheOnly(t, p.Releases(Production)).Transition, released.ID)
	p.Reviewer.Approve(held).Admitted()
}

func TestServeGivesNoVerdictWhileItsDatabaseIsDown(t *testing.T) {
	t.Parallel()
	dir := MigratedDataDir(t)
	postgres := StartPostgres(t, dir)
	p := StartServer(t, "--database-url", postgres.URL()).NewProject(t)
	c, browser := p.Tested(Promising("totals")), p.Reviewer.SignIn()
	gate := []string{"gate", "--environment", Staging, "--revision", c.Revision}
	RunAsCI(p, 0, gate...)

	NoError(t, postgres.Stop())
	const words = "cannot reach its database"
	browser.Open("/healthz").Answers(http.StatusOK)
	for _, path := range []string{"/readyz", "/inbox", p.Path("candidates", c.ID)} {
		WantText(t, path, browser.Open(path).Answers(http.StatusServiceUnavailable).Text(), words)
	}
	for _, who := range []*Caller{p.CI, p.Admin} {
		WantText(t, "the dry run's refusal", who.Gate(c, Staging).Refused(problem.Unavailable).Detail, words)
		WantText(t, "the request's refusal", who.Request(c, Staging).Refused(problem.Unavailable).Detail, words)
	}
	WantText(t, "the gate's words", RunAsCI(p, 4, gate...), words)

	StartPostgres(t, dir)
	t.Cleanup(func() { p.Server.Stop(t) }) // before its database
	Eventually(t, "the server is ready again", p.Server.Ready)
	browser.Open("/inbox").Answers(http.StatusOK)
	RunAsCI(p, 0, gate...)
	p.Ship(c)
}

func TestServeSaysSoWhileItsProviderIsDown(t *testing.T) {
	t.Parallel()
	provider := authtest.Start(t)
	p := StartServerWith(t, provider).NewProject(t)
	c, signedIn, halfway := p.Tested(Promising("totals")), p.Reviewer.SignIn(), p.Requester.Visit()
	callback := halfway.Open(halfway.Open("/inbox").Location()).Location()

	provider.SetDown(true)
	WantText(t, "the end of a sign-in", halfway.Open(callback).Answers(http.StatusServiceUnavailable).Text(), "provider")
	p.Server.Restart(t) // it forgets the provider's keys
	WantText(t, "the refusal of an ID token", p.Admin.Gate(c, Staging).Refused(problem.Unavailable).Detail, "provider")
	WantText(t, "the start of a sign-in", p.Admin.Visit().Open("/inbox").Answers(http.StatusServiceUnavailable).Text(), "provider")
	signedIn.Open("/inbox").Answers(http.StatusOK)
	p.CI.Request(c, Staging).Admitted()

	provider.SetDown(false)
	p.Admin.Gate(c, Staging).Admitted()
	p.Admin.SignIn()
}
