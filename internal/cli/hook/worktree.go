package hook

import (
	"os"
	"path/filepath"
	"strings"

	"assent/internal/model/scope"
)

// RootOf returns the root of the worktree that holds a path: the checkout's own, unless that is another
// worktree of the same repository. A submodule or another repository is not one.
func (p Place) RootOf(path string) string {
	for dir := filepath.Clean(path); filepath.IsAbs(dir) && dir != p.Root && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if p.isWorktree(dir) && !p.steers(dir) {
			return dir
		}
	}
	return p.Root
}

func (p Place) isWorktree(dir string) bool {
	if _, err := os.Lstat(dir); err != nil {
		// The call may be about to make it.
		return filepath.Dir(dir) == filepath.Join(p.Root, ".claude", "worktrees")
	}
	repository := repositoryOf(dir)
	return repository != "" && repository == repositoryOf(p.Root)
}

// steers reports whether a folder is part of the checkout's control plane, which a worktree there does not change.
func (p Place) steers(dir string) bool {
	name := p.folder(dir)
	return !filepath.IsAbs(name) && len(scope.ControlPlane(scope.DefaultControlPlane, []scope.Change{{Path: name}})) > 0
}

// repositoryOf returns the git folder that all of a repository's worktrees share, or "" if root is not one's root.
func repositoryOf(root string) string {
	dotGit, _ := resolve(filepath.Join(root, ".git"))
	if isFolder(dotGit) {
		return dotGit
	}
	own := pathIn(dotGit, "gitdir: ")
	if own == "" {
		return ""
	}
	common := pathIn(filepath.Join(own, "commondir"), "")
	switch {
	case common == "":
		return own // a submodule, or a checkout whose git folder is elsewhere
	case pathIn(filepath.Join(own, "gitdir"), "") != dotGit:
		return "" // a copy of a worktree, which git does not list
	}
	return common
}

// pathIn reads one of git's files that hold a path, or returns "".
func pathIn(file, prefix string) string {
	const longest = 8 << 10
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return ""
	}
	text, err := os.ReadFile(file)
	path, found := strings.CutPrefix(strings.TrimSpace(string(text)), prefix)
	if err != nil || !found || path == "" {
		return ""
	}
	resolved, _ := resolve(within(filepath.Dir(file), path))
	return resolved
}
