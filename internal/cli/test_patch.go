package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"assent/internal/base/media"
	"assent/internal/base/problem"
)

// scratchCopy is a copy of the checkout that a patch has broken, in which a control runs.
type scratchCopy struct {
	patch []byte
	// folder holds the copy, and home is the folder in which the command was given.
	folder, home string
}

// enterScratch copies the checkout, applies --patch to the copy, and makes that the working folder.
func (t *testRun) enterScratch(ctx context.Context) (err error) {
	if t.here.commit == "" {
		return problem.Field("--patch", "this needs a git checkout to copy. Run the command in one")
	}
	work, err := t.here.onDisk(ctx, false)
	if err != nil {
		return err
	}
	if work.Tree != "" {
		return problem.Field("--patch", "a control is about the commit and the patch alone, and these files are not as committed: %s. Commit them or undo the changes", some(work.Changed))
	}
	s := &t.scratch
	s.patch, err = readingFile(t.Patch, func(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, media.MaxBytes+1)) })
	if err != nil {
		return inFile(t.Patch, err)
	}
	if len(s.patch) > media.MaxBytes {
		return problem.Field("--patch", "%v", errLarge)
	}
	s.home, err = os.Getwd()
	if err != nil {
		return err
	}
	s.folder, err = os.MkdirTemp("", "assent-control-")
	if err != nil {
		return err
	}
	t.here.repo, err = t.here.repo.CopyTo(ctx, s.folder, t.here.commit)
	if err != nil {
		return err
	}
	if err := t.here.repo.Apply(ctx, s.patch); err != nil {
		return inFile(t.Patch, err)
	}
	t.console.note("Running in a scratch copy with %s applied. The checkout stays as it is.", t.Patch)
	return changeFolder(t.here.repo.Dir())
}

// leave returns to the user's folder, where their relative paths start, and deletes the copy.
func (s *scratchCopy) leave() error {
	if s.folder == "" {
		return nil
	}
	err := changeFolder(s.home)
	_ = os.RemoveAll(s.folder) // a leftover does no harm
	s.folder = ""
	return err
}

func changeFolder(dir string) error {
	if err := os.Chdir(dir); err != nil {
		return err
	}
	return os.Setenv("PWD", dir)
}

// keepPatch attaches the patch that broke a control's build to the first report of tests in each run.
func (b *batch) keepPatch(name string, patch []byte) error {
	if len(patch) == 0 {
		return nil
	}
	for _, run := range b.runs {
		first := slices.IndexFunc(run.reports, func(report checkedReport) bool { return report.hasTests })
		if first < 0 {
			continue
		}
		if err := b.keep(&run.reports[first], filepath.Base(name), "", patch); err != nil {
			return problem.New(problem.Invalid, "The patch cannot be kept with the result, because %v.", err)
		}
	}
	return nil
}
