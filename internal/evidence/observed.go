package evidence

import (
	"bytes"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"assent/internal/base/digest"
	"assent/internal/base/validate"
)

// observed reads the fields of an observation, each as JSON in which spacing and the order of keys
// make no difference. A long value is cut, and ends in the digest of the whole.
func (r assentReader) observed() (map[string]string, error) {
	const longest = 200
	if r.decoder.PeekKind() == 'n' {
		return nil, r.skip()
	}
	fields := map[string]string{}
	return fields, r.object(func(name string) error {
		if len(fields) == validate.MaxList || utf8.RuneCountInString(name) > validate.MaxLine {
			return r.invalid("An observation may have at most 1,000 fields, with names of at most %d characters.", validate.MaxLine)
		}
		start := r.decoder.InputOffset()
		if err := validate.First(r.countEntry(), r.skip()); err != nil {
			return err
		}
		value := jsontext.Value(bytes.Clone(bytes.TrimLeft(r.data[start:r.decoder.InputOffset()], ": \t\r\n")))
		// Whole numbers stay as they are written, since a float would make two long ids one.
		if err := value.Canonicalize(jsontext.CanonicalizeRawInts(false)); err != nil {
			return r.invalid("This value cannot be read.")
		}
		fields[name] = string(value)
		if len(value) > longest {
			fields[name] = shorten(string(value), longest/2) + " (" + digest.Of(string(value)) + ")"
		}
		return nil
	})
}
