package text

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAByteOrderMarkNamesTheEncoding(t *testing.T) {
	for saved, want := range map[string]string{
		"":                 "",
		"é":                "é",
		"\xe9":             "\xe9",
		"\ufeffé":          "é",
		"\ufeff\xe9":       "\xe9",
		"\xff\xfe\xe9\x00": "é",
		"\xfe\xff\x00\xe9": "é",
		"\xff\xfea\x00b":   "a\ufffd",
	} {
		streamed, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved))))
		if got := Decode([]byte(saved)); err != nil || string(got) != want || string(streamed) != want {
			t.Errorf("%+q: got %+q and %+q, %v; want %+q", saved, got, streamed, err, want)
		}
	}
}
