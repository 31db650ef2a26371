package evidence

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"slices"

	"assent/internal/base/problem"
	"assent/internal/base/redact"
)

// A Survey is what must be known of a file before memory is set aside to read it.
type Survey struct {
	// Size is counted after unpacking, since the size that a gzip file states can be wrong.
	Size       int64
	Packed     bool
	holdsToken bool
}

// Survey streams through a file in constant memory, the first time that it is called. It leaves any
// damage for Read to name.
func (f *RunFile) Survey() Survey {
	if f.survey == nil {
		survey, _ := copyWithoutTokens(io.Discard, *f)
		f.survey = &survey
	}
	return *f.survey
}

// WithoutTokens returns a file without the secrets that an Assent server makes, and whether it held any.
// Only a gzip file that held one is kept in memory, packed anew. One that is damaged or too large comes
// back as it is, for Read to refuse.
func WithoutTokens(file RunFile) (clean RunFile, found bool, _ error) {
	survey := file.Survey()
	if !survey.holdsToken {
		return file, false, nil
	}
	clean = file
	clean.survey = nil
	if !survey.Packed {
		clean.Open = func() (io.ReadCloser, error) {
			content, err := file.Open()
			return struct {
				io.Reader
				io.Closer
			}{redact.NewTokenReader(content), content}, err
		}
		return clean, true, nil
	}
	var again bytes.Buffer
	writer := gzip.NewWriter(&again)
	_, err := copyWithoutTokens(writer, file)
	err = errors.Join(err, writer.Close())
	return InMemory(file.Name, again.Bytes()), true, err
}

// InMemory returns some bytes as a file.
func InMemory(name string, data []byte) RunFile {
	return RunFile{Name: name, Size: int64(len(data)), Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// copyWithoutTokens copies a file, unpacked.
func copyWithoutTokens(to io.Writer, file RunFile) (Survey, error) {
	raw, err := file.Open()
	if err != nil {
		return Survey{}, err
	}
	defer func() { _ = raw.Close() }() // it was only read
	content, packed := unpack(raw)
	clean := redact.NewTokenReader(content)
	size, err := io.Copy(to, clean)
	return Survey{Size: min(size, MaxBytes), Packed: packed, holdsToken: clean.Found && err == nil}, err
}

// RefuseSignedToken refuses a signed file that held a token, or has one in a payload.
func (f *File) RefuseSignedToken(held bool) error {
	leaks := slices.ContainsFunc(f.Attestations, func(a Attestation) bool {
		return a.Envelope != nil && (held || redact.HasToken(a.Envelope.Payload))
	})
	if leaks {
		return problem.New(problem.Invalid, "This signed file holds an Assent token or secret, and taking it out would break the signature. Revoke that secret, and make and sign the file again without it.")
	}
	return nil
}
