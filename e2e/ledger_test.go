package e2e

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// history returns the ledger, oldest first.
func (p *project) history() []api.Entry {
	p.t.Helper()
	entries := p.ledger()
	if entries[0].Kind != "project" {
		slices.Reverse(entries)
	}
	return entries
}

func entryKinds(entries []api.Entry) []string {
	return pluck(entries, func(e api.Entry) string { return e.Kind })
}

func TestLedgerHasAnEntryForEveryChange(t *testing.T) {
	p := parallelProject(t)
	onCall := p.member("on-call", access.Deployer)
	var (
		version  api.Contract
		question api.Question
		c        api.Candidate
		failure  api.Evidence
		asked    api.Transition
		guest    *caller
	)
	seen := p.history()
	for _, step := range []struct {
		kind, by string
		change   func()
	}{
		{"grant", "Admin", func() { guest = p.member("guest", access.Viewer) }},
		{"revocation", "Admin", func() { p.revoke(guest) }},
		{"token", "Admin", func() { guest = p.verifier(access.Deterministic) }},
		{"revocation", "Admin", func() { p.revoke(guest) }},
		{"policy", "Admin", func() { p.setProduction("approval_ttl: 3d") }},
		{"version", "agent", func() { version = p.propose(orders, promising("totals")) }},
		{"decline", "Requester", func() { p.requester.decline(version, "Too vague.").ok() }},
		{"question", "agent", func() { question = p.agent.ask(orders, yesOrNo()).ok() }},
		{"closure", "Requester", func() { p.requester.dismiss(question).ok(); question = p.agent.ask(orders, yesOrNo()).ok() }},
		{"answer", "Requester", func() { p.requester.answer(question, "no").ok() }},
		{"commitment", "Requester", func() { version = p.requester.accept(p.requester.contract(orders).ok()).ok() }},
		{"candidate", "agent", func() { c = p.submit(orders) }},
		{"strike", "Admin", func() { p.admin.strike(c, api.NewStrike{Author: p.email("owner"), Reason: "On leave."}).ok() }},
		{"evidence", "ci", func() { failure = p.ci.upload(c, failing("totals")).ok() }},
		{"classification", "Reviewer", func() { p.reviewer.classify(failure, record.TestDefect).ok() }},
		{"transition", "ci", func() { asked = p.ci.request(c, production).ok() }},
		{"review", "Reviewer", func() { p.reviewer.approve(asked).held(reason.EvidenceUnresolved) }},
		{"retraction", "Reviewer", func() { p.reviewer.retract(asked).ok() }},
		{"ending", "ci", func() { p.ci.cancel(asked).ok() }},
		{"override", "On-call", func() { asked = onCall.override(onCall.request(c, production).ok()).ok() }},
		{"deployment", "ci", func() { p.ci.deploy(asked.Release, api.Succeeded).ok() }},
		{"withdrawal", "ci", func() { p.ci.withdrawRelease(asked.Release).ok() }},
		{"resolution", "Reviewer", func() { p.reviewer.closeResidual(listOf[api.Residual](p.reviewer, "/residuals")[0]).ok() }},
		{"retirement", "Requester", func() { p.requester.retire(version).ok() }},
	} {
		step.change()
		now := p.history()
		wantEqual(t, "the earlier entries", now[:len(seen)], seen)
		if !slices.ContainsFunc(now[len(seen):], func(e api.Entry) bool { return e.Kind == step.kind && e.By.Name == step.by }) {
			t.Errorf("no %s by %s among the new entries %v", step.kind, step.by, entryKinds(now[len(seen):]))
		}
		seen = now
	}
	for _, derived := range []string{"decision", "release", "residual"} {
		wantTrue(t, "the ledger has a "+derived, slices.Contains(entryKinds(seen), derived))
	}
	last := seen[len(seen)-1]
	wantEqual(t, "an entry read by its id", get[api.Entry](p.reviewer, "/ledger/"+last.ID).ok(), last)
}

func TestLedgerRecordsARefusedAttemptAndNothingElseOfIt(t *testing.T) {
	p := parallelProject(t)
	version := p.propose(orders, promising("totals"))
	before := len(p.history())
	p.agent.accept(version).refused(problem.Forbidden)

	entry := theOnly(t, p.history()[before:])
	wantEqual(t, "the entry", [2]string{entry.Kind, entry.By.Name}, [2]string{"refusal", "agent"})
	p.storesNothing(func() { p.person("stranger").accept(version).refused(problem.NotFound) })
}

func TestLedgerAndDryRunShowTheTransitionsOwnReasons(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	asked := p.ci.request(c, production).held(reason.EvidenceMissing, reason.ApprovalRequired)

	var decision struct{ Reasons []reason.Reason }
	entry := theOnly(t, slices.DeleteFunc(p.history(), func(e api.Entry) bool { return e.Kind != "decision" }))
	noError(t, json.Unmarshal(entry.Record, &decision))
	wantEqual(t, "the ledger's reasons", decision.Reasons, asked.Reasons)
	wantEqual(t, "the dry run's reasons", p.gate(c, production).ok().Reasons, asked.Reasons)
	wantText(t, "the page", p.reviewer.signIn().open(asked.URL).answers(200).text(), asked.Reasons[0].Message, asked.Reasons[1].Message)
}

// tablesWith lists the tables in which some row holds the text, as it is or as bytes.
func tablesWith(t *testing.T, conn *pgx.Conn, text string) []string {
	t.Helper()
	rows, err := conn.Query(t.Context(), `SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname = 'public'`)
	noError(t, err)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	noError(t, err)
	return slices.DeleteFunc(tables, func(table string) bool {
		var found bool
		noError(t, conn.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM `+table+` r
			WHERE strpos(r::text, $1) > 0 OR strpos(r::text, encode(convert_to($1, 'UTF8'), 'hex')) > 0)`, text).Scan(&found))
		return !found
	})
}

func TestTokenSecretIsShownOnceAndStoredNowhere(t *testing.T) {
	p := parallelProject(t)
	wanted := api.NewToken{Name: "nightly-" + p.key, Roles: []access.Role{access.Viewer}}
	made := post[api.Token](p.admin.withKey("once"), "/tokens", wanted).answers(201)
	wantTrue(t, "the secret is long", len(made.Token) >= 26)

	for _, path := range []string{"/tokens", "/tokens/" + made.ID, "/ledger?limit=1000"} {
		shown := string(get[json.RawMessage](p.admin, path).ok())
		wantText(t, path, shown, wanted.Name)
		wantTrue(t, path+" hides the secret", !strings.Contains(shown, made.Token))
	}
	conn := p.server.sql(t)
	wantTrue(t, "the search finds what is stored", len(tablesWith(t, conn, wanted.Name)) > 0)
	wantList(t, "tables that hold the secret", tablesWith(t, conn, made.Token))
	wantTrue(t, "the log hides the secret", !strings.Contains(p.server.log(), made.Token))
}

func TestDatabaseRefusesToRewriteRecords(t *testing.T) {
	t.Parallel()
	p := startServer(t).newProject(t)
	p.ship(p.tested(promising("totals")))
	before, conn := p.history(), p.server.sql(t)
	rows, err := conn.Query(t.Context(), `SELECT table_name::text FROM information_schema.columns JOIN pg_tables ON tablename = table_name
		WHERE table_schema = 'public' AND (column_name = 'record' OR table_name = 'ledger' AND column_name = 'body')`)
	noError(t, err)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	noError(t, err)
	wantText(t, "the tables of records", strings.Join(tables, " "), "ledger", "commitments", "evidence", "reviews", "decisions")

	for _, table := range tables {
		column := "record"
		if table == "ledger" {
			column = "body"
		}
		for _, statement := range []string{"UPDATE " + table + " SET " + column + " = '{}'", "DELETE FROM " + table, "TRUNCATE " + table + " CASCADE"} {
			_, err := conn.Exec(t.Context(), statement)
			if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || !strings.Contains(refusal.Message, "append-only") {
				t.Errorf("%s: got %v, want it refused as append-only", statement, err)
			}
		}
	}
	wantEqual(t, "the ledger", p.history(), before)
}

func TestChangeWithoutItsLedgerEntryDoesNotHappen(t *testing.T) {
	t.Parallel()
	p := startServer(t, "--no-jobs").newProject(t)
	asked, conn := p.ci.request(p.tested(promising("totals")), production).ok(), p.server.sql(t)
	_, err := conn.Exec(t.Context(), `ALTER TABLE ledger ADD CONSTRAINT no_release CHECK (kind <> 'release')`)
	noError(t, err)
	p.storesNothing(func() { wantEqual(t, "the approval's status", p.reviewer.approve(asked).status/100, 5) })
	wantEqual(t, "reviews", len(p.reload(asked).held(reason.ApprovalRequired).Reviews), 0)

	_, err = conn.Exec(t.Context(), `ALTER TABLE ledger DROP CONSTRAINT no_release`)
	noError(t, err)
	p.reviewer.approve(asked).admitted()
}

func TestLedgerAndSessionsOutliveACrash(t *testing.T) {
	t.Parallel()
	p := startServer(t).newProject(t)
	_, asked := p.halfApproved()
	form := p.member("second", access.Reviewer).signIn().open(asked.URL).form("/reviews").set("decision", "approve")
	before := p.history()

	p.server.kill(t)
	p.server.restart(t)
	wantEqual(t, "the ledger", p.history(), before)
	form.submit().answers(303)
	p.reload(asked).admitted()
}
