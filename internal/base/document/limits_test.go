package document_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assent/internal/base/document"
	"assent/internal/base/problem"
)

func nested(levels int) string { return strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) }

func padded(head, tail string, size int) string {
	return head + strings.Repeat("a", size-len(head)-len(tail)) + tail
}

// bomb makes each of twelve anchors hold the one before it nine times.
func bomb(first, format string) string {
	text := "x-0: &a0 " + first + "\n"
	for i := range 12 {
		text += fmt.Sprintf("x-%d: &a%[1]d "+format+"\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	return text
}

func TestLimits(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("k", 400_000)
	for _, row := range []struct {
		name, text string
		code       problem.Code
		says       string
	}{
		{"64 levels of YAML", "x-a: " + nested(64), "", ""},
		{"65 levels of YAML", "x-a: " + nested(65), problem.Invalid, "64 levels"},
		{"64 levels of JSON", `{"x-a":` + nested(64) + "}", "", ""},
		{"65 levels of JSON", `{"x-a":` + nested(65) + "}", problem.Invalid, "64 levels"},
		{"65 levels by an alias", "x-a: &a " + nested(64) + "\nx-b: [*a]", problem.Invalid, "64 levels"},
		{"100,000 levels", `{"x-a":` + nested(100_000) + "}", problem.Invalid, "64 levels"},
		{"1 MiB of YAML", padded("title: ", "", 1<<20), "", ""},
		{"a byte more of YAML", padded("title: ", "", 1<<20+1), problem.TooLarge, "1 MiB"},
		{"1 MiB of JSON", padded(`{"title":"`, `"}`, 1<<20), "", ""},
		{"a byte more of JSON", padded(`{"title":"`, `"}`, 1<<20+1), problem.TooLarge, "1 MiB"},
		{"1 MiB of short entries", "tags: [" + strings.Repeat("abcdefghijklmno,", 1<<16-1) + "]", "", ""},
		{"over 1 MiB as UTF-8", utf16(unicode.LittleEndian, unicode.UseBOM, "title: "+strings.Repeat("語", 400_000)), problem.TooLarge, "1 MiB"},
		{"alias bomb", bomb("[a]", "[%s]"), problem.TooLarge, "aliases"},
		{"merge bomb", bomb("{}", "{<<: [%s]}"), problem.TooLarge, "aliases"},
		{"merges of a long name", bomb("{? "+long+": 1}", "{<<: [%s]}"), problem.TooLarge, "aliases"},
		{"a long name above a long list", `{"x-` + long + `":[` + strings.Repeat("1,", 200_000) + "1]}", problem.TooLarge, "field names"},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			_, _, err := read(row.text)
			if row.code == "" && err != nil || row.code != "" && (!problem.Is(err, row.code) || !strings.Contains(err.Error(), row.says)) {
				t.Errorf("got %.200v, want %q", err, row.code)
			}
		})
	}
}

func TestYAMLStaysWithinTheLimit(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"large":           padded(`{"tags":["a","b","c","d"],"title":"`, `"}`, document.MaxBytes),
		"deeply indented": strings.Repeat(`{"x-a":`, 60) + "[" + strings.Repeat("1,", 10_000) + "1]" + strings.Repeat("}", 60),
	} {
		_, source, err := read(text)
		if err != nil {
			t.Fatal(err)
		}
		written, err := source.YAML()
		if err != nil {
			t.Fatal(err)
		}
		if _, again, err := read(written); err != nil || string(again.JSON) != string(source.JSON) {
			t.Errorf("%s does not read back: %v", name, err)
		}
	}
}
