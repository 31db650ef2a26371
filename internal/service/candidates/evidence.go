package candidates

import (
	"cmp"
	"context"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
	"assent/internal/service/flaky"
)

func openEvidence(ctx context.Context, tx *service.Tx, id string) (*facts.Revision, *record.Evidence, error) {
	upload, err := tx.Q.GetEvidence(ctx, tx.Key, id)
	if err != nil {
		return nil, nil, service.Found(err, "evidence", id)
	}
	if err := tx.LoadRevisions(ctx, upload.Revision); err != nil {
		return nil, nil, err
	}
	revision := tx.Revision(upload.Revision)
	return revision, record.Find(revision.Evidence, id), nil
}

// Evidence returns an upload, with its results.
func (o Ops) Evidence(ctx context.Context, caller service.Caller, in api.ByID) (api.Evidence, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Evidence, error) {
		_, upload, err := openEvidence(ctx, tx, in.ID)
		if err != nil {
			return api.Evidence{}, err
		}
		return evidenceView(ctx, tx, upload)
	})
}

// EvidenceOf lists the evidence about a candidate's revision, newest first.
func (o Ops) EvidenceOf(ctx context.Context, caller service.Caller, in api.ListEvidence) (out api.List[api.Evidence], err error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Evidence], error) {
		_, revision, err := tx.OpenCandidate(ctx, in.ID)
		if err = validate.First(err, service.Filter("verdict", in.Verdict, evidence.Satisfies, evidence.Violates, evidence.Unresolved)); err != nil {
			return out, err
		}
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.ListEvidenceRow, error) {
			return tx.Q.ListEvidence(ctx, db.ListEvidenceParams{
				Project: tx.Key, Revision: revision.Name, Verdict: string(in.Verdict), Search: in.Search, Before: w.Before, Most: w.Most,
			})
		}, func(row db.ListEvidenceRow) int64 { return row.Entry })
		if err != nil {
			return out, err
		}
		slices.Reverse(rows)
		views, err := EvidenceViews(ctx, tx, revision, service.Map(rows, func(row db.ListEvidenceRow) *record.Evidence {
			return record.Find(revision.Evidence, row.Record.ID)
		})...)
		return api.List[api.Evidence]{Items: views, Next: next}, err
	})
}

func evidenceView(ctx context.Context, tx *service.Tx, upload *record.Evidence) (api.Evidence, error) {
	views, err := EvidenceViews(ctx, tx, tx.Revision(upload.Revision), upload)
	if err != nil {
		return api.Evidence{}, err
	}
	return views[0], nil
}

// EvidenceViews returns uploads of a loaded revision, newest first.
func EvidenceViews(ctx context.Context, tx *service.Tx, revision *facts.Revision, uploads ...*record.Evidence) ([]api.Evidence, error) {
	rows, err := tx.Q.ListRemarks(ctx, service.Map(uploads, func(e *record.Evidence) string { return e.ID }))
	if err != nil {
		return nil, err
	}
	kept := map[string]db.ListRemarksRow{}
	for _, row := range rows {
		kept[row.Evidence] = row
	}
	statements := statementsOf(tx, revision)
	views := service.Map(uploads, func(e *record.Evidence) api.Evidence {
		row := kept[e.ID]
		if row.Erasure != nil {
			row.Remarks = new(failuresIn(slices.Concat(revision.ResultsOf(e), []record.Result{{Failed: revision.Failing(e)}})))
		}
		view := describe(tx, revision, e, *cmp.Or(row.Remarks, &record.Messages{}), statements)
		view.Erased, view.FileExpired = service.Erased(row.Erasure), row.FileExpired && row.Erasure == nil
		view.Attachments = AttachmentViews(tx, revision, e, row.KeptAttachments)
		if view.FileExpired || view.Erased != nil {
			view.FileURL = ""
		}
		return view
	})
	slices.Reverse(views)
	return views, nil
}

func statementsOf(tx *service.Tx, revision *facts.Revision) map[string]string {
	statements := map[string]string{}
	for _, governing := range revision.Governing(tx.Policy.Names...) {
		for _, check := range governing.Checks() {
			statements[check.Digest] = check.Obligation.Statement
		}
	}
	return statements
}

func describe(tx *service.Tx, revision *facts.Revision, e *record.Evidence, remarks record.Messages, statements map[string]string) api.Evidence {
	results := revision.ResultsOf(e)
	matched, flake := failedCases(results), revision.Flakes(e)
	var imported *record.Origin
	if e.Imported != nil {
		imported = &e.Imported.Origin
	}
	fileURL := ""
	if e.HasFile() {
		fileURL = tx.URL("evidence", e.ID, "file")
	}
	return api.Evidence{
		Imported: imported, ID: e.ID, Candidate: e.Candidate, Revision: e.Revision, Name: e.Name, Format: e.Summary.Format,
		Grade: revision.EvidenceGrade(e, tx.Reach(e)...), Environment: e.Environment, Variant: e.Variant, Shard: e.Shard.String(),
		Digest: e.File, Size: e.Size, Summary: e.Summary, Results: resultViews(results, remarks, statements), Broken: remarks.Broken,
		Failures: failureViews(remarks.Failures, func(r record.Message) api.Failure {
			return api.Failure{Name: r.Name, Message: r.Text, Unmatched: !matched[r.Name] && !e.Control, Flaky: flake(r.Name)}
		}),
		Retried: retriedNames(remarks, results), ExitCode: e.ExitCode, Rewritten: e.Rewritten,
		Tools: remarks.Tools, Observations: remarks.Observations,
		Findings:        remarks.Findings,
		Untested:        remarks.Untested,
		Classifications: service.Map(classificationsOf(revision, e), func(c *record.Classification) api.Classification { return classificationView(tx, revision, c) }),
		Void:            tx.Void(e), Attestation: attestationView(e, remarks), Control: e.Control, Warnings: []string{},
		CanMarkFlaky: service.Permit(flaky.MayMark(tx)),
		CanClassify:  service.Permit(mayClassify(tx, revision, e)), URL: tx.URL("evidence", e.ID), FileURL: fileURL, Act: service.Act(e),
	}
}

// resultViews shows a check once, though it may have a result for each wording that it has had.
func resultViews(results []record.Result, remarks record.Messages, statements map[string]string) []api.Result {
	said := map[string]record.Message{}
	for _, remark := range remarks.Results {
		said[remark.Name] = remark
	}
	type outcome struct {
		name, doubt    string
		expr           string
		verdict        evidence.Verdict
		passed, failed int
	}
	views, place := make([]api.Result, 0, len(results)), make(map[outcome]int, len(results))
	for _, r := range results {
		remark := said[r.Contract+"/"+r.Check]
		view := api.Result{Contract: r.Contract, Check: r.Check, Verdict: r.Verdict, Passed: len(r.Passed), Failed: len(r.Failed), Summary: remark.Text, URL: remark.URL}
		view.Figure = r.Figure
		if r.Figure.Unit != "" {
			view.Passed, view.Failed = r.Figure.Reached, r.Figure.Missed
		}
		if r.Silent {
			continue
		}
		name := r.Contract + "/" + r.Check
		view.Doubt, view.Grounds = r.Doubt.Sentence(), remarks.Grounds[name]
		evaluated, isData := remarks.Evaluated[r.Digest]
		if isData {
			view.Evaluated = &evaluated
		}
		key := outcome{name, view.Doubt, evaluated.Expr, view.Verdict, view.Passed, view.Failed}
		i, shown := place[key]
		if !shown {
			i, place[key], views = len(views), len(views), append(views, view)
		}
		views[i].Statement = cmp.Or(statements[r.Digest], views[i].Statement)
		if len(r.Observed) > len(views[i].Observed) {
			views[i].Observed = r.Observed
		}
	}
	return views
}
