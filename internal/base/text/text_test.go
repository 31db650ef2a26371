package text

import "testing"

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"db/reports größe 日本":  "db/reports größe 日本",
		"a\u202eb\u2066c":      "a<U+202E>b<U+2066>c",
		"a\u200bb\ufeff\u00ad": "a<U+200B>b<U+FEFF><U+00AD>",
		"a\u00a0b\u3164\u2800": "a<U+00A0>b<U+3164><U+2800>",
		"a\r\n\x1b[2K":         "a<U+000D><U+000A><U+001B>[2K",
		"a\U000e0041\ufe0f":    "a<U+E0041><U+FE0F>",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%+q) = %+q, want %+q", text, got, want)
		}
	}
}
