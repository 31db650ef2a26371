package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"assent/internal/base/document"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/spec"
)

// standardInput stands in a file's place on the command line.
const standardInput = "-"

// fileError is a fault in a file. It reads FILE:LINE, which editors and CI systems link.
type fileError struct {
	name string
	err  error
}

// inFile names the file that an error is about. It leaves any other kind of refusal as it is.
func inFile(name string, err error) error {
	refusal, ok := errors.AsType[*problem.Error](err)
	if err == nil || ok && refusal.Code != problem.Invalid && refusal.Code != problem.TooLarge {
		return err
	}
	return &fileError{name: label(name), err: err}
}

func (e *fileError) Error() string {
	if failure, ok := errors.AsType[*fs.PathError](e.err); ok {
		return fmt.Sprintf("%s: %v", e.name, failure.Err)
	}
	if refusal, ok := errors.AsType[*problem.Error](e.err); ok && refusal.Line > 0 {
		return fmt.Sprintf("%s:%d: %v", e.name, refusal.Line, &problem.Error{Field: refusal.Field, Message: refusal.Message})
	}
	return fmt.Sprintf("%s: %v", e.name, e.err)
}

func (e *fileError) Unwrap() error { return e.err }

// label is what a file is called in messages.
func label(name string) string {
	if name == standardInput {
		return "stdin"
	}
	return name
}

func reading[T any](console *Console, name string, read func(io.Reader) (T, error)) (T, error) {
	if name == standardInput {
		return read(console.In)
	}
	return readingFile(name, read)
}

func readingFile[T any](name string, read func(io.Reader) (T, error)) (none T, _ error) {
	file, err := os.Open(name)
	if err != nil {
		return none, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return read(file)
}

// documentStart reads enough of a document to tell that it is too large.
func documentStart(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, document.MaxBytes+1))
}

// specStart is documentStart for a file that may be Word's, with pictures.
func specStart(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, spec.MaxFileBytes+1))
}

func readFile(name string) ([]byte, error) { return readingFile(name, documentStart) }

type draft struct {
	*contract.Proposal
	name, text string
	// read is what the file holds. The Proposal is what that makes of a new contract.
	read *spec.Spec
	// path is from the checkout's root, if the file was found there.
	path string
}

func readDraft(console *Console, name string) (draft, error) {
	data, err := reading(console, name, specStart)
	if err != nil {
		return draft{}, inFile(name, err)
	}
	return parseDraft(name, data)
}

func parseDraft(name string, data []byte) (draft, error) {
	read, err := spec.Read(data)
	if err != nil {
		return draft{}, inFile(name, err)
	}
	file := draft{Proposal: read.Own, name: name, read: read}
	if read.Own == nil {
		doc, _, err := read.Onto(nil)
		if err == nil {
			file.Proposal, err = spec.Propose(doc)
		}
		if err != nil {
			return draft{}, inFile(name, err)
		}
	}
	file.text, err = spec.Text(data)
	return file, inFile(name, err)
}

// specName is what the server is told that a spec is called. It leaves out folders that are not the project's.
func (d draft) specName() string {
	switch {
	case d.read.Own != nil || d.name == standardInput:
		return ""
	case d.path != "":
		return d.path
	case filepath.IsLocal(d.name):
		return filepath.ToSlash(filepath.Clean(d.name))
	}
	return filepath.Base(d.name)
}
