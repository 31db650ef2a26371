// Command dist is `make dist`. It builds Assent for each target, packs it with the manual, and writes
// the archives' checksums. It runs at the top of the checkout, and passes its arguments to go build.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"assent/internal/cli/usage"
)

const (
	program = "./cmd/assent"
	folder  = "dist"
)

// target is a system and a processor, as Go names them.
type target struct{ system, processor string }

// files is what an archive holds, by path.
type files map[string][]byte

func main() {
	version := flag.String("version", "", "the version in the archives' names")
	targets := flag.String("targets", "", `what to build for, such as "linux/amd64 darwin/arm64"`)
	flag.Parse()
	if err := run(*version, *targets, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(version, list string, buildFlags []string) error {
	if !regexp.MustCompile(`^\w[\w.+-]*$`).MatchString(version) {
		return fmt.Errorf("VERSION must be such as 1.2.0, and %q is not", version)
	}
	targets, err := parseTargets(list)
	if err != nil {
		return err
	}
	// The folder is replaced only once every target is built.
	written := files{}
	for _, t := range targets {
		name := fmt.Sprintf("assent-%s-%s-%s", version, t.system, t.processor)
		fmt.Println("Building", name)
		content, err := t.contents(buildFlags)
		if err != nil {
			return err
		}
		pack, ending := packTar, ".tar.gz"
		if t.system == "windows" {
			pack, ending = packZip, ".zip"
		}
		if written[name+ending], err = pack(name, content); err != nil {
			return err
		}
	}
	var sums []byte
	for _, name := range written.paths() {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(written[name]), name)
	}
	written["SHA256SUMS"] = sums
	err = errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o777))
	for name, content := range written {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), content, 0o666))
	}
	return err
}

func parseTargets(list string) (targets []target, _ error) {
	for word := range strings.FieldsSeq(list) {
		system, processor, _ := strings.Cut(word, "/")
		if system == "" || processor == "" {
			return nil, fmt.Errorf("each of TARGETS must be such as linux/amd64, and %q is not", word)
		}
		targets = append(targets, target{system, processor})
	}
	if len(targets) == 0 {
		return nil, errors.New("TARGETS is empty. Name one, such as linux/amd64")
	}
	return targets, nil
}

func (t target) goTool(args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS="+t.system, "GOARCH="+t.processor), os.Stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s for %s/%s: %w", args[0], t.system, t.processor, err)
	}
	return bytes.TrimSpace(out), nil
}

func (t target) contents(buildFlags []string) (_ files, err error) {
	built, err := os.MkdirTemp("", "assent-dist-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(built)) }()
	if _, err := t.goTool(append(append([]string{"build", "-o", built}, buildFlags...), program)...); err != nil {
		return nil, err
	}
	content, checkout := files{}, os.DirFS(".")
	err = errors.Join(content.add(os.DirFS(built), "."), t.addLicences(content))
	for _, name := range []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md", "docs"} {
		err = errors.Join(err, content.add(checkout, name))
	}
	for shell, name := range usage.ScriptNames() {
		script, missing := usage.Script(shell)
		content["completions/"+shell+"/"+name], err = script, errors.Join(err, missing)
	}
	return content, err
}

// add takes a file or a whole folder. It leaves out hidden files, such as an .env with secrets.
func (f files) add(from fs.FS, root string) error {
	return fs.WalkDir(from, root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(path, "/.") {
			f[path], err = fs.ReadFile(from, path)
		}
		return err
	})
}
