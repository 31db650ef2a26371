package evidence

import (
	"archive/zip"
	"io"
	"math"

	"assent/internal/base/problem"
)

// maxDirectory bounds a zip's list of its files, which package zip reads whole before they can be counted.
const maxDirectory = 16 << 20

func openZip(file io.ReaderAt, size int64) (*zip.Reader, error) {
	limited := &directoryReader{file, maxDirectory}
	archive, err := zip.NewReader(limited, size)
	if problem.Is(err, problem.TooLarge) {
		return nil, err
	}
	if err != nil {
		return nil, damagedZip(err)
	}
	limited.left = math.MaxInt64
	return archive, nil
}

// directoryReader refuses to read more than is left, until that is set to the largest number.
type directoryReader struct {
	io.ReaderAt
	left int64
}

func (r *directoryReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.left != math.MaxInt64 {
		r.left -= int64(len(p))
	}
	if r.left < 0 {
		return 0, problem.New(problem.TooLarge, "A zip's list of its files and folders may be at most 16 MiB. Leave out what is no report.")
	}
	return r.ReaderAt.ReadAt(p, offset)
}
