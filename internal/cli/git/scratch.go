package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"assent/internal/base/problem"
)

// CopyTo copies the checkout into an empty folder, as a repository of its own at a commit. Ignored files are copied
// too: without its dependencies a test would fail for the wrong reason. The copy is opened in the same subfolder.
func (c *Checkout) CopyTo(ctx context.Context, folder string, commit Commit) (*Checkout, error) {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil, err
	}
	prefix, err := c.git(ctx, "", "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	scratch := &Checkout{Root: folder, dir: folder, isolated: true}
	if _, err := scratch.git(ctx, "", "clone", "--quiet", "--shared", "--no-checkout", "--template=", "--", c.Root, "."); err != nil {
		return nil, err
	}
	if err := copyFiles(ctx, c.Root, folder); err != nil {
		return nil, problem.New(problem.Invalid, "The checkout could not be copied to %s: %v. If there is no room, set TMPDIR to another folder.", folder, err)
	}
	if _, err := scratch.git(ctx, "", "reset", "--quiet", string(commit)); err != nil {
		return nil, err
	}
	scratch.dir = filepath.Join(folder, strings.TrimSuffix(string(prefix), "\n"))
	return scratch, nil
}

// Dir returns the folder in which the checkout was opened.
func (c *Checkout) Dir() string { return c.dir }

// Apply changes the files by a patch, whose paths start at the top of the checkout.
func (c *Checkout) Apply(ctx context.Context, patch []byte) error {
	top := *c
	top.dir = c.Root // from a subfolder, git would skip the files outside it
	_, err := top.git(ctx, string(patch), "apply", "--whitespace=nowarn", "-")
	if refused, ok := errors.AsType[*problem.Error](err); ok {
		return problem.New(problem.Invalid, "The patch does not apply: %s. Make it again with \"git diff\".", strings.TrimPrefix(refused.Message, unreadable))
	}
	return err
}

// copyFiles leaves out git's own files, and whatever is no file, folder or link.
func copyFiles(ctx context.Context, from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		target := filepath.Join(to, strings.TrimPrefix(path, from))
		switch {
		case entry.IsDir() && (entry.Name() == ".git" || path == to):
			return fs.SkipDir
		case entry.Name() == ".git":
			return nil
		case entry.IsDir():
			return os.MkdirAll(target, 0o777)
		case entry.Type().IsRegular():
			return copyFile(path, target)
		case entry.Type()&fs.ModeSymlink == 0:
			return nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return err
		}
		// A link within the checkout must lead into the copy, and any other to where it led.
		leadsTo := link
		if !filepath.IsAbs(link) {
			leadsTo = filepath.Join(filepath.Dir(path), link)
		}
		inside, err := filepath.Rel(from, leadsTo)
		switch {
		case err != nil || !filepath.IsLocal(inside):
			link = leadsTo
		case filepath.IsAbs(link):
			link = filepath.Join(to, inside)
		}
		return os.Symlink(link, target)
	})
}

// copyFile keeps the file's time, so that a build tool rebuilds just what is changed afterwards.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }() // it was only read
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
