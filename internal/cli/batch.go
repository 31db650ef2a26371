package cli

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/cli/client"
	"assent/internal/evidence"
)

// batch is the evidence of one call, which is posted in one request and counts together or not at all.
type batch struct {
	console *Console
	secrets redact.Secrets
	// namesCheck is set if the files are for one check. That may be a data check, which takes any JSON.
	namesCheck bool
	// sifted is set if files of a folder or a zip were left out.
	sifted bool
	// runs state the revision that they tested. loose ones do not: they are taken to be about the checkout, if the
	// modification times in saved allow it.
	runs, loose []labelledRun
	saved       []savedFile
	files       int
	size        int64
	// attachments counts those that are kept, and attachedSize their bytes.
	attachments  int
	attachedSize int64
}

// labelledRun is a run with what the user calls it. Its Files are ignored: zip takes them from reports.
type labelledRun struct {
	evidence.Run
	label   string
	reports []checkedReport
}

type savedFile struct {
	label string
	info  fs.FileInfo
}

// checkedReport is a file that was found readable, and has no secret left.
type checkedReport struct {
	label   string
	file    evidence.RunFile
	summary evidence.Summary
	// sources are the relative names in the file, by which its folders are found unless foldersKnown.
	sources      []string
	foldersKnown bool
	hasTests     bool
	// mentions are the files that it attaches, to be read from the checkout. carried are those that came with it in a zip.
	mentions []evidence.Mention
	carried  []evidence.Attachment
}

func newBatch(console *Console) *batch {
	variables := os.Environ()
	if secret, err := token(); err == nil {
		variables = append(variables, tokenVariable+"="+secret) // it may come from a file
	}
	return &batch{console: console, secrets: redact.From(variables)}
}

// evidenceStart reads enough of a report or a zip to tell that it is too large.
func evidenceStart(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, evidence.MaxRunBytes+1))
}

// check reads a report as the server will, and takes the secrets out of it.
func (b *batch) check(label, name string, data []byte) (checkedReport, error) {
	progress := &Progress{}
	if len(data) >= largeFile {
		progress = b.console.Progress("Checking", int64(len(data)))
	}
	file, clean, err := evidence.Redact(data, b.secrets, progress)
	progress.End()
	if file == nil && b.namesCheck {
		// Only the server knows the check's method, and it refuses this if that is not data.
		if asData, cleanData, dataErr := evidence.RedactData(data, b.secrets); dataErr == nil {
			file, clean, err = asData, cleanData, nil
		}
	}
	if err != nil {
		return checkedReport{}, inFile(label, err)
	}
	b.files++
	b.size += int64(len(clean))
	if b.files > evidence.MaxRunFiles || b.size > evidence.MaxRunBytes {
		return checkedReport{}, evidence.RunTooLarge()
	}
	if !bytes.Equal(clean, data) {
		b.console.warn("%s holds secrets of the environment. They are replaced by their names in what is sent.", label)
	}
	name = b.secrets.Except("", name).Text(asLine(name))
	return checkedReport{
		label: label, file: evidence.InMemory(name, clean), summary: file.Summary(),
		sources: file.RelativeNames(), hasTests: file.Format.HasTests(), mentions: file.Mentions,
	}, nil
}

// take adds a report, or a zip of them. Info is nil for what was read from no file.
func (b *batch) take(label string, data []byte, info fs.FileInfo) error {
	runs := []labelledRun{{label: label}}
	var err error
	if evidence.IsZip(bytes.NewReader(data)) {
		runs, err = b.unzip(label, data)
	} else {
		var report checkedReport
		report, err = b.check(label, filepath.Base(label), data)
		runs[0].reports = []checkedReport{report}
	}
	if err != nil {
		return err
	}
	for _, run := range runs {
		if run.Commit != "" {
			b.runs = append(b.runs, run)
			continue
		}
		b.loose = append(b.loose, run)
		if info != nil {
			b.saved = append(b.saved, savedFile{label, info})
		}
	}
	return nil
}

func (b *batch) unzip(label string, data []byte) (runs []labelledRun, _ error) {
	if len(data) > evidence.MaxRunBytes {
		return nil, inFile(label, evidence.RunTooLarge())
	}
	packed, err := evidence.ReadRuns(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, inFile(label, err)
	}
	named := b.namesCheck
	defer func() { b.namesCheck = named }()
	for _, inZip := range packed {
		b.namesCheck = named || inZip.Check != ""
		leftOut, err := inZip.KeepReports()
		if err != nil {
			return nil, inFile(label, err)
		}
		b.warnOfLeftOut(label, leftOut)
		run := labelledRun{Run: inZip, label: label}
		for _, file := range inZip.Files {
			content, err := unpack(file)
			if err != nil {
				return nil, inFile(label, err)
			}
			report, err := b.check(label+"/"+file.Name, file.Name, content)
			if err != nil {
				return nil, err
			}
			report.file.Folders = file.Folders
			report.mentions, report.carried = nil, file.Attachments
			report.foldersKnown = run.Commit != "" // assent test looked for them where the tools ran
			run.reports = append(run.reports, report)
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func unpack(file evidence.RunFile) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }() // it was only read
	return evidenceStart(content)
}

// settle applies the flags to each run, checks that all tested one revision, and returns it.
func (b *batch) settle(ctx context.Context, here *local, labels Labels, exitCode int) (*local, error) {
	if err := b.refuseEmpty(exitCode); err != nil {
		return nil, err
	}
	if len(b.loose) > 0 {
		if err := b.placeLoose(ctx, here, labels.Control); err != nil {
			return nil, err
		}
	}
	for i := range b.runs {
		run := &b.runs[i]
		run.ExitCode = cmp.Or(run.ExitCode, exitCode)
		if err := b.label(run, here, labels); err != nil {
			return nil, err
		}
		if err := run.findFolders(ctx, here); err != nil {
			return nil, err
		}
		// A job without a token made the zip, so it must not choose which commit this job vouches for.
		tested, first := revisionOf(run.Run), b.runs[0]
		if !strings.EqualFold(run.Commit, here.revision) && tested != here.revision {
			return nil, inFile(run.label, problem.New(problem.Invalid, "This run tested %s, not %s. Run the tests again, or give --revision %s to post it there.",
				api.ShortRevision(tested), here.short(), shellWord(run.Commit)))
		}
		if tested != revisionOf(first.Run) {
			return nil, problem.New(problem.Invalid, "%s is about %s, and %s about %s. One call posts on one revision, so post them apart.",
				first.label, api.ShortRevision(revisionOf(first.Run)), run.label, api.ShortRevision(tested))
		}
	}
	return here.examinedBy(b.console, b.runs[0].Run)
}

func (b *batch) label(run *labelledRun, here *local, labels Labels) error {
	if here.repo != nil {
		run.Roots = append(run.Roots, here.repo.Roots()...)
	}
	if err := labels.label(&run.Run); err != nil {
		return err
	}
	run.Sifted = run.Sifted || b.sifted && run.Check != ""
	if run.Control {
		run.Tree, run.Changed = "", nil
	}
	run.Roots = b.secrets.Except(strings.Join(run.Roots, "\n"), "").Texts(run.Roots)
	for i, path := range run.Rewritten {
		run.Rewritten[i] = asLine(path)
	}
	return nil
}

// findFolders gives each report the folders from which its relative names start.
func (r *labelledRun) findFolders(ctx context.Context, here *local) error {
	if here.repo == nil {
		return nil
	}
	for i := range r.reports {
		report := &r.reports[i]
		if report.foldersKnown {
			continue
		}
		folders, err := here.repo.ToolFolders(ctx, report.label, report.sources)
		if err != nil {
			return err
		}
		report.file.Folders = append(report.file.Folders, folders...)
	}
	return nil
}

// placeLoose takes the files that do not say what they examined to be about the checkout as it is.
// Plain reports become one run, so that a failed case in one explains the exit code for all.
func (b *batch) placeLoose(ctx context.Context, here *local, control bool) error {
	now, err := here.onDisk(ctx, control)
	if err != nil {
		return err
	}
	if err := b.refuseStale(ctx, here, now.Changed); err != nil {
		return err
	}
	plain := -1
	for _, run := range b.loose {
		if run.isPlain() && plain >= 0 {
			b.runs[plain].reports = append(b.runs[plain].reports, run.reports...)
			continue
		}
		if run.isPlain() {
			plain = len(b.runs)
		}
		run.Commit, run.Tree, run.Changed, run.Rewritten = now.Commit, now.Tree, now.Changed, now.Rewritten
		run.Job = cmp.Or(run.Job, postingJob())
		b.runs = append(b.runs, run)
	}
	return nil
}

func (r labelledRun) isPlain() bool {
	return len(r.reports) > 0 && r.ExitCode == 0 && !r.Control && len(r.Roots) == 0 && r.Environment+r.Check+r.Variant+r.Shard == ""
}

// refuseStale refuses the files if the oldest was written before the work that it would vouch for.
func (b *batch) refuseStale(ctx context.Context, here *local, uncommitted []string) error {
	if here.commit == "" || len(b.saved) == 0 {
		return nil
	}
	reports := lists.Map(b.saved, func(file savedFile) fs.FileInfo { return file.info })
	oldest := slices.MinFunc(b.saved, func(a, b savedFile) int { return a.info.ModTime().Compare(b.info.ModTime()) })
	written := oldest.info.ModTime()
	later, err := here.repo.ChangedAfter(ctx, here.commit, written, reports)
	// An archive may have cut the report's time to the second.
	later = cmp.Or(later, here.repo.SavedAfter(uncommitted, written.Add(time.Second), reports))
	if err != nil || later == "" {
		return err
	}
	return inFile(oldest.label, problem.New(problem.Invalid, `This was written at %s, before the last change to %s, so it is not about this revision. Run the tests again, with "assent test -- COMMAND".`,
		written.Format(time.DateTime+" MST"), later))
}

func (b *batch) zip() ([]byte, error) {
	runs := make([]evidence.Run, len(b.runs))
	for i, run := range b.runs {
		run.Files = lists.Map(run.reports, func(report checkedReport) evidence.RunFile { return report.file })
		runs[i] = run.Run
	}
	var packed bytes.Buffer
	err := evidence.WriteRuns(&packed, runs...)
	return packed.Bytes(), err
}

// labels returns what to call each piece of evidence that the server will answer with.
func (b *batch) labels() (all []string) {
	for _, run := range b.runs {
		if len(run.reports) == 0 {
			all = append(all, "a run without a report")
		}
		for _, report := range run.reports {
			all = append(all, report.label)
		}
	}
	return all
}

func (b *batch) post(ctx context.Context, server *client.Client, candidate string) (*client.Reply[api.List[api.Evidence]], error) {
	packed, err := b.zip()
	if err != nil {
		return nil, err
	}
	var file io.ReaderAt = bytes.NewReader(packed)
	if len(packed) >= largeFile {
		progress := b.console.Progress("Posting", int64(len(packed)))
		defer progress.End()
		file = progress.Through(file)
	}
	reply, err := server.UploadRuns(ctx, candidate, io.NewSectionReader(file, 0, int64(len(packed))))
	switch labels := b.labels(); {
	case err != nil && len(labels) == 1:
		return nil, inFile(labels[0], err)
	case err == nil && len(reply.Value.Items) != len(labels):
		return nil, problem.New(problem.Unavailable, "The server answered for %s, and %d were sent.", count(len(reply.Value.Items), "report"), len(labels))
	}
	return reply, err
}
