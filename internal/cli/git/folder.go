package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"assent/internal/base/media"
)

type kind int

const (
	other kind = iota // a link, a submodule or a device
	plainFile
	subfolder
)

// entry is something in the folder of contracts that is not hidden. Only a plain file has Data.
type entry struct {
	File
	kind kind
}

func notAFolder(file File) error {
	return refuse(file, "this must be a folder of the checkout itself, not a file, a link or a submodule.")
}

func hidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

func onDisk(root string) ([]entry, error) {
	for _, folder := range []string{path.Dir(Folder), Folder} {
		info, err := os.Lstat(filepath.Join(root, folder))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err != nil:
			return nil, err
		case !info.IsDir():
			return nil, notAFolder(File{Path: folder})
		}
	}
	listed, err := os.ReadDir(filepath.Join(root, Folder))
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, item := range listed {
		e := entry{File: File{Path: path.Join(Folder, item.Name())}}
		switch {
		case hidden(e.Path):
			continue
		case item.IsDir():
			e.kind = subfolder
		case item.Type().IsRegular():
			e.kind = plainFile
			if e.Data, err = readStart(filepath.Join(root, e.Path)); err != nil {
				return nil, err
			}
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func readStart(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, media.MaxBytes+1))
	return data, errors.Join(err, file.Close())
}

var kindOfMode = map[string]kind{"100644": plainFile, "100755": plainFile, "040000": subfolder}

func (c *Checkout) committed(ctx context.Context, commit Commit) ([]entry, error) {
	out, err := c.once(ctx, "", "ls-tree", "-r", "-t", "-z", "--full-tree", string(commit), "--", path.Dir(Folder))
	if err != nil {
		return nil, err
	}
	var entries []entry
	var blobs strings.Builder
	for line := range strings.SplitSeq(string(out), "\x00") {
		meta, name, _ := strings.Cut(line, "\t") // MODE TYPE HASH, then the path
		mode, _, _ := strings.Cut(meta, " ")
		e := entry{File: File{Path: name, Commit: commit}, kind: kindOfMode[mode]}
		if (name == Folder || name == path.Dir(Folder)) && e.kind != subfolder {
			return nil, notAFolder(e.File)
		}
		if path.Dir(name) != Folder || hidden(name) {
			continue
		}
		if e.kind == plainFile {
			hash := meta[strings.LastIndexByte(meta, ' ')+1:]
			e.Data = c.memo.blob(hash)
			if e.Data == nil {
				blobs.WriteString(hash + "\n")
			}
		}
		entries = append(entries, e)
	}
	return entries, c.fill(ctx, entries, blobs.String())
}

// fill gives each plain file that lacks it its data, from a list of their hashes in the same order.
func (c *Checkout) fill(ctx context.Context, entries []entry, blobs string) error {
	if blobs == "" {
		return nil
	}
	out, err := c.once(ctx, blobs, "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for i := range entries {
		if entries[i].kind != plainFile || entries[i].Data != nil {
			continue
		}
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return refuse(entries[i].File, "git lacks this file's content. Fetch the commit again.")
		}
		entries[i].Data, out = rest[:min(size, media.MaxBytes+1)], rest[size+1:]
	}
	return nil
}
