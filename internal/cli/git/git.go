// Package git tells what git says about a checkout: its commits, their authors, and the
// contracts that travel with them. It replaces no file, and only Fetch and Merges talk to a server. Names that users
// give reach git on its standard input, and only hashes on its command line.
package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

// ErrNone says that a folder is in no checkout.
var ErrNone = errors.New("not in a git checkout")

// unreadable starts the message of a command that failed.
const unreadable = "Git could not read the checkout: "

// Checkout is a git working tree.
type Checkout struct {
	// Root is its top folder.
	Root string
	dir  string // where git runs, so that a relative GIT_DIR keeps its meaning
	env  []string
	memo *memo // nil if it remembers nothing
	// isolated keeps git's own variables in the environment from reaching it.
	isolated bool
}

// Commit is the full hash of a commit that git has.
type Commit string

// Find returns the checkout that holds a folder, or ErrNone. A checkout that git cannot or will not
// read is an error of its own.
func Find(ctx context.Context, dir string) (*Checkout, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &Checkout{dir: dir, memo: new(memo)}
	out, err := c.git(ctx, "", "rev-parse", "--show-toplevel")
	if err == nil {
		c.Root = filepath.Clean(strings.TrimSuffix(string(out), "\n"))
		return c, nil
	}
	// Git says the same of a damaged .git as of none at all.
	none := errors.Is(err, exec.ErrNotFound) || strings.Contains(err.Error(), "not a git repository (or any")
	if none && nearest(dir, ".git") == "" {
		return nil, ErrNone
	}
	return nil, err
}

// nearest returns the closest folder at or above dir that holds name, or "".
func nearest(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Resolve returns the commit that a name stands for, or "" if git knows none.
func (c *Checkout) Resolve(ctx context.Context, name string) (Commit, error) {
	if err := validate.Line("revision", name); err != nil {
		return "", err
	}
	if c.memo.hasCommit(name) {
		return Commit(name), nil
	}
	out, err := c.git(ctx, name+"^{commit}\n", "cat-file", "--batch-check=%(objectname) found")
	if hash, found := strings.CutSuffix(string(out), " found\n"); found {
		c.memo.addCommit(hash)
		return Commit(hash), nil
	}
	return "", err
}

// Modified reports whether any tracked file differs from HEAD.
func (c *Checkout) Modified(ctx context.Context) (bool, error) {
	out, err := c.git(ctx, "", "status", "--porcelain", "--untracked-files=no")
	return len(out) > 0, err
}

func (c *Checkout) git(ctx context.Context, input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = c.dir, strings.NewReader(input)
	cmd.Env = cmd.Environ()
	if c.isolated {
		cmd.Env = slices.DeleteFunc(cmd.Env, isGitSetting)
	}
	// Force English, since git's messages are matched. Ignore replace refs, which could change a commit's author.
	cmd.Env = append(cmd.Env, "LC_ALL=C", "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0")
	cmd.Env = append(cmd.Env, c.env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	// Git only warns, and exits 0, when it cannot read a folder.
	if err == nil && !strings.Contains(stderr.String(), "could not open directory") {
		return out, nil
	}
	said := strings.Join(strings.Fields(stderr.String()), " ")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		said = "it is not installed. Install git, or put it on the PATH."
	case said == "":
		said = err.Error()
	}
	return nil, &problem.Error{Code: problem.Invalid, Message: unreadable + said, Cause: err}
}
