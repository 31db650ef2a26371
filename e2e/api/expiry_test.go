package api_test

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"assent/db"
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/audit/bundle"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

const thirtyDays = 30 * 24 * 60 * 60

func ageFile(t *testing.T, conn *pgx.Conn, e api.Evidence, days int) {
	t.Helper()
	Execute(t, conn, "UPDATE evidence_chunks SET uploaded_at = now() - $2 * interval '1 day' WHERE digest = $1", e.Digest, days)
}

// runExpiry has the server's own job run now, and waits for it.
func runExpiry(t *testing.T, conn *pgx.Conn) {
	t.Helper()
	Execute(t, conn, "INSERT INTO river_job (kind, args, max_attempts) VALUES ('expire', '{}', 1)")
	Eventually(t, "the job has run", func() bool {
		return len(ColumnOf[int64](t, conn, "SELECT id FROM river_job WHERE kind = 'expire' AND state <> 'completed'")) == 0
	})
}

func TestExpiry(t *testing.T) {
	t.Parallel()
	s := StartServer(t, "--keep-files", "30d", AllowLoopback)
	conn := s.SQL(t)
	t.Run("takes the file and leaves all else", func(t *testing.T) { expiryTakesOnlyTheFile(t, s.NewProject(t), conn) })
	t.Run("never halves a file that is being uploaded", func(t *testing.T) { expiryRacesAnUpload(t, s.NewProject(t), conn) })
	t.Run("prunes the delivery log", func(t *testing.T) {
		p := s.NewProject(t)
		stopped := p.AddChannel(record.Webhook, StartReceiver(t, http.StatusGone))
		Execute(t, conn, "DELETE FROM channel_secrets WHERE channel = $1", stopped.ID)
		Execute(t, conn, `INSERT INTO deliveries (id, project, key, recipient, reminder, medium, name, message, status, gone, at)
			SELECT name || n, 'log', name || n, recipient, false, medium, name, '{}', status, gone, now() - days * interval '1 day'
			FROM (VALUES ('old', 'a', 'email', 'sent', false, 91, 1001), ('recent', 'a', 'email', 'sent', false, 89, 1),
				('lost', 'a', 'email', 'pending', false, 91, 1), ('bounced', 'a', 'email', 'failed', true, 91, 1),
				('before the stop', $1, 'webhook', 'sent', false, 92, 1), ('the stop', $1, 'webhook', 'failed', true, 91, 1))
			AS v (name, recipient, medium, status, gone, days, copies), generate_series(1, copies) n`, stopped.ID)
		runExpiry(t, conn)
		WantItems(t, "what is left", ColumnOf[string](t, conn, "SELECT name FROM deliveries WHERE project = 'log'"), "recent", "the stop")
	})
}

func TestFilesAreKeptUnlessTheOperatorSaysOtherwise(t *testing.T) {
	p := ParallelProject(t)
	conn, e := p.Server.SQL(t), p.CI.Upload(p.Built(Promising("totals")), Passing("totals", p.Key)).OK()
	ageFile(t, conn, e, 10000)
	runExpiry(t, conn)
	p.CI.Download(e).Require(http.StatusOK)
}

func expiryTakesOnlyTheFile(t *testing.T, p *Project, conn *pgx.Conn) {
	bad, good, report := p.Built(Promising("totals")), p.Submit(Orders), InChunks(Failing("totals"))
	failure, pass := p.CI.Upload(bad, report).OK(), p.CI.Upload(good, Passing("totals")).OK()
	again := Passing("totals", "renewed")
	young, renewed := p.CI.Upload(good, Passing("totals", "young")).OK(), p.CI.Upload(good, again).OK()
	for _, e := range []api.Evidence{failure, pass, renewed} {
		ageFile(t, conn, e, 31)
	}
	ageFile(t, conn, young, 29)
	p.CI.Upload(good, again).OK()
	runExpiry(t, conn)

	WantItems(t, "the files that are left", ColumnOf[string](t, conn, "SELECT digest FROM evidence_chunks"), young.Digest, renewed.Digest)
	WantText(t, "the refusal", p.CI.Download(failure).Refused(problem.Gone).Detail, "expired")
	browser := p.Reviewer.SignIn()
	WantText(t, "an old link", browser.Open(failure.FileURL).Answers(http.StatusGone).Text(), "expired")
	WantText(t, "the page", browser.Open(failure.URL).Text(), "The original file has expired", "got 3, want 4")
	now := Get[api.Evidence](p.CI, "/evidence/"+failure.ID).OK()
	WantTrue(t, "the API says so, and offers no file", now.FileExpired && now.FileURL == "" && now.Digest == failure.Digest)
	WantEqual(t, "the results", now.Results, failure.Results)
	p.Gate(bad, Staging).Rejected(reason.EvidenceViolated)
	p.Ship(good)

	term, export := NewTerminal(t, "audit"), p.Audited("?files=true")
	term.Write("shop.jsonl", string(export.Data))
	WantText(t, "the audit", term.Run(0, "assent verify shop.jsonl --key "+Quoted(export.Trust.Key)), "Checked 2 evidence files", "2 evidence files that had expired")

	other := p.Server.NewProject(t)
	WantText(t, "the import's warnings", strings.Join(other.CI.Imports(p.ImportFile("files=true")).OK().Warnings, " "), "expired there")
	arrived := TheOnly(t, other.EvidenceOn(other.Arrived(bad)))
	WantTrue(t, "the failure arrives without its file", arrived.FileURL == "" && arrived.Results[0].Failed == 1)
	other.WantVerified()

	WantTrue(t, "posting it again brings it back", !p.CI.Upload(bad, report).OK().FileExpired && bytes.Equal(p.CI.Download(failure).Body, report))
	export = p.Audited("?files=true")
	found, err := bundle.Verify(bytes.NewReader(export.Data), export.Trust)
	NoError(t, err)
	WantList(t, "the files that are in the export, and not", []int{found.Files, found.Expired}, 3, 1)
}

func expiryRacesAnUpload(t *testing.T, p *Project, conn *pgx.Conn) {
	c, report := p.Built(Promising("totals")), InChunks(Passing("totals"))
	e, rival := p.CI.Upload(c, report).OK(), p.Server.SQL(t)
	// The upload stalls at what the rival's transaction holds, and then both go on.
	race := func(hold func(*db.Queries), meanwhile func()) {
		ageFile(t, conn, e, 31)
		tx, err := rival.Begin(t.Context())
		NoError(t, err)
		hold(db.New(tx))
		Together(func() { WantTrue(t, "the upload succeeds", p.CI.Upload(c, report).Succeeded()) }, func() {
			defer func() { NoError(t, tx.Commit(context.Background())) }()
			Eventually(t, "the upload waits", func() bool {
				return len(ColumnOf[int](t, conn, "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")) > 0
			})
			meanwhile()
		})
		WantTrue(t, "the file is whole", bytes.Equal(p.CI.Download(e).Body, report))
	}
	expire := func(q *db.Queries) {
		_, err := q.ExpireFiles(t.Context(), thirtyDays, 10)
		NoError(t, err)
	}
	race(expire, func() {})
	ageFile(t, conn, e, 1)
	p.CI.Upload(c, report).OK()
	WantList(t, "the chunks that posting it again writes", ColumnOf[int](t, conn, "SELECT number FROM evidence_chunks WHERE uploaded_at > now() - interval '1 hour' AND digest = '"+e.Digest+"'"), 0)
	race(func(q *db.Queries) { NoError(t, q.LockExclusive(t.Context(), "project "+p.Key)) }, func() { expire(db.New(conn)) })
}
