package cli

import (
	"slices"

	"assent/internal/model/spec"
)

// earlier returns the digests of the texts that a contract's file had before its present one, oldest first.
// One that cannot be read never was a version, and is left out.
func (d draft) earlier(texts [][]byte) (digests []string) {
	for _, data := range texts {
		text, unreadable := spec.Text(data)
		read := d.read
		if unreadable == nil && text != d.text {
			read, unreadable = spec.Read(data)
		}
		if unreadable == nil {
			digests = append(digests, digestOf(read, text))
		}
	}
	digests = slices.Compact(append(digests, digestOf(d.read, d.text)))
	return digests[:len(digests)-1]
}

func digestOf(read *spec.Spec, text string) string {
	if read.Own != nil {
		return read.Own.Digest
	}
	return spec.TextDigest(text)
}
