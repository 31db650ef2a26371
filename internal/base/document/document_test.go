package document_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"assent/internal/base/document"
	"assent/internal/base/problem"
)

type sample struct {
	Title string            `json:"title,omitempty"`
	Count int               `json:"count,omitempty"`
	Done  bool              `json:"done,omitempty"`
	Tags  []string          `json:"tags,omitempty"`
	Pairs map[string]string `json:"pairs,omitempty"`
	At    time.Time         `json:"at,omitzero"`
	Parts []sample          `json:"parts,omitempty"`
}

func read(text string) (sample, *document.Source, error) {
	var into sample
	source, err := document.Decode([]byte(text), &into)
	return into, source, err
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	const (
		plain = "title: Café 😀\ntags:\n  - a\n"
		want  = `{"title":"Café 😀","tags":["a"]}`
	)
	for name, text := range map[string]string{
		"plain":             plain,
		"BOM":               "\ufeff" + plain,
		"BOM added twice":   "\ufeff\ufeff" + want,
		"UTF-16 LE, CRLF":   utf16(unicode.LittleEndian, unicode.UseBOM, strings.ReplaceAll(plain, "\n", "\r\n")),
		"UTF-16 BE JSON":    utf16(unicode.BigEndian, unicode.UseBOM, want),
		"CR":                strings.ReplaceAll(plain, "\n", "\r"),
		"stray markers":     "---\n# note\n" + plain + "---\n",
		"tabs between":      "title:\tCafé 😀\t\ntags: [a]",
		"one for a list":    "title: Café 😀\ntags: a",
		"empty field":       plain + "count:\n",
		"JSON with tabs":    "{\r\n\t\"title\": \"Café 😀\",\r\n\t\"tags\": [\"a\"]\r\n}\r\n",
		"JSON, last comma":  "{\n\t\"title\": \"Café 😀\",\n\t\"tags\": [\"a\",],\n}",
		"surrogate pair":    `{"title":"Caf\u00e9 \ud83d\ude00","tags":["a"]}`,
		"alias":             "x-t: &t Café 😀\ntitle: *t\ntags: [a]",
		"own field wins":    "x-b: &b {title: Other, tags: [a]}\n<<: *b\ntitle: Café 😀",
		"first merge wins":  "x-a: &a {title: Café 😀}\nx-b: &b {title: Other, tags: [a]}\n<<: [*a, *b]",
		"x- fields ignored": plain + "x-title: {count: [many]}",
	} {
		got, _, err := read(text)
		if encoded, _ := json.Marshal(got); err != nil || string(encoded) != want {
			t.Errorf("%s: got %s, %v", name, encoded, err)
		}
	}
}

func TestScalarsKeepWhatWasTyped(t *testing.T) {
	t.Parallel()
	for typed, extra := range map[string]string{
		"1.10": `1.10`, "-3": `-3`, "0.0000": `0.0000`, "1e3": `1e3`, "true": `true`, "9007199254740991": `9007199254740991`,
		"010": `"010"`, "0x1F": `"0x1F"`, "1_000": `"1_000"`, "+1": `"+1"`, ".inf": `".inf"`, ".nan": `".nan"`,
		"1e999": `"1e999"`, "1e-99999": `"1e-99999"`, "0e999999": `"0e999999"`, "9007199254740993": `"9007199254740993"`,
		"no": `"no"`, "2027-01-31": `"2027-01-31"`, "12:30": `"12:30"`,
	} {
		got, source, err := read(fmt.Sprintf("title: %[1]s\npairs: {k: %[1]s}\nx-v: %[1]s", typed))
		if err != nil {
			t.Errorf("%s: %v", typed, err)
		} else if got.Title != typed || got.Pairs["k"] != typed || string(source.Extras["x-v"]) != extra {
			t.Errorf("%s: got %+v and %s", typed, got, source.Extras["x-v"])
		}
	}
	if got, _, err := read("count: 010\ndone: yes"); err != nil || got.Count != 10 || !got.Done {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, _, err := read(`{"pairs": {"k": 1.10}}`); err != nil || got.Pairs["k"] != "1.10" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRefusalsNameTheLine(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ text, want string }{
		{"# nothing\n", "line 1: the document is empty"},
		{"just words", "line 1: this must be a set of named fields"},
		{"null", "line 1: this must be a set of named fields"},
		{"title: a\n\ntitel: b", "line 3: titel: there is no such field"},
		{"Title: a", "line 1: Title: there is no such field"},
		{"parts:\r\n  - title: a\r\n    nope: b", "line 3: parts[0].nope: there is no such field"},
		{"{\n\"parts\": [\n{\"nope\": 1}]}", "line 3: parts[0].nope: there is no such field"},
		{"x-b: &b\n  nope: 1\n<<: *b", "line 2: nope: there is no such field"},
		{"title: a\ntitle: b", "line 2: title: this field is given twice"},
		{"{\"title\": \"a\",\n\"\\u0074itle\": \"b\"}", "line 2: title: this field is given twice"},
		{"x-a:\n  1: a\n  '1': b", "line 3: x-a.1: this field is given twice"},
		{"title: a\n---\ntitle: b", "line 2: a second document"},
		{"title: a\ncount: many", "line 2: count: this must be a whole number"},
		{"count: 1.5", "line 1: count: this must be a whole number"},
		{"count: 99999999999", "line 1: count: this must be a whole number"},
		{"done: maybe", "line 1: done: this must be true or false"},
		{"at: tomorrow", "line 1: at: this must be a time"},
		{"title:\n  - a", "line 1: title: this must be text"},
		{"pairs:\n  k:", "line 2: pairs.k: this must be text"},
		{"tags:\n  - a\n  -\n  - b", "line 3: tags[1]: this entry is empty"},
		{"[a]: b", "line 1: a field's name must be plain text"},
		{`{"title": 1.10}`, "line 1: title: this must be text"},
		{`{"title": 1e999}`, "line 1: title: this must be text"},
		{`{"tags": "a"}`, "line 1: tags: this must be a list"},
		{"count: 1\ntitle: !important fix it", "line 2: title: YAML takes \"!important\" for a tag"},
		{"count: 1\ntitle: a\x00", "line 2: this is not UTF-8 text, or holds a NUL"},
		{"count: 1\ntitle: Caf\xe9", "line 2: this is not UTF-8 text"},
		{utf16(unicode.LittleEndian, unicode.IgnoreBOM, "title: a"), "line 1: this is not UTF-8 text"},
		{"count: 1\ntitle: \"a\\0\"", "line 2: title: text may not hold a NUL"},
		{`{"x-a": {"\u0000": 1}}`, "line 1: x-a: text may not hold a NUL"},
		{"title: a\ntags:\n\t- a", "line 3: this is not valid YAML"},
		{"title: Note: this", "line 1: this is not valid YAML"},
		{"count: 1\ntitle: Note: this", "line 2: this is not valid YAML"},
		{"title: a\ntags: [*Account*]", "line 2: this is not valid YAML"},
		{"title: a\ntags: [*Account]", "line 2: this is not valid YAML"},
		{"title: a\ncount: 1\ntags: [a, b\ndone: true", "line 3: this is not valid YAML"},
		{"title: a\ncount: 1\n- b", "line 3: this is not valid YAML"},
		{"title: a\nparts:\n  - title: a\n    count: 1\n  - title: b\n   count: 2", "line 6: this is not valid YAML"},
		{"count: 1\ntitle: a\x1b[0m", "line 2: this is not valid YAML"},
		{"count: 1\ntitle: \"\\ud83d\\ude00\"", "line 2: this is not valid YAML: found invalid Unicode"},
		{"x-a:\n  b:\n    - \"\\0\"", "line 3: x-a.b[0]: text may not hold a NUL"},
		{"{\n\"parts\": [{\n\"title\": \"a\",\n\"count\": 1,\n\"tags\": []\n\"done\": true}]}", "line 5: this is not valid YAML"},
		{"x-a: &a [*a, *a]", "line 1: a document may be nested at most 64"},
		{"x-a: &a {<<: [*a, *a]}", "line 1: << can only merge"},
		{"title: a\n<<: b", "line 2: << can only merge"},
	} {
		if _, _, err := read(row.text); !problem.Is(err, problem.Invalid) || !strings.HasPrefix(err.Error(), row.want) {
			t.Errorf("%q: got %v, want %s", row.text, err, row.want)
		}
	}
}

func TestDecodeJSONTakesOnlyJSON(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "title: a", `{"title": "a"`, `{"title": "a",}`, `{"title"}`, `{"tags": ["a"}}`, `{} {}`, `{1: 2}`} {
		if err := document.DecodeJSON([]byte(text), new(sample)); !problem.Is(err, problem.Invalid) || !strings.Contains(err.Error(), "not valid JSON") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestLocateFallsBackToTheFieldAround(t *testing.T) {
	t.Parallel()
	_, source, err := read("title: a\nparts:\n  - title: b\n  - title: c\n    count: 1")
	if err != nil {
		t.Fatal(err)
	}
	for field, line := range map[string]int{"parts[1].count": 5, "parts[1].tags[0]": 4, "done": 1} {
		if got, _ := errors.AsType[*problem.Error](source.Locate(problem.Field(field, "no"))); got.Line != line {
			t.Errorf("%s: got line %d, want %d", field, got.Line, line)
		}
	}
}
