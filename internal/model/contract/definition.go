package contract

import (
	"sync"

	"assent/internal/base/digest"
	"assent/internal/base/glob"
)

// Definition is a document with the digests of its parts. It is immutable, and shared.
type Definition struct {
	Document
	terms string
	whole string // of the terms and every obligation
	parts map[string]part
	ids   func() []glob.Words // of the obligations, worked out at first need
}

// part holds an obligation's digests, before any answer bears on them.
type part struct {
	obligation *Obligation
	content    string
	wording    string   // less the checks
	checks     []string // each with the statement and the detail, less max_age
}

func define(doc Document) *Definition {
	d := &Definition{Document: doc, terms: digest.Of(doc.Terms), parts: make(map[string]part, len(doc.Obligations))}
	d.ids = sync.OnceValue(d.wordsOfIDs)
	contents := map[string]string{TermsID: d.terms}
	for i := range d.Obligations {
		o := &d.Obligations[i]
		words := *o
		words.Checks = nil
		p := part{obligation: o, content: digest.Of(o), wording: digest.Of(words)}
		for _, check := range o.Checks {
			check.MaxAge = 0
			p.checks = append(p.checks, digest.Of(struct {
				Statement string `json:"statement"`
				Detail    string `json:"detail"`
				Check     Check  `json:"check"`
			}{o.Statement, o.Detail, check}))
		}
		d.parts[o.ID], contents[o.ID] = p, p.content
	}
	d.whole = digest.Of(contents)
	return d
}

// Obligation returns the obligation with the given id, or nil.
func (d *Definition) Obligation(id string) *Obligation { return d.parts[id].obligation }

// Draft reports whether the document promises nothing yet.
func (d *Definition) Draft() bool { return len(d.Obligations) == 0 }

// Governs reports whether the environment is among the document's own.
func (d *Definition) Governs(environment string) bool {
	return glob.Within(d.Environments, environment)
}
