package server_test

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

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// The test holds the port, so a server that tried to bind it first would fail in other words.
func TestServeKeepsTheBuiltinProviderOnLoopback(t *testing.T) {
	t.Parallel()
	held, err := net.Listen("tcp", "127.0.0.1:0")
	NoError(t, err)
	defer func() { NoError(t, held.Close()) }()
	port, dir := strings.TrimPrefix(held.Addr().String(), "127.0.0.1"), NewDataDir(t)

	WantText(t, "with no way to sign in", NewTerminal(t, "plain").Run(1, "assent serve --listen 127.0.0.1"+port+" --data-dir "+dir), "--local", "--oidc-issuer")
	for _, host := range []string{"", "0.0.0.0", "[::]"} {
		WantText(t, "the refusal", RefusedStart(t, "--listen", host+port, "--data-dir", dir), "only on loopback", "--oidc-issuer")
	}
	WantText(t, "the refusal on loopback", RefusedStart(t, "--listen", "127.0.0.1"+port, "--data-dir", dir), "cannot listen", "--listen")
	_, err = os.Stat(dir)
	WantTrue(t, "no data folder is made", errors.Is(err, fs.ErrNotExist))
}

func TestServeTakesItsFlagsFromVariables(t *testing.T) {
	t.Parallel()
	help, err := AssentCommand("serve", "--help").Output()
	NoError(t, err)
	flags := regexp.MustCompile(`(?m)^ {2,6}--([a-z-]+)`).FindAllStringSubmatch(string(help), -1)
	WantTrue(t, "the help lists the flags", len(flags) > 10)
	for _, flag := range flags {
		WantText(t, "the help", string(help), "$ASSENT_"+strings.ToUpper(strings.ReplaceAll(flag[1], "-", "_")))
	}

	address, err := UnusedAddress()
	NoError(t, err)
	s := &Server{URL: "http://" + address, DataDir: NewDataDir(t), Provider: Shared.Provider}
	base := strings.Replace(s.URL, "127.0.0.1", "localhost", 1)
	command := AssentCommand("serve", "--rate-limit", "700")
	command.Stderr = t.Output()
	command.Env = append(command.Env, "ASSENT_LISTEN="+address, "ASSENT_BASE_URL="+base, "ASSENT_DATA_DIR="+s.DataDir,
		"ASSENT_OIDC_ISSUER="+s.Provider.Issuer, "ASSENT_OIDC_CLIENT_ID="+s.Provider.ClientID, "ASSENT_OIDC_CLIENT_SECRET="+s.Provider.ClientSecret,
		"ASSENT_OIDC_TRUST_EMAIL=true", "ASSENT_ADMIN=first@example.test,second@example.test", "ASSENT_RATE_LIMIT=900")
	NoError(t, command.Start())
	t.Cleanup(func() { NoError(t, errors.Join(command.Process.Signal(syscall.SIGTERM), command.Wait())) })
	Eventually(t, "the server is ready", s.Ready)

	unverified := s.Person(t, authtest.Claims{Subject: "second", Email: "second@example.test"})
	made := Post[api.Project](unverified, "/projects", api.NewProject{Key: "shop"})
	WantEqual(t, "the project's address", made.OK().URL, base+"/projects/shop")
	WantEqual(t, "the limit, where the flag outranks the variable", made.Header.Get("X-RateLimit-Limit"), "700")
	WantList(t, "the projects in the data folder", ColumnOf[int](t, s.SQL(t), "SELECT count(*) FROM projects"), 1)
}

func TestServeRefusesAFolderInUse(t *testing.T) {
	t.Parallel()
	s := StartPrivateServer(t)
	WantText(t, "the refusal", RefusedStart(t, "--listen", "127.0.0.1:0", "--data-dir", s.DataDir), s.DataDir, "in use", "--data-dir")
	WantTrue(t, "the first server goes on", s.Ready())
}

func TestServeRefusesANewerSchemaAndChangesNothing(t *testing.T) {
	wantSchemaRefused(t, 99999, "newer Assent")
}

func TestServeRefusesASchemaBelowTheBaselineAndChangesNothing(t *testing.T) {
	wantSchemaRefused(t, 22, "Start Assent 1.0.0")
}

func wantSchemaRefused(t *testing.T, version int, advice string) {
	t.Parallel()
	s := StartServer(t)
	s.NewProject(t)
	Execute(t, s.SQL(t), "DELETE FROM goose_db_version WHERE version_id > $1", version)
	Execute(t, s.SQL(t), "INSERT INTO goose_db_version (version_id, is_applied) VALUES ($1, true)", version)
	s.Stop(t)
	everyRow := func() []string {
		return ColumnOf[string](t, s.SQL(t), `SELECT tablename || ' ' || md5(table_to_xml_and_xmlschema(quote_ident(tablename)::regclass, true, false, '')::text)
			FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`)
	}
	before := everyRow()
	WantTrue(t, "there are tables", len(before) > 10)

	WantText(t, "the refusal", RefusedStart(t, s.Flags...), fmt.Sprint("schema version ", version), advice, "Nothing was changed")
	WantList(t, "the tables", everyRow(), before...)
}

func TestServeSideBySideOnOneDatabase(t *testing.T) {
	t.Parallel()
	url := NewDatabase(t)
	first := StartServer(t, "--database-url", url)
	second := StartServer(t, "--database-url", url, "--base-url", first.URL)
	p := first.NewProject(t)
	held := p.CI.Request(p.Tested(Promising("totals")), Production).Held(reason.ApprovalRequired)
	_, err := os.Stat(first.DataDir)
	WantTrue(t, "no data folder is made", errors.Is(err, fs.ErrNotExist))

	atFirst := p.Reviewer.SignIn()
	atSecond := &Visitor{T: t, Server: second, Client: atFirst.Client}
	page := p.Path("transitions", held.ID)
	approval := atFirst.Open(page).Form("/reviews")
	atSecond.Post(approval.Action, approval.Fields).Answers(http.StatusSeeOther)
	p.Reload(held).Admitted()

	kept := atFirst.Client.Jar.Cookies(atFirst.Open(page).Answers(http.StatusOK).URL)
	signedOut := atSecond.Open(page).Answers(http.StatusOK).Form("/auth/logout").Submit().Answers(http.StatusSeeOther)
	atFirst.Client.Jar.SetCookies(signedOut.URL.JoinPath("../.."), kept)
	atFirst.Open(page).Answers(http.StatusFound)
}

// Any read would settle the transition, so only SQL may watch it.
func TestServeAdmitsInTheBackground(t *testing.T) {
	t.Parallel()
	p := StartServer(t, "--no-jobs").NewProject(t)
	anyHeld := func(conn *pgx.Conn) bool {
		return slices.Contains(ColumnOf[record.Status](t, conn, "SELECT status FROM transition_status"), record.Held)
	}
	first := p.Built(Promising("totals"))
	p.CI.Request(first, Staging).Held(reason.EvidenceMissing)
	p.Passed(first, "totals")
	WantTrue(t, "without jobs, evidence alone admits nothing", anyHeld(p.Server.SQL(t)))

	p.Server.Flags = slices.DeleteFunc(p.Server.Flags, func(flag string) bool { return flag == "--no-jobs" })
	p.Server.Restart(t)
	conn := p.Server.SQL(t)
	Eventually(t, "the job that waited has run", func() bool { return !anyHeld(conn) })

	second := p.Submit(Orders)
	p.CI.Request(second, Staging).Held(reason.EvidenceMissing)
	Eventually(t, "the jobs are idle", func() bool {
		return len(ColumnOf[int](t, conn, "SELECT id FROM river_job WHERE finalized_at IS NULL")) == 0
	})
	p.Passed(second, "totals")
	Eventually(t, "the evidence's job has run", func() bool { return !anyHeld(conn) })
	WantList(t, "the transitions", ColumnOf[record.Status](t, conn, "SELECT status FROM transition_status"), record.Admitted, record.Admitted)
	WantItems(t, "the releases", ColumnOf[string](t, conn, "SELECT status FROM release_status"), "superseded", "active")
}
