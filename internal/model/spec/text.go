package spec

import (
	"bytes"

	"assent/internal/base/document"
	"assent/internal/base/media"
	"assent/internal/base/problem"
)

// MaxFileBytes bounds a Word file with its pictures. The text of any file is bounded by document.MaxBytes.
const MaxFileBytes = media.MaxBytes

// FileTooLarge is the refusal of a file over MaxFileBytes.
func FileTooLarge() error {
	return problem.New(problem.TooLarge, "A document may have at most 1 MiB of text, and a Word file may be 16 MiB with its pictures. Save a copy without the pictures, which are not read.")
}

// Text returns the text that a file is read from. That of a Word file is Markdown.
func Text(data []byte) (string, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return wordText(data)
	case bytes.HasPrefix(data, []byte("%PDF-")):
		return "", unreadable("a PDF", "Use the Word file that it was made from, or copy its text into a .txt file.")
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return "", unreadable("an older Office file (.doc or .xls), or one with a password", "Save a document as .docx, or a sheet as CSV UTF-8, with no password.")
	case bytes.HasPrefix(data, []byte(`{\rtf`)):
		return "", unreadable("rich text (.rtf)", "Save it as .docx or as plain text.")
	}
	return document.Text(data)
}

func unreadable(what, wayIn string) error {
	return problem.New(problem.Invalid, "This is %s, which Assent does not read. %s", what, wayIn)
}
