package spec

import (
	"cmp"
	"slices"
	"strings"

	"assent/internal/model/contract"
)

// Unsettled is the outcome of an open question. It stands alone in a marker's place, as the question is shown by itself.
const Unsettled = "to be clarified"

// asks returns the text of the question that a marker opens.
func (m marker) asks() string {
	return cmp.Or(excerpt(m.question), "What is still to be clarified here?")
}

// Clarified returns a text with each [NEEDS CLARIFICATION] in plain words: its question and the outcome. The
// function is given the question's text. If it returns nothing, the marker opened no question and stays as typed.
func Clarified(text string, outcome func(question string) string) string {
	var out strings.Builder
	from := 0
	for _, m := range markersIn(text) {
		words := outcome(m.asks())
		if words == "" {
			continue
		}
		if words != Unsettled {
			words = strings.TrimSpace(m.question + " " + words)
		}
		out.WriteString(text[from:m.start] + "(" + words + ")")
		from = m.end
	}
	return out.String() + text[from:]
}

// Outcome tells how a question on one clause of a version stands, or nothing if it was not asked. With no clause, any will do.
func Outcome(history *contract.History, version int, clause, text string) string {
	for _, question := range slices.Backward(history.Questions) {
		onClause := clause == "" || slices.Contains(question.Affects, clause) || len(question.Affects) == 0 && clause == contract.TermsID
		if question.Text != text || question.Version > version || !onClause {
			continue
		}
		switch asked := history.Asked(question, version); asked.Status {
		case contract.Answered:
			return "Answer: " + question.Said(asked.Answer)
		case contract.Dismissed:
			return "This needs no answer."
		case contract.Withdrawn:
			return "The question was withdrawn."
		case contract.Open:
			return Unsettled
		}
	}
	return ""
}

// Readable is Clarified for a text in one clause of a version.
func Readable(history *contract.History, version int, clause, text string) string {
	return Clarified(text, func(question string) string { return Outcome(history, version, clause, question) })
}
