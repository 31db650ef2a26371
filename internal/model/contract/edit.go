package contract

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/document"
	"assent/internal/model/record"
)

const obligationsField = "obligations"

// Edit is one change to the latest version's document.
type Edit func(document.Fields)

// Apply returns what an edit makes of a document, as its author wrote it.
func (e Edit) Apply(source string) (*Proposal, error) {
	data, err := document.Edit[Document](source, e)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Add appends an obligation, under an id that no version has used, so that it replaces nothing.
func (h *History) Add(statement, detail string, origin Origin) Edit {
	taken := []string{TermsID}
	for _, definition := range h.definitions {
		for _, o := range definition.Obligations {
			taken = append(taken, o.ID)
			for _, check := range o.Checks {
				taken = append(taken, check.ID)
			}
		}
	}
	id := NameFor(statement, "commitment", taken)
	return func(doc document.Fields) {
		added := doc.Item(obligationsField, len(h.Definition(h.Latest()).Obligations))
		added.Set("id", id)
		added.Set("statement", tidy(statement))
		added.Set("detail", tidy(detail))
		added.Set("origin", string(origin))
	}
}

// Reword changes the words of one of the latest version's obligations.
func (h *History) Reword(o *Obligation, statement, detail string) Edit {
	return func(doc document.Fields) {
		item := doc.Item(obligationsField, h.place(o))
		if tidy(statement) != o.Statement {
			item.Set("statement", tidy(statement))
		}
		if tidy(detail) != o.Detail {
			item.Set("detail", tidy(detail))
		}
	}
}

// Remove drops one of the latest version's obligations.
func (h *History) Remove(o *Obligation) Edit {
	return func(doc document.Fields) { doc.Remove(obligationsField, h.place(o)) }
}

func (h *History) place(o *Obligation) int {
	return slices.IndexFunc(h.Definition(h.Latest()).Obligations, func(other Obligation) bool { return other.ID == o.ID })
}

// Rewordable returns the one obligation of the latest version that a question affects, or nil.
func (h *History) Rewordable(question *record.Question) *Obligation {
	if len(question.Affects) != 1 {
		return nil
	}
	return h.Definition(h.Latest()).Obligation(question.Affects[0])
}

// WordingAfter returns the statement that choosing an option would propose, or nothing. An answer
// that has none of its own takes back the wording of the one it replaces, if that still stands.
func (h *History) WordingAfter(question *record.Question, option string) string {
	o := h.Rewordable(question)
	if o == nil || h.KeepsWording(question) {
		return ""
	}
	wording := question.Option(option).Statement
	if earlier := h.Asked(question, h.Latest()).Answer; wording == "" && earlier != nil && question.Option(earlier.Option).Statement == o.Statement {
		wording = h.wordingBefore(question, o.ID)
	}
	if wording == o.Statement {
		return ""
	}
	return wording
}

// wordingBefore returns an obligation's last statement that no answer to a question gave it.
func (h *History) wordingBefore(question *record.Question, id string) string {
	for version := h.Latest(); version >= question.Version; version-- {
		o := h.Definition(version).Obligation(id)
		if o != nil && (version == question.Version || !slices.ContainsFunc(question.Options, func(offered record.Option) bool { return offered.Statement == o.Statement })) {
			return o.Statement
		}
	}
	return ""
}

// ChangedSince says, in sentences, how the latest version differs from an earlier one.
func (h *History) ChangedSince(version int) string {
	const most = 5
	if !h.Has(version) {
		return ""
	}
	changes := differences(h.Definition(version), h.Definition(h.Latest()))
	if len(changes) > most {
		changes = append(changes[:most], fmt.Sprintf("There is more: %d changes in all. ", len(changes)))
	}
	return strings.Join(changes, "")
}

func differences(was, is *Definition) (changes []string) {
	say := func(format string, words ...any) { changes = append(changes, fmt.Sprintf(format+" ", words...)) }
	quoted := func(text string) string { return "“" + shorten(text, 200) + "”" }
	for _, o := range is.Obligations {
		switch before := was.Obligation(o.ID); {
		case before == nil:
			say("%s was added.", quoted(o.Statement))
		case before.Statement != o.Statement:
			say("%s now reads %s.", quoted(before.Statement), quoted(o.Statement))
		case was.digests().parts[o.ID].wording != is.digests().parts[o.ID].wording:
			say("The details of %s changed.", quoted(o.Statement))
		case was.digests().parts[o.ID].content != is.digests().parts[o.ID].content:
			say("How %s is checked changed.", quoted(o.Statement))
		}
	}
	for _, o := range was.Obligations {
		if is.Obligation(o.ID) == nil {
			say("%s was removed.", quoted(o.Statement))
		}
	}
	if was.digests().terms != is.digests().terms {
		say("The general terms changed.")
	}
	if was.Title != is.Title {
		say("The title is now %s.", quoted(is.Title))
	}
	return changes
}
