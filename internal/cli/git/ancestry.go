package git

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"assent/internal/base/lists"
	"assent/internal/model/record"
)

// Precedes reports whether one commit is an ancestor of another, and not the same.
func (c *Checkout) Precedes(ctx context.Context, older, newer Commit) (bool, error) {
	fork, err := c.MergeBase(ctx, older, newer)
	return fork == older && older != newer, err
}

// Lacking returns the commits of a release that a commit has neither as they are nor as a cherry-pick, newest first.
// Merges are left out, since what they bring is listed by itself.
func (c *Checkout) Lacking(ctx context.Context, release, commit Commit) (lacking []record.Commit, _ error) {
	entries, err := c.log(ctx, "--cherry-pick", "--left-only", "--no-merges", string(release)+"..."+string(commit))
	for _, entry := range entries {
		lacking = append(lacking, record.Commit{ID: entry.hash, Subject: entry.title()})
	}
	return lacking, err
}

// Brought returns those of some revisions that a commit contains and a base does not, each with the first-parent
// commit that brings it. A copy with the same patch counts, as after a rebase. With no base it looks at all history.
func (c *Checkout) Brought(ctx context.Context, base, commit Commit, revisions []string) (brought []record.Brought, _ error) {
	if len(revisions) == 0 {
		return nil, nil
	}
	args := []string{"rev-list", "--parents", string(commit)}
	if base != "" {
		args = append(args, "^"+string(base))
	}
	out, err := c.git(ctx, "", append(args, "--")...)
	if err != nil {
		return nil, err
	}
	copies, err := c.copies(ctx, base, commit, revisions)
	var entries []logEntry
	for line := range strings.Lines(string(out)) {
		hash, parents, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries = append(entries, logEntry{hash: hash, parents: parents})
	}
	wanted := slices.Sorted(slices.Values(revisions))
	for _, group := range byFirstParent(entries, string(commit)) {
		for _, entry := range group {
			if _, found := slices.BinarySearch(wanted, entry.hash); found && entry.hash != string(commit) {
				brought = append(brought, record.Brought{Revision: entry.hash, Change: group[0].hash})
			}
			for _, original := range copies[entry.hash] {
				brought = append(brought, record.Brought{Revision: original, Change: group[0].hash})
			}
		}
	}
	return brought, err
}

// copies returns, for each commit since a base, those of some revisions whose patch it has under another hash.
func (c *Checkout) copies(ctx context.Context, base, commit Commit, revisions []string) (map[string][]string, error) {
	present := c.obtainable(ctx, revisions)
	if len(present) == 0 {
		return nil, nil
	}
	// Most are in the history as they are, and one call rules those out.
	apart, err := c.git(ctx, strings.Join(present, "\n")+"\n^"+string(commit)+"\n", "rev-list", "--no-merges", "--stdin")
	if err != nil {
		return nil, err
	}
	copies := map[string][]string{}
	for _, revision := range present {
		if !strings.Contains(string(apart), revision+"\n") {
			continue
		}
		args := []string{"rev-list", "--cherry-mark", "--right-only", "--no-merges", "--full-history", revision + "..." + string(commit), "^" + revision + "^@"}
		if base != "" {
			args = append(args, "^"+string(base))
		}
		out, err := c.git(ctx, "", append(args, "--", ".")...) // the path leaves out empty commits, which all have one patch
		if err != nil {
			return nil, err
		}
		for marked := range strings.FieldsSeq(string(out)) {
			hash, same := strings.CutPrefix(marked, "=")
			if same {
				copies[hash] = append(copies[hash], revision)
				break
			}
		}
	}
	return copies, nil
}

// SetUpAt returns the first-parent commit that added Assent's config to a commit's history, or "" if none did.
// In a shallow clone that may be the oldest commit there.
func (c *Checkout) SetUpAt(ctx context.Context, commit Commit) (Commit, error) {
	out, err := c.once(ctx, "", "rev-list", "--first-parent", "--reverse", string(commit), "--", ConfigPath)
	first, _, _ := strings.Cut(string(out), "\n")
	return Commit(first), err
}

// FirstParentLine returns a commit and its first parents, newest first, but for those that some bases contain.
// An empty base is none.
func (c *Checkout) FirstParentLine(ctx context.Context, commit Commit, most int, bases ...Commit) ([]Commit, error) {
	args := []string{"rev-list", "--first-parent", "--max-count=" + strconv.Itoa(most), string(commit)}
	for _, base := range bases {
		if base != "" {
			args = append(args, "^"+string(base))
		}
	}
	out, err := c.once(ctx, "", append(args, "--")...)
	return lists.Map(strings.Fields(string(out)), func(hash string) Commit { return Commit(hash) }), err
}
