package llm

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assent/internal/base/duration"
)

const oneObligation = `{"obligations": [{"id": "totals", "statement": "Each order shows its total."}]}`

func TestWhatModelsPutAroundJSONIsTakenOff(t *testing.T) {
	for _, content := range []string{
		oneObligation, "```json\r\n" + oneObligation + "\r\n```\n", "<think>Perhaps {}?</think>\n```\n" + oneObligation + "```",
		"Here is the draft:\n\n```json\n" + oneObligation + "\n```\nShall I add more?",
		"I took {orders} to mean all:\n```json\n" + oneObligation + "\n```\nNot {refunds}.",
		"Here it is: " + oneObligation,
		"Perhaps\n```\n" + strings.Replace(oneObligation, "totals", "dropped", 1) + "\n```\nNo.</think>\n\n" + oneObligation,
		"</think>" + oneObligation,
		"```\n" + strings.Replace(oneObligation, "its total", "</think>", 1) + "\n```",
		strings.Replace(oneObligation, "its total", "</think> and ```", 1),
	} {
		if d, err := read(content, "total"); err != nil || len(d.Obligations) != 1 || d.Obligations[0].ID != "totals" {
			t.Errorf("%q: got %+v, %v", content, d, err)
		}
	}
}

func TestRepliesThatAreRefused(t *testing.T) {
	many := func(item string, n int) string { return "[" + strings.Repeat(item+",", n) + item + "]" }
	for _, c := range []struct{ content, want string }{
		{"", "not the JSON"},
		{"<think>" + oneObligation, "not the JSON"},
		{"Perhaps " + oneObligation + "</think>I cannot say.", "not the JSON"},
		{"```\n" + oneObligation + "\n```\nOr:\n```\n" + oneObligation + "\n```", "not the JSON"},
		{oneObligation + oneObligation, "not the JSON"},
		{`{"obligations": "totals"}`, "not the JSON"},
		{"null", "no commitment"},
		{`{"obligations": ` + many("{}", maxObligations) + "}", "more than 50"},
		{`{"questions": ` + many("{}", maxQuestions) + "}", "10 questions"},
		{`{"questions": [{"options": ` + many("{}", maxOptions) + "}]}", "6 options"},
		{`{"questions": [{}], "assumptions": ` + many("{}", maxAssumptions) + "}", "20 assumptions"},
		{`{"questions": [{"why": "` + strings.Repeat("é", maxText+1) + `"}]}`, "4000 characters"},
		{`{"questions": [{"text": "Why\u0000?"}]}`, "control characters"},
		{`{"questions": [{"affects": ["\u0073k-made-up"]}]}`, "repeats the key"},
	} {
		if _, err := read(c.content, "sk-made-up"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func askModel(t *testing.T, answer http.HandlerFunc) error {
	model := httptest.NewServer(answer)
	defer model.Close()
	_, err := Config{URL: model.URL, Model: "m", Timeout: duration.Duration(time.Minute)}.Ask(t.Context(), "Show the totals.")
	return err
}

func completionOf(content string) string {
	return `{"choices": [{"message": {"content": ` + content + `}}]}`
}

func TestContentIsAStringOrAListOfParts(t *testing.T) {
	text := func(words string) string { return `{"type": "text", "text": ` + strconv.Quote(words) + `}` }
	thinking := `{"type": "thinking", "thinking": [` + text("Perhaps {}?") + `]}, {"type": "reasoning", "text": "Or {}?"}`
	for content, sound := range map[string]bool{
		strconv.Quote(oneObligation): true,
		"[" + thinking + "," + text(oneObligation[:20]) + "," + text(oneObligation[20:]) + "]": true,
		"[" + thinking + "]": false,
		"null":               false,
		"7":                  false,
	} {
		err := askModel(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, completionOf(content)) })
		if (err == nil) != sound {
			t.Errorf("%s: got %v", content, err)
		}
	}
}

func TestABusyModelIsAskedAgainOnlyIfItSaysWhen(t *testing.T) {
	for after, wantCalls := range map[string]int32{"1": 2, "": 1, "3600": 1} {
		var calls atomic.Int32
		err := askModel(t, func(w http.ResponseWriter, _ *http.Request) {
			if calls.Add(1) == 1 {
				w.Header().Set("Retry-After", after)
				w.WriteHeader(http.StatusTooManyRequests)
			}
			_, _ = io.WriteString(w, completionOf(strconv.Quote(oneObligation)))
		})
		if calls.Load() != wantCalls || (err == nil) != (wantCalls == 2) || err != nil && !strings.Contains(err.Error(), "429") {
			t.Errorf("Retry-After %q: got %v after %d calls", after, err, calls.Load())
		}
	}
}

func TestLongWordsAreNotSent(t *testing.T) {
	if _, err := (Config{}).Ask(t.Context(), strings.Repeat("a", maxWords+1)); err == nil || !strings.Contains(err.Error(), "32 KiB") {
		t.Errorf("got %v", err)
	}
}

// Checking flags connects to nothing.
func TestFlags(t *testing.T) {
	const secure, plain, key = "https://models.example.test/v1", "http://models.example.test/v1", "sk-made-up"
	for _, sound := range []Config{{}, {URL: plain, Model: "m"}, {URL: secure, Model: "m", Key: key + "\n"}, {URL: "http://localhost:1/v1", Model: "m", Key: key}} {
		if err := sound.Check(); err != nil {
			t.Errorf("%s: %v", sound.URL, err)
		}
	}
	for want, wrong := range map[string]Config{
		"no default":             {Model: "m", Key: key},
		"must start with":        {URL: "models.example.test/" + key, Model: "m"},
		"no user name":           {URL: "https://me:" + key + "@models.example.test", Model: "m"},
		"needs --drafting-model": {URL: secure},
		"one line":               {URL: secure, Model: "m", Key: key + "\nmore"},
		"unencrypted":            {URL: plain, Model: "m", Key: key},
		"at most 4m":             {URL: secure, Model: "m", Timeout: duration.Duration(time.Hour)},
	} {
		if err := wrong.Check(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), key) {
			t.Errorf("got %v, want %q without the key", err, want)
		}
	}
}
