package digest_test

import (
	"encoding/json"
	"errors"
	"flag"
	"testing"
	"unicode/utf8"

	"github.com/gowebpki/jcs"
	"pgregory.net/rapid"

	"assent/internal/base/digest"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "2000"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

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

// The digests of the first release were defined by this other implementation of RFC 8785.
func TestDigestsAgreeWithAnotherImplementation(t *testing.T) {
	t.Parallel()
	theirs := func(t *rapid.T, plain []byte, err error) string {
		if err == nil {
			plain, err = jcs.Transform(plain)
		}
		if err != nil {
			t.Fatal(err)
		}
		return digest.OfBytes(plain)
	}
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[\x00-\x7f]{0,5}`), rapid.SampledFrom([]string{"\xff", "\ufb01", "😀", "<\u2028>"}))
	type value struct {
		Pairs   map[string]string
		Numbers []float64
		Whole   int64
	}
	rapid.Check(t, func(t *rapid.T) {
		v := value{rapid.MapOf(text.Filter(utf8.ValidString), text).Draw(t, "pairs"), rapid.SliceOf(rapid.Float64()).Draw(t, "numbers"), rapid.Int64().Draw(t, "whole")}
		if plain, err := json.Marshal(v); digest.Of(v) != theirs(t, plain, err) {
			t.Fatalf("Of differs on %s", plain)
		}
		if plain, err := json.Marshal(v.Pairs); digest.OfPairs(v.Pairs) != theirs(t, plain, err) {
			t.Fatalf("OfPairs differs on %s", plain)
		}
	})
}
