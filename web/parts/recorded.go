package parts

import (
	"net/url"
	"strings"

	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/web/ui"
)

// Recorded is what a form that waits for confirmation would record.
type Recorded struct {
	// Act says what the form does, as in "Classify a failure".
	Act    string
	Fields url.Values
}

type recordedFact struct {
	label  string
	values []string
}

// facts repeats what was chosen and typed. It leaves out the ids and digests that a form carries.
func (r Recorded) facts() []recordedFact {
	get := r.Fields.Get
	count := func(field, noun string) []string {
		n := len(r.Fields[field])
		return []string{ui.Either(n > 0, ui.Count(n, noun), "")}
	}
	cases := r.Fields["cases"]
	if len(cases) > ui.MostListed {
		cases = count("cases", "test")
	}
	return []recordedFact{
		{"Action", []string{r.Act}},
		{"Decision", []string{Votes.Of(record.Vote(get("decision"))).Words}},
		{"Cause", []string{classes.Of(record.Class(get("class"))).Words}},
		{"Check", []string{ui.Either(strings.Contains(get("check"), "/"), get("check"), "")}}, // a requester's form has only its id
		{"Result", []string{Verdicts.Of(evidence.Verdict(get("verdict"))).Words}},
		{"Outcome", []string{Outcomes.Of(record.Outcome(get("outcome"))).Words}},
		{"Tests", cases},
		{"Test", r.Fields["case"]},
		{"Applies to", []string{ui.Either(get("of") == "all", "The whole file of evidence", "")}},
		{"Environment", r.Fields["environment"]},
		{"Author", r.Fields["author"]},
		{"Waives", count("waive", "requirement")},
		{"Covers", count("clauses", "clause")},
		{"Option", r.Fields["option"]},
		{"Your words", []string{get("statement"), get("text"), get("summary"), get("reason"), get("comment")}},
	}
}
