package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/audit/bundle"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

const thirtyDays = 30 * 24 * 60 * 60

func ageFile(t *testing.T, conn *pgx.Conn, e api.Evidence, days int) {
	t.Helper()
	execute(t, conn, "UPDATE evidence_chunks SET uploaded_at = now() - $2 * interval '1 day' WHERE digest = $1", e.Digest, days)
}

// runExpiry has the server's own job run now, and waits for it.
func runExpiry(t *testing.T, conn *pgx.Conn) {
	t.Helper()
	execute(t, conn, "INSERT INTO river_job (kind, args, max_attempts) VALUES ('expire', '{}', 1)")
	eventually(t, "the job has run", func() bool {
		return len(columnOf[int64](t, conn, "SELECT id FROM river_job WHERE kind = 'expire' AND state <> 'completed'")) == 0
	})
}

// inChunks makes a report take three.
func inChunks(report []byte) []byte { return append(report, strings.Repeat(" ", 2<<20)...) }

func (c *caller) download(e api.Evidence) reply[json.RawMessage] {
	return get[json.RawMessage](c, "/evidence/"+e.ID+"/file")
}

func TestExpiry(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--keep-files", "30d", allowLoopback)
	conn := s.sql(t)
	t.Run("takes the file and leaves all else", func(t *testing.T) { expiryTakesOnlyTheFile(t, s.newProject(t), conn) })
	t.Run("never halves a file that is being uploaded", func(t *testing.T) { expiryRacesAnUpload(t, s.newProject(t), conn) })
	t.Run("prunes the delivery log", func(t *testing.T) {
		p := s.newProject(t)
		stopped := p.addChannel(record.Webhook, startReceiver(t, http.StatusGone))
		execute(t, conn, "DELETE FROM channel_secrets WHERE channel = $1", stopped.ID)
		execute(t, conn, `INSERT INTO deliveries (id, project, key, recipient, reminder, medium, name, message, status, at)
			SELECT name || n, 'log', name || n, recipient, false, 'email', name, '{}', status, now() - days * interval '1 day'
			FROM (VALUES ('old', 'a', 'sent', 91, 1001), ('recent', 'a', 'sent', 89, 1), ('pending', 'a', 'pending', 91, 1), ('stopped', $1, 'failed', 91, 1))
			AS v (name, recipient, status, days, copies), generate_series(1, copies) n`, stopped.ID)
		runExpiry(t, conn)
		wantItems(t, "what is left", columnOf[string](t, conn, "SELECT name FROM deliveries WHERE project = 'log'"), "recent", "pending", "stopped")
	})
}

func TestFilesAreKeptUnlessTheOperatorSaysOtherwise(t *testing.T) {
	p := parallelProject(t)
	conn, e := p.server.sql(t), p.ci.upload(p.built(promising("totals")), passing("totals", p.key)).ok()
	ageFile(t, conn, e, 10000)
	runExpiry(t, conn)
	p.ci.download(e).require(http.StatusOK)
}

func expiryTakesOnlyTheFile(t *testing.T, p *project, conn *pgx.Conn) {
	bad, good, report := p.built(promising("totals")), p.submit(orders), inChunks(failing("totals"))
	failure, pass := p.ci.upload(bad, report).ok(), p.ci.upload(good, passing("totals")).ok()
	again := passing("totals", "renewed")
	young, renewed := p.ci.upload(good, passing("totals", "young")).ok(), p.ci.upload(good, again).ok()
	for _, e := range []api.Evidence{failure, pass, renewed} {
		ageFile(t, conn, e, 31)
	}
	ageFile(t, conn, young, 29)
	p.ci.upload(good, again).ok()
	runExpiry(t, conn)

	wantItems(t, "the files that are left", columnOf[string](t, conn, "SELECT digest FROM evidence_chunks"), young.Digest, renewed.Digest)
	wantText(t, "the refusal", p.ci.download(failure).refused(problem.Gone).Detail, "expired")
	browser := p.reviewer.signIn()
	wantText(t, "an old link", browser.open(failure.FileURL).answers(http.StatusGone).text(), "expired")
	wantText(t, "the page", browser.open(failure.URL).text(), "The original file has expired", "got 3, want 4")
	now := get[api.Evidence](p.ci, "/evidence/"+failure.ID).ok()
	wantTrue(t, "the API says so, and offers no file", now.FileExpired && now.FileURL == "" && now.Digest == failure.Digest)
	wantEqual(t, "the results", now.Results, failure.Results)
	p.gate(bad, staging).rejected(reason.EvidenceViolated)
	p.ship(good)

	term, export := newTerminal(t, "audit"), p.audited("?files=true")
	term.write("shop.jsonl", string(export.data))
	wantText(t, "the audit", term.run(0, "assent verify shop.jsonl --key "+quoted(export.trust.Key)), "Checked 2 evidence files", "2 evidence files that had expired")

	other := p.server.newProject(t)
	wantText(t, "the import's warnings", strings.Join(other.ci.imports(p.parcel("files=true")).ok().Warnings, " "), "expired there")
	arrived := theOnly(t, other.evidenceOn(other.arrived(bad)))
	wantTrue(t, "the failure arrives without its file", arrived.FileURL == "" && arrived.Results[0].Failed == 1)
	other.wantVerified()

	wantTrue(t, "posting it again brings it back", !p.ci.upload(bad, report).ok().FileExpired && bytes.Equal(p.ci.download(failure).body, report))
	export = p.audited("?files=true")
	found, err := bundle.Verify(bytes.NewReader(export.data), export.trust)
	noError(t, err)
	wantList(t, "the files that are in the export, and not", []int{found.Files, found.Expired}, 3, 1)
}

func expiryRacesAnUpload(t *testing.T, p *project, conn *pgx.Conn) {
	c, report := p.built(promising("totals")), inChunks(passing("totals"))
	e, rival := p.ci.upload(c, report).ok(), p.server.sql(t)
	// The upload stalls at what the rival's transaction holds, and then both go on.
	race := func(hold func(*db.Queries), meanwhile func()) {
		ageFile(t, conn, e, 31)
		tx, err := rival.Begin(t.Context())
		noError(t, err)
		hold(db.New(tx))
		together(func() { wantTrue(t, "the upload succeeds", p.ci.upload(c, report).succeeded()) }, func() {
			defer func() { noError(t, tx.Commit(context.Background())) }()
			eventually(t, "the upload waits", func() bool { return len(columnOf[int](t, conn, "SELECT pid FROM pg_locks WHERE NOT granted")) > 0 })
			meanwhile()
		})
		wantTrue(t, "the file is whole", bytes.Equal(p.ci.download(e).body, report))
	}
	expire := func(q *db.Queries) {
		_, err := q.ExpireFiles(t.Context(), thirtyDays, 10)
		noError(t, err)
	}
	race(expire, func() {})
	ageFile(t, conn, e, 1)
	p.ci.upload(c, report).ok()
	wantList(t, "the chunks that posting it again writes", columnOf[int](t, conn, "SELECT number FROM evidence_chunks WHERE uploaded_at > now() - interval '1 hour' AND digest = '"+e.Digest+"'"), 0)
	race(func(q *db.Queries) { noError(t, q.LockExclusive(t.Context(), "project "+p.key)) }, func() { expire(db.New(conn)) })
}
