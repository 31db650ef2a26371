package imports

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"strings"

	"assent/internal/api"
	"assent/internal/bundle"
	"assent/internal/digest"
	"assent/internal/exchange"
	"assent/internal/problem"
	"assent/internal/service"
	"assent/internal/service/candidates"
	"assent/internal/valid"
)

// verified is a bundle that was read to its seal.
type verified struct {
	*exchange.Source
	digest string
	files  map[string][]byte // by digest
}

func read(in api.NewImport) (*verified, error) {
	key := strings.TrimSpace(in.Key)
	if err := valid.Line("key", key); err != nil {
		return nil, err
	}
	out, sum := &verified{Source: exchange.NewSource(key), files: map[string][]byte{}}, sha256.New()
	body := &io.LimitedReader{R: in.File, N: api.MaxImportBytes + 1}
	// What a record says is refused only once the file is known to be whole, since damage explains more.
	var refusal error
	summary, err := bundle.Read(io.TeeReader(body, sum), bundle.Trust{Key: key}, func(item bundle.Item) error {
		if item.File != nil {
			out.files[digest.OfBytes(item.File)] = item.File
		}
		if refusal == nil {
			if err := out.Add(item.Record); err != nil {
				refusal = problem.Line(int(item.Line), "Nothing was imported, because %.1000s", err.Error())
			}
		}
		return nil
	})
	switch wrong, damaged := errors.AsType[*bundle.Error](err); {
	case body.N == 0:
		return nil, api.ImportTooLarge()
	case damaged:
		return nil, problem.Line(int(wrong.Line), "Nothing was imported, because the bundle does not verify: %v", wrong.Cause)
	case err == nil && refusal == nil && out.Policy == nil:
		return nil, problem.New(problem.Invalid, "Nothing was imported, because the bundle's project has no policy.")
	}
	out.digest, out.HasFiles = digest.OfSum(sum.Sum(nil)), summary.Header.Files
	return out, valid.First(err, refusal)
}

func (v *verified) storeFiles(ctx context.Context, tx *service.Tx) error {
	for _, file := range v.files {
		if err := candidates.StoreFile(ctx, tx, file); err != nil {
			return err
		}
	}
	return nil
}
