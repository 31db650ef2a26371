package hook

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/model/action"
)

// git is matched by its subcommand, whichever options stand before that. It returns the state after it has succeeded.
func (f *parts) git(args []word, outer shell) shell {
	rest, s := args[1:], outer
	for len(rest) > 1 && rest[0].known && strings.HasPrefix(rest[0].text, "-") {
		taken := 1
		switch rest[0].text {
		case "--no-pager", "-P":
		case "-C":
			taken, s = 2, f.changeFolder(rest[1:2], s).ok
			if dir, _ := resolve(s.dir); s.dir == "" || path.IsAbs(f.place.name(dir)) {
				f.gitOption(args[0], rest[:2], "") // another repository
			}
		case "-c":
			taken = 2
			f.gitOption(args[0], rest[:2], classOfPair(rest[1]))
		case "--git-dir", "--work-tree", "--namespace", "--config-env":
			taken = 2
			fallthrough
		default:
			var class action.Class
			if glob.Any([]string{"--config-env*", "--exec-path=*"}, rest[0].text) {
				class = action.Reconfigure
			} else if glob.Any([]string{"--git-dir*", "--work-tree*"}, rest[0].text) {
				s.dir = ""
			}
			f.opaque(slices.Concat(args[:1], rest[:taken]), class)
		}
		rest = rest[taken:]
	}
	if len(rest) == 0 || !rest[0].known {
		f.opaque(slices.Concat(args[:1], rest), "")
		return outer
	}
	if rest[0].text == "push" {
		rest = f.withCurrentBranch(rest, s, outer)
	}
	whole := slices.Concat(args[:1], rest)
	f.classified(whole, f.classOfGit(rest[0].text, rest[1:], s))
	switch rest[0].text {
	case "checkout", "switch":
		f.switched = branchSwitchedTo(rest[1:], s.dir)
		outer.switched = f.switched
	case "branch", "rebase":
		if mayChangeBranch(rest[0].text, rest[1:]) {
			f.switched = unknownBranch
		}
	case "submodule":
		if i := slices.Index(rest, word{"foreach", true}); i > 0 {
			f.evaluate(whole, afterOptions(rest[i+1:], len(rest)), shell{})
		}
	case "rm", "mv":
		f.touches(rest, s)
		// Git expands a pattern itself, and in every folder below.
		if rest[0].text == "rm" && slices.ContainsFunc(rest, func(w word) bool { return strings.ContainsAny(w.text, "*?") || strings.HasPrefix(w.text, ":") }) {
			f.add(action.Shell, commandLine(whole), "it cannot be told which files it changes")
		}
	}
	return outer
}

// gitOption adds an option that stands before the subcommand. Without quotes, its value could be split and name another.
func (f *parts) gitOption(git word, option []word, class action.Class) {
	if _, quoted := option[1].quotedStart(); !quoted && !option[1].known {
		class = undecided
	}
	f.classified(append([]word{git}, option...), class)
}

// classOfPair looks at the key=value that follows git -c.
func classOfPair(pair word) action.Class {
	text := pair.text
	if start, quoted := pair.quotedStart(); quoted {
		text = start + "..."
	}
	key, value, found := strings.Cut(text, "=")
	if !found && !pair.known {
		return undecided
	}
	return classOfSetting(key, value)
}

func (f *parts) classOfGit(subcommand string, args []word, s shell) action.Class {
	if len(args) == 1 && (args[0].text == "--help" || args[0].text == "-h") {
		return ""
	}
	args = withFreeValues("git "+subcommand, args)
	options, operands := split(args, "-b", "-B", "-o", "-e", "-s", "--push-option", "--exclude", "--source")
	has := func(letters, long string) bool { return hasOption(options, letters, long) }
	var discards bool
	switch subcommand {
	case "push":
		if allKnown(args) {
			return f.classOfPush(options, operands, s)
		}
	case "config":
		if allKnown(args) {
			return classOfConfig(args)
		}
	case "send-email", "send-pack":
		return action.Send
	case "stash", "reflog":
		return classIf(action.Discard, args[:min(1, len(args))], func(text string) bool { return slices.Contains([]string{"drop", "clear", "expire", "delete"}, text) })
	case "subtree":
		return classIf(action.Publish, args, func(text string) bool { return text == "push" })
	case "remote":
		return classIf(action.Reconfigure, args, func(text string) bool { return slices.Contains([]string{"add", "set-url", "set-head", "rename"}, text) })
	case "reset":
		discards = has("", "--ha")
	case "clean":
		discards = !has("n", "--dry-run") && !has("X", "--help")
	case "checkout":
		discards = has("fp", "--f") || has("", "--pat") || namesFiles(args, operands, s.dir)
		if has("", "--ours") || has("", "--theirs") {
			discards = namesFolders(operands, s.dir)
		}
	case "switch":
		discards = has("f", "--discard") || slices.Contains(options, "--force")
	case "restore":
		discards = has("W", "--w") || !has("S", "--staged") && (!has("", "--ours") && !has("", "--theirs") || namesFolders(operands, s.dir))
	case "branch":
		discards = has("dD", "--delete") && has("fD", "--force")
	case "rm":
		discards = has("f", "--force") && !has("", "--cached")
	case "worktree":
		discards = has("f", "--force") && len(operands) > 0 && operands[0].text == "remove"
	case "submodule":
		return classIf(action.Discard, args, func(text string) bool { return text == "-f" || text == "--force" })
	case "checkout-index", "read-tree":
		discards = has("f", "--force") || has("", "--reset")
	case "mv":
	default:
		return ""
	}
	switch {
	case discards:
		return action.Discard
	case !allKnown(args):
		return undecided
	}
	return ""
}

// namesFiles tells a checkout of files, which overwrites them, from that of a branch.
func namesFiles(args, operands []word, dir string) bool {
	if len(operands) != 1 {
		return len(operands) > 1
	}
	name := operands[0].text
	if dir == "" || strings.ContainsAny(name, "*?:[") || len(args) > 1 && args[len(args)-2].text == "--" {
		return true
	}
	_, err := os.Lstat(within(dir, name))
	return err == nil && askGit(dir, "rev-parse", "--verify", "--quiet", "refs/heads/"+name) == ""
}

// namesFolders is true of a folder or a pattern. Taking one side of a conflict there also overwrites the files that have none.
func namesFolders(operands []word, dir string) bool {
	return slices.ContainsFunc(operands, func(name word) bool {
		return dir == "" || strings.ContainsAny(name.text, "*?:[") || isFolder(within(dir, name.text))
	})
}

// unknownBranch is no valid name of a branch.
const unknownBranch = "?"

// branchSwitchedTo names the branch that a checkout or a switch leads to.
func branchSwitchedTo(args []word, dir string) string {
	for i, arg := range args {
		if slices.Contains([]string{"-b", "-B", "-c", "-C", "--create"}, arg.text) && i+1 < len(args) && args[i+1].known {
			return args[i+1].text
		}
	}
	if len(args) == 1 && args[0].known && askGit(dir, "rev-parse", "--verify", "--quiet", "refs/heads/"+args[0].text) != "" {
		return args[0].text
	}
	return unknownBranch
}

// mayChangeBranch is true of a renaming, and of a rebase that names the branch to check out first.
func mayChangeBranch(subcommand string, args []word) bool {
	options, operands := split(args, "--onto", "-x", "--exec", "-X", "-s")
	if subcommand == "rebase" {
		return len(operands) > 1
	}
	return hasOption(options, "mM", "--move")
}

// classOfConfig looks at the setting that a call of git config writes, if it writes one.
func classOfConfig(args []word) action.Class {
	options, operands := split(args, "-f", "--file", "--type")
	if len(operands) > 0 && operands[0].text == "set" {
		operands = operands[1:]
	}
	if len(operands) < 2 || hasOption(options, "", "--get") {
		return ""
	}
	return classOfSetting(operands[0].text, operands[1].text)
}

// classOfSetting knows git's settings that run a program, or that change where a push goes.
func classOfSetting(key, value string) action.Class {
	key = strings.ToLower(key)
	if glob.Any([]string{"*editor", "*.pager", "pager.*", "*.fsmonitor", "credential.helper", "diff.external"}, key) && slices.Contains([]string{"", "cat", "true", "false", ":"}, value) ||
		glob.Match("branch.*remote", key) && value == "origin" {
		return ""
	}
	if glob.Any(strings.Fields(`alias.* include* credential.* filter.* url.* remote.* pager.* protocol.*allow difftool.* mergetool.* sendemail.* browser.* man.* hook.*
		branch.*remote push.default push.followtags submodule.*.update *.hookspath *command *cmd *editor *.pager *.fsmonitor *.askpass *proxy *.external *.textconv *.driver
		*.program *.templatedir *.difffilter *hook *tool *.browser *.worktree clean.requireforce`), key) {
		return action.Reconfigure
	}
	return ""
}

// askGit returns what git prints, or nothing if it fails. It costs a process, so no everyday call comes here.
func askGit(dir string, args ...string) string {
	if dir == "" {
		return ""
	}
	command := exec.Command("git", args...)
	command.Dir = dir
	out, err := command.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// removeUnlessIgnored checks a large folder that git ignores as a whole, with the files at its top.
func (f *parts) removeUnlessIgnored(name string) {
	folder, ok := resolve(name)
	if _, all := filesIn(name); all || !ok || f.linked || !isIgnored(folder) {
		f.remove(name)
		return
	}
	entries, _ := os.ReadDir(folder) // what cannot be read cannot be removed either
	entries = slices.DeleteFunc(entries, os.DirEntry.IsDir)
	f.file(action.Delete, folder+"/*", true)
	for _, entry := range entries[:min(len(entries), maxFolder/5)] {
		f.file(action.Delete, folder+"/"+entry.Name(), true)
	}
	f.removed = true
}

// isIgnored is false of a folder with a tracked file in it, or with a checkout near its top, such as a linked worktree.
func isIgnored(folder string) bool {
	for _, pattern := range []string{".git", "*/.git", "*/*/.git"} {
		if found, err := fs.Glob(os.DirFS(folder), pattern); err != nil || len(found) > 0 {
			return false
		}
	}
	return askGit(filepath.Dir(folder), "check-ignore", "--", folder) != "" && askGit(folder, "ls-files") == ""
}
