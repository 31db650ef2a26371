package candidates

import (
	"context"
	"crypto/sha256"
	"io"

	"assent/db"
	"assent/internal/base/digest"
	"assent/internal/evidence"
	"assent/internal/infra/limiter"
	"assent/internal/service"
)

const (
	chunkSize = service.ChunkSize
	// memoryPerByte is about the most that reading a usual file and matching its cases takes.
	memoryPerByte = 4
)

// spool is an uploaded file that was read and hashed. Its bytes stay in the request's body until they are stored.
type spool struct {
	*evidence.File
	open   func() (io.ReadCloser, error)
	digest string
	size   int64
	erased bool
}

// readSpool reads a file without the server's tokens, once the caller has set aside the memory that memoryFor gives.
func readSpool(from evidence.RunFile, read func(io.Reader, int64) (*evidence.File, bool, error)) (*spool, error) {
	content, err := from.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }() // it was only read
	file, heldToken, err := read(content, from.Measure().Size)
	if err != nil {
		return nil, err
	}
	if err := file.RefuseSignedToken(heldToken); err != nil {
		return nil, err
	}
	if heldToken {
		file.Warnings = append(file.Warnings, "The file held an Assent token or another secret, which was removed before it was stored. Revoke that secret: other copies of the file still hold it.")
		if from, _, err = evidence.WithoutTokens(from); err != nil {
			return nil, err
		}
	}
	sum, err := digestOf(from)
	return &spool{File: file, open: from.Open, digest: sum, size: from.Size}, err
}

func digestOf(file evidence.RunFile) (string, error) {
	content, err := file.Open()
	if err != nil {
		return "", err
	}
	defer func() { _ = content.Close() }() // it was only read
	sum := sha256.New()
	_, err = io.Copy(sum, content)
	return digest.OfSum(sum.Sum(nil)), err
}

func wholeBody(name string, body *limiter.File) evidence.RunFile {
	return evidence.RunFile{Name: name, Size: body.Size(), Open: func() (io.ReadCloser, error) { return io.NopCloser(body.Open()), nil }}
}

// memoryFor returns what reading some runs takes, or refuses them as too large.
func memoryFor(runs []evidence.Run) (memory int64, _ error) {
	var total int64
	for _, run := range runs {
		for _, file := range run.Files {
			measured := file.Measure()
			total += measured.Size
			memory += memoryPerByte * measured.Size
			if measured.Packed {
				memory += 2 * file.Size
			}
			for _, attachment := range file.Attachments {
				memory += 2 * attachment.Size
			}
			if total > evidence.MaxRunBytes {
				return 0, evidence.RunTooLarge()
			}
		}
	}
	return memory, nil
}

// storable is a report or an attachment whose bytes are still in the request's body.
type storable struct {
	digest string
	size   int64
	open   func() (io.ReadCloser, error)
}

// store copies the file into the database, unless the project has it already.
func (s storable) store(ctx context.Context, conn *db.Tx, project string) error {
	content, err := s.open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }() // it was only read
	return service.StoreChunks(ctx, conn, project, s.digest, content, s.size)
}
