package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ChangedAfter returns a file that a report cannot have tested, or "" if it finds none: one that was
// both committed and saved after the report was written. The commit's time alone would blame those who
// test and then commit, and the file's time alone a fresh clone. The reports themselves do not count.
func (c *Checkout) ChangedAfter(ctx context.Context, commit Commit, written time.Time, reports []fs.FileInfo) (string, error) {
	before, err := c.answer(ctx, "rev-list", "--max-count=1", "--first-parent", "--min-age="+strconv.FormatInt(written.Unix(), 10), string(commit), "--")
	if err != nil || Commit(before) == commit {
		return "", err
	}
	changes, err := c.Changes(ctx, Commit(before), commit)
	return c.SavedAfter(slices.DeleteFunc(pathsOf(changes), isOwn), written, reports), err
}

// SavedAfter returns the first of some files that was saved or deleted after a time, or "". The
// reports themselves do not count.
func (c *Checkout) SavedAfter(paths []string, written time.Time, reports []fs.FileInfo) string {
	// Only its folder's time tells when a file was deleted, and writing a report there moves that too.
	settled := written
	for _, report := range reports {
		if report.ModTime().After(settled) {
			settled = report.ModTime()
		}
	}
	settled = settled.Add(time.Second)
	for _, path := range paths {
		info, err := os.Lstat(filepath.Join(c.Root, path))
		switch {
		case err != nil:
			if c.folderTime(path).After(settled) {
				return path
			}
		case slices.ContainsFunc(reports, func(report fs.FileInfo) bool { return os.SameFile(report, info) }):
		case info.ModTime().After(written):
			return path
		}
	}
	return ""
}

// folderTime returns when the nearest folder above a path last gained or lost a file.
func (c *Checkout) folderTime(path string) time.Time {
	for dir := filepath.Dir(filepath.Join(c.Root, path)); strings.HasPrefix(dir, c.Root); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}
