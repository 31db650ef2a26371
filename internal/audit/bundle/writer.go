package bundle

import (
	"bufio"
	"encoding/json"
	"io"

	"assent/internal/audit/checkpoint"
	"assent/internal/model/record"
)

// Writer writes a bundle, and keeps nothing of it but a hash. It does not check what it is given.
type Writer struct {
	out   *bufio.Writer
	chain chain
}

// NewWriter starts a bundle. It fills in the header's format and version.
func NewWriter(out io.Writer, header Header) (*Writer, error) {
	w := &Writer{out: bufio.NewWriterSize(out, 64<<10), chain: newChain()}
	header.Format, header.Version, header.Sum = Format, Version, ""
	return w, encode(w, header)
}

// Entry writes the tree's next leaf, given the record's canonical body.
func (w *Writer) Entry(entry int64, kind string, body []byte) error {
	return w.line(checkpoint.Leaf(entry, kind, body))
}

// Text writes that of the comment in the last entry.
func (w *Writer) Text(comment *record.Comment) error {
	return encode(w, Text{Comment: comment.ID, Text: comment.Text, Salt: comment.Salt})
}

// Part writes the next piece of the file that the last entry names.
func (w *Writer) Part(digest string, data []byte) error {
	return encode(w, Part{File: digest, Data: data})
}

// Expired says that no more of the file that the last entry names will come.
func (w *Writer) Expired(digest string) error { return encode(w, Expired{Expired: digest}) }

// Seal ends the bundle, with a function that signs a note by the instance's key.
func (w *Writer) Seal(sign func(text string) (string, error)) error {
	signed, err := sign(w.chain.sealText())
	if err == nil {
		err = encode(w, Seal{Seal: signed})
	}
	if err != nil {
		return err
	}
	return w.out.Flush()
}

func encode[T Header | Text | Part | Expired | Seal](w *Writer, value T) error {
	bare, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.line(bare)
}

func (w *Writer) line(bare []byte) error {
	if _, err := w.out.Write(bare[:len(bare)-1]); err != nil {
		return err
	}
	_, err := w.out.WriteString(w.chain.add(bare) + "\n")
	return err
}
