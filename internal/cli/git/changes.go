package git

import (
	"context"
	"slices"
	"strings"

	"assent/internal/base/validate"
	"assent/internal/model/scope"
)

// Change is a first-parent commit, with all that it brings.
type Change struct {
	ID      Commit
	Subject string
	Authors []string
	// Contracts holds the keys that its messages claim, and those whose files it adds or modifies.
	Contracts []string
	// Changed compares it with its first parent.
	Changed []scope.Change
}

// FirstParents returns the changes from a base to a commit, oldest first. With no base, that is all history.
// It returns none if there are more than most, or if a shallow clone lacks some of their commits.
func (c *Checkout) FirstParents(ctx context.Context, base, commit Commit, most int) ([]Change, error) {
	span := []string{string(commit)}
	if base != "" {
		span = append(span, "^"+string(base))
	}
	entries, err := c.log(ctx, span...)
	if err != nil {
		return nil, err
	}
	c.markCleanMerges(ctx, entries)
	groups := byFirstParent(entries, string(commit))
	if cut, err := c.cut(ctx, entries); err != nil || cut || len(groups) > most {
		return nil, err
	}
	var ids strings.Builder
	changes := make([]Change, len(groups))
	for i, group := range groups {
		history := summarize(group)
		changes[i] = Change{ID: Commit(group[0].hash), Subject: history.Subject, Authors: history.Authors, Contracts: history.Contracts}
		parent, _, _ := strings.Cut(group[0].parents, " ")
		ids.WriteString(strings.TrimSpace(group[0].hash+" "+parent) + "\n")
	}
	// For each line, git prints the commit's hash and then its difference from the one parent that the line gives it.
	out, err := c.git(ctx, ids.String(), "diff-tree", "--stdin", "--always", "--root", "-r", "--raw", "-z", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	return changes, addPaths(changes, string(out))
}

// byFirstParent groups commits by the first-parent commit that brings them, which comes first in its group.
func byFirstParent(entries []logEntry, head string) (groups [][]logEntry) {
	left := map[string]logEntry{}
	for _, entry := range entries {
		left[entry.hash] = entry
	}
	var line []string
	for entry, ok := left[head]; ok; entry, ok = left[head] {
		line = append(line, head)
		head, _, _ = strings.Cut(entry.parents, " ")
	}
	for _, hash := range slices.Backward(line) {
		var group []logEntry
		for queue := []string{hash}; len(queue) > 0; queue = queue[1:] {
			if entry, ok := left[queue[0]]; ok {
				delete(left, entry.hash)
				group = append(group, entry)
				queue = append(queue, strings.Fields(entry.parents)...)
			}
		}
		groups = append(groups, group)
	}
	return groups
}

func addPaths(changes []Change, diffs string) error {
	for i := range changes {
		c := &changes[i]
		rest, found := strings.CutPrefix(diffs, string(c.ID)+"\x00")
		if !found {
			return unreadableDiff(diffs)
		}
		diffs = rest
		for strings.HasPrefix(diffs, ":") { // a line of modes and hashes, and then one path
			_, diffs, _ = strings.Cut(diffs, "\x00")
			_, diffs, _ = strings.Cut(diffs, "\x00")
		}
		changed, err := ParseRawDiff([]byte(rest[:len(rest)-len(diffs)]))
		if err != nil {
			return err
		}
		for _, file := range changed {
			if key, ok := KeyAt(file.Path); ok && file.Kind != scope.Deleted {
				c.Contracts = append(c.Contracts, key)
			}
		}
		c.Changed, c.Contracts = changed, slices.DeleteFunc(validate.Set(c.Contracts), func(key string) bool { return validate.Name("", key) != nil })
	}
	return nil
}

// markCleanMerges finds the merges whose files are just what git makes of their two parents. Where git cannot
// tell, as in a shallow clone or before version 2.36, a merge counts as its author's work.
func (c *Checkout) markCleanMerges(ctx context.Context, entries []logEntry) {
	var merges strings.Builder
	for _, entry := range entries {
		if strings.Count(entry.parents, " ") == 1 {
			merges.WriteString(entry.hash + "\n")
		}
	}
	if merges.Len() == 0 {
		return
	}
	out, err := c.once(ctx, merges.String(), "log", "--stdin", "--no-walk", "--remerge-diff", "--raw", "--no-renames",
		"--ignore-submodules=none", "--no-relative", "--no-color", "--no-show-signature", "--format=%x00%H")
	if err != nil {
		return
	}
	clean := map[string]bool{}
	for merge := range strings.SplitSeq(string(out), "\x00") {
		clean[strings.TrimSpace(merge)] = true // any difference follows the hash, and spoils the key
	}
	for i := range entries {
		entries[i].cleanMerge = clean[entries[i].hash]
	}
}
