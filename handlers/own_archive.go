package handlers

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/klauspost/compress/gzip"

	"assent/internal/service"
)

// offerOwnArchive serves the running program to CI jobs, which have no token yet when they install it.
// Only Linux can read a running program after its file was replaced, and that is also where the jobs run.
func (s *server) offerOwnArchive(router chi.Router) {
	if runtime.GOOS != "linux" {
		return
	}
	packed := sync.OnceValues(packRunningProgram)
	getAndHead(router, "/download/assent-linux-"+runtime.GOARCH+".tar.gz", withTimeout(uploadTime, func(w http.ResponseWriter, r *http.Request) {
		if err := s.limit(w, r, service.Caller{}, nil); err != nil {
			s.failAPI(w, r, err)
			return
		}
		w.Header().Set("Content-Type", "application/gzip")
		if r.Method == http.MethodHead {
			return
		}
		archive, err := packed()
		if err != nil {
			s.failAPI(w, r, err)
			return
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(archive))
	}))
}

// packRunningProgram puts the program in a folder, as a release's archive does, so that one script installs either.
func packRunningProgram() ([]byte, error) {
	program, err := os.Open("/proc/self/exe")
	if err != nil {
		return nil, err
	}
	defer func() { _ = program.Close() }() // it was only read
	info, err := program.Stat()
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	if err := archive.WriteHeader(&tar.Header{Name: "assent/assent", Mode: 0o755, Size: info.Size(), ModTime: info.ModTime().Truncate(time.Second)}); err != nil {
		return nil, err
	}
	_, err = io.Copy(archive, program)
	err = errors.Join(err, archive.Close(), compressed.Close())
	return packed.Bytes(), err
}
