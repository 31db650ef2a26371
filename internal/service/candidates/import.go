package candidates

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/importcheck"
	"assent/internal/service"
)

// Importer brings another project's revisions into a transaction that has them loaded.
type Importer struct {
	Tx     *service.Tx
	Source *importcheck.Source
	// Numbers holds, for each contract that is imported, the number here of each of its versions.
	Numbers map[string][]int
	Out     *api.Import
}

// Revision submits one of the source's revisions, with its evidence and its impacts.
func (im Importer) Revision(ctx context.Context, name string) error {
	theirs, candidates := im.Source.Revision(name), map[string]*record.Candidate{}
	for _, c := range theirs.Candidates {
		candidate, err := im.submit(ctx, theirs, c)
		if err != nil {
			return err
		}
		candidates[c.ID] = candidate
	}
	for _, e := range theirs.Evidence {
		if err := im.evidence(ctx, theirs, e, candidates[e.Candidate]); err != nil {
			return err
		}
	}
	for _, raised := range theirs.Impacts {
		if err := im.impact(ctx, theirs, raised, candidates[raised.Candidate]); err != nil {
			return err
		}
	}
	return nil
}

// claims names all that governs a revision at the source. A standing promise does not stand here,
// and would otherwise drop away.
func (im Importer) claims(theirs *facts.Revision) []string {
	claims, latest := theirs.Claims(), map[string]int{}
	for _, governing := range theirs.Governing(im.Source.Policy.Names...) {
		if governing.Own > 0 { // the rest are included by these, here as there
			claims = append(claims, record.Claim{Contract: governing.Key, Version: governing.Own})
		}
	}
	for _, claim := range claims {
		if numbers := im.Numbers[claim.Contract]; numbers != nil {
			latest[claim.Contract] = max(latest[claim.Contract], numbers[claim.Version-1])
		}
	}
	return lists.Map(slices.Sorted(maps.Keys(latest)), func(key string) string { return record.Claim{Contract: key, Version: latest[key]}.String() })
}

func (im Importer) submit(ctx context.Context, theirs *facts.Revision, c *record.Candidate) (*record.Candidate, error) {
	commits := theirs.Commits()
	in := api.NewCandidate{
		Revision: FoldRevision(c.Revision), Contracts: im.claims(theirs), Subject: theirs.Subject, URL: theirs.URL,
		Commits: commits[:min(len(commits), api.MaxCommits)], CommitsLeftOut: theirs.CommitsLeftOut(),
		// Left out, these would be taken from the revision's newest candidate.
		Capabilities: append([]string{}, c.Capabilities...), Assumptions: map[string]string{},
	}
	maps.Copy(in.Assumptions, c.Assumptions)
	submission, err := newSubmission(im.Tx, in)
	if err = validate.First(validCandidate(in), err); err != nil {
		return nil, problem.New(problem.Invalid, "Nothing was imported, because the revision %.120q cannot be submitted here: %v", c.Revision, err)
	}
	submission.Authors = validate.Set(append(submission.Authors, theirs.Authors()...))
	ours := im.Tx.Revision(in.Revision)
	candidate := candidateFor(ours, in)
	if candidate.ID == "" {
		err = im.Tx.Make(ctx, candidate)
		im.Out.Candidates++
	}
	submission.Candidate = candidate.ID
	if err == nil && ours.Adds(submission) {
		err = im.Tx.Make(ctx, submission)
	}
	return candidate, err
}

func (im Importer) evidence(ctx context.Context, theirs *facts.Revision, e *record.Evidence, candidate *record.Candidate) error {
	tx := im.Tx
	var earlier *record.Origin
	if e.Imported != nil {
		earlier = &e.Imported.Origin
	}
	origin := im.Source.Origin(e.Header, earlier)
	ours := tx.Revision(candidate.Revision)
	if record.Find(ours.Evidence, origin.Record) != nil {
		return nil // it has come home
	}
	if e.Shard != (record.Shard{}) && (e.Shard.Index < 1 || e.Shard.Index > e.Shard.Of || e.Shard.Of > maxShards) {
		return problem.New(problem.Invalid, "Nothing was imported, because the evidence %.120q is shard %d of %d.", e.ID, e.Shard.Index, e.Shard.Of)
	}
	upload := &record.Evidence{
		Header: record.Header{By: tx.Member.Actor, At: tx.Now}, Rights: tx.MemberOn(ours).Rights,
		Revision: candidate.Revision, Candidate: candidate.ID, Assumptions: digest.OfPairs(candidate.Assumptions),
		Name: e.Name, File: e.File, Size: e.Size, Summary: e.Summary, Environment: e.Environment, Check: e.Check,
		Variant: e.Variant, Shard: e.Shard, Roots: e.Roots, Folders: e.Folders, Control: e.Control, Payloads: validate.Set(e.Payloads),
		ExitCode: e.ExitCode, CutShort: e.CutShort, Rewritten: e.Rewritten, Attachments: e.Attachments,
		Imported: theirs.Carry(e, origin, tx.Policy.Names),
	}
	upload.Imported.NoFile = !im.Source.HasFiles || !e.HasFile() || im.Source.Expired[e.ID]
	// Whatever binds the results is covered, so that no other bundle can stand in for this evidence.
	from := upload.Imported
	upload.Fingerprint = digest.Of([]string{
		"imported", from.Record, from.At.UTC().String(), upload.File, upload.Assumptions, e.Environment, e.Variant, e.Shard.String(), digest.Of([]bool{e.Control, from.Void, from.SetAside}),
	})
	first := ours.ImportedBefore(upload)
	if first == nil {
		first = upload
		if err := tx.Make(ctx, upload); err != nil {
			return err
		}
		if err := tx.Q.InsertRemarks(ctx, upload.ID, new(failuresIn(theirs.ResultsOf(e)))); err != nil {
			return err
		}
		im.Out.Evidence++
	}
	return im.readings(ctx, theirs, e, first)
}

// readings adds the results that some imported evidence does not have yet.
func (im Importer) readings(ctx context.Context, theirs *facts.Revision, e, upload *record.Evidence) error {
	has := map[string]bool{}
	for _, result := range im.Tx.Revision(upload.Revision).ResultsOf(upload) {
		has[digest.Of(result)] = true
	}
	for _, reading := range theirs.Readings {
		if reading.Evidence != e.ID {
			continue
		}
		var results []record.Result
		for _, r := range reading.Results {
			r.Passed, r.Failed, r.Flaky, r.Artifacts = validate.Set(r.Passed), validate.Set(r.Failed), validate.Set(r.Flaky), validate.Set(r.Artifacts)
			if im.Numbers[r.Contract] != nil && !has[digest.Of(r)] {
				results = append(results, r)
			}
		}
		var failing []string
		if im.Tx.Revision(upload.Revision).Failing(upload) == nil {
			failing = validate.Set(reading.Failing)
		}
		if len(results)+len(failing) == 0 {
			continue
		}
		err := im.Tx.Make(ctx, &record.Reading{
			Revision: upload.Revision, Evidence: upload.ID, Attests: reading.Attests, Control: upload.Control, Results: append([]record.Result{}, results...), Failing: failing,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// failuresIn lists the first failing cases for an upload's page. Their messages are in no record.
func failuresIn(results []record.Result) (kept record.Messages) {
	names := slices.Sorted(maps.Keys(failedCases(results)))
	kept.Failures = service.Map(names[:min(len(names), 100)], func(name string) record.Message { return record.Message{Name: name} })
	return kept
}

// StoreFile keeps a file that came in a bundle, unless the project has it already.
func StoreFile(ctx context.Context, conn *db.Tx, project string, file []byte) error {
	return service.StoreChunks(ctx, conn, project, digest.OfBytes(file), bytes.NewReader(file), int64(len(file)))
}
