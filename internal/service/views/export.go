package views

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"assent/db"
	"assent/internal/api"
	"assent/internal/audit/bundle"
	"assent/internal/base/problem"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/service/candidates"
	"assent/internal/service/impacts"
)

// exportStep is how many entries an export reads at once, if they fit in mostPageBytes.
const exportStep = 1000

// Export gives the bundle of all that the project has acknowledged. Only an erasure changes what a
// checkpoint covers, so a slow reader holds no transaction and no connection.
func (o Ops) Export(ctx context.Context, caller service.Caller, in api.Export) (api.File, error) {
	signed, err := o.Checkpoint(ctx, caller, in.Project)
	if err != nil {
		return api.File{}, err
	}
	return api.File{Name: fmt.Sprintf("%s-%d.jsonl", in.Project, signed.Size), Size: api.UnknownSize, Send: func(out io.Writer) error {
		w, err := bundle.NewWriter(out, bundle.Header{Project: in.Project, Server: o.BaseURL, Files: in.Files, Checkpoint: signed.Note, Rotations: signed.Rotations})
		for done := int64(0); err == nil && done < signed.Size; {
			done, err = exportFrom(ctx, o.Queries(), w, in, done, signed.Size)
		}
		if err != nil {
			return err
		}
		return w.Seal(signed.Key.SignNote)
	}}, nil
}

// exportFrom writes some of the entries from a position on, and returns the position after them.
func exportFrom(ctx context.Context, q *db.Queries, w *bundle.Writer, in api.Export, first, size int64) (int64, error) {
	rows, err := q.ListLeaves(ctx, db.ListLeavesParams{Project: in.Project, First: first, Past: min(first+exportStep, size), MostBytes: mostPageBytes})
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("the ledger has no entry for position %d of the tree", first)
	}
	for i := 0; i < len(rows) && err == nil; i++ {
		err = w.Entry(rows[i].ID, rows[i].Kind, rows[i].Body)
		if err == nil && in.Files && rows[i].Kind == "evidence" {
			err = exportFile(ctx, q, w, rows[i].Body)
		}
		if err == nil && in.Files && rows[i].Kind == "problem" {
			err = exportPicture(ctx, q, w, rows[i].Body)
		}
		if err == nil && rows[i].Kind == "comment" {
			err = exportText(ctx, q, w, rows[i].ID, size)
		}
	}
	return first + int64(len(rows)), err
}

// exportText breaks the export off if the text is gone and the erasure is not in the bundle, which
// would then not verify.
func exportText(ctx context.Context, q *db.Queries, w *bundle.Writer, entry, size int64) error {
	row, err := q.GetComment(ctx, entry)
	if err != nil {
		return err
	}
	comment := row.Record
	erased := comment.Text == "" && comment.Digest+comment.Leaf != ""
	if erased && (row.ErasedAt == nil || *row.ErasedAt >= size) {
		return problem.New(problem.Conflict, "A comment was erased during the export. Export again.")
	}
	if comment.Digest == "" {
		return nil
	}
	return w.Text(comment)
}

func exportFile(ctx context.Context, q *db.Queries, w *bundle.Writer, body []byte) error {
	var upload record.Evidence
	if err := json.Unmarshal(body, &upload); err != nil {
		return err
	}
	var err error
	if upload.HasFile() {
		err = exportParts(w, upload.File, upload.Size, func(number int) ([]byte, error) { return candidates.Chunk(ctx, q, &upload, number) })
	}
	for i := 0; i < len(upload.Attachments) && err == nil; i++ {
		attached := upload.Attachments[i]
		err = exportParts(w, attached.File, attached.Size, func(number int) ([]byte, error) {
			return candidates.AttachedChunk(ctx, q, &upload, attached, number)
		})
	}
	if err != nil {
		return fmt.Errorf("exporting the files of %s: %w", upload.ID, err)
	}
	return nil
}

func exportPicture(ctx context.Context, q *db.Queries, w *bundle.Writer, body []byte) error {
	var reported record.Problem
	if err := json.Unmarshal(body, &reported); err != nil {
		return err
	}
	return exportParts(w, reported.Picture, reported.PictureSize, func(number int) ([]byte, error) { return impacts.PictureChunk(ctx, q, &reported, number) })
}

func exportParts(w *bundle.Writer, digest string, size int64, part func(number int) ([]byte, error)) error {
	for number, sent := 0, int64(0); sent < size; number++ {
		chunk, err := part(number)
		if problem.Is(err, problem.Gone) {
			return w.Expired(digest)
		} else if err != nil {
			return err
		}
		if err := w.Part(digest, chunk); err != nil {
			return err
		}
		sent += int64(len(chunk))
	}
	return nil
}
