package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/validate"
)

// Fetch asks the remote "origin" for commits by their full hashes, or for refs, and reports whether that worked.
// It moves no branch or tag.
func (c *Checkout) Fetch(ctx context.Context, names ...string) bool {
	defer c.memo.clear()
	_, err := c.online(ctx, strings.Join(names, "\n")+"\n", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-gc", "--refmap=", "--stdin", "origin")
	return err == nil
}

// online runs a command that may talk to a server, and lets it ask for no password.
func (c *Checkout) online(ctx context.Context, input string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	unattended := *c
	unattended.env = append(slices.Clone(c.env), "GIT_TERMINAL_PROMPT=0")
	return unattended.git(ctx, input, args...)
}

// fetchHeads fetches those heads of some pull requests that git lacks, as far as origin gives them. One hash that it
// refuses fails a whole fetch, so the next try is for the pull requests' own refs, and the last for each hash alone.
func (c *Checkout) fetchHeads(ctx context.Context, pulls []api.MergedPullRequest) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	var heads []string
	for _, pull := range pulls {
		heads = append(append(heads, pull.Head), pull.Heads...)
	}
	missing := c.missing(ctx, heads)
	if len(missing) == 0 || c.Fetch(ctx, missing...) {
		return
	}
	list := []string{"ls-remote", "origin"}
	for _, pull := range pulls {
		list = append(list, fmt.Sprintf("refs/pull/%d/head", pull.Number), fmt.Sprintf("refs/merge-requests/%d/head", pull.Number))
	}
	out, err := c.online(ctx, "", list...)
	if err != nil {
		return
	}
	refs := lists.Filter(strings.Fields(string(out)), func(name string) bool { return slices.Contains(list[2:], name) })
	if len(refs) > 0 {
		c.Fetch(ctx, refs...)
	}
	for _, hash := range c.missing(ctx, missing) {
		c.Fetch(ctx, hash)
	}
}

// mostFetchedAlone bounds the fetches for commits that origin may have dropped for good.
const mostFetchedAlone = 10

// obtainable returns those of some full hashes that name a commit here, once origin has been asked for the others.
func (c *Checkout) obtainable(ctx context.Context, hashes []string) []string {
	hashes = lists.Filter(hashes, validate.IsHash)
	missing := c.missing(ctx, hashes)
	if len(missing) > 0 {
		limited, cancel := context.WithTimeout(ctx, 20*time.Second)
		defer cancel()
		if !c.Fetch(limited, missing...) && len(missing) > 1 {
			for _, hash := range missing[:min(len(missing), mostFetchedAlone)] {
				c.Fetch(limited, hash)
			}
		}
		missing = c.missing(ctx, missing)
	}
	return lists.Filter(hashes, func(hash string) bool { return !slices.Contains(missing, hash) })
}

// missing returns those of some full hashes that name no commit here.
func (c *Checkout) missing(ctx context.Context, hashes []string) []string {
	hashes = lists.Filter(validate.Set(hashes), validate.IsHash)
	out, _ := c.online(ctx, strings.Join(hashes, "\n")+"\n", "cat-file", "--batch-check=%(objectname) %(objecttype)") // on an error, all are missing
	return lists.Filter(hashes, func(hash string) bool { return !strings.Contains(string(out), hash+" commit\n") })
}
