package contracts

import (
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/spec"
	"assent/internal/service"
)

// asMarkdown keeps an answer as it was typed inside a spec's Markdown.
var asMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`, "|", `\|`, "\n", " ")

// clarified returns an obligation for reading, with its [NEEDS CLARIFICATION] markers in plain words.
func clarified(history *contract.History, version int, o *contract.Obligation) *contract.Obligation {
	if o == nil || len(history.Questions) == 0 {
		return o
	}
	read := *o
	read.Statement = spec.Readable(history, version, o.ID, o.Statement)
	read.Detail = spec.Clarified(o.Detail, func(question string) string {
		outcome := spec.Outcome(history, version, o.ID, question)
		if placeOf(history, version, o.ID) != nil {
			return asMarkdown.Replace(outcome)
		}
		return outcome
	})
	return &read
}

// clarifiedTerms is clarified for the general terms.
func clarifiedTerms(history *contract.History, version int, terms contract.Terms) contract.Terms {
	read := func(text string) string { return spec.Readable(history, version, contract.TermsID, text) }
	terms.Intent = read(terms.Intent)
	terms.Assumptions, terms.NonGoals = slices.Clone(terms.Assumptions), slices.Clone(terms.NonGoals)
	for i, assumption := range terms.Assumptions {
		terms.Assumptions[i].Statement = read(assumption.Statement)
	}
	for i, nonGoal := range terms.NonGoals {
		terms.NonGoals[i] = read(nonGoal)
	}
	terms.Sections = slices.Clone(terms.Sections)
	for i, section := range terms.Sections {
		terms.Sections[i].Text = spec.Clarified(section.Text, func(question string) string {
			return asMarkdown.Replace(spec.Outcome(history, version, contract.TermsID, question))
		})
	}
	return terms
}

// permit turns a refusal that may quote a clause into words for reading.
func (s Signing) permit(clause contract.Clause, refusal error) api.Permit {
	permit := service.Permit(refusal)
	permit.Why = spec.Readable(s.History, s.Number, clause.ID, permit.Why)
	return permit
}
