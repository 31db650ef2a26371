package text

import (
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte-order mark in UTF-8.
const BOM = "\ufeff"

// NewReader reads bytes as UTF-8 text. A byte-order mark names their encoding, and is dropped. Bytes
// without one pass unchanged, so the caller decides what to do with invalid UTF-8.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is NewReader for bytes in memory.
func Decode(data []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad UTF-16 is replaced, never refused
	return decoded
}

// NewCharsetReader reads bytes that start by declaring their charset, if that is a known one.
func NewCharsetReader(r io.Reader, label string) (_ io.Reader, known bool) {
	encoding, name := charset.Lookup(label)
	switch {
	case encoding == nil:
		return nil, false
	case strings.HasPrefix(name, "utf-"): // a declaration that was read byte by byte is not in UTF-16, whatever it says
		return r, true
	}
	return encoding.NewDecoder().Reader(r), true
}

// TrimBOM drops the byte-order mark from what is already text, such as a pasted key or a line of joined files.
func TrimBOM[T string | []byte](text T) T {
	if len(text) >= len(BOM) && string(text[:len(BOM)]) == BOM {
		return text[len(BOM):]
	}
	return text
}
