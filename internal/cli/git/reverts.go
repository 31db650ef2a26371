package git

import (
	"context"
	"maps"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/validate"
)

// revertLine is what git revert writes. For a merge it also names the parent that is kept.
var revertLine = lazyregexp.Regexp(`This reverts commit ([0-9a-f]{40,64})(?:, reversing\s+changes made to ([0-9a-f]{40,64}))?`)

// effects says, for each contract that a commit bears on, whether it adds work (true) or takes work out (false).
type effects map[string]bool

// Reverted returns the keys of the contracts for which the last commit that bears on them takes work out: it reverts
// a commit with their Assent-Contract line. It looks back 5,000 first-parent commits.
func (c *Checkout) Reverted(ctx context.Context, commit Commit) ([]string, error) {
	out, err := c.once(ctx, "", "log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%x00%B", "--topo-order", "--reverse",
		"--regexp-ignore-case", "--grep=assent-contract", "--grep=This reverts commit", "--ignore-missing", string(commit), "^"+string(commit)+"~5000", "--")
	if err != nil {
		return nil, err
	}
	byCommit, last := map[string]effects{}, effects{}
	for f := strings.Split(string(out), "\x00"); len(f) >= 2; f = f[2:] {
		own := effects{}
		for _, name := range namesOn(claimLine, f[1]) {
			key, _, _ := strings.Cut(name, "@")
			own[key] = true
		}
		for _, revert := range revertLine().FindAllStringSubmatch(f[1], -1) {
			undone, err := c.effectsOf(ctx, byCommit, revert[1], revert[2])
			if err != nil {
				return nil, err
			}
			for key, adds := range undone {
				own[key] = !adds
			}
		}
		if len(own) > 0 {
			byCommit[f[0]] = own
		}
		maps.Copy(last, own)
	}
	maps.DeleteFunc(last, func(key string, adds bool) bool { return adds || validate.Name("", key) != nil })
	return slices.Sorted(maps.Keys(last)), nil
}

// effectsOf returns those of a commit or, given the parent that a merge was made on, of all that the merge brought.
func (c *Checkout) effectsOf(ctx context.Context, byCommit map[string]effects, commit, parent string) (effects, error) {
	if parent == "" || len(byCommit) == 0 {
		return byCommit[commit], nil
	}
	out, err := c.once(ctx, "", "rev-list", "--topo-order", "--reverse", "--ignore-missing", commit, "^"+parent, "--")
	all := effects{}
	for _, brought := range strings.Fields(string(out)) {
		maps.Copy(all, byCommit[brought])
	}
	return all, err
}
