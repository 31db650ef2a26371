package impacts

import (
	"context"
	"encoding/base64"
	"errors"
	"io"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/media"
	"assent/internal/base/problem"
	"assent/internal/infra/limiter"
	"assent/internal/model/record"
	"assent/internal/service"
)

// receivePicture returns the picture that came with a report, or nil. A form's is read before any lock is taken,
// and only from someone who may report.
func (o Ops) receivePicture(ctx context.Context, caller service.Caller, in api.NewProblem) ([]byte, error) {
	if in.File == nil {
		data, err := base64.StdEncoding.DecodeString(in.Picture)
		if err != nil {
			return nil, problem.Field("picture", "this must be a file's bytes in base64")
		}
		return data, validPicture("picture", data)
	}
	_, err := service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.None, error) { return api.None{}, mayReport(tx) })
	if err != nil {
		return nil, o.Refused(ctx, caller, in.Project, err)
	}
	body, err := limiter.Receive(ctx, in.File, media.MaxBytes)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	const copies = 3 // here, and on its way to the database
	if err := body.Reserve(ctx, copies*body.Size()); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(body.Open())
	if err != nil {
		return nil, err
	}
	return data, validPicture("file", data)
}

func validPicture(field string, data []byte) error {
	switch {
	case len(data) > media.MaxBytes:
		return problem.Field(field, "a picture may be at most 16 MiB; choose a smaller one, or send the report without it")
	case len(data) > 0 && !media.Of(data).IsPicture():
		return problem.Field(field, "this is no PNG, JPEG or WebP picture; choose a screenshot, or send the report without it")
	default:
		return nil
	}
}

// Picture returns the picture that came with a problem.
func (o Ops) Picture(ctx context.Context, caller service.Caller, in api.ByID) (api.File, error) {
	reported, err := service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (*record.Problem, error) {
		s, err := openProblem(ctx, tx, in.ID)
		if err != nil {
			return nil, err
		}
		if s.Picture == "" {
			return nil, service.Missing("picture for the problem", in.ID)
		}
		return s.Problem, refuseErased(ctx, tx.Q, s.Problem)
	})
	if err != nil {
		return api.File{}, err
	}
	return o.StoredFile(ctx, in.Project, reported.Picture, reported.PictureSize, func(start []byte) string { return "picture" + media.Of(start).Ending() })
}

// PictureChunk returns a piece of a problem's picture. The refusal is Gone if that has expired or was erased.
func PictureChunk(ctx context.Context, q *db.Queries, reported *record.Problem, number int) ([]byte, error) {
	if err := refuseErased(ctx, q, reported); err != nil {
		return nil, err
	}
	return service.StoredChunk(ctx, q, reported.Project, reported.Picture, number)
}

// refuseErased keeps an erased report's picture gone, also if the same bytes were posted again.
func refuseErased(ctx context.Context, q *db.Queries, reported *record.Problem) error {
	_, err := q.GetErasure(ctx, reported.Project, reported.Comment)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return nil
	case err != nil:
		return err
	default:
		return problem.New(problem.Gone, "This picture was erased with the report's words, and is no longer kept.")
	}
}
