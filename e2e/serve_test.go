package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"assent/internal/api"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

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

func TestServeRefusesAFolderInUse(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	wantText(t, "the refusal", refusedStart(t, "--listen", "127.0.0.1:0", "--data-dir", s.dataDir), s.dataDir, "in use", "--data-dir")
	wantTrue(t, "the first server goes on", s.ready())
}

func TestServeRefusesANewerSchemaAndChangesNothing(t *testing.T) {
	wantSchemaRefused(t, 99999, "newer Assent")
}

func TestServeRefusesASchemaBelowTheBaselineAndChangesNothing(t *testing.T) {
	wantSchemaRefused(t, 22, "Start Assent 1.0.0")
}

func wantSchemaRefused(t *testing.T, version int, advice string) {
	t.Parallel()
	s := startServer(t)
	s.newProject(t)
	execute(t, s.sql(t), "DELETE FROM goose_db_version WHERE version_id > $1", version)
	execute(t, s.sql(t), "INSERT INTO goose_db_version (version_id, is_applied) VALUES ($1, true)", version)
	s.stop(t)
	everyRow := func() []string {
		postgres := startDatabaseIn(t, s.dataDir)
		defer func() { noError(t, postgres.Stop()) }()
		return columnOf[string](t, s.sql(t), `SELECT tablename || ' ' || md5(table_to_xml_and_xmlschema(quote_ident(tablename)::regclass, true, false, '')::text)
			FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`)
	}
	before := everyRow()
	wantTrue(t, "there are tables", len(before) > 10)

	wantText(t, "the refusal", refusedStart(t, s.flags...), fmt.Sprint("schema version ", version), advice, "Nothing was changed")
	wantList(t, "the tables", everyRow(), before...)
}

func TestServeSideBySideOnOneDatabase(t *testing.T) {
	t.Parallel()
	url := startMigratedDatabase(t).URL()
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
