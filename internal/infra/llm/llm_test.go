package llm

import (
	"strings"
	"testing"
	"time"

	"assent/internal/base/duration"
)

const oneObligation = `{"obligations": [{"id": "totals", "statement": "Each order shows its total."}]}`

func TestWhatModelsPutAroundJSONIsTakenOff(t *testing.T) {
	for _, content := range []string{
		oneObligation, "```json\r\n" + oneObligation + "\r\n```\n", "<think>Perhaps {}?</think>\n```\n" + oneObligation + "```",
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
