package git

import (
	"context"
	"errors"
	"os/exec"
	"strings"
)

// Fork returns the newest commit that two commits both come from, or "" if git has none.
func (c *Checkout) Fork(ctx context.Context, one, other Commit) (Commit, error) {
	out, err := c.answer(ctx, "merge-base", string(one), string(other))
	return Commit(out), err
}

// Branch returns the name of the branch that is checked out, or "" if none is.
func (c *Checkout) Branch(ctx context.Context) (string, error) {
	out, err := c.answer(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(out, "refs/heads/"), err
}

// Trunk returns the name of the branch that work is merged into, or "" if git knows none. It is never
// the one that is checked out, against which no commit would show.
func (c *Checkout) Trunk(ctx context.Context) (string, error) {
	own, err := c.Branch(ctx)
	if err != nil {
		return "", err
	}
	for _, name := range []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"} {
		if commit, err := c.Resolve(ctx, name); err != nil || commit != "" && name != own {
			return name, err
		}
	}
	return "", nil
}

// answer runs a command that says "none" by exiting 1.
func (c *Checkout) answer(ctx context.Context, args ...string) (string, error) {
	out, err := c.git(ctx, "", args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}
