package limiter

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"assent/internal/base/problem"
)

const (
	// smallFile is the most that stays off the disk.
	smallFile = 256 << 10
	// slight is the memory that any request at work may take, without asking.
	slight = 1 << 20
	// How many large files may be on their way, or waiting for memory, in one share and in all.
	shareFiles  = 32
	serverFiles = 96
	memoryWait  = 2 * time.Minute
)

// A part of the memory is kept for files that fit in it, so that they never wait behind the largest.
func (l Limits) modestMemory() int64 { return l.Memory / 8 }
func (l Limits) largeMemory() int64  { return l.Memory - l.modestMemory() }

// File is a request's body that has arrived, and the memory that is set aside to work on it.
type File struct {
	content io.ReaderAt
	size    int64
	place   *place
	counted bool
	undo    []func()
}

// Receive takes in a body, up to one byte past its limit. However slowly that comes, the request holds
// no place meanwhile, and little memory. The caller must close the file.
func Receive(ctx context.Context, body io.Reader, limit int64) (*File, error) {
	f := &File{place: placeOf(ctx)}
	if err := Aside(ctx, func() error { return f.fill(io.LimitReader(body, limit+1)) }); err != nil {
		f.Close()
		if _, ok := errors.AsType[*fs.PathError](err); ok {
			err = &problem.Error{Code: problem.Unavailable, Cause: err, Message: "The server cannot write to its temporary folder, so it can take no large file just now."}
		}
		return nil, err
	}
	return f, nil
}

func (f *File) fill(body io.Reader) error {
	start, err := io.ReadAll(io.LimitReader(body, smallFile+1))
	if err != nil || len(start) <= smallFile {
		f.content, f.size = bytes.NewReader(start), int64(len(start))
		return err
	}
	if err := f.count(); err != nil {
		return err
	}
	disk, err := os.CreateTemp("", "assent-upload-")
	if err != nil {
		return err
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	named := os.Remove(disk.Name()) != nil
	f.undo = append(f.undo, func() {
		_ = disk.Close() // nothing that was written to it is needed any more
		if named {
			_ = os.Remove(disk.Name())
		}
	})
	f.content = disk
	f.size, err = io.Copy(disk, io.MultiReader(bytes.NewReader(start), body))
	return err
}

// count makes this one of the large files, if there is room for another.
func (f *File) count() error {
	if f.place == nil || f.counted {
		return nil
	}
	s, in := f.place.server, f.place.share
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case in.files >= shareFiles:
		return s.refuse(ShareFull)
	case s.files >= serverFiles:
		return s.refuse(FilesFull)
	}
	s.files, in.files, f.counted = s.files+1, in.files+1, true
	f.undo = append(f.undo, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.files, in.files = s.files-1, in.files-1
	})
	return nil
}

// Reserve waits until some bytes of memory are free, and keeps them until the file is closed. Work
// that needs more than there is gets all of it.
func (f *File) Reserve(ctx context.Context, bytes int64) error {
	if f.place == nil || bytes <= slight {
		return nil
	}
	s := f.place.server
	memory := s.modest
	if bytes > s.limits.modestMemory() {
		memory, bytes = s.large, min(bytes, s.limits.largeMemory())
	}
	release := func() { memory.Release(bytes) }
	if memory.TryAcquire(bytes) {
		f.undo = append(f.undo, release)
		return nil
	}
	if err := f.count(); err != nil {
		return err
	}
	return Aside(ctx, func() error {
		waiting, cancel := context.WithTimeout(ctx, memoryWait)
		defer cancel()
		switch err := memory.Acquire(waiting, bytes); {
		case errors.Is(err, context.DeadlineExceeded):
			return s.refuse(FilesFull)
		case err != nil:
			return err
		}
		f.undo = append(f.undo, release)
		return nil
	})
}

// Size returns the file's length in bytes.
func (f *File) Size() int64 { return f.size }

// Open returns a reader at the file's start.
func (f *File) Open() *io.SectionReader { return io.NewSectionReader(f.content, 0, f.size) }

// Close gives back the disk and the memory.
func (f *File) Close() {
	for _, undo := range f.undo {
		undo()
	}
	f.undo = nil
}
