package work

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/model/contract"
	"assent/internal/model/spec"
)

// File is the file in which a checkout keeps a contract, or would. Outside a checkout, repo is nil.
type File struct {
	git.File
	root string
	repo *git.Checkout
}

// FindFile looks in the checkout that holds the working folder.
func FindFile(ctx context.Context, key string) (File, error) {
	found := File{root: "."}
	repo, err := git.Find(ctx, found.root)
	if err == nil {
		found.root, found.repo = repo.Root, repo
	} else if !errors.Is(err, git.ErrNone) {
		return found, err
	}
	found.File, err = git.Existing(found.root, key)
	return found, err
}

// Keep makes the checkout's file say what a version says, and returns its path. Its error says why it did not.
func Keep(ctx context.Context, server *client.Client, version api.Contract) (string, error) {
	file, err := FindFile(ctx, version.Key)
	switch {
	case err != nil:
		return "", err
	case file.repo == nil:
		return "", problem.New(problem.Invalid, "This does not run in a git checkout, so no file was written. Run \"assent contract pull %s\" in yours.", version.Key)
	case file.IsSpec():
		return "", problem.New(problem.Conflict, "%s is a spec, so it was left as it is. A revision claims what that file says: make your change there.", file.Path)
	case file.Says(version):
		return file.Path, nil
	}
	if err := file.Replace(ctx, server, version, false); err != nil {
		return "", err
	}
	return file.Path, nil
}

// AfterPull says what to do with a contract's file once it is written.
func AfterPull(file string) string {
	return "Read " + file + ", and commit it with your code, so that the code claims it."
}

// Replace writes a version into the file. Unless forced, it loses no edit.
func (f File) Replace(ctx context.Context, server *client.Client, version api.Contract, force bool) error {
	if !force {
		if err := f.mayReplace(ctx, server, version.Version); err != nil {
			return err
		}
	}
	if err := writeContract(f.root, f.Path, version); err != nil {
		return problem.New(problem.Invalid, "%s cannot be written: %v", f.Path, err)
	}
	return nil
}

// IsSpec reports whether a file is in another format than Assent's own, which alone can be written.
func (f File) IsSpec() bool {
	if extension := strings.ToLower(path.Ext(f.Path)); extension == ".md" || extension == ".prompt" {
		return true
	}
	read, err := spec.Read(f.Data)
	return err == nil && read.Own == nil
}

// mayReplace refuses to lose what neither HEAD nor an earlier version holds.
func (f File) mayReplace(ctx context.Context, server *client.Client, latest int) error {
	if len(f.Data) == 0 {
		return nil
	}
	if f.repo != nil {
		if committed, err := f.repo.Holds(ctx, f.File); committed || err != nil {
			return err
		}
	}
	commented := bytes.Contains(f.Data, []byte("#")) && !json.Valid(f.Data)
	for version := latest - 1; version > 0; version-- {
		earlier, err := server.Version(ctx, f.Key, version)
		if err != nil {
			return err
		}
		if git.SameText(f.Data, []byte(earlier.Value.YAML)) || !commented && f.Says(earlier.Value) {
			return nil
		}
	}
	return problem.New(problem.Conflict, "%s has edits that are neither committed nor in any version, so it was left alone. "+
		"Push or commit them first, or give --force to \"assent contract pull\" to lose them.", f.Path)
}

// Says reports whether a file equals a version, however it is laid out or commented.
func (f File) Says(version api.Contract) bool {
	local, localErr := contract.Parse(f.Data)
	remote, remoteErr := contract.Parse([]byte(version.YAML))
	return localErr == nil && remoteErr == nil && local.Digest == remote.Digest
}

func writeContract(root, name string, version api.Contract) error {
	text := []byte(version.YAML)
	if strings.EqualFold(path.Ext(name), ".json") {
		var indented bytes.Buffer
		if err := json.Indent(&indented, version.Document, "", "  "); err != nil {
			return err
		}
		text = append(indented.Bytes(), '\n')
	}
	if err := os.MkdirAll(filepath.Join(root, git.Folder), 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(root, name), text, 0o666)
}
