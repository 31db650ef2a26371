package checkpoint_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/transparency-dev/merkle/rfc6962"
	"github.com/transparency-dev/merkle/testonly"

	"assent/internal/audit/checkpoint"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey() *checkpoint.Key {
	return must(checkpoint.ParseKey(must(checkpoint.NewSecret(rand.Reader))))
}

var sample = checkpoint.Checkpoint{Project: "shop", Size: 7, Root: [32]byte{1}}

func TestALeafCoversNumberKindAndBody(t *testing.T) {
	if got := checkpoint.Leaf(7, "grant", []byte(`{"id":"g"}`)); string(got) != `{"entry":7,"kind":"grant","record":{"id":"g"}}` {
		t.Errorf("got %s", got)
	}
}

func TestRootsAreThoseOfAnotherImplementation(t *testing.T) {
	var ours checkpoint.Tree
	theirs := testonly.New(rfc6962.DefaultHasher)
	for size := range int64(300) {
		if root := ours.Root(); ours.Size() != size || !bytes.Equal(root[:], theirs.Hash()) {
			t.Fatalf("at size %d: got %x, want %x", size, root, theirs.Hash())
		}
		leaf := checkpoint.Leaf(size, "grant", []byte("{}"))
		ours.Add(leaf)
		theirs.AppendData(leaf)
	}
}

func TestACheckpointHasOneSpelling(t *testing.T) {
	text := sample.Text()
	if got, err := checkpoint.Parse(text); got != sample || err != nil {
		t.Fatalf("got %v, %v", got, err)
	}
	for _, other := range []string{
		"", text + "more\n", strings.TrimSpace(text), strings.TrimPrefix(text, "assent/projects/"),
		strings.Replace(text, "\n7", "\n07", 1), strings.Replace(text, "\n7", "\n-7", 1),
	} {
		if _, err := checkpoint.Parse(other); err == nil {
			t.Errorf("%q was read", other)
		}
	}
}

func TestWhichKeysAnAuditorTrusts(t *testing.T) {
	a, b, c, d, stranger := newKey(), newKey(), newKey(), newKey(), newKey()
	keys := []*checkpoint.Key{a, b, c, d, stranger}
	// The private half of c was lost.
	rotations := []string{must(checkpoint.Rotate(a.Public(), a, b)), must(checkpoint.Rotate(b.Public(), b, c)), must(checkpoint.Rotate(c.Public(), nil, d))}
	for i, want := range []struct{ signsNew, signedKept string }{{"012", "012"}, {"12", "012"}, {"2", "012"}, {"3", "0123"}, {"4", "4"}} {
		ring := must(checkpoint.Trust(keys[i].Public()+"\r\n", rotations))
		var signsNew, signedKept []byte
		for j, key := range keys {
			note := must(key.SignNote(sample.Text()))
			if got, err := ring.Open(note); err == nil && got == sample {
				signsNew = fmt.Append(signsNew, j)
			}
			if got, err := ring.OpenKept("\uFEFF" + strings.ReplaceAll(note, "\n", "\r\n")); err == nil && got == sample {
				signedKept = fmt.Append(signedKept, j)
			}
		}
		if string(signsNew) != want.signsNew || string(signedKept) != want.signedKept {
			t.Errorf("with key %d: got %s and %s, want %v", i, signsNew, signedKept, want)
		}
	}
	slices.Reverse(rotations)
	if _, err := checkpoint.Trust(a.Public(), rotations); err == nil {
		t.Error("rotations out of order were followed")
	}
}

func TestAnEditedNoteIsRefused(t *testing.T) {
	old, next := newKey(), newKey()
	rotation, note := must(checkpoint.Rotate(old.Public(), old, next)), must(next.SignNote(sample.Text()))
	ring := must(checkpoint.Trust(old.Public(), []string{rotation}))
	if _, err := ring.Open(strings.Replace(note, "\n7\n", "\n8\n", 1)); err == nil || !strings.Contains(err.Error(), "does not match") {
		t.Errorf("an edited checkpoint: got %v", err)
	}
	if _, err := ring.Open(rotation); err == nil {
		t.Error("a rotation was taken for a checkpoint")
	}
	if _, err := checkpoint.Trust(old.Public(), []string{strings.Replace(rotation, next.Public(), newKey().Public(), 1)}); err == nil {
		t.Error("an edited rotation was followed")
	}
}

func TestAPrivateKeyIsNeverShown(t *testing.T) {
	secret := must(checkpoint.NewSecret(rand.Reader))
	key := must(checkpoint.ParseKey("\uFEFF" + secret + "\r\n"))
	_, cut := checkpoint.ParseKey(secret[:len(secret)-4])
	_, misplaced := checkpoint.Trust(secret, nil)
	if shown := fmt.Sprintf("%v %+v %v %v", key, key, cut, misplaced); cut == nil || misplaced == nil || strings.Contains(shown, secret[32:50]) {
		t.Errorf("got %s", shown)
	}
}
