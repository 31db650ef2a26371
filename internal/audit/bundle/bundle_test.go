package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"assent/internal/audit/checkpoint"
	"assent/internal/base/digest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func keyOf(seed byte) *checkpoint.Key {
	return must(checkpoint.ParseKey(must(checkpoint.NewSecret(rand.NewChaCha8([32]byte{seed})))))
}

// sample is a bundle to be written, which a test may first spoil.
type sample struct {
	key    *checkpoint.Key
	header Header
	bodies []string
	parts  []string
	after  func(*Writer) error // the entries
}

func newSample() *sample {
	return &sample{key: keyOf(1), header: Header{Project: "shop", Files: true}, parts: []string{"<testsuite", "/>"}, bodies: []string{
		`{"id":"shop","kind":"project","name":"Café <&>","project":"shop"}`,
		`{"file":"` + digest.OfBytes([]byte("<testsuite/>")) + `","id":"e","kind":"evidence","project":"shop","size":12}`,
		`{"id":"r","kind":"refusal","message":"No.","project":"shop"}`,
	}}
}

var sampleKinds = []string{"project", "evidence", "refusal"}

func (s *sample) checkpoint(size int) string {
	var tree checkpoint.Tree
	for i, body := range s.bodies[:size] {
		tree.Add(checkpoint.Leaf(int64(i+1), sampleKinds[min(i, 2)], []byte(body)))
	}
	return must(s.key.SignNote(checkpoint.Checkpoint{Project: s.header.Project, Size: tree.Size(), Root: tree.Root()}.Text()))
}

func (s *sample) text() string {
	if s.header.Checkpoint == "" {
		s.header.Checkpoint = s.checkpoint(len(s.bodies))
	}
	var out bytes.Buffer
	w, err := NewWriter(&out, s.header)
	for i, body := range s.bodies {
		err = errors.Join(err, w.Entry(int64(i+1), sampleKinds[min(i, 2)], []byte(body)))
		for n := 0; i == 1 && n < len(s.parts); n++ {
			err = errors.Join(err, w.Part(digest.OfBytes([]byte("<testsuite/>")), []byte(s.parts[n])))
		}
	}
	if s.after != nil {
		err = errors.Join(err, s.after(w))
	}
	return must(&out, errors.Join(err, w.Seal(s.key.SignNote))).String()
}

func readAll(text string, trust Trust) (items []Item, err error) {
	_, err = Read(strings.NewReader(text), trust, func(item Item) error {
		items = append(items, item)
		return nil
	})
	return items, err
}

func wantWrong(t *testing.T, what, text string, trust Trust, line int, cause string) {
	t.Helper()
	_, err := readAll(text, trust)
	if wrong, ok := errors.AsType[*Error](err); !ok || wrong.Line != int64(line) || !strings.Contains(wrong.Error(), cause) {
		t.Errorf("%s: got %v, want line %d and %q", what, err, line, cause)
	}
}

func TestABundleReadsBackHoweverItWasSaved(t *testing.T) {
	text := newSample().text()
	for _, saved := range []string{text, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n")} {
		items, err := readAll(saved, Trust{Key: keyOf(1).Public()})
		if err != nil || len(items) != 3 || string(items[1].File) != "<testsuite/>" || items[2].Line != 6 || items[2].Record.Head().Entry != 3 {
			t.Errorf("got %+v and %v from %q", items, err, saved)
		}
	}
}

func TestDamageIsFoundAtItsLine(t *testing.T) {
	text, trust := newSample().text(), Trust{Key: keyOf(1).Public()}
	for at := range len(text) {
		line := 1 + strings.Count(text[:at], "\n")
		wantWrong(t, fmt.Sprint("changing byte ", at), text[:at]+string(text[at]^1)+text[at+1:], trust, line, "")
		if text[at] != '\n' && line > 1 {
			wantWrong(t, fmt.Sprint("cutting at byte ", at), text[:at], trust, line, "cut short")
		}
	}
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		without := slices.Delete(slices.Clone(lines), i, i+1)
		wantWrong(t, "dropping "+line, strings.Join(without, ""), trust, i+1, "")
		for to := range lines {
			if to != i {
				wantWrong(t, "moving "+line, strings.Join(slices.Insert(slices.Clone(without), to, line), ""), trust, min(i, to)+1, "")
			}
		}
		for _, added := range []string{line, "\n", "{}\n"} {
			wantWrong(t, "adding "+added, strings.Join(slices.Insert(slices.Clone(lines), i+1, added), ""), trust, i+2, "added")
		}
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	for text, cause := range map[string]string{
		"": "empty", "\xff\xfe{\x00": "UTF-16", "\x1f\x8b\x08": "compressed", "<html>": "another kind", "{\n  \"format\": \"assent-bundle\"": "reformatted",
		`{"format":"assent-bundle","version":2}`: "version 2", strings.Repeat("x", 2*maxHeader): "longer than 1 MiB",
	} {
		wantWrong(t, cause, text, Trust{Key: keyOf(1).Public()}, 1, cause)
	}
	broken := errors.New("the disk failed")
	_, err := Read(iotest.ErrReader(broken), Trust{}, nil)
	if _, blamed := errors.AsType[*Error](err); blamed || !errors.Is(err, broken) {
		t.Errorf("a failure to read gives %v", err)
	}
}

func TestRightSumsDoNotHelpAWrongBundle(t *testing.T) {
	swap := func(from, to string) func(*sample) {
		return func(s *sample) { s.bodies[2] = strings.Replace(s.bodies[2], from, to, 1) }
	}
	for _, c := range []struct {
		cause string
		line  int
		spoil func(*sample)
	}{
		{"neither the given key", 1, func(s *sample) { s.key = keyOf(2) }},
		{"the seal does not verify", 7, func(s *sample) { s.header.Checkpoint, s.key = s.checkpoint(3), keyOf(2) }},
		{"its checkpoint of", 1, func(s *sample) { s.header.Checkpoint, s.header.Project = s.checkpoint(3), "other" }},
		{"no entries", 1, func(s *sample) { s.bodies = nil }},
		{"not those that the checkpoint signs", 6, func(s *sample) { s.header.Checkpoint = s.checkpoint(3); swap("No.", "Yes.")(s) }},
		{"only 2 of the checkpoint's 3", 6, func(s *sample) { s.header.Checkpoint, s.bodies = s.checkpoint(3), s.bodies[:2] }},
		{"this line was added", 6, func(s *sample) { s.header.Checkpoint = s.checkpoint(2) }},
		{"this line was added", 7, func(s *sample) { s.after = func(w *Writer) error { return w.Part("x", []byte("y")) } }},
		{"is missing here", 5, func(s *sample) { s.parts = s.parts[:1] }},
		{"is not the one that e names", 5, func(s *sample) { s.parts[1] = "!>" }},
		{"another project", 6, swap(`"shop"`, `"other"`)},
		{"its record of", 6, swap(`"refusal"`, `"grant"`)},
		{"malformed", 6, swap(`"message"`, `"Message"`)},
		{"no well-formed entry", 6, swap(`"id":"r"`, `"id":"r","id":"s"`)},
	} {
		s := newSample()
		c.spoil(s)
		wantWrong(t, c.cause, s.text(), Trust{Key: keyOf(1).Public()}, c.line, c.cause)
	}
}

func TestSinceShowsThatHistoryWasOnlyAppendedTo(t *testing.T) {
	kept := newSample()
	trust := Trust{Key: kept.key.Public(), Since: kept.checkpoint(3)}
	grown := newSample()
	grown.bodies, grown.key = append(grown.bodies, grown.bodies[2]), keyOf(2)
	grown.header.Rotations = []string{must(checkpoint.Rotate(trust.Key, kept.key, grown.key))}
	for _, key := range []string{trust.Key, grown.key.Public()} {
		if _, err := readAll(grown.text(), Trust{Key: key, Since: trust.Since}); err != nil {
			t.Errorf("after a rotation, with %s: %v", key, err)
		}
	}
	shorter, rewritten, other := newSample(), newSample(), newSample()
	shorter.bodies = shorter.bodies[:2]
	rewritten.bodies = append(rewritten.bodies[:2], strings.Replace(kept.bodies[2], "No.", "Yes.", 1), kept.bodies[2])
	other.header.Project = "other"
	wantWrong(t, "shorter", shorter.text(), trust, 1, "rolled back")
	wantWrong(t, "rewritten", rewritten.text(), trust, 6, "rolled back or rewritten")
	wantWrong(t, "another project", other.text(), trust, 1, `the kept checkpoint of "shop"`)
}

// resummed gives every line the right sum, as anyone can, so that a fuzzer gets past them.
func resummed(text string) string {
	var out strings.Builder
	sums := newChain()
	for line := range strings.Lines(text) {
		open, _, _ := strings.Cut(strings.TrimSuffix(line, "\n"), sumMember)
		out.WriteString(open + sums.add([]byte(open+"}")) + "\n")
	}
	return out.String()
}

// FuzzRead requires that a file reads only if it is the one that was signed, and else has a line at fault.
func FuzzRead(f *testing.F) {
	signed, trust := newSample().text(), Trust{Key: keyOf(1).Public()}
	want := must(readAll(signed, trust))
	for _, seed := range []string{
		signed, "\uFEFF" + strings.ReplaceAll(signed, "\n", "\r\n"), signed[:len(signed)/2], signed + signed,
		strings.Replace(signed, `{"seal":`, `{ "seal":`, 1), strings.Replace(signed, `"server":""`, `"server":"x"`, 1),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, given string) {
		for _, text := range []string{given, resummed(given)} {
			items, err := readAll(text, trust)
			plain := strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
			if err == nil && (strings.TrimRight(plain, "\r\n")+"\n" != signed || !reflect.DeepEqual(items, want)) {
				t.Fatalf("this reads, and was never signed: %q", text)
			}
			if wrong, ok := errors.AsType[*Error](err); err != nil && (!ok || wrong.Line < 1) {
				t.Fatalf("%v names no line", err)
			}
		}
	})
}
