package evidence

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"slices"

	"assent/internal/base/problem"
	"assent/internal/base/redact"
)

// WithoutTokens returns a file without the secrets that an Assent server makes, and whether it held any.
// Only a gzip file that held one is kept in memory, packed anew. One that is damaged or too large comes
// back as it is, for Read to refuse.
func WithoutTokens(file RunFile) (clean RunFile, found bool, _ error) {
	found, packed, err := copyWithoutTokens(io.Discard, file)
	if err != nil || !found {
		return file, false, nil //nolint:nilerr // reading it names the damage
	}
	clean = file
	if !packed {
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
	_, _, err = copyWithoutTokens(writer, file)
	err = errors.Join(err, writer.Close())
	return InMemory(file.Name, again.Bytes()), true, err
}

// InMemory returns some bytes as a file.
func InMemory(name string, data []byte) RunFile {
	return RunFile{Name: name, Size: int64(len(data)), Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// copyWithoutTokens copies a file, unpacked.
func copyWithoutTokens(to io.Writer, file RunFile) (found, packed bool, _ error) {
	content, err := file.Open()
	if err != nil {
		return false, false, err
	}
	defer func() { _ = content.Close() }() // it was only read
	raw := bufio.NewReader(content)
	text := io.Reader(raw)
	packed = bytes.HasPrefix(head(raw), []byte("\x1f\x8b"))
	if packed {
		if text, err = gzip.NewReader(raw); err != nil {
			return false, true, err
		}
	}
	clean := redact.NewTokenReader(&source{r: text})
	_, err = io.Copy(to, clean)
	return clean.Found, packed, err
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
