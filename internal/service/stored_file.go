package service

import (
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/media"
	"assent/internal/base/problem"
)

// ChunkSize is that of the pieces in which a file is stored.
const ChunkSize = 1 << 20

// StoreChunks copies a file into the database, unless the project has it already.
func StoreChunks(ctx context.Context, conn *db.Tx, project, digest string, file io.Reader, size int64) error {
	buffer, q := make([]byte, min(size, ChunkSize)), db.New(conn)
	if size <= ChunkSize {
		q = conn.Queue() // nothing follows that would need the answer
	}
	for number := 0; int64(number)*ChunkSize < size; number++ {
		chunk := buffer[:min(size-int64(number)*ChunkSize, ChunkSize)]
		if _, err := io.ReadFull(file, chunk); err != nil {
			return err
		}
		added, err := q.InsertChunk(ctx, db.InsertChunkParams{Project: project, Digest: digest, Number: number, Data: chunk})
		if err != nil || added == 0 {
			return err
		}
	}
	return nil
}

// StoredFile opens an attached file by its digest, for a caller who was found to have a role in the project. Its type
// comes from its bytes, whatever a record says. The refusal is Gone if it is no longer kept.
func (s *Service) StoredFile(ctx context.Context, project, digest string, size int64, name func(start []byte) string) (api.File, error) {
	content := &chunks{fetch: func(number int) ([]byte, error) { return StoredChunk(ctx, s.Queries(), project, digest, number) }}
	first, err := content.fetch(0)
	if err != nil {
		return api.File{}, err
	}
	content.held = first
	return api.File{Name: name(first), Size: size, Type: media.Of(first), Digest: digest, Content: io.NewSectionReader(content, 0, size)}, nil
}

// StoredChunk returns a piece of an attached file, or the same refusal.
func StoredChunk(ctx context.Context, q *db.Queries, project, digest string, number int) ([]byte, error) {
	chunk, err := q.GetChunk(ctx, project, digest, number)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, problem.New(problem.Gone, "This file has expired or was erased, and is no longer kept.")
	}
	return chunk, err
}

// chunks reads a stored file, and holds one piece of it at a time. It is for one reader.
type chunks struct {
	fetch  func(number int) ([]byte, error)
	number int
	held   []byte
}

func (c *chunks) ReadAt(p []byte, offset int64) (n int, _ error) {
	for n < len(p) {
		at := offset + int64(n)
		number, within := int(at/ChunkSize), int(at%ChunkSize)
		if number != c.number {
			next, err := c.fetch(number)
			if err != nil {
				return n, err
			}
			c.number, c.held = number, next
		}
		if within >= len(c.held) {
			return n, io.ErrUnexpectedEOF
		}
		n += copy(p[n:], c.held[within:])
	}
	return n, nil
}
