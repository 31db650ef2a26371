package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/base/problem"
)

const diskIsFull = "database is full"

func TestServeOutlivesItsPostgreSQLAndAFullDisk(t *testing.T) {
	t.Parallel()
	p := StartPrivateServer(t).NewProject(t)
	c, browser, dir := p.Tested(Promising("totals")), p.Reviewer.SignIn(), p.Server.DataDir

	// PostgreSQL writes this file at each start, and a write to /dev/full fails as on a full disk.
	written := filepath.Join(dir, "postgres", "postmaster.opts")
	NoError(t, os.Remove(written))
	NoError(t, os.Symlink("/dev/full", written))
	NoError(t, syscall.Kill(PostmasterIn(t, dir), syscall.SIGKILL))
	Eventually(t, "/readyz names the disk", func() bool { return strings.Contains(browser.Open("/readyz").Text(), diskIsFull) })
	browser.Open("/healthz").Answers(http.StatusOK)
	WantText(t, "a page", browser.Open("/inbox").Answers(http.StatusServiceUnavailable).Text(), diskIsFull)
	WantText(t, "the request's refusal", p.CI.Request(c, Staging).Refused(problem.Unavailable).Detail, diskIsFull)

	NoError(t, os.Remove(written))
	Eventually(t, "the log says that it is back", func() bool { return strings.Contains(p.Server.Log(), "PostgreSQL is running again") })
	Eventually(t, "the server is ready again", p.Server.Ready)
	browser.Open("/inbox").Answers(http.StatusOK)
	p.Ship(c)
}

func TestTheFullDiskOfAnotherPostgreSQLIsNamedAndReadsGoOn(t *testing.T) {
	t.Parallel()
	p := StartServer(t, "--no-jobs").NewProject(t)
	c, browser, store := p.Tested(Promising("totals")), p.Reviewer.SignIn(), p.Server.SQL(t)
	Execute(t, store, `UPDATE sessions SET used_at = used_at - interval '5 minutes';
		CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER no_space BEFORE INSERT ON transitions EXECUTE FUNCTION no_space();
		CREATE TRIGGER no_space BEFORE UPDATE ON sessions EXECUTE FUNCTION no_space()`)
	WantText(t, "the request's refusal", p.CI.Request(c, Staging).Refused(problem.Unavailable).Detail, diskIsFull)
	browser.Open("/inbox").Answers(http.StatusOK)

	Execute(t, store, "DROP FUNCTION no_space CASCADE")
	p.Ship(c)
}
