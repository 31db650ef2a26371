package api_test

import (
	"bytes"
	"encoding/json"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/problem"
	"assent/internal/model/record"
)

func TestAProblemsPictureTravelsExpiresAndIsErased(t *testing.T) {
	t.Parallel()
	s := StartServer(t, "--keep-files", "30d")
	p, conn := s.NewProject(t), s.SQL(t)
	first := p.Admin.ReadProblem(ProblemBy(p, p.Requester))
	picture := func(id string) Reply[json.RawMessage] {
		return Get[json.RawMessage](p.Admin, "/problems/"+id+"/picture")
	}
	exported := func() (kept []bool) {
		items, _ := p.Audited("?files=true").Items(t)
		for _, item := range items {
			if record.KindOf(item.Record) == "problem" {
				kept = append(kept, bytes.Equal(TheOnly(t, item.Attachments), PictureOf(90)))
			}
		}
		return kept
	}
	WantList(t, "the pictures in a bundle", exported(), true)

	ageFile(t, conn, api.Evidence{Digest: digest.OfBytes(PictureOf(90))}, 31)
	runExpiry(t, conn)
	picture(first.ID).Refused(problem.Gone)
	p.Requester.SignIn().Open(first.URL).Says("Its picture is no longer kept.")
	WantList(t, "once it has expired", exported(), false)

	second := p.Requester.ReportProblem("totals", "It is still wrong.").OK()
	p.Admin.Erase(second.Comment).OK()
	WantList(t, "the files that are left", ColumnOf[string](t, conn, "SELECT digest FROM evidence_chunks"))
	p.Requester.ReportProblem("totals", "Here it is again.").OK()
	picture(second.ID).Refused(problem.Gone)
	WantList(t, "once an erased one's bytes have come again", exported(), true, false, true)
}

// insertRepair stores a copy of an impact's one assessment that asks for a repair, and no problem, as release 1.0.0 did.
const insertRepair = `WITH e AS (
	INSERT INTO ledger (project, kind, record_id, topic, body)
	SELECT l.project, l.kind, l.record_id || 'x', l.topic,
		convert_to(replace(replace(convert_from(l.body, 'UTF8'), l.record_id, l.record_id || 'x'), '"retain"', '"repair"'), 'UTF8')
	FROM ledger l JOIN assessments a ON a.entry = l.id WHERE a.impact = $1 RETURNING project, id, body
), pending AS (INSERT INTO pending_entries SELECT project, id FROM e)
INSERT INTO assessments (entry, record) SELECT id, convert_from(body, 'UTF8')::jsonb FROM e`

func TestARepairFromBeforeTheUpgradeBecomesAProblemOnce(t *testing.T) {
	t.Parallel()
	s := StartServer(t)
	p, conn := s.NewProject(t), s.SQL(t)
	needsRepair := func(c api.Candidate) string {
		impact := p.CI.Raise(c, TraceOn("totals")).OK()
		p.Reviewer.Assess(impact, record.Retain).OK()
		Execute(t, conn, insertRepair, impact.ID)
		return impact.ID
	}
	problems := func() []api.ReportedProblem {
		s.Stop(t)
		s.Restart(t)
		return ListOf[api.ReportedProblem](p.Admin, "/contracts/"+Orders+"/problems")
	}
	needsRepair(p.Tested(Promising("totals")))
	live := p.Passed(p.Submit(Orders), "totals")
	p.Ship(live)
	unmended := needsRepair(live)

	opened := TheOnly(t, problems())
	WantList(t, "the problem", []string{opened.Impact, opened.Text, string(opened.Status)}, unmended, "I read the trace.", "open")
	p.Reviewer.CloseProblem(opened.ID, "It was mended by hand.").OK()
	WantEqual(t, "after another start", TheOnly(t, problems()).Status, api.ProblemClosed)
	p.WantReplayed()
}
