package evidence_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

func FuzzJUnit(f *testing.F) {
	f.Add(sampleXML)
	f.Add(`<?xml version="1.0" encoding="latin1"?><testsuites errors="1"><error message="&#27;[1ma"><![CDATA[b]]></error></testsuites>`)
	f.Add(suite(`<testcase name="a" status="run"><testcase><flakyError/></testcase><skipped/></testcase>` + good))
	f.Fuzz(func(t *testing.T, text string) {
		if readSoundly(t, text) == nil {
			return
		}
		// Whatever surrounds it, a failure that is added to a readable report's root must not pass.
		end := strings.LastIndex(text, "</testsuite")
		if end < 0 || strings.ContainsAny(text[end:], "-]?") {
			return // the end tag may be inside a comment
		}
		if file := readSoundly(t, text[:end]+"<failure/>"+text[end:]); file != nil && file.Format == evidence.JUnit && file.Summary().Verdict != evidence.Violates {
			t.Errorf("an added failure gave %+v", file.Summary())
		}
	})
}

func FuzzAssent(f *testing.F) {
	f.Add(sampleJSON)
	f.Add(`{"grade": 1, "results": [` + result("violates", `"url": "http://a/b", "valid_until": "2027-01-01T00:00:00Z", "x-a": [{}]`) + `]}`)
	f.Fuzz(func(t *testing.T, text string) {
		file := readSoundly(t, text)
		if file == nil || file.Format != evidence.Assent {
			return
		}
		if len(file.Statements) == 0 || (strings.HasPrefix(text, "{") && !json.Valid([]byte(text))) {
			t.Errorf("read %+v", file)
		}
	})
}

// readSoundly checks what holds for any input, and returns nil for a refused one.
func readSoundly(t *testing.T, text string) *evidence.File {
	t.Helper()
	file, err := evidence.Read(strings.NewReader(text))
	if err != nil {
		if file != nil || (!problem.Is(err, problem.Invalid) && !problem.Is(err, problem.TooLarge)) {
			t.Fatalf("got %+v, %v", file, err)
		}
		checkInert(t, err.Error())
		return nil
	}
	cases := file.Cases
	for _, s := range file.Statements {
		checkInert(t, s.Contract, s.Check, s.Summary, s.URL)
		cases = append(cases, s.Cases...)
	}
	checkInert(t, slices.Concat(file.Broken, file.Warnings)...)
	for _, c := range cases {
		checkInert(t, c.Class, c.Name, c.Message)
		if c.Name == "" || (c.Message != "" && c.Status != evidence.Failed) || (c.Flaky && c.Status != evidence.Passed) {
			t.Errorf("read the case %+v", c)
		}
	}
	if slices.Contains(file.Broken, "") {
		t.Errorf("an empty message is in %q", file.Broken)
	}
	return file
}

func checkInert(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\x1b\x7f") {
			t.Errorf("%q is not plain text", text)
		}
	}
}
