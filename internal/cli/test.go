package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/cli/testrun"
	"assent/internal/evidence"
)

type testCommand struct {
	Command []string `arg:"" sep:"none" help:"After --, the program that runs the tests, and its arguments."`
	Report  []string `sep:"none" placeholder:"PATTERN" help:"Where the command writes its reports, or - for standard output. Unless given, the usual places. May be repeated."`
	Output  string   `type:"once" placeholder:"FILE" help:"Write the run to this zip, for \"assent evidence add\", and post nothing. It needs no server."`
	Patch   string   `type:"once" placeholder:"FILE" help:"With --control: apply this patch to a scratch copy of the checkout, run the command there, and keep the patch with the result."`
	Attached
	Labels
	Source
	Remote
}

func (testCommand) Help() string {
	return `Runs the command without a shell, and posts the reports that it wrote meanwhile, with its exit code. It finds test, SARIF, coverage and mutation reports where the usual tools write them, and go test -json or TAP on standard output.

It exits with the command's code. If that is 0 and the run could not be posted, it exits 1, or 4 if the server gave no answer.

Example:

	assent test -- pytest --junitxml=junit.xml`
}

type testRun struct {
	*testCommand
	console *Console
	here    *local
	// examined is the checkout when the command started.
	examined evidence.Run
	batch    *batch
	started  time.Time
	scratch  scratchCopy // unset without --patch
	// These are unset with --output.
	server    *client.Client
	candidate api.Candidate
}

func (c *testCommand) Run(ctx context.Context, console *Console) error {
	defer console.keepShort()()
	t := &testRun{testCommand: c, console: console, batch: newBatch(console)}
	t.batch.namesCheck = c.Check != ""
	if c.Patch != "" && !c.Control {
		return problem.Field("--patch", "a patched build says nothing about the revision, so give --control too")
	}
	path, err := lookPath(c.Command[0])
	if err != nil {
		return err
	}
	if err := t.prepare(ctx); err != nil {
		return err
	}
	if c.Patch != "" {
		defer func() { _ = t.scratch.leave() }() // on an early return; deliver reports a failure
		if err := t.enterScratch(ctx); err != nil {
			return err
		}
		// A program of the checkout must be the copy's.
		path, err = lookPath(c.Command[0])
		if err != nil {
			return err
		}
	}
	reports, err := watchReports(c.Report)
	if err != nil {
		return err
	}
	stdout := console.Out
	if c.JSON {
		stdout = console.Err
	}
	log := testrun.NewGoLog(stdout)
	switch {
	case reports.printed == nil:
	case isOrdinaryFile(stdout): // someone keeps the report
		stdout = io.MultiWriter(reports.printed, stdout)
	default:
		stdout = io.MultiWriter(reports.printed, log)
	}
	t.started = time.Now()
	code, err := runTests(path, c.Command, console, stdout)
	_ = log.Close() // the run is posted even if its last lines cannot be shown
	if err != nil {
		return err
	}
	err = t.finish(ctx, reports, code)
	if code == 0 {
		return err
	}
	if err != nil {
		console.explain(err)
	}
	return exitError(code)
}

func isOrdinaryFile(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

// prepare settles all that can go wrong before the tests take their time.
func (t *testRun) prepare(ctx context.Context) (err error) {
	if t.Output != "" {
		err = t.prepareOutput(ctx)
	} else if t.server, err = t.connect(ctx, t.console); err == nil {
		t.here, err = t.load(ctx, t.console)
	}
	if err != nil {
		return err
	}
	if t.here.commit != "" && !t.here.checkedOut {
		return problem.Field("--revision", "the tests would run on the files that are checked out, which are not those of %s. Check it out first", t.here.short())
	}
	if t.examined, err = t.here.onDisk(ctx, t.Control); err != nil {
		return err
	}
	if t.examined.Tree != "" && inCI() {
		return snapshotInCI(t.examined.Changed)
	}
	if t.Output != "" {
		return nil
	}
	asked := *t.here
	asked.revision = revisionOf(t.examined)
	t.candidate, err = asked.submitted(ctx, t.console, t.server, t.Environment)
	return err
}

// prepareOutput removes an earlier zip, which would otherwise pass for this run's if this one writes none.
func (t *testRun) prepareOutput(ctx context.Context) error {
	if t.Base != "" || t.Package != "" || len(t.Assume) > 0 || t.JSON {
		return problem.Field("--output", `a zip holds no candidate and gets no reply. Give --base, --assume, --package and --json to "assent evidence add"`)
	}
	if info, err := os.Lstat(t.Output); t.Output == standardInput || err == nil && !info.Mode().IsRegular() {
		return problem.Field("--output", "this must name an ordinary file, such as run.zip")
	}
	if err := os.Remove(t.Output); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return inFile(t.Output, err)
	}
	if err := os.MkdirAll(filepath.Dir(t.Output), 0o777); err != nil {
		return inFile(t.Output, err)
	}
	_, err := git.Find(ctx, ".")
	if errors.Is(err, git.ErrNone) {
		t.here = &local{revision: t.Revision}
		return nil
	}
	t.here, err = t.find(ctx, t.console)
	return err
}

func (t *testRun) finish(ctx context.Context, reports *watchedReports, code int) error {
	if err := t.recheckTree(ctx); err != nil {
		return err
	}
	found, faults := reports.collect(t.batch)
	t.gather(found, len(faults) > 0, code)
	for _, fault := range faults {
		t.console.noteWithin(mostNotes, "assent: %v", fault)
	}
	if len(found)+len(faults) == 0 {
		t.console.warn("The command wrote no report, so the run is cut short. Have it write one, as docs/reference/formats.md in Assent's manual shows, or say where it is with --report. " +
			"Then test a new commit, or have a reviewer classify this run: a rerun alone does not clear it.")
	}
	err := t.deliver(ctx)
	if err == nil && len(faults) > 0 {
		return problem.New(problem.Invalid, "Not every report could be read, so the run is cut short. Only those with failures were kept.")
	}
	return err
}

// recheckTree unbinds the run from the commit if tracked files changed while it ran, since the tests may have seen
// either version.
func (t *testRun) recheckTree(ctx context.Context) error {
	after, err := t.here.onDisk(ctx, t.Control)
	if err != nil {
		return err
	}
	rewritten := slices.Concat(t.examined.Rewritten, after.Rewritten)
	if after.Tree != t.examined.Tree {
		t.console.warn("Files of the checkout changed while the command ran.")
	}
	if t.examined.Tree == "" {
		t.examined = after
	}
	t.examined.Rewritten = validate.Set(rewritten)
	return nil
}

// gather makes the batch's runs. If a report is missing, passes in the others must not stand for the
// whole run: only failures are kept, beside a run without a report, which the server cuts short.
func (t *testRun) gather(found []checkedReport, incomplete bool, code int) {
	empty := labelledRun{Run: t.examined}
	empty.ExitCode, empty.Job = code, testingJob()
	run := empty
	run.reports = lists.Filter(found, func(report checkedReport) bool { return !incomplete || report.summary.Verdict == evidence.Violates })
	t.batch.runs = []labelledRun{run}
	if incomplete && len(run.reports) > 0 {
		t.batch.runs = append(t.batch.runs, empty)
	}
}

func (t *testRun) deliver(ctx context.Context) error {
	examined, err := t.batch.settle(ctx, t.here, t.Labels, 0)
	if err != nil {
		return err
	}
	if err := t.batch.keepPatch(t.Patch, t.scratch.patch); err != nil {
		return err
	}
	t.batch.attach(t.here, t.Attached, t.started)
	if err := t.scratch.leave(); err != nil {
		return err
	}
	if t.Output != "" {
		return t.write()
	}
	if examined.revision != t.candidate.Revision {
		if t.candidate, err = examined.submitted(ctx, t.console, t.server, t.Environment); err != nil {
			return err
		}
	}
	reply, err := t.batch.post(ctx, t.server, t.candidate.ID)
	if err != nil {
		return err
	}
	examined.reportFailedInputs(ctx, t.console, t.server, t.candidate, reply.Value.Items)
	// Standard output is the tests' own.
	return printPosted(t.console, t.console.sayAside, t.batch.labels(), reply, t.candidate, t.JSON)
}

func (t *testRun) write() error {
	name := t.Output
	packed, err := t.batch.zip()
	if err != nil {
		return err
	}
	if err := os.WriteFile(name, packed, 0o666); err != nil {
		return inFile(name, err)
	}
	t.console.sayAside("Wrote %s, with %s. Post it with: assent evidence add %s", name, count(len(t.batch.runs[0].reports), "report"), shellWord(name))
	return nil
}
