package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"assent/db/private"
	"assent/handlers"
	"assent/internal/api"
	"assent/internal/auth/authtest"
	"assent/internal/demo"
	"assent/internal/problem"
	"assent/internal/reason"
	"assent/internal/record"
)

// newDataDir names a data folder that does not yet exist.
func newDataDir(t testing.TB) string {
	t.Helper()
	dir, err := reachableTempDir()
	noError(t, err)
	t.Cleanup(func() { noError(t, os.RemoveAll(dir)) })
	return filepath.Join(dir, "data")
}

// startDatabase runs a PostgreSQL that no server owns, until the test ends.
func startDatabase(t testing.TB) *private.Server { return startDatabaseIn(t, newDataDir(t)) }

func startDatabaseIn(t testing.TB, dir string) *private.Server {
	t.Helper()
	postgres, err := private.Start(t.Context(), private.Options{Dir: dir, Log: slog.New(slog.DiscardHandler)})
	noError(t, err)
	t.Cleanup(func() { noError(t, postgres.Stop()) })
	return postgres
}

func columnOf[T any](t testing.TB, conn *pgx.Conn, query string) []T {
	t.Helper()
	rows, _ := conn.Query(t.Context(), query) // the rows carry the error
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	noError(t, err)
	return values
}

// refusedStart requires `assent serve` to exit 1, and returns what it printed.
func refusedStart(t *testing.T, flags ...string) string {
	t.Helper()
	var said strings.Builder
	command := assentCommand(append([]string{"serve"}, flags...)...)
	command.Stdout, command.Stderr = &said, &said
	noError(t, command.Start())
	defer time.AfterFunc(patience, func() { _ = command.Process.Kill() }).Stop()
	code := exitCodeOf(command.Wait())
	wantEqual(t, "the exit code after saying "+said.String(), code, 1)
	return said.String()
}

const builtinNotice = "Built-in sign-in is on"

func signInBuiltin(t *testing.T, s *server, email string) (inbox webPage) {
	t.Helper()
	jar, err := cookiejar.New(nil)
	noError(t, err)
	client := &http.Client{Jar: jar, Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	chooser := (&visitor{t: t, server: s, client: client}).open("/").follow().answers(http.StatusOK)
	wantText(t, "the sign-in page", chooser.text(), builtinNotice)
	wantText(t, "the sign-in page", chooser.html, email)
	return chooser.form("").set("email", email).submit().follow().answers(http.StatusOK)
}

func TestServeDemo(t *testing.T) {
	t.Parallel()
	s := startServerWith(t, nil, "--demo")
	everyoneHasWork := func() {
		for _, person := range demo.People() {
			inbox := signInBuiltin(t, s, person.Email).text()
			wantText(t, "the inbox", inbox, person.Name)
			wantText(t, "what the sign-in page says of them", person.About, "Made-up")
			wantTrue(t, "something waits in "+inbox, regexp.MustCompile(`[1-9]\d* things? (is|are) waiting for you`).MatchString(inbox))
		}
	}
	everyoneHasWork()

	inbox := signInBuiltin(t, s, demo.Admin().Email)
	wantText(t, "the example's releases", inbox.visitor.open("/projects/service-reports/transitions?status=admitted").text(), "Check the account on every page", "Mend a typo")
	wantText(t, "its impacts", inbox.visitor.open("/projects/service-reports/impacts").text(), "1 impact is waiting", "New evidence is needed")
	wantText(t, "its inbox", inbox.text(), "At risk in staging: Sort the reports", "Say what happened")
	wantTrue(t, "production is sound", !strings.Contains(inbox.text(), "At risk in production"))
	pages := pluck(eachLook(inbox.visitor.crawl()), func(c crawled) webPage { return c.webPage })
	pages = append(pages, inbox.visitor.open("/nowhere").answers(http.StatusNotFound), inbox.form("/auth/logout").submit().follow())
	wantTrue(t, "the links lead through the example", len(pages) > 20)
	for _, page := range pages {
		wantText(t, page.url.String(), page.text(), builtinNotice)
	}

	const entries = "SELECT record_id FROM ledger ORDER BY id"
	before := columnOf[string](t, s.sql(t), entries)
	s.restart(t)
	wantList(t, "the ledger after a restart", columnOf[string](t, s.sql(t), entries), before...)
	everyoneHasWork()
}

// The test holds the port, so a server that tried to bind it first would fail in other words.
func TestServeKeepsTheBuiltinProviderOnLoopback(t *testing.T) {
	t.Parallel()
	held, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	defer func() { noError(t, held.Close()) }()
	port, dir := strings.TrimPrefix(held.Addr().String(), "127.0.0.1"), newDataDir(t)

	for _, host := range []string{"", "0.0.0.0", "[::]"} {
		wantText(t, "the refusal", refusedStart(t, "--listen", host+port, "--data-dir", dir), "only on loopback", "--oidc-issuer")
	}
	wantText(t, "the refusal on loopback", refusedStart(t, "--listen", "127.0.0.1"+port, "--data-dir", dir), "cannot listen", "--listen")
	_, err = os.Stat(dir)
	wantTrue(t, "no data folder is made", errors.Is(err, fs.ErrNotExist))
}

func TestServeTakesItsFlagsFromVariables(t *testing.T) {
	t.Parallel()
	help, err := assentCommand("serve", "--help").Output()
	noError(t, err)
	flags := regexp.MustCompile(`(?m)^ {2,6}--([a-z-]+)`).FindAllStringSubmatch(string(help), -1)
	wantTrue(t, "the help lists the flags", len(flags) > 10)
	for _, flag := range flags {
		wantText(t, "the help", string(help), "$ASSENT_"+strings.ToUpper(strings.ReplaceAll(flag[1], "-", "_")))
	}

	address, err := unusedAddress()
	noError(t, err)
	s := &server{url: "http://" + address, dataDir: newDataDir(t), provider: shared.provider}
	base := strings.Replace(s.url, "127.0.0.1", "localhost", 1)
	command := assentCommand("serve", "--rate-limit", "700")
	command.Stderr = t.Output()
	command.Env = append(command.Env, "ASSENT_LISTEN="+address, "ASSENT_BASE_URL="+base, "ASSENT_DATA_DIR="+s.dataDir,
		"ASSENT_OIDC_ISSUER="+s.provider.Issuer, "ASSENT_OIDC_CLIENT_ID="+s.provider.ClientID, "ASSENT_OIDC_CLIENT_SECRET="+s.provider.ClientSecret,
		"ASSENT_OIDC_TRUST_EMAIL=true", "ASSENT_ADMIN=first@example.test,second@example.test", "ASSENT_RATE_LIMIT=900")
	noError(t, command.Start())
	t.Cleanup(func() { noError(t, errors.Join(command.Process.Signal(syscall.SIGTERM), command.Wait())) })
	eventually(t, "the server is ready", s.ready)

	unverified := s.person(t, authtest.Claims{Subject: "second", Email: "second@example.test"})
	made := post[api.Project](unverified, "/projects", api.NewProject{Key: "shop"})
	wantEqual(t, "the project's address", made.ok().URL, base+"/projects/shop")
	wantEqual(t, "the limit, where the flag outranks the variable", made.header.Get("X-RateLimit-Limit"), "700")
	wantList(t, "the projects in the data folder", columnOf[int](t, s.sql(t), "SELECT count(*) FROM projects"), 1)
}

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

func TestServeRefusesAFolderInUse(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	wantText(t, "the refusal", refusedStart(t, "--listen", "127.0.0.1:0", "--data-dir", s.dataDir), s.dataDir, "in use", "--data-dir")
	wantTrue(t, "the first server goes on", s.ready())
}

func TestServeRefusesANewerSchemaAndChangesNothing(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	s.newProject(t)
	_, err := s.sql(t).Exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)")
	noError(t, err)
	s.stop(t)
	everyRow := func() []string {
		postgres := startDatabaseIn(t, s.dataDir)
		defer func() { noError(t, postgres.Stop()) }()
		return columnOf[string](t, s.sql(t), `SELECT tablename || ' ' || md5(table_to_xml_and_xmlschema(quote_ident(tablename)::regclass, true, false, '')::text)
			FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`)
	}
	before := everyRow()
	wantTrue(t, "there are tables", len(before) > 10)

	wantText(t, "the refusal", refusedStart(t, s.flags...), "99999", "newer Assent", "Nothing was changed")
	wantList(t, "the tables", everyRow(), before...)
}

func TestServeSideBySideOnOneDatabase(t *testing.T) {
	t.Parallel()
	url := startDatabase(t).URL()
	first := startServer(t, "--database-url", url)
	second := startServer(t, "--database-url", url, "--base-url", first.url)
	p := first.newProject(t)
	held := p.ci.request(p.tested(promising("totals")), production).held(reason.ApprovalRequired)
	_, err := os.Stat(first.dataDir)
	wantTrue(t, "no data folder is made", errors.Is(err, fs.ErrNotExist))

	atFirst := p.reviewer.signIn()
	atSecond := &visitor{t: t, server: second, client: atFirst.client}
	page := p.path("transitions", held.ID)
	approval := atFirst.open(page).form("/reviews")
	atSecond.post(approval.action, approval.fields).answers(http.StatusSeeOther)
	p.reload(held).admitted()

	kept := atFirst.client.Jar.Cookies(atFirst.open(page).answers(http.StatusOK).url)
	signedOut := atSecond.open(page).answers(http.StatusOK).form("/auth/logout").submit().answers(http.StatusSeeOther)
	atFirst.client.Jar.SetCookies(signedOut.url.JoinPath("../.."), kept)
	atFirst.open(page).answers(http.StatusFound)
}

func TestServeGivesNoVerdictWhileItsDatabaseIsDown(t *testing.T) {
	t.Parallel()
	dir := newDataDir(t)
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

func TestServeLimitsEachIdentitysRate(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--rate-limit", "2")
	busy, calm := s.person(t, authtest.Claims{Subject: "busy"}), s.person(t, authtest.Claims{Subject: "calm"})
	last := get[api.Me](busy, "/me")
	last.ok()
	for sent := 1; last.succeeded() && sent < 12; sent++ {
		last = get[api.Me](busy, "/me")
	}
	last.refused(problem.RateLimited)
	wait, err := strconv.Atoi(last.header.Get("Retry-After"))
	wantTrue(t, "Retry-After is a number of seconds", err == nil && wait > 0)
	get[api.Me](calm, "/me").ok()
}

// Any read would settle the transition, so only SQL may watch it.
func TestServeAdmitsInTheBackground(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--no-jobs").newProject(t)
	anyHeld := func(conn *pgx.Conn) bool {
		return slices.Contains(columnOf[record.Status](t, conn, "SELECT status FROM transition_status"), record.Held)
	}
	first := p.built(promising("totals"))
	p.ci.request(first, staging).held(reason.EvidenceMissing)
	p.passed(first, "totals")
	wantTrue(t, "without jobs, evidence alone admits nothing", anyHeld(p.server.sql(t)))

	p.server.flags = slices.DeleteFunc(p.server.flags, func(flag string) bool { return flag == "--no-jobs" })
	p.server.restart(t)
	conn := p.server.sql(t)
	eventually(t, "the job that waited has run", func() bool { return !anyHeld(conn) })

	second := p.submit(orders)
	p.ci.request(second, staging).held(reason.EvidenceMissing)
	eventually(t, "the jobs are idle", func() bool {
		return len(columnOf[int](t, conn, "SELECT id FROM river_job WHERE finalized_at IS NULL")) == 0
	})
	p.passed(second, "totals")
	eventually(t, "the evidence's job has run", func() bool { return !anyHeld(conn) })
	wantList(t, "the transitions", columnOf[record.Status](t, conn, "SELECT status FROM transition_status"), record.Admitted, record.Admitted)
	wantItems(t, "the releases", columnOf[string](t, conn, "SELECT status FROM release_status"), "superseded", "active")
}

func TestServeDescribesExactlyItsRoutes(t *testing.T) {
	t.Parallel()
	served := openAPIReply(t)
	doc := served.ok()
	var described []string
	for path, operations := range doc.Paths {
		for method := range operations {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	wantItems(t, "the document's routes", described, pluck(handlers.Routes(nil), func(r handlers.Route) string { return r.Method + " " + api.Prefix + r.Path })...)

	refs := regexp.MustCompile(`"\$ref":\s*"([^"]*)"`).FindAllSubmatch(served.body, -1)
	wantTrue(t, "the document has references", len(refs) > len(described))
	for _, ref := range refs {
		wantTrue(t, string(ref[1])+" resolves", doc.resolve(string(ref[1])) != nil)
	}

	inbox := doc.Paths[api.Prefix+"/inbox"]["get"].Responses["200"].Content["application/json"].Schema
	wantItems(t, "the faults of a broken inbox", doc.faults("inbox", inbox, []byte(`{"items": null, "waiting": [], "projects": []}`)),
		"inbox lacks next", "inbox.items is null, not a list")
}

func TestServeFailsWhenItsPostgreSQLStops(t *testing.T) {
	t.Parallel()
	dir := newDataDir(t)
	serve := assentCommand("serve", "--listen", "127.0.0.1:0", "--data-dir", dir)
	var said strings.Builder
	serve.Stderr = &said
	ready, err := serve.StdoutPipe()
	noError(t, err)
	noError(t, serve.Start())
	_, err = ready.Read(make([]byte, 1))
	noError(t, err)

	pidFile, err := os.ReadFile(filepath.Join(dir, "postgres", "postmaster.pid"))
	noError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(pidFile))[0])
	noError(t, err)
	postgres, err := os.FindProcess(pid)
	noError(t, err)
	noError(t, postgres.Signal(os.Interrupt))
	wantTrue(t, "the exit code is not 0", exitCodeOf(serve.Wait()) > 0)
	wantText(t, "its last words", said.String(), "PostgreSQL stopped")
}
