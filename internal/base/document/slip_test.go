package document_test

import (
	"strings"
	"testing"

	"assent/internal/base/document"
)

func TestWhatPastingLeavesIsNamed(t *testing.T) {
	var into map[string]map[string]int
	for text, want := range map[string]string{
		"```yaml\na: {b: 1}\n```\n": "line 1: this is not valid YAML. This line is a Markdown code fence",
		"a:\n  b:\u00a01\n  c: 2\n": "line 2: this is not valid YAML. This line has a no-break space",
	} {
		if _, err := document.Decode([]byte(text), &into); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
	for text, want := range map[string]string{
		"```json\n{}\n```":         "line 1: this is not valid JSON. This line is a Markdown code fence",
		"{\n// note\n}":            "line 2: this is not valid JSON. This is a comment",
		"{\n\"a\": {\"b\": 1},\n}": "line 2: this is not valid JSON. A comma follows the last item",
	} {
		if err := document.DecodeJSON([]byte(text), &into); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
