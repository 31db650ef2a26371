// Package testrun finds the reports of a test command: the files that it writes while it runs, and
// what it prints. It starts no command, and talks to no server.
package testrun

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"assent/internal/base/glob"
	"assent/internal/base/problem"
	"assent/internal/evidence"
)

// usual is where the tools of docs/reference/formats.md write, from the folder in which the command runs.
// Names that other files often have count only at the top.
var usual = append([]string{
	"**/junit.xml", "**/TEST-*.xml", "**/build/test-results/*/*.xml", "test.json", "**/*.tap",
	"**/*.trx", "**/TestResult.xml", "**/TestResults.xml", "**/" + evidence.TestNGResults,
	"**/*.sarif", "review.json",
	"**/reports/mutation/mutation.json", "**/pit-reports/**/mutations.xml", "**/reports/pitest/**/mutations.xml",
}, usualCoverage...)

// JaCoCo's aggregate report is left out, since it repeats the modules' own.
var usualCoverage = []string{
	"**/cover.out", "**/coverage.xml", "**/coverage.cobertura.xml", "**/lcov.info",
	"**/site/jacoco/jacoco.xml", "**/site/jacoco-it/jacoco.xml", "**/reports/jacoco/*/jacoco*.xml",
}

// IsCoverage reports whether a file that was found in a usual place is where coverage is written.
func IsCoverage(name string) bool { return glob.AnyPath(usualCoverage, name) }

// Watch knows the reports that were there before a command started.
type Watch struct {
	dir      string
	patterns []string
	before   map[string]fs.FileInfo
}

// Start notes the files that match some patterns, or with none those in the usual places. It returns
// once a rewrite of any of them would show in its time, even with the same bytes.
func Start(dir string, patterns []string) (*Watch, error) {
	w := &Watch{dir: dir}
	for _, pattern := range patterns {
		if pattern == "" || !glob.ValidPath(filepath.ToSlash(pattern)) {
			return nil, problem.Field("--report", "%q is no pattern of files. Write one such as junit.xml or '**/TEST-*.xml'", pattern)
		}
		w.patterns = append(w.patterns, path.Clean(filepath.ToSlash(pattern)))
	}
	before, _, err := w.list(nil)
	w.before = before
	var wait time.Duration
	for _, info := range before {
		wait = max(wait, untilNextTick(info.ModTime()))
	}
	time.Sleep(wait)
	return w, err
}

// untilNextTick returns how long a write could still get the same time as an earlier one. Most file
// systems follow a clock that ticks every few milliseconds, and some keep only every second or two.
func untilNextTick(written time.Time) time.Duration {
	tick := 25 * time.Millisecond
	if written.Nanosecond() == 0 {
		tick = 2*time.Second + tick
	}
	if age := time.Since(written); age.Abs() < tick {
		return tick - age
	}
	return 0
}

// Written returns the files that are new or were rewritten since Start, and the patterns that match none of those.
func (w *Watch) Written() (files, unmatched []string, _ error) {
	found, unmatched, err := w.list(w.before)
	files = slices.Sorted(maps.Keys(found))
	if len(w.patterns) == 0 {
		files = evidence.WithoutCopies(files)
	}
	return files, unmatched, err
}

// list leaves out the files that are as they were before.
func (w *Watch) list(before map[string]fs.FileInfo) (found map[string]fs.FileInfo, unmatched []string, _ error) {
	found = map[string]fs.FileInfo{}
	var matches int
	take := func(name string) {
		now, err := os.Stat(w.full(name))
		if err != nil || !now.Mode().IsRegular() {
			return
		}
		was := before[name]
		if was == nil || !os.SameFile(was, now) || was.Size() != now.Size() || !was.ModTime().Equal(now.ModTime()) {
			found[name] = now
			matches++
		}
	}
	if len(w.patterns) == 0 {
		return found, nil, w.walk(".", usual, true, take)
	}
	for _, pattern := range w.patterns {
		matches = 0
		base, rest := doublestar.SplitPattern(pattern)
		if !strings.ContainsAny(rest, glob.PathSpecials) {
			take(path.Join(base, rest))
		} else if err := w.walk(base, []string{rest}, false, take); err != nil {
			return nil, nil, err
		}
		if matches == 0 {
			unmatched = append(unmatched, pattern)
		}
	}
	return found, unmatched, nil
}

func (w *Watch) full(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.dir, name)
}

// walk calls take for each file under base that matches. When guessing, it passes over hidden folders
// and other checkouts, where someone else's tests may be running.
func (w *Watch) walk(base string, globs []string, guessing bool, take func(name string)) error {
	folder := os.DirFS(w.full(base))
	anyDepth := guessing || strings.Contains(globs[0], "**")
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist), guessing && err != nil:
			return fs.SkipDir
		case err != nil:
			return problem.Field("--report", "the folder %s cannot be searched: %v", path.Join(base, name), errors.Unwrap(err))
		case name == ".":
		case !entry.IsDir():
			if glob.AnyPath(globs, name) {
				take(path.Join(base, name))
			}
		case entry.Name() == "node_modules", entry.Name() == ".git":
			return fs.SkipDir
		case !anyDepth && strings.Count(name, "/") >= strings.Count(globs[0], "/"):
			return fs.SkipDir
		case guessing && (strings.HasPrefix(entry.Name(), ".") || isCheckout(folder, name)):
			return fs.SkipDir
		}
		return nil
	})
}

func isCheckout(folder fs.FS, name string) bool {
	_, err := fs.Stat(folder, name+"/.git")
	return err == nil
}
