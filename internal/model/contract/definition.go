package contract

import (
	"sync"

	"assent/internal/base/digest"
	"assent/internal/base/glob"
)

// Definition is a document with the digests of its parts. It is immutable, and shared.
type Definition struct {
	Document
	// These are worked out at first need. Reading a checkout's files needs neither.
	hash func() *partDigests
	ids  func() []glob.Words // of the obligations
}

type partDigests struct {
	terms string
	whole string // of the terms and every obligation
	parts map[string]part
}

// part holds an obligation's digests, before any answer bears on them.
type part struct {
	obligation *Obligation
	content    string
	wording    string   // less the checks
	checks     []string // each with the statement and the detail, less max_age
}

func define(doc Document) *Definition {
	d := &Definition{Document: doc}
	d.hash = sync.OnceValue(func() *partDigests { return digestParts(doc) })
	d.ids = sync.OnceValue(d.wordsOfIDs)
	return d
}

// digests returns the digests of the parts. The zero Definition has none.
func (d *Definition) digests() *partDigests {
	if d.hash == nil {
		return &partDigests{}
	}
	return d.hash()
}

func digestParts(doc Document) *partDigests {
	d := &partDigests{terms: digest.Of(doc.Terms), parts: make(map[string]part, len(doc.Obligations))}
	contents := map[string]string{TermsID: d.terms}
	for i := range doc.Obligations {
		o := &doc.Obligations[i]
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
func (d *Definition) Obligation(id string) *Obligation { return d.digests().parts[id].obligation }

// Draft reports whether the document promises nothing yet.
func (d *Definition) Draft() bool { return len(d.Obligations) == 0 }

// Governs reports whether the environment is among the document's own.
func (d *Definition) Governs(environment string) bool {
	return glob.Within(d.Environments, environment)
}
