package llm

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"assent/internal/base/duration"
)

func TestEachLimitOfDraftingFromBothSides(t *testing.T) {
	list := func(n int) string { return "[" + strings.Repeat("{},", n-1) + "{}]" }
	// ask has a model answer some words with a content, in a reply of at least so many bytes.
	ask := func(words, content string, size int) error {
		quoted, _ := json.Marshal(content) // a string always can be
		reply := `{"choices": [{"message": {"content": ` + string(quoted) + `}}]}`
		model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, reply+strings.Repeat(" ", max(size-len(reply), 0))) // the client may have had enough
		}))
		defer model.Close()
		_, err := Config{URL: model.URL, Model: "m", Timeout: duration.Duration(time.Minute)}.Ask(t.Context(), words)
		return err
	}
	for names, row := range map[string]struct {
		most int
		try  func(n int) error
	}{
		"32 KiB":          {32 << 10, func(n int) error { return ask(strings.Repeat("a", n), oneObligation, 0) }},
		"256 KiB":         {256 << 10, func(n int) error { return ask("a", oneObligation, n) }},
		"50 commitments":  {50, func(n int) error { return ask("a", `{"obligations": `+list(n)+"}", 0) }},
		"20 assumptions":  {20, func(n int) error { return ask("a", `{"questions": [{}], "assumptions": `+list(n)+"}", 0) }},
		"10 questions":    {10, func(n int) error { return ask("a", `{"questions": `+list(n)+"}", 0) }},
		"6 options":       {6, func(n int) error { return ask("a", `{"questions": [{"options": `+list(n)+"}]}", 0) }},
		"4000 characters": {4000, func(n int) error { return ask("a", `{"questions": [{"why": "`+strings.Repeat("é", n)+`"}]}`, 0) }},
	} {
		if at, past := row.try(row.most), row.try(row.most+1); at != nil || past == nil || !strings.Contains(past.Error(), names) {
			t.Errorf("%s: got %v at the limit, and %v past it", names, at, past)
		}
	}
}
