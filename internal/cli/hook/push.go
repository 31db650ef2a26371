package hook

import (
	"cmp"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/model/action"
)

// classOfPush gives no class to a push that only updates topic branches of a remote that is set up.
func (f *parts) classOfPush(options []string, operands []word, s shell) action.Class {
	if hasOption(options, "n", "--dry-run") && !hasOption(options, "o", "--no-d") {
		return ""
	}
	plain := strings.Fields("-u -q -v -uq -qu -o --set-upstream --quiet --verbose --porcelain --progress --atomic --no-verify --no-follow-tags --force-with-lease* --force-if-includes --push-option*")
	if s.dir == "" || slices.ContainsFunc(options, func(option string) bool { return !glob.Any(plain, option) }) {
		return action.Publish
	}
	remote, refspecs := "origin", []word{{"HEAD", true}}
	if len(operands) > 0 {
		remote = operands[0].text
	}
	if len(operands) > 1 {
		refspecs = operands[1:]
	}
	if remote != "origin" && askGit(s.dir, "config", "--get", "remote."+remote+".url") == "" {
		return action.Send
	}
	// These settings send a branch elsewhere than to its own name.
	for setting := range strings.Lines(askGit(s.dir, "config", "--get-regexp", `^(push\.default|remote\..*\.(push|mirror))$`)) {
		if !glob.Any([]string{"push.default simple*", "push.default current*"}, setting) {
			return action.Publish
		}
	}
	defaults := []string{"main", "master", "trunk", strings.TrimPrefix(askGit(s.dir, "symbolic-ref", "refs/remotes/"+remote+"/HEAD"), "refs/remotes/"+remote+"/")}
	for _, refspec := range refspecs {
		if branch := f.pushedBranch(refspec.text, s); branch == unknownBranch || slices.Contains(defaults, branch) {
			return action.Publish
		}
	}
	return ""
}

// pushedBranch names the branch that a refspec updates. It knows none for a deletion, a forced update, a pattern or a tag.
func (f *parts) pushedBranch(refspec string, s shell) string {
	from, to, renamed := strings.Cut(refspec, ":")
	if !renamed {
		to = from
	}
	if from == "" || to == "" || strings.HasPrefix(from, "+") || strings.Contains(refspec, "*") {
		return unknownBranch
	}
	if to == "HEAD" || to == "@" {
		return f.currentBranch(s)
	}
	if branch, ok := strings.CutPrefix(strings.TrimPrefix(to, "refs/"), "heads/"); ok {
		return branch
	}
	// A name that is no branch yet may be a tag by the time of the push.
	if strings.HasPrefix(to, "refs/") || from != "HEAD" && from != f.switched && askGit(s.dir, "rev-parse", "--verify", "--quiet", "refs/heads/"+from) == "" {
		return unknownBranch
	}
	return to
}

func (f *parts) currentBranch(s shell) string {
	switch {
	case s.switched != f.switched:
		return unknownBranch // the switch may have failed
	case f.switched != "":
		return f.switched
	}
	return cmp.Or(askGit(s.dir, "branch", "--show-current"), unknownBranch)
}

// withCurrentBranch fills in the usual ways to name the current branch.
func (f *parts) withCurrentBranch(args []word, s, outer shell) []word {
	args = slices.Clone(args)
	for i, arg := range args {
		asks := slices.Contains([]string{"$(git branch --show-current)", "$(git rev-parse --abbrev-ref HEAD)", "$(git symbolic-ref --short HEAD)"}, strings.Trim(arg.text, `"`))
		if !asks || arg.known || s.dir != outer.dir {
			continue
		}
		if branch := f.currentBranch(s); branch != unknownBranch {
			args[i] = word{branch, true}
		}
	}
	return args
}
