package hook

import (
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
	"assent/internal/model/action"
)

// maxSearched is the most files and folders that are looked through to learn what find would delete.
const maxSearched = 200_000

// The usual way to clean up by name: one folder, one -name among tests that only narrow it, and then the deletion.
var cleanupLine = lazyregexp.Regexp(`^find ([\w./][\w./-]*)` + narrowing + ` -name ([\w.*?~-]+)` + narrowing + ` (-delete|-exec (rm(?: -[rf]+)* \{\}) [+;])$`)

const narrowing = `(?: -type [fd]| -prune| -maxdepth \d+| (?:-not|!) -path [\w./*-]+)*`

func (f *parts) find(args []word, s shell) {
	f.opaque(args, "")
	if f.cleanup(args, s) {
		return
	}
	for i, arg := range args {
		switch arg.text {
		case "-delete", "-fprint", "-fprint0", "-fprintf", "-fls":
			f.add(action.Shell, commandLine(args), "it cannot be told which files it changes")
		case "-exec", "-execdir", "-ok", "-okdir":
			inner := args[i+1:]
			for end, w := range inner {
				if w.text == ";" || (w.text == "+" && end > 0 && inner[end-1].text == "{}") {
					inner = inner[:end]
					break
				}
			}
			if strings.HasSuffix(arg.text, "dir") {
				s.dir = ""
			}
			f.command(withUnknown(inner, "{}"), s, nil)
		}
	}
}

// cleanup is true of a find that deletes only what git ignores. Of many files, it checks one for each top folder and extension.
func (f *parts) cleanup(args []word, s shell) bool {
	if !allKnown(args) || s.dir == "" || f.linked || !slices.Contains(args, word{"-delete", true}) && !slices.Contains(args, word{"rm", true}) {
		return false
	}
	line := cleanupLine().FindStringSubmatch(commandLine(args))
	if line == nil {
		return false
	}
	root, ok := resolve(within(s.dir, line[1]))
	if !ok || root != path.Clean(within(s.dir, line[1])) || path.IsAbs(f.place.name(root)) || !isFolder(root) {
		return false
	}
	files, ok := filesNamed(root, line[2])
	if !ok || !allIgnored(root, files) {
		return false
	}
	if line[4] != "" {
		f.add(action.Shell, line[4], "")
	}
	checked := map[[2]string]bool{}
	for _, file := range files {
		top, _, _ := strings.Cut(f.place.name(file), "/")
		if kind := [2]string{top, path.Ext(file)}; len(files) <= maxFolder || !checked[kind] {
			checked[kind] = true
			f.file(action.Delete, file, true)
		}
	}
	f.removed = true
	return true
}

// filesNamed lists the files whose name fits a pattern, or that of a folder above them. It fails on git's own
// files and on those of another checkout.
func filesNamed(root, pattern string) (files []string, ok bool) {
	searched, matched, checkouts := 0, "", []string{root + "/.git"}
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		searched++
		if err != nil || searched > maxSearched {
			return fs.ErrInvalid
		}
		if entry.Name() == ".git" && filepath.Dir(name) != root {
			checkouts = append(checkouts, filepath.Dir(name))
		}
		if matched == "" || !strings.HasPrefix(name, matched+"/") {
			if fits, _ := path.Match(pattern, entry.Name()); !fits {
				return nil
			}
			matched = name
		}
		if !entry.IsDir() {
			files = append(files, name)
		}
		return nil
	})
	return files, err == nil && !slices.ContainsFunc(files, func(file string) bool {
		return slices.ContainsFunc(checkouts, func(checkout string) bool { return file == checkout || strings.HasPrefix(file, checkout+"/") })
	})
}

func allIgnored(dir string, files []string) bool {
	if len(files) == 0 {
		return true
	}
	command := exec.Command("git", "check-ignore", "--stdin", "-z")
	command.Dir, command.Stdin = dir, strings.NewReader(strings.Join(files, "\x00")+"\x00")
	out, err := command.Output()
	return err == nil && strings.Count(string(out), "\x00") == len(files)
}
