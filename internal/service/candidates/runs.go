package candidates

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/infra/limiter"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
)

const (
	maxShards  = 1000
	maxRoots   = 10
	maxFolders = 20
)

var shardSyntax = lazyregexp.Regexp(`^(\d{1,4})/(\d{1,4})$`)

// A report is one file of a run, read and ready to be stored.
type report struct {
	*spool
	upload   *record.Evidence
	signers  []*record.Signer
	attached []storable
}

// UploadRuns stores all the reports in a zip in one transaction, or none of them. A report by itself is a run of one.
func (o Ops) UploadRuns(ctx context.Context, caller service.Caller, in api.UploadRuns) (api.List[api.Evidence], error) {
	views, err := o.receive(ctx, caller, in.Upload, "", evidence.MaxRunBytes, func(body *limiter.File) ([]evidence.Run, error) {
		if body.Size() > evidence.MaxRunBytes {
			return nil, evidence.RunTooLarge()
		}
		if !evidence.IsZip(body.Open()) {
			return []evidence.Run{{Files: []evidence.RunFile{wholeBody(in.Name, body)}}}, nil
		}
		return evidence.ReadRuns(body.Open(), body.Size())
	})
	return api.Whole(views), err
}

// withParameters fills in what a run leaves to the request. Where both say something, they must agree.
func withParameters(run evidence.Run, in api.Upload) (evidence.Run, error) {
	var err error
	agreed := func(field, own, given string) string {
		if own != "" && given != "" && own != given {
			err = problem.Field(field, "the zip says %.120q; leave this parameter out", own)
		}
		return cmp.Or(own, given)
	}
	run.Environment = agreed("environment", run.Environment, in.Environment)
	run.Check = agreed("check", run.Check, in.Check)
	run.Variant = agreed("variant", run.Variant, in.Variant)
	run.Shard = agreed("shard", run.Shard, in.Shard)
	run.ExitCode = cmp.Or(run.ExitCode, in.ExitCode)
	run.Control = run.Control || in.Control
	run.Roots = validate.Set(slices.Concat(run.Roots, in.Roots))
	for i, file := range run.Files {
		run.Files[i].Folders = validate.Set(slices.Concat(file.Folders, in.Folders))
	}
	return run, err
}

// newEvidence returns what all the reports of a run have in common.
func newEvidence(candidate *record.Candidate, run evidence.Run) (*record.Evidence, error) {
	upload := &record.Evidence{
		Revision: candidate.Revision, Candidate: candidate.ID, Assumptions: digest.OfPairs(candidate.Assumptions),
		Environment: run.Environment, Check: run.Check, Variant: run.Variant, Control: run.Control,
		Roots: run.Roots, ExitCode: run.ExitCode, Rewritten: validate.Set(run.Rewritten), Job: run.Job,
	}
	upload.Shard = parseShard(run.Shard)
	tested := run.Commit
	if run.Tree != "" {
		tested = record.Snapshot(run.Commit, run.Tree)
	}
	switch {
	case tested != "" && FoldRevision(tested) != candidate.Revision:
		return nil, problem.New(problem.Invalid, "This run tested the revision %.200s, and the candidate is %s. Post it with assent evidence add, which finds the right one.", tested, candidate.Revision)
	case run.Shard != "" && upload.Shard.Of == 0:
		return nil, problem.Field("shard", "this must read like 2/4: the part, counted from 1, and how many there are, at most 1,000")
	case len(run.Roots) > maxRoots:
		return nil, problem.Field("root", "an upload may name at most %d roots", maxRoots)
	case run.ExitCode < math.MinInt32 || int64(run.ExitCode) > math.MaxUint32:
		return nil, problem.Field("exit_code", "this must be a command's exit code, such as 0 or 1")
	}
	return upload, validate.First(
		validate.Each("root", run.Roots, validate.Line),
		validate.Each("rewritten", upload.Rewritten, validate.Line),
		validate.Optional("environment", run.Environment, validate.Line),
		validate.Optional("check", run.Check, validate.Line),
		validate.Optional("variant", run.Variant, validate.Line),
		validate.Optional("job.name", run.Job.Name, validate.Line),
		validate.Optional("job.attempt", run.Job.Attempt, validate.Line),
		validate.Optional("job.instance", run.Job.Instance, validate.Line),
		validate.Optional("job.leg", run.Job.Leg, validate.Line),
	)
}

// parseShard returns the zero value for text that names no shard.
func parseShard(text string) (shard record.Shard) {
	if match := shardSyntax().FindStringSubmatch(text); match != nil {
		shard.Index, _ = strconv.Atoi(match[1])
		shard.Of, _ = strconv.Atoi(match[2])
	}
	if shard.Index < 1 || shard.Index > shard.Of || shard.Of > maxShards {
		return record.Shard{}
	}
	return shard
}

// isUnlabelledTests reports whether nothing says which part of the tests a report is. From a leg of a parallel job, it
// is then that leg's shard, so that the gate waits for the others. An attestation is left as it was signed.
func isUnlabelledTests(upload *record.Evidence, format evidence.Format) bool {
	return format.HasTests() && format != evidence.InToto && !upload.Control &&
		upload.Shard.Of == 0 && upload.Check+upload.Variant+upload.Environment == ""
}

// readRun reads a run's reports, and cuts short those that its exit code puts in doubt.
func readRun(run evidence.Run, common *record.Evidence, methods []contract.Method, left *allowance, tally *evidence.Tally) (reports []report, _ error) {
	if err := refuseSifted(run, methods); err != nil {
		return nil, err
	}
	leftOut, err := run.KeepReports()
	if err != nil {
		return nil, err
	}
	if run.Mixed && len(run.Files) == 0 && run.ExitCode == 0 {
		return nil, evidence.NoReportAmong()
	}
	for _, file := range run.Files {
		if err := validate.First(validate.Optional("name", file.Name, validate.Line), validFolders(file.Folders)); err != nil {
			return nil, err
		}
		read, err := readFor(file, methods)
		if err == nil {
			err = tally.Add(read.File)
		}
		if err != nil {
			return nil, inFile(file.Entry != "", file.Name, err)
		}
		r := newReportOf(read, file, common)
		r.attach(file.Attachments, left)
		reports = append(reports, r)
	}
	if len(reports) == 0 {
		reports = append(reports, newReportOf(noReport(run), evidence.RunFile{}, common))
	}
	if len(leftOut) > 0 {
		reports[0].Warnings = slices.Insert(reports[0].Warnings, 0, evidence.LeftOutWarning(leftOut))
	}
	files := service.Map(reports, func(r report) *evidence.File { return r.File })
	evidence.ApplyExitCode(run.ExitCode, files...)
	for _, r := range reports {
		r.upload.Summary, r.upload.CutShort = r.Summary(), r.RunCutShort
	}
	return reports, nil
}

func validFolders(folders []string) error {
	if len(folders) > maxFolders {
		return problem.Field("folder", "a report's names may start from at most %d folders; post it from the one in which its tool ran", maxFolders)
	}
	return validate.Each("folder", folders, func(field, folder string) error {
		if !fs.ValidPath(folder) {
			return problem.Field(field, "this must name a folder from the repository's top, like services/api, or be . for the top")
		}
		return validate.Line(field, folder)
	})
}

func newReportOf(file *spool, listed evidence.RunFile, common *record.Evidence) report {
	upload := *common
	upload.Name, upload.File, upload.Size = listed.Name, file.digest, file.size
	if file.Format.NamesFiles() {
		upload.Folders = listed.Folders
	} else {
		upload.Roots = nil
	}
	if isUnlabelledTests(&upload, file.Format) {
		upload.Shard = parseShard(upload.Job.Leg)
	}
	return report{spool: file, upload: &upload}
}

// noReport stands for a run that wrote none. Its file is what was posted about the run.
func noReport(run evidence.Run) *spool {
	text, _ := json.Marshal(run) // a run always encodes
	return &spool{
		File: evidence.WithoutReport(), digest: digest.OfBytes(text), size: int64(len(text)),
		open: evidence.InMemory("", text).Open,
	}
}

// inFile has a refusal say which file of a zip it is about.
func inFile(zipped bool, name string, err error) error {
	refusal, ok := errors.AsType[*problem.Error](err)
	if !ok || !zipped {
		return err
	}
	named := *refusal
	named.Message = fmt.Sprintf("%s (in %.200s; nothing was stored)", refusal.Message, name)
	return &named
}

// fingerprint covers all that makes another upload by the same producer a repeat of this one.
func fingerprint(upload *record.Evidence, producer string) string {
	sum := digest.Of(append([]string{
		upload.File, producer, upload.Revision, upload.Assumptions, upload.Environment, upload.Check, upload.Variant, upload.Shard.String(),
	}, upload.Roots...))
	if len(upload.Folders) > 0 {
		sum = digest.Of(append([]string{"folders", sum}, upload.Folders...))
	}
	if upload.Control {
		sum = digest.Of([]string{"control", sum})
	}
	if upload.ExitCode != 0 || len(upload.Rewritten) > 0 {
		sum = digest.Of(append([]string{"run", sum, strconv.Itoa(upload.ExitCode), strconv.FormatBool(upload.CutShort)}, upload.Rewritten...))
	}
	if len(upload.Attachments) > 0 {
		sum = digest.Of([]string{"attachments", sum, digest.Of(upload.Attachments)})
	}
	if upload.Job.Instance != "" { // the tests ran again, even if they wrote the same bytes
		sum = digest.Of([]string{"job", sum, upload.Job.Name, upload.Job.Attempt})
	}
	return sum
}
