package evidence

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"assent/internal/base/document"
	"assent/internal/base/problem"
	"assent/internal/base/redact"
)

// Data is the format of JSON that is posted to a data check. No content makes a file that: only the check that it names.
const Data Format = "data"

// ReadData is ReadWithoutTokens for any JSON, whatever its fields. It keeps the text, and decodes no value.
func ReadData(r io.Reader, size int64) (file *File, heldToken bool, err error) {
	file, err = read(r, size, func(content io.Reader) (*File, error) {
		clean := redact.NewTokenReader(content)
		file, err := parseData(clean, size)
		heldToken = clean.Found
		return file, err
	})
	return file, heldToken, err
}

// RedactData is Redact for any JSON.
func RedactData(data []byte, secrets redact.Secrets) (*File, []byte, error) {
	size := InMemory("", data).Measure().Size
	file, err := read(bytes.NewReader(data), size, func(content io.Reader) (*File, error) { return parseData(content, size) })
	if err != nil {
		return nil, nil, err
	}
	if clean := secrets.JSON(file.Data); !bytes.Equal(clean, file.Data) {
		return file, clean, nil
	}
	return file, data, nil
}

func parseData(content io.Reader, size int64) (*File, error) {
	text, err := decode(bufio.NewReader(content))
	if err != nil {
		return nil, err
	}
	all := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := all.ReadFrom(text); err != nil {
		return nil, err
	}
	if err := oneJSONValue(all.Bytes()); err != nil {
		return nil, err
	}
	return &File{Format: Data, Data: all.Bytes()}, nil
}

func oneJSONValue(data []byte) error {
	const needed = "A data check takes one JSON document"
	if len(bytes.TrimSpace(data)) == 0 {
		return problem.Line(1, "%s, and this file is empty. Check that the tool ran and wrote it.", needed)
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	for first := true; first || decoder.StackDepth() > 0; first = false {
		_, err := decoder.ReadToken()
		if syntax, malformed := errors.AsType[*jsontext.SyntacticError](err); malformed && !errors.Is(err, io.ErrUnexpectedEOF) {
			at := min(int(syntax.ByteOffset), len(data))
			cause := cmp.Or(document.Slip(string(data[at:min(at+headBytes, len(data))])), shorten(plain(syntax.Err.Error()), 200)+".")
			return problem.Line(lineAt(data, at), "%s, and this is not well-formed JSON: %s", needed, cause)
		}
		if err != nil {
			return problem.Line(lineAt(data, len(data)), "%s, and this one is cut off here. Check that the tool finished writing it.", needed)
		}
		if decoder.StackDepth() > maxDepth {
			return tooDeep(lineAt(data, int(decoder.InputOffset())))
		}
		if tooWide(decoder) {
			return problem.New(problem.TooLarge, "An object in a data file may have at most 500,000 fields. Post a summary of the file.")
		}
	}
	if rest := bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return problem.Line(lineAt(data, len(data)-len(rest)), "%s, and more text follows it here. Make JSON Lines one list, as jq -s does.", needed)
	}
	return nil
}
