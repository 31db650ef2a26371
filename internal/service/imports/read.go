package imports

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"assent/db"
	"assent/internal/api"
	"assent/internal/audit/bundle"
	"assent/internal/base/digest"
	"assent/internal/base/media"
	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/rules/importcheck"
	"assent/internal/service/candidates"
)

// verified is a bundle that was read to its seal.
type verified struct {
	*importcheck.Source
	digest string
	files  map[string][]byte // by digest
	// heldTokens is set if the server's tokens were removed from a record or a file.
	heldTokens bool
}

func read(in api.NewImport) (*verified, error) {
	key := strings.TrimSpace(in.Key)
	if err := validate.Line("key", key); err != nil {
		return nil, err
	}
	out, sum := &verified{Source: importcheck.NewSource(key), files: map[string][]byte{}}, sha256.New()
	out.Expired = map[string]bool{}
	body := &io.LimitedReader{R: in.File, N: api.MaxImportBytes + 1}
	// What a record says is refused only once the file is known to be whole, since damage explains more.
	var refusal error
	summary, err := bundle.Read(io.TeeReader(body, sum), bundle.Trust{Key: key}, func(item bundle.Item) error {
		if item.Expired {
			out.Expired[item.Record.Head().ID] = true
		}
		if refusal == nil {
			if err := out.take(item); err != nil {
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
	return out, validate.First(err, refusal)
}

// take keeps a record and its file, without the server's tokens.
func (v *verified) take(item bundle.Item) error {
	body, err := json.Marshal(item.Record)
	if err == nil && redact.HasToken(body) {
		head := item.Record.Head()
		item.Record, err = record.Decode(head.Kind, head.Entry, redact.Tokens(body))
		v.heldTokens = true
	}
	if upload, ok := item.Record.(*record.Evidence); ok && item.File != nil {
		err = v.takeFile(upload, item.File)
	}
	if upload, ok := item.Record.(*record.Evidence); ok && err == nil {
		err = v.takeAttachments(upload, item.Attachments)
	}
	if err != nil {
		return err
	}
	return v.Add(item.Record)
}

// takeFile gives an upload the digest of the file that is stored, which differs if a token was removed.
func (v *verified) takeFile(upload *record.Evidence, file []byte) error {
	whole := evidence.InMemory("", file)
	clean, heldToken, err := evidence.WithoutTokens(whole)
	if err != nil {
		return err
	}
	if upload.Summary.Format == evidence.InToto {
		read, err := evidence.Read(bytes.NewReader(file))
		if err == nil && read.RefuseSignedToken(heldToken) != nil {
			return fmt.Errorf("the signed file of %s holds an Assent token or another secret. Erase that file there, or export without files", upload.ID)
		}
	}
	if heldToken {
		file, err = contentOf(clean)
		if err != nil {
			return err
		}
		upload.File, upload.Size, v.heldTokens = digest.OfBytes(file), clean.Size, true
	}
	v.files[upload.File] = file
	return nil
}

// takeAttachments leaves an upload only those whose bytes came with it, described anew from those bytes.
func (v *verified) takeAttachments(upload *record.Evidence, files [][]byte) error {
	listed := upload.Attachments
	upload.Attachments = nil
	for i, file := range files {
		if len(file) == 0 || len(file) > media.MaxBytes || i >= evidence.MaxAttachments || validate.Line("name", listed[i].Name) != nil {
			continue
		}
		clean, heldToken, err := evidence.WithoutTokens(evidence.InMemory("", file))
		if err == nil && heldToken {
			v.heldTokens = true
			file, err = contentOf(clean)
		}
		if err != nil {
			return err
		}
		kept := candidates.AttachmentOf(listed[i].Name, listed[i].Case, file)
		upload.Attachments, v.files[kept.File] = append(upload.Attachments, kept), file
	}
	return nil
}

func contentOf(file evidence.RunFile) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(content)
}

// storeFiles goes by digest, and before the project's lock as an upload does, so that none waits in a circle.
func (v *verified) storeFiles(ctx context.Context, conn *db.Tx, project string) error {
	for _, name := range slices.Sorted(maps.Keys(v.files)) {
		if err := candidates.StoreFile(ctx, conn, project, v.files[name]); err != nil {
			return err
		}
	}
	return nil
}
