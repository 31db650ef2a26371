package limiter

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"assent/internal/base/problem"
)

const (
	// smallFile is the largest body that is buffered in memory. A larger one is spooled to disk.
	smallFile = 256 << 10
	// unreservedMemory is what any request may use without a reservation.
	unreservedMemory = 1 << 20
	// How many large files may be in transfer or waiting for memory, for one tenant and in all.
	tenantFiles = 32
	serverFiles = 96
	memoryWait  = 2 * time.Minute
)

// Memory is split into two pools, so that a small file never waits behind the largest.
func (l Limits) smallPoolSize() int64 { return l.Memory / 8 }
func (l Limits) largePoolSize() int64 { return l.Memory - l.smallPoolSize() }

// File is a request's body that has arrived, and the memory reserved to process it.
type File struct {
	content io.ReaderAt
	size    int64
	slot    *slot
	counted bool
	cleanup []func()
}

// Receive buffers a body, up to one byte past its limit. Meanwhile the request holds no slot and little memory,
// however slow its client. The caller must close the file.
func Receive(ctx context.Context, body io.Reader, limit int64) (*File, error) {
	f := &File{slot: slotOf(ctx)}
	if err := Yield(ctx, func() error { return f.fill(io.LimitReader(body, limit+1)) }); err != nil {
		f.Close()
		if errors.Is(err, syscall.ENOSPC) {
			err = &problem.Error{Code: problem.Unavailable, Cause: err, Message: "The disk that holds the server's temporary folder is full, so it can take no large file. Ask whoever runs Assent to free some space."}
		} else if _, ok := errors.AsType[*fs.PathError](err); ok {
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
	// Unlink the file while it is open, so that a crash cannot leave it behind. Windows does not allow that.
	named := os.Remove(disk.Name()) != nil
	f.cleanup = append(f.cleanup, func() {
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
	if f.slot == nil || f.counted {
		return nil
	}
	s, t := f.slot.server, f.slot.tenant
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case t.files >= tenantFiles:
		return s.refuse(TenantFull)
	case s.files >= serverFiles:
		return s.refuse(FilesFull)
	}
	s.files++
	t.files++
	f.counted = true
	f.cleanup = append(f.cleanup, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.files--
		t.files--
	})
	return nil
}

// Reserve waits until some bytes of memory are free, and keeps them until the file is closed. Work
// that needs more than there is gets all of it.
func (f *File) Reserve(ctx context.Context, bytes int64) error {
	if f.slot == nil || bytes <= unreservedMemory {
		return nil
	}
	s := f.slot.server
	memory := s.smallPool
	if bytes > s.limits.smallPoolSize() {
		memory, bytes = s.largePool, min(bytes, s.limits.largePoolSize())
	}
	release := func() { memory.Release(bytes) }
	if memory.TryAcquire(bytes) {
		f.cleanup = append(f.cleanup, release)
		return nil
	}
	if err := f.count(); err != nil {
		return err
	}
	return Yield(ctx, func() error {
		waiting, cancel := context.WithTimeout(ctx, memoryWait)
		defer cancel()
		switch err := memory.Acquire(waiting, bytes); {
		case errors.Is(err, context.DeadlineExceeded):
			return s.refuse(FilesFull)
		case err != nil:
			return err
		}
		f.cleanup = append(f.cleanup, release)
		return nil
	})
}

// Size returns the file's length in bytes.
func (f *File) Size() int64 { return f.size }

// Open returns a reader at the file's start.
func (f *File) Open() *io.SectionReader { return io.NewSectionReader(f.content, 0, f.size) }

// Close gives back the disk and the memory.
func (f *File) Close() {
	for _, cleanup := range f.cleanup {
		cleanup()
	}
	f.cleanup = nil
}
