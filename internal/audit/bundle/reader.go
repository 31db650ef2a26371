package bundle

import (
	"bufio"
	"bytes"
	"encoding/base64"
	stdjson "encoding/json"
	"io"
	"strings"

	"github.com/go-json-experiment/json"

	"assent/internal/audit/checkpoint"
	"assent/internal/base/digest"
	"assent/internal/model/record"
)

// Trust is what a reader has from elsewhere than the bundle.
type Trust struct {
	// Key is a public key of the instance: its present one, or an earlier one.
	Key string
	// Since, if set, is a signed checkpoint that the bundle's history must start with.
	Since string
}

// Item is one record of a bundle.
type Item struct {
	Line   int64
	Record record.Record
	// File is an upload's file, if the bundle has files.
	File []byte
	// Expired is set if it has files, and this one was no longer kept.
	Expired bool
	// Attachments holds the upload's in their order, or a problem's picture, if the bundle has files. One that was no longer kept is nil.
	Attachments [][]byte
}

// Summary is what a whole bundle was found to be.
type Summary struct {
	Header     Header
	Checkpoint checkpoint.Checkpoint
	// Since is the checkpoint that Trust gave, if any.
	Since                     *checkpoint.Checkpoint
	Decisions, Files, Expired int
	Erasures                  []*record.Erasure
	// Opaque lists the entries of which only a hash is left.
	Opaque []int64
}

type reader struct {
	lines
	Summary
	ring checkpoint.Ring
	tree checkpoint.Tree
	// textless holds the line of each comment that came without its text, until its erasure comes.
	textless map[string]int64
}

// Read checks a bundle, and gives each record to visit in the tree's order. Nothing that visit saw
// can be trusted unless Read returns no error, since the seal comes last. What is wrong with the
// bundle is an *Error. An error of visit ends the reading, and is returned as it is.
func Read(in io.Reader, trust Trust, visit func(Item) error) (Summary, error) {
	r := &reader{lines: lines{in: bufio.NewReaderSize(in, 64<<10), chain: newChain()}, textless: map[string]int64{}}
	err := r.header()
	if err == nil {
		err = r.open(trust)
	}
	for err == nil && r.tree.Size() < r.Checkpoint.Size {
		var item Item
		if item, err = r.item(); err == nil {
			err = visit(item)
		}
	}
	if err == nil {
		err = r.seal()
	}
	if err == nil {
		err = r.allErased()
	}
	if err != nil {
		return Summary{}, err
	}
	return r.Summary, nil
}

// strictly decodes so that no other reader of the line could find something else in it: a member
// that is repeated, unknown or spelled in another case is refused.
func strictly[T any](data []byte, into T) error {
	return json.Unmarshal(data, into, json.RejectUnknownMembers(true))
}

func (r *reader) header() error {
	if err := r.start(); err != nil {
		return err
	}
	if _, err := r.read(maxHeader); err != nil {
		return err
	}
	var says struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	parsed := json.Unmarshal(r.line, &says) == nil
	switch {
	case parsed && says.Format == Format && says.Version != Version:
		return r.wrong("the bundle is of version %d, and this program reads version %d; use a newer one", says.Version, Version)
	case says.Format != Format:
		return r.wrong("this is not the header that a bundle starts with, so the file is of another kind, was reformatted or lost its start")
	}
	bare, err := r.bare()
	if err != nil {
		return err
	}
	if err := strictly(bare, &r.Header); err != nil {
		return r.wrong("the header cannot be read: %w", err)
	}
	return nil
}

// open checks the header's checkpoint, and the kept one.
func (r *reader) open(trust Trust) (err error) {
	if r.ring, err = checkpoint.Trust(trust.Key, r.Header.Rotations); err != nil {
		return r.wrong("%w", err)
	}
	if r.Checkpoint, err = r.ring.Open(r.Header.Checkpoint); err != nil {
		return r.wrong("the checkpoint does not verify: %w", err)
	}
	if r.Checkpoint.Project != r.Header.Project {
		return r.wrong("the bundle is of the project %.120q, and its checkpoint of %.120q", r.Header.Project, r.Checkpoint.Project)
	}
	if r.Checkpoint.Size == 0 {
		return r.wrong("the checkpoint has no entries, and a project has at least its founding")
	}
	if trust.Since == "" {
		return nil
	}
	kept, err := r.ring.OpenKept(trust.Since)
	r.Since = &kept
	switch {
	case err != nil:
		return r.wrong("the kept checkpoint does not verify: %w", err)
	case kept.Project != r.Checkpoint.Project:
		return r.wrong("the bundle is of the project %.120q, and the kept checkpoint of %.120q", r.Checkpoint.Project, kept.Project)
	case kept.Size > r.Checkpoint.Size:
		return r.wrong("the bundle has %d entries, and the kept checkpoint had %d: the ledger was rolled back, or this bundle is the older of the two", r.Checkpoint.Size, kept.Size)
	}
	return r.roots()
}

func (r *reader) roots() error {
	size := r.tree.Size()
	if size == r.Checkpoint.Size && r.tree.Root() != r.Checkpoint.Root {
		return r.wrong("the %d entries that end here are not those that the checkpoint signs: one was changed, and the sums were written anew", size)
	}
	if r.Since != nil && size == r.Since.Size && r.tree.Root() != r.Since.Root {
		return r.wrong("the %d entries that end here are not those of the kept checkpoint: the ledger was rolled back or rewritten", size)
	}
	return nil
}

func (r *reader) item() (Item, error) {
	bare, err := r.next()
	if err != nil {
		return Item{}, err
	}
	var entry Entry
	if strictly(bare, &entry) != nil || entry.Entry < 1 || !bytes.Equal(bare, checkpoint.Leaf(entry.Entry, string(entry.Kind), entry.Record)) {
		return Item{}, r.wrong("this is no well-formed entry, and only %d of the checkpoint's %d came before it", r.tree.Size(), r.Checkpoint.Size)
	}
	item := Item{Line: r.number}
	if item.Record, err = r.record(entry); err != nil {
		return Item{}, err
	}
	hash, err := r.leafHash(bare, item.Record)
	if err != nil {
		return Item{}, err
	}
	r.tree.AddHash(hash)
	if err := r.roots(); err != nil {
		return Item{}, err
	}
	switch rec := item.Record.(type) {
	case *record.Decision:
		r.Decisions++
	case *record.Evidence:
		if r.Header.Files && rec.HasFile() {
			item.File, item.Expired, err = r.file(rec.ID, rec.File, rec.Size)
		}
		for i := 0; r.Header.Files && i < len(rec.Attachments) && err == nil; i++ {
			var file []byte
			file, _, err = r.file(rec.ID, rec.Attachments[i].File, rec.Attachments[i].Size)
			item.Attachments = append(item.Attachments, file)
		}
	case *record.Problem:
		if r.Header.Files && rec.PictureSize > 0 {
			var picture []byte
			picture, _, err = r.file(rec.ID, rec.Picture, rec.PictureSize)
			item.Attachments = [][]byte{picture}
		}
	case *record.Comment:
		if rec.Digest != "" {
			err = r.text(rec)
		}
	case *record.Erasure:
		r.Erasures = append(r.Erasures, rec)
		delete(r.textless, rec.Subject)
	}
	return item, err
}

func (r *reader) record(entry Entry) (record.Record, error) {
	rec, err := record.Decode(entry.Kind, entry.Entry, []byte("{}"))
	if err == nil {
		err = strictly(entry.Record, rec)
	}
	if err != nil {
		return nil, r.wrong("the record is malformed, or needs a newer program: %.300s", err.Error())
	}
	switch head := rec.Head(); {
	case head.Kind != entry.Kind:
		return nil, r.wrong("the entry is of the kind %s, and its record of %.120q", entry.Kind, head.Kind)
	case head.Project != r.Header.Project:
		return nil, r.wrong("the record is of another project, %.120q", head.Project)
	}
	return rec, nil
}

func (r *reader) file(upload, sum string, size int64) (_ []byte, expired bool, _ error) {
	if size > maxLine {
		return nil, false, r.wrong("the upload's file is larger than a server takes")
	}
	file := []byte{}
	for int64(len(file)) < size {
		bare, err := r.next()
		if err != nil {
			return nil, false, err
		}
		var part Part
		if strictly(bare, &part) != nil || part.File != sum || len(part.Data) == 0 {
			if gone := (Expired{}); strictly(bare, &gone) == nil && gone.Expired == sum {
				r.Expired++
				return nil, true, nil
			}
			return nil, false, r.wrong("a part of the file of %.120s is missing here", upload)
		}
		file = append(file, part.Data...)
	}
	if int64(len(file)) != size || digest.OfBytes(file) != sum {
		return nil, false, r.wrong("the file that ends here is not the one that %.120s names", upload)
	}
	r.Files++
	return file, false, nil
}

func (r *reader) seal() error {
	want := r.chain.sealText()
	bare, err := r.next()
	if err != nil {
		return err
	}
	var seal Seal
	if strictly(bare, &seal) != nil || seal.Seal == "" {
		return r.wrong("the seal must follow the checkpoint's %d entries, so this line was added", r.Checkpoint.Size)
	}
	text, err := r.ring.OpenNote(seal.Seal)
	switch {
	case err != nil:
		return r.wrong("the seal does not verify: %w", err)
	case text != want:
		return r.wrong("the seal is of other lines than those before it")
	case !asWritten(bare, seal.Seal, text):
		return r.wrong("the seal is not spelled as it was written")
	}
	found, err := r.read(maxHeader)
	if found {
		return r.wrong("a line was added after the seal")
	}
	return err
}

// asWritten refuses the other spellings of a seal, and further signatures, which no hash covers.
func asWritten(bare []byte, signed, text string) bool {
	plain, errPlain := stdjson.Marshal(Seal{Seal: signed})
	signatures := strings.TrimPrefix(signed, text+"\n")
	encoded := strings.TrimSuffix(signatures[strings.LastIndexByte(signatures, ' ')+1:], "\n")
	_, errEncoded := base64.StdEncoding.Strict().DecodeString(encoded)
	return errPlain == nil && errEncoded == nil && bytes.Equal(bare, plain) && strings.Count(signatures, "\n") == 1
}
