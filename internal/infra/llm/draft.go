package llm

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assent/internal/base/document"
	"assent/internal/model/contract"
)

// The limits on a draft, which a person must be able to read through.
const (
	maxObligations = 50
	maxAssumptions = 20
	maxQuestions   = 10
	maxOptions     = 6
	maxText        = 4000
)

// Draft is all that is taken from a reply. It has no field for an origin, an answer, an acceptance,
// a check or a permission, so whatever a model says of those is never read.
type Draft struct {
	Obligations []struct {
		ID        string `json:"id"`
		Statement string `json:"statement"`
		Detail    string `json:"detail"`
	} `json:"obligations"`
	Assumptions []struct {
		Statement string `json:"statement"`
	} `json:"assumptions"`
	Questions []Question `json:"questions"`
}

// Question is something that the model would have a requester decide.
type Question struct {
	Text    string   `json:"text"`
	Why     string   `json:"why"`
	Affects []string `json:"affects"`
	Options []Option `json:"options"`
}

// Option is an answer that a question offers.
type Option struct {
	Label       string `json:"label"`
	Consequence string `json:"consequence"`
}

func read(content, key string) (*Draft, error) {
	var d Draft
	if json.Unmarshal([]byte(unwrapped(content)), &d) != nil {
		return nil, failure("The model's reply is not the JSON that was asked for.")
	}
	texts := d.texts()
	switch {
	case len(d.Obligations)+len(d.Questions) == 0:
		return nil, failure("The model's reply has no commitment and no question.")
	case len(d.Obligations) > maxObligations || len(d.Assumptions) > maxAssumptions || len(d.Questions) > maxQuestions ||
		slices.ContainsFunc(d.Questions, func(q Question) bool { return len(q.Options) > maxOptions }):
		return nil, failure("The model's reply has more than %d commitments, %d assumptions, %d questions, or %d options to one.",
			maxObligations, maxAssumptions, maxQuestions, maxOptions)
	case slices.ContainsFunc(texts, func(text string) bool { return utf8.RuneCountInString(text) > maxText }):
		return nil, failure("The model's reply has a text of more than %d characters.", maxText)
	case slices.ContainsFunc(texts, func(text string) bool { return strings.ContainsFunc(text, unprintable) }):
		return nil, failure("The model's reply has control characters in it.")
	case len(key) >= shortestSecret && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, key) }):
		return nil, failure("The model's reply repeats the key, so none of it is kept.")
	}
	return &d, nil
}

func unprintable(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) }

// unwrapped takes off what models put around JSON, however they are asked: their reasoning, sentences, and a code fence.
// It never returns a part of the reasoning, which may hold a draft that the model then dropped.
func unwrapped(content string) string {
	content = strings.TrimSpace(content)
	if json.Valid([]byte(content)) {
		return content
	}
	// Some servers put the opening tag in the prompt, so the reply has only the closing one.
	_, answer, closed := strings.Cut(content, "</think>")
	if closed && !strings.HasPrefix(content, "```") || strings.HasPrefix(content, "<think>") {
		content = strings.TrimSpace(answer)
	}
	if bare := braced(content); json.Valid([]byte(bare)) {
		return bare
	}
	// The sentences around it have braces too.
	_, fenced, _ := strings.Cut(content, "```")
	fenced = fenced[:max(strings.LastIndex(fenced, "```"), 0)]
	return braced(fenced)
}

// braced returns the text from the first opening brace to the last closing one.
func braced(text string) string {
	start, end := strings.Index(text, "{"), strings.LastIndex(text, "}")
	if start < 0 || end < start {
		return ""
	}
	return text[start : end+1]
}

func (d *Draft) texts() (all []string) {
	for _, o := range d.Obligations {
		all = append(all, o.ID, o.Statement, o.Detail)
	}
	for _, a := range d.Assumptions {
		all = append(all, a.Statement)
	}
	for _, q := range d.Questions {
		all = append(append(all, q.Text, q.Why), q.Affects...)
		for _, option := range q.Options {
			all = append(all, option.Label, option.Consequence)
		}
	}
	return all
}

// Edit adds the draft to a document, as inferred. It only appends, so all that is there stays as written.
func (d *Draft) Edit() contract.Edit {
	return func(doc document.Fields) {
		add := func(list, id, statement, detail string) {
			item := doc.Item(list, math.MaxInt)
			item.Set("id", id)
			item.Set("statement", strings.TrimSpace(statement))
			item.Set("detail", strings.TrimSpace(detail))
			item.Set("origin", string(contract.Inferred))
		}
		for _, a := range d.Assumptions {
			add("assumptions", "", a.Statement, "")
		}
		for _, o := range d.Obligations {
			add("obligations", o.ID, o.Statement, o.Detail)
		}
	}
}
