package hook

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"assent/internal/model/action"
)

const (
	maxLinks = 40
	// maxFolder is the most files of a folder that are checked one by one.
	maxFolder = 100
)

// Place is the checkout that an agent works in, and its user's home.
type Place struct {
	Root, Home string
	// Logins is the folder in which the user's command line keeps its logins. It is empty while there is none.
	Logins string
}

// Place finds the checkout. It starts from where the agent was opened, if that is known, so that
// changing folder cannot pass another checkout's files off as this one's. Git is not asked, for speed.
func (p Payload) Place(opened, home string) (Place, error) {
	if len(p.Roots) > 0 {
		opened = cmp.Or(opened, p.Roots[0])
	}
	start, err := filepath.Abs(cmp.Or(opened, p.Dir))
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return Place{Root: dir, Home: home}, nil
		}
	}
	return Place{Root: start, Home: home}, err
}

// name writes a file's path from the root of the worktree that holds it, and otherwise whole.
func (p Place) name(path string) string { return from(p.RootOf(path), path) }

// folder writes the folder of a call. Each worktree has its own name, so that an approval fits no other.
func (p Place) folder(path string) string { return from(p.Root, path) }

func from(root, path string) string {
	if inside, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return filepath.ToSlash(path)
}

func (p Place) untilde(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return p.Home + "/" + rest
	}
	return path
}

// within joins without cleaning the path, since ".." after a symlink must be resolved on disk.
func within(dir, path string) string {
	switch {
	case path == "":
		return dir
	case filepath.IsAbs(path):
		return path
	}
	return dir + "/" + path
}

// resolve follows links as the system would, also to a file that is not there yet. It fails on a loop.
func resolve(path string) (string, bool) {
	done, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(done, rest[0])
		rest = rest[1:]
		if done == "/proc" {
			return path, false // its links differ from one process to the next
		}
		to, err := os.Readlink(next)
		if err != nil {
			done = next
			continue
		}
		links++
		if links > maxLinks {
			return path, false
		}
		if filepath.IsAbs(to) {
			done = "/"
		}
		rest = append(strings.Split(to, "/"), rest...)
	}
	return done, true
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (f *parts) edit(path string) {
	switch path {
	case "/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd/1", "/dev/fd/2":
		return
	}
	resolved, ok := resolve(path)
	f.file(action.Edit, resolved, ok)
}

// editByTool checks both readings of "..", since a tool may clean a path before it opens it.
func (f *parts) editByTool(path string) {
	f.edit(path)
	f.edit(filepath.Clean(path))
}

// remove takes a link itself, and not what it leads to; and a folder with all that is in it.
func (f *parts) remove(path string) {
	dir, last := filepath.Split(path)
	resolved, ok := resolve(dir)
	resolved = filepath.Join(resolved, last)
	files, all := filesIn(resolved)
	if !all {
		f.add(action.Delete, f.place.name(resolved), "the folder holds too many files to check each")
	}
	for _, name := range files {
		f.file(action.Delete, resolved+name, ok)
	}
	f.removed = true
}

func (f *parts) file(operation, path string, resolved bool) {
	f.add(operation, f.place.name(path), "")
	if !resolved || f.linked {
		f.add(operation, f.place.name(path), "it cannot be told where its links lead")
	}
}

// filesIn lists what follows the path in the name of each file under it: one empty name, unless it is
// a folder with files.
func filesIn(path string) (names []string, all bool) {
	err := filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name[len(path):])
		}
		if len(names) > maxFolder {
			return fs.SkipAll
		}
		return nil // what cannot be read cannot be removed or copied either
	})
	switch {
	case err != nil || len(names) > maxFolder:
		return []string{""}, false
	case len(names) == 0:
		return []string{""}, true
	}
	return names, true
}
