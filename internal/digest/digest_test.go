package digest_test

import (
	"encoding/json"
	"testing"

	"assent/internal/digest"
)

func TestCanonical(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{ "b": [2, 1], "a": {"d": null, "c": true} }`: `{"a":{"c":true,"d":null},"b":[2,1]}`,
		`[1.10, 1E3, -0, 0.0000001]`:                   `[1.1,1000,0,1e-7]`,
		`["<&>\u00e9\u2028\n"]`:                        "[\"<&>é\u2028\\n\"]",
		`{"\ufb01": 1, "😀": 2}`:                        "{\"😀\":2,\"\ufb01\":1}",
		`null`:                                         `null`,
	} {
		got, err := digest.Canonical(json.RawMessage(text))
		if err != nil || string(got) != want || digest.Of(json.RawMessage(text)) != digest.OfBytes([]byte(want)) {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestOfBytesIsSHA256(t *testing.T) {
	t.Parallel()
	if got := digest.OfBytes([]byte("abc")); got != "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Errorf("got %s", got)
	}
}
