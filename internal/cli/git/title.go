package git

import (
	"strings"

	"assent/internal/base/lazyregexp"
)

// The messages that the forges give a merge, each with the pull request's title and number.
var (
	giteaMerge  = lazyregexp.Regexp(`^Merge pull request '(.+)' \((#\d+)\) from \S+ into \S+(?:\n|$)`)
	githubMerge = lazyregexp.Regexp(`^Merge pull request (#\d+) from \S+\n\n(.+)`)
	gitlabMerge = lazyregexp.Regexp(`^Merge branch '.+' into '.+'\n\n(.+)\n(?s:.*)\nSee merge request \S+(!\d+)\s*$`)
)

// title is a commit's subject as one short line. A forge's merge is named as its squash would be, by the pull request.
func (e logEntry) title() string {
	if !strings.Contains(e.parents, " ") {
		return shortLine(e.subject)
	}
	if m := giteaMerge().FindStringSubmatch(e.message); m != nil {
		return shortLine(m[1] + " (" + m[2] + ")")
	}
	if m := githubMerge().FindStringSubmatch(e.message); m != nil {
		return shortLine(m[2] + " (" + m[1] + ")")
	}
	if m := gitlabMerge().FindStringSubmatch(e.message); m != nil {
		return shortLine(m[1] + " (" + m[2] + ")")
	}
	return shortLine(e.subject)
}
