package candidates

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/infra/limiter"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/ingest"
	"assent/internal/service"
)

func mayUpload(tx *service.Tx) error {
	return tx.Require("post evidence", access.Implementer, access.Verifier, access.Requester, access.Reviewer)
}

// MayAttest returns nil if the caller may give their word on a review check, or the refusal.
func MayAttest(tx *service.Tx) error {
	return tx.Require("attest a review check, which only a person can", access.Requester, access.Reviewer)
}

// Upload stores a file of evidence, and turns it into results.
func (o Ops) Upload(ctx context.Context, caller service.Caller, in api.Upload) (api.Evidence, error) {
	return o.upload(ctx, caller, in, "")
}

// upload keeps only the results for the check with the digest that was seen, if one is given.
func (o Ops) upload(ctx context.Context, caller service.Caller, in api.Upload, seen string) (api.Evidence, error) {
	views, err := o.receive(ctx, caller, in, seen, evidence.MaxBytes, func(body *limiter.File) ([]evidence.Run, error) {
		if evidence.IsZip(body.Open()) {
			return nil, problem.New(problem.Invalid, "This is a zip. Post it with assent evidence add, or to the candidate's test-runs.")
		}
		return []evidence.Run{{Files: []evidence.RunFile{wholeBody(in.Name, body)}}}, nil
	})
	if err != nil {
		return api.Evidence{}, err
	}
	return views[0], nil
}

// receive takes in a request's body, reads the runs that it holds, and stores them. Whoever may not post is
// refused before the body is taken in, and the files are read before any lock is taken.
func (o Ops) receive(ctx context.Context, caller service.Caller, in api.Upload, seen string, limit int64, runsOf func(*limiter.File) ([]evidence.Run, error)) ([]api.Evidence, error) {
	candidate, err := o.Precheck(ctx, caller, in.Project, in.ID, mayUpload)
	if err != nil {
		return nil, o.Refused(ctx, caller, in.Project, err)
	}
	body, err := limiter.Receive(ctx, in.File, limit)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	runs, err := runsOf(body)
	if err != nil {
		return nil, err
	}
	memory, err := memoryFor(runs)
	if err != nil {
		return nil, err
	}
	evaluating, err := o.memoryToEvaluate(ctx, caller, in, runs)
	if err == nil {
		err = body.Reserve(ctx, memory+evaluating)
	}
	if err != nil {
		return nil, err
	}
	reports, err := o.readRuns(ctx, caller, in, candidate, runs)
	if err != nil {
		return nil, err
	}

	options := service.OnRevision(candidate.Revision)
	options.Content = digest.Of(service.Map(reports, func(r report) string { return r.upload.Fingerprint }))
	options.Before = func(conn *db.Tx) error { return storeFiles(ctx, conn, in.Project, reports) }
	return service.WriteWith(ctx, o.Service, caller, in.Project, options, func(tx *service.Tx) ([]api.Evidence, error) {
		return storeAll(ctx, tx, in, reports, seen)
	})
}

func (o Ops) readRuns(ctx context.Context, caller service.Caller, in api.Upload, candidate *record.Candidate, runs []evidence.Run) (all []report, _ error) {
	left := &allowance{evidence.MaxAttachments, evidence.MaxAttachmentBytes}
	var tally evidence.Tally
	for _, run := range runs {
		run, err := withParameters(run, in)
		if err != nil {
			return nil, err
		}
		common, err := newEvidence(candidate, run)
		if err != nil {
			return nil, err
		}
		methods, err := o.namedMethods(ctx, caller, in, run.Check)
		if err != nil {
			return nil, err
		}
		reports, err := readRun(run, common, methods, left, &tally)
		if err != nil {
			return nil, err
		}
		for _, r := range reports {
			r.upload.Fingerprint = fingerprint(r.upload, caller.Actor().ID)
			if r.signers, err = o.signersOf(ctx, r.upload, in.Project, r.File); err != nil {
				return nil, err
			}
			all = append(all, r)
		}
	}
	return all, nil
}

// storeFiles goes in the order of the digests, so that two uploads with files in common cannot deadlock.
func storeFiles(ctx context.Context, conn *db.Tx, project string, reports []report) error {
	var files []storable
	for _, r := range reports {
		erased, err := db.New(conn).FileErased(ctx, project, r.digest)
		if err != nil {
			return err
		}
		r.erased = erased
		if !erased {
			files = append(append(files, storable{r.digest, r.size, r.open}), r.attached...)
		}
	}
	slices.SortFunc(files, func(a, b storable) int { return cmp.Compare(a.digest, b.digest) })
	for _, file := range files {
		if err := file.store(ctx, conn, project); err != nil {
			return err
		}
	}
	return nil
}

func storeAll(ctx context.Context, tx *service.Tx, in api.Upload, reports []report, seen string) (views []api.Evidence, _ error) {
	if err := mayUpload(tx); err != nil {
		return nil, err
	}
	tx.SkipOthers()
	_, revision, err := tx.OpenCandidate(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	tx.WakeIf(service.Never) // until a report says something new
	for _, r := range reports {
		view, err := store(ctx, tx, revision, r, seen)
		if err != nil {
			return nil, inFile(len(reports) > 1, r.upload.Name, err)
		}
		if in.Grade != "" {
			view.Warnings = append(view.Warnings, "The grade that the request names was ignored: a grade follows from who posts the evidence.")
		}
		views = append(views, view)
	}
	return views, nil
}

func store(ctx context.Context, tx *service.Tx, revision *facts.Revision, r report, seen string) (api.Evidence, error) {
	upload := new(*r.upload) // a write may be tried twice
	if err := validate.Optional("environment", upload.Environment, tx.Environment); err != nil {
		return api.Evidence{}, err
	}
	findings, err := interpret(ctx, tx, revision, upload, r.File, seen)
	if err != nil {
		return api.Evidence{}, err
	}
	if err := mayPost(tx, findings); err != nil {
		return api.Evidence{}, err
	}
	warnings, err := credit(tx, revision, upload, r.signers)
	if err != nil {
		return api.Evidence{}, err
	}
	file := asWeighed(upload, r.File, findings)

	var view api.Evidence
	if first, results := findings.Repeats(tx.Now); first == nil {
		view, err = storeFirst(ctx, tx, revision, upload, file, findings, r.erased)
	} else {
		view, err = storeRepeat(ctx, tx, first, readingOf(tx, first, findings, record.Reading{Results: results}))
	}
	if view.Erased != nil {
		warnings = append(warnings, "An admin has erased this very file, so neither it nor its messages were stored. Its results count.")
	}
	view.Warnings = append(view.Warnings, slices.Concat(file.Warnings, findings.Warnings, warnings)...)
	return view, err
}

// storeRepeat adds the results that some evidence has gained, for checks that have changed since it came.
func storeRepeat(ctx context.Context, tx *service.Tx, first *record.Evidence, reading []record.Record) (api.Evidence, error) {
	tx.WakeIf(service.IfItBears)
	if err := tx.Append(ctx, reading...); err != nil {
		return api.Evidence{}, err
	}
	return evidenceView(ctx, tx, first)
}

// storeFirst stores an upload that repeats no other.
func storeFirst(ctx context.Context, tx *service.Tx, revision *facts.Revision, upload *record.Evidence, file *evidence.File, findings *ingest.Interpretation, erased bool) (api.Evidence, error) {
	impacts, immaterial := findings.Compare(tx.Now)
	if !immaterial {
		tx.WakeIf(service.IfItBears)
	}
	upload.ID, upload.Summary.Verdict = tx.NewID(upload), findings.Verdict(file)
	reading := readingOf(tx, upload, findings, record.Reading{Results: findings.Results, Failing: findings.Failing, Recovered: findings.Recovered})
	if err := tx.MakeEach(ctx, append([]record.Record{upload}, reading...)...); err != nil {
		return api.Evidence{}, err
	}
	if err := raise(ctx, tx, upload, impacts); err != nil {
		return api.Evidence{}, err
	}
	if HasPictures(upload) {
		tx.Wake() // a check by hand may now be someone's turn
	}
	if erased {
		return evidenceView(ctx, tx, upload)
	}
	kept := remarks(file, findings.Results)
	kept.Untested, kept.Evaluated = findings.Untested, findings.Evaluated
	findings.DescribeScans(&kept, file)
	if !kept.Empty() {
		if err := tx.Queue().InsertRemarks(ctx, upload.ID, &kept); err != nil {
			return api.Evidence{}, err
		}
	}
	view := describe(tx, revision, upload, kept, statementsOf(tx, revision))
	view.Attachments = AttachmentViews(tx, revision, upload, service.Map(upload.Attachments, func(a record.Attachment) string { return a.File }))
	return view, nil
}

// readingOf completes the record of some of an upload's results and cases, unless there are none.
func readingOf(tx *service.Tx, upload *record.Evidence, findings *ingest.Interpretation, read record.Reading) []record.Record {
	if len(read.Results)+len(read.Failing)+len(read.Recovered) == 0 {
		return nil
	}
	return []record.Record{&record.Reading{
		Header: record.Header{By: tx.Member.Actor}, Revision: upload.Revision, Evidence: upload.ID, Attests: findings.Attests, Control: upload.Control,
		Results: append([]record.Result{}, read.Results...), Failing: read.Failing, Recovered: read.Recovered,
	}}
}

// mayPost checks the caller's right to each kind of thing that a file says.
func mayPost(tx *service.Tx, findings *ingest.Interpretation) error {
	if findings.Attests {
		if err := MayAttest(tx); err != nil || !findings.Verifies {
			return err
		}
	}
	err := tx.Require("post evidence other than an attestation", access.Implementer, access.Verifier)
	if err == nil && tx.Member.Kind != access.Person {
		return findings.Unnamed
	}
	return err
}

// remarks keeps a file's words for people.
func remarks(file *evidence.File, results []record.Result) record.Messages {
	cases := file.Cases
	kept := record.Messages{Attested: attested(file), Broken: file.Broken}
	keepGrounds(&kept, file)
	for _, s := range file.Statements {
		cases = append(cases, s.Cases...)
		if (s.Summary != "" || s.URL != "") && len(kept.Results) < validate.MaxList {
			kept.Results = append(kept.Results, record.Message{Name: s.Contract + "/" + s.Check, Text: fmt.Sprintf("%.2000s", s.Summary), URL: s.URL})
		}
	}
	kept.Failures, kept.Retried = failureMessages(cases, failedCases(results)), retriedCases(cases)
	return kept
}

func failedCases(results []record.Result) map[string]bool {
	failed := map[string]bool{}
	for _, result := range results {
		for _, name := range result.Failed {
			failed[name] = true
		}
	}
	return failed
}
