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

// ReadWithoutTokens is Read for a file of at most size bytes when unpacked, as if it had none of the
// secrets that an Assent server makes. It says whether there were any.
func ReadWithoutTokens(r io.Reader, size int64) (file *File, found bool, err error) {
	file, err = read(r, size, func(content io.Reader) (*File, error) {
		clean := redact.NewTokenReader(content)
		file, err := parse(clean, size, io.Discard)
		found = clean.Found
		return file, err
	})
	return file, found, err
}

// WithoutTokens returns a file without those secrets, and whether it held any. Only a gzip file that held
// one is kept in memory, packed anew. One that is damaged or too large comes back as it is, for Read to refuse.
func WithoutTokens(file RunFile) (clean RunFile, found bool, _ error) {
	if found, err := copyWithoutTokens(io.Discard, file); !found || err != nil {
		return file, false, nil //nolint:nilerr // Read names the fault
	}
	if file.Measure().Packed {
		var again bytes.Buffer
		writer := gzip.NewWriter(&again)
		_, err := copyWithoutTokens(writer, file)
		err = errors.Join(err, writer.Close())
		return InMemory(file.Name, again.Bytes()), true, err
	}
	clean = file
	clean.Open = func() (io.ReadCloser, error) {
		content, err := file.Open()
		return struct {
			io.Reader
			io.Closer
		}{redact.NewTokenReader(content), content}, err
	}
	return clean, true, nil
}

// InMemory returns some bytes as a file.
func InMemory(name string, data []byte) RunFile {
	return RunFile{Name: name, Size: int64(len(data)), Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

func copyWithoutTokens(to io.Writer, file RunFile) (found bool, _ error) {
	raw, err := file.Open()
	if err != nil {
		return false, err
	}
	defer func() { _ = raw.Close() }() // it was only read
	clean := redact.NewTokenReader(unpack(raw))
	_, err = io.Copy(to, clean)
	return clean.Found, err
}

// RefuseSignedToken refuses a signed file that held a token, or has one in a payload.
func (f *File) RefuseSignedToken(held bool) error {
	leaks := slices.ContainsFunc(f.Attestations, func(a Attestation) bool {
		return a.Envelope != nil && (held || redact.HasToken(a.Envelope.Payload))
	})
	if leaks {
		return problem.New(problem.Invalid, "This signed file holds an Assent token or another secret, and taking it out would break the signature. Revoke that secret, and make and sign the file again without it.")
	}
	return nil
}
