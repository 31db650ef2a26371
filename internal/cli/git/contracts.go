package git

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

// Folder is where contracts lie, from the root of a checkout.
const Folder = ".assent/contracts"

// File is a contract's file.
type File struct {
	Key string
	// Path is from the root, with forward slashes. Commit is empty for a file of the working tree.
	Path   string
	Commit Commit
	// Data is cut just past media.MaxBytes, which a Word file may fill.
	Data []byte
}

// Name says where the file is, in the way that git does.
func (f File) Name() string {
	if f.Commit == "" {
		return f.Path
	}
	return string(f.Commit[:8]) + ":" + f.Path
}

// KeyOf returns a file's name less its extension, and whether that is a contract's extension.
func KeyOf(name string) (string, bool) {
	extension := strings.ToLower(filepath.Ext(name))
	key := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	if slices.Contains([]string{".md", ".feature", ".csv", ".docx"}, extension) {
		return strings.TrimSuffix(key, ".prose"), !isReadme(key)
	}
	return key, slices.Contains([]string{".yaml", ".yml", ".json", ".prompt"}, extension)
}

// isReadme also knows a translated one, such as README.de.md, whose lists would otherwise be proposed as a contract.
func isReadme(key string) bool {
	stem, _, _ := strings.Cut(key, ".")
	return strings.EqualFold(stem, "readme")
}

// KeyAt returns the key of the contract whose file has a path from the root, and whether that is a contract's path.
func KeyAt(file string) (string, bool) {
	key, known := KeyOf(file)
	return key, known && path.Dir(file) == Folder
}

// Contracts returns a commit's contracts. Anything in their folder that might be meant as one, but
// cannot be read as one, is an error.
func (c *Checkout) Contracts(ctx context.Context, commit Commit) ([]File, error) {
	entries, err := c.committed(ctx, commit)
	if err != nil {
		return nil, err
	}
	return contracts(entries)
}

// WorkingContracts returns the working tree's contracts, with those that only head has, so that
// deleting a file drops no claim. It also returns the paths at which the two differ. Head is empty
// before the first commit.
func (c *Checkout) WorkingContracts(ctx context.Context, head Commit) (files []File, differ []string, err error) {
	entries, err := onDisk(c.Root)
	if err != nil {
		return nil, nil, err
	}
	if files, err = contracts(entries); err != nil {
		return nil, nil, err
	}
	var committed []File
	if head != "" {
		for _, file := range files {
			c.memo.addBlob(file.Data, head)
		}
		if committed, err = c.Contracts(ctx, head); err != nil {
			return nil, nil, err
		}
	}
	for _, file := range files {
		if !slices.ContainsFunc(committed, func(old File) bool { return old.Path == file.Path && SameText(old.Data, file.Data) }) {
			differ = append(differ, file.Path)
		}
	}
	for _, old := range committed {
		if !slices.ContainsFunc(files, func(file File) bool { return file.Key == old.Key }) {
			files, differ = append(files, old), append(differ, old.Path)
		}
	}
	return files, differ, nil
}

// Holds reports whether HEAD has the file, with the same text.
func (c *Checkout) Holds(ctx context.Context, file File) (bool, error) {
	head, err := c.Resolve(ctx, "HEAD")
	if head == "" {
		return false, err
	}
	entries, err := c.committed(ctx, head)
	return slices.ContainsFunc(entries, func(e entry) bool { return e.Path == file.Path && SameText(e.Data, file.Data) }), err
}

// Nested returns a folder of contracts that is nearer than the root's to where the checkout was
// found from, or "". Such a folder is not read.
func (c *Checkout) Nested() string {
	dir, err := filepath.EvalSymlinks(c.dir)
	if err != nil {
		return ""
	}
	if found := nearest(dir, Folder); len(found) > len(c.Root) {
		return filepath.Join(found, Folder)
	}
	return ""
}

// Existing returns the file that holds a contract under root. If there is none, its Data is nil and
// its Path is where to put one.
func Existing(root, key string) (File, error) {
	entries, err := onDisk(root)
	if err != nil {
		return File{}, err
	}
	files, err := contracts(slices.DeleteFunc(entries, func(e entry) bool {
		stem, ok := KeyOf(e.Path)
		return !ok || stem != key
	}))
	if len(files) == 0 {
		return File{Key: key, Path: path.Join(Folder, key+".yaml")}, err
	}
	return files[0], nil
}

// SameText reports whether two files differ in nothing but the line ends that git may convert.
func SameText(a, b []byte) bool {
	plain := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return bytes.Equal(a, b) || bytes.Equal(plain(a), plain(b))
}

func contracts(entries []entry) ([]File, error) {
	var files []File
	names := map[string]string{}
	for _, e := range entries {
		key, known := KeyOf(e.Path)
		switch {
		case e.kind == subfolder:
			return nil, refuse(e.File, "contracts are not read from subfolders. Move its files up into %s, or move it out.", Folder)
		case !known && isReadme(key):
			continue
		case !known:
			return nil, refuse(e.File, "a contract's file must end in .yaml, .yml, .json, .md, .prompt, .feature, .csv or .docx. Rename it, or move it out of %s.", Folder)
		case e.kind != plainFile:
			return nil, refuse(e.File, "this is a link or a special file. Put the contract itself here.")
		case names[key] != "":
			return nil, refuse(e.File, "the contract %q is also in %s. Keep one of the two.", key, names[key])
		}
		if err := validate.Name("", key); err != nil {
			return nil, refuse(e.File, "a file's name is its contract's key, and %v. Rename it.", err)
		}
		e.Key, names[key] = key, e.Name()
		files = append(files, e.File)
	}
	return files, nil
}

func refuse(file File, format string, args ...any) error {
	return problem.Field(file.Name(), format, args...)
}
