package server_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"assent/db"
	. "assent/e2e/harness"
	"assent/handlers"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// In each case one server has just answered, and so remembers the facts that the other then changes.
func TestNoServerAnswersFromWhatItRemembers(t *testing.T) {
	t.Parallel()
	databaseURL := NewDatabase(t)
	writer, reader := ServeInProcess(t, databaseURL, func(*pgx.ConnConfig) {}), ServeInProcess(t, databaseURL, func(*pgx.ConnConfig) {})
	conn := ConnectTo(t, databaseURL)
	atReader := func(c *Caller) *Caller {
		moved := *c
		moved.Server = reader
		return &moved
	}
	warm := func(t *testing.T) (*Project, api.Candidate, func() GateReply) {
		p := writer.NewProject(t)
		c := p.Tested(Promising("totals"))
		ask := func() GateReply { return atReader(p.CI).Gate(c, Staging) }
		for range 3 { // by then it sends its queries ahead
			ask().Admitted()
		}
		return p, c, ask
	}

	t.Run("a failure", func(t *testing.T) {
		p, c, ask := warm(t)
		p.CI.Upload(c, Failing("totals")).OK()
		ask().Held(reason.EvidenceConflict)
		atReader(p.CI).Request(c, Staging).Held(reason.EvidenceConflict)
	})
	t.Run("a policy", func(t *testing.T) {
		p, _, ask := warm(t)
		p.SetPolicy("environments: {staging: {min_grade: self_reported, approvals: 1}}")
		ask().Held(reason.ApprovalRequired)
	})
	t.Run("a newer version", func(t *testing.T) {
		p, _, ask := warm(t)
		p.Agree(Orders, Promising("totals", "dates"))
		ask().Held(reason.ContractSuperseded)
	})
	t.Run("a promise that another release made", func(t *testing.T) {
		p, _, ask := warm(t)
		p.Agree("basics", Promising("basics"))
		other := p.Passed(p.Submit("basics"), "basics")
		ask().Admitted()
		p.CI.Request(other, Staging).Admitted()
		ask().Held(reason.EvidenceMissing)
	})
	t.Run("a promise that is due, since a held release can reuse new evidence", func(t *testing.T) {
		p := writer.NewProject(t)
		p.Agree("basics", Promising("basics"))
		source, c := p.Having(p.Built(InFolders("totals")), "totals=1"), p.Passed(p.Submit("basics"), "basics")
		p.CI.Request(p.Having(p.Submit(Orders), "totals=1"), Staging).Held(reason.EvidenceMissing)
		atReader(p.CI).Gate(c, Staging).Admitted()
		p.Passed(source, "totals")
		atReader(p.CI).Gate(c, Staging).Held(reason.EvidenceMissing, reason.ReportMissing)
	})
	t.Run("evidence on another revision, which a query that was sent ahead finds", func(t *testing.T) {
		p := writer.NewProject(t)
		source := p.Having(p.Built(InFolders("totals")), "totals=1")
		c := p.Having(p.Submit(Orders), "totals=1")
		for range 3 {
			atReader(p.CI).Gate(c, Staging).Held(reason.EvidenceMissing)
		}
		p.Passed(source, "totals")
		for range 3 {
			atReader(p.CI).Gate(c, Staging).Admitted()
		}
		p.CI.Upload(source, Failing("totals")).OK()
		atReader(p.CI).Gate(c, Staging).Held(reason.EvidenceMissing)
	})
	t.Run("a question about the revision", func(t *testing.T) {
		p, c, ask := warm(t)
		p.Agree("basics", Promising("basics"))
		ask().Admitted()
		question := YesOrNo("basics")
		question.Revision = c.Revision
		p.Agent.Ask("basics", question).OK()
		ask().Held(reason.QuestionOpen)
	})
	t.Run("a revoked grant and token", func(t *testing.T) {
		p, c, ask := warm(t)
		person := p.Member("tester", access.Verifier)
		atReader(person).Upload(c, Passing("totals")).OK()
		p.Revoke(person)
		p.Revoke(p.CI)
		atReader(person).Upload(c, Passing("totals")).Refused(problem.NotFound)
		ask().Refused(problem.Unauthenticated)
	})
	t.Run("a revoked token, on every route", func(t *testing.T) {
		p := writer.NewProject(t)
		c := p.Built(Promising("totals"))
		for _, route := range handlers.Routes(nil) {
			path, inProject := strings.CutPrefix(route.Path, "/projects/{project}")
			token := p.Machine(api.NewToken{Name: "ended", Roles: []access.Role{access.Viewer}})
			Get[api.Candidate](atReader(token), "/candidates/"+c.ID).OK()
			p.Revoke(token)
			call := atReader(token)
			if !inProject {
				call = call.AtRoot()
			}
			ended := call.LoadCall(route.Method, strings.NewReplacer("{id}", c.ID, "{key}", Orders).Replace(path), []byte("{}"))
			ended.Status = http.StatusUnauthorized
			NoError(t, ended.Send())
		}
		WantList(t, "the refusals that were recorded", ColumnOf[string](t, conn, "SELECT record_id FROM ledger WHERE kind = 'refusal' AND project = '"+p.Key+"'"))
	})
	t.Run("a token that a database lacks since it was put back", func(t *testing.T) {
		p, _, ask := warm(t)
		Execute(t, conn, "SET session_replication_role = replica; DELETE FROM tokens WHERE project = '"+p.Key+"'")
		ask().Refused(problem.Unauthenticated)
	})
	t.Run("a database that was put back, and gives the same ids to other entries", func(t *testing.T) {
		p := writer.NewProject(t)
		c := p.Built(Promising("totals"))
		last := TheOnly(t, ColumnOf[string](t, conn, "SELECT max(id)::text FROM ledger"))
		putBack := func() {
			Execute(t, conn, "SET session_replication_role = replica; SELECT setval('ledger_id_seq', "+last+"); DELETE FROM ledger WHERE id > "+last+
				"; DELETE FROM readings WHERE entry > "+last+"; DELETE FROM evidence WHERE entry > "+last+"; DELETE FROM pending_entries WHERE entry > "+last)
		}
		putBack()
		atReader(p.CI).Gate(p.Passed(c, "totals"), Staging).Admitted()
		putBack()
		p.CI.Upload(c, Passing("something else")).OK()
		p.CI.Upload(c, Failing("totals")).OK()
		atReader(p.CI).Gate(c, Staging).Rejected(reason.EvidenceViolated)
	})

	t.Run("a statement that was left for later fails the whole transaction", func(t *testing.T) {
		pool, err := OpenDatabase(t.Context(), databaseURL)
		NoError(t, err)
		defer pool.Close()
		for name, then := range map[string]func(*db.Tx) error{
			"at the commit": func(*db.Tx) error { return nil },
			"at a query":    func(tx *db.Tx) error { _, err := db.New(tx).Now(t.Context()); return err },
			"if its error is dropped": func(tx *db.Tx) error {
				_, _ = db.New(tx).GetProjectHeads(t.Context(), nil)
				return nil
			},
		} {
			err := db.In(t.Context(), pool, db.Writing, func(tx *db.Tx) error {
				return errors.Join(tx.Queue().SetActingName(t.Context(), "undone", "", ""), tx.Queue().InsertClaims(t.Context(), 0),
					tx.Queue().InsertTransitionStatus(t.Context(), "no such transition", "undone", ""), then(tx))
			})
			WantTrue(t, name+": it fails", err != nil)
			WantList(t, name+": what is stored", ColumnOf[string](t, conn, "SELECT project FROM acting_names WHERE project = 'undone'"))
		}
	})
}
