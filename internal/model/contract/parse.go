package contract

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/base/document"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

// Proposal is a document that was read and found well formed, which gives it no authority.
type Proposal struct {
	*Definition
	// Digest is the same for documents that say the same, however they are written.
	Digest string
	JSON   json.RawMessage
	source *document.Source
}

// YAML returns the author's own text, or their JSON rewritten as YAML. Only a version that is stored or shown needs it.
func (p *Proposal) YAML() string {
	text, err := p.source.YAML()
	if err != nil {
		return string(p.JSON) // which reads as the same document
	}
	return text
}

// Parse reads a contract from YAML or JSON.
func Parse(data []byte) (*Proposal, error) {
	var doc Document
	source, err := document.Decode(data, &doc)
	if err != nil {
		return nil, err
	}
	doc.normalize()
	if err := doc.validate(); err != nil {
		return nil, source.Locate(err)
	}
	content := struct {
		Document Document                   `json:"document"`
		Extras   map[string]json.RawMessage `json:"extras,omitempty"`
	}{doc, source.Extras}
	return &Proposal{Definition: define(doc), Digest: digest.Of(content), JSON: source.JSON, source: source}, nil
}

// Load reads a stored document. It checks nothing, so that what was once stored always opens.
func Load(stored json.RawMessage) (*Definition, error) {
	var doc Document
	if err := json.Unmarshal(stored, &doc); err != nil {
		return nil, fmt.Errorf("reading a stored contract: %w", err)
	}
	doc.normalize()
	return define(doc), nil
}

// normalize fills in the defaults, and evens out what differs only in how it was typed.
func (d *Document) normalize() {
	d.Title, d.Intent, d.Risk = tidy(d.Title), tidy(d.Intent), cmp.Or(d.Risk, Standard)
	d.Effects.normalize()
	for i := range d.NonGoals {
		d.NonGoals[i] = tidy(d.NonGoals[i])
	}
	for i, s := range d.Sections {
		d.Sections[i] = Section{Heading: tidy(s.Heading), Text: tidy(s.Text)}
	}
	for i := range d.Assumptions {
		a := &d.Assumptions[i]
		a.Statement, a.Origin = tidy(a.Statement), cmp.Or(a.Origin, Inferred)
	}
	for i := range d.Obligations {
		o := &d.Obligations[i]
		o.Statement, o.Detail = tidy(o.Statement), tidy(o.Detail)
		o.Origin, o.Strength = cmp.Or(o.Origin, Inferred), cmp.Or(o.Strength, Must)
		if len(o.Checks) == 0 {
			o.Checks = []Check{{ID: o.ID, Method: Review}}
		}
		for j := range o.Checks {
			o.Checks[j].MinCases = new(o.Checks[j].Cases())
		}
	}
}

func tidy(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

func (d *Document) validate() error {
	obligations, checks := map[string]bool{}, map[string]bool{}
	return validate.First(
		validate.Text("title", d.Title),
		validate.OneOf("risk", d.Risk, Risks()...),
		validate.Each("environments", d.Environments, validate.Pattern),
		validate.Each("capabilities", d.Capabilities, validate.Line),
		validate.Each("non_goals", d.NonGoals, validate.Text),
		validate.Each("sections", d.Sections, validSection),
		d.Scope.validate("scope"),
		d.Effects.validate("effects"),
		validIncludes("includes", d.Includes),
		validate.Each("assumptions", d.Assumptions, func(field string, a Assumption) error {
			return validate.First(validate.Optional(field+".id", a.ID, validate.Name),
				validate.Text(field+".statement", a.Statement), validOrigin(field, a.Origin))
		}),
		validate.Each("obligations", d.Obligations, func(field string, o Obligation) error {
			return validate.First(o.validate(field), distinct(obligations, field, o.ID, "obligation"),
				validate.Each(field+".checks", o.Checks, func(field string, c Check) error {
					return validate.First(c.validate(field), distinct(checks, field, c.ID, "check"))
				}))
		}),
	)
}

func (o Obligation) validate(field string) error {
	if o.ID == TermsID {
		return problem.Field(field+".id", "%q names the clause for the contract's general terms; choose another id", TermsID)
	}
	return validate.First(
		validate.Name(field+".id", o.ID),
		validate.Text(field+".statement", o.Statement),
		validOrigin(field, o.Origin),
		validate.OneOf(field+".strength", o.Strength, Must, Should),
		validate.Optional(field+".area", o.Area, validate.Line),
	)
}

func (c Check) validate(field string) error {
	err := validate.First(
		validate.Name(field+".id", c.ID),
		validate.OneOf(field+".method", c.Method, Methods()...),
		validate.Each(field+".match", c.Match, validate.Line),
		c.validMentions(field+".mentions"),
		validate.Each(field+".variants", c.Variants, validate.Line),
		validate.PathPatterns(field+".depends_on", c.DependsOn),
	)
	switch {
	case err != nil:
		return err
	case c.Cases() < 1:
		return problem.Field(field+".min_cases", "this must be at least 1")
	case c.Cases() > 1 && c.Method == Data:
		return problem.Field(field+".min_cases", "a data check has one case; to need several files, list them as variants")
	case len(c.Match) > 0 && c.Method != Test:
		return problem.Field(field+".match", "only a check of method test matches cases by name")
	case c.EveryRevision && c.Method != Review:
		return problem.Field(field+".every_revision", "this is for review checks; every other method needs evidence for each revision anyway")
	}
	return c.Criteria.validate(field, c.Method)
}

func validOrigin(field string, origin Origin) error {
	return validate.OneOf(field+".origin", origin, Origins()...)
}

func distinct(seen map[string]bool, field, id, what string) error {
	if seen[id] {
		return problem.Field(field+".id", "another %s of this contract has the id %q", what, id)
	}
	seen[id] = true
	return nil
}

// Warnings lists what is allowed in a document, but is often not what its author meant.
func (d *Document) Warnings() []string {
	warnings := []string{}
	if len(d.Obligations) == 0 {
		warnings = append(warnings, "This is a draft: it has no obligation, so it cannot be accepted.")
	} else if d.Environments != nil && len(d.Environments) == 0 {
		warnings = append(warnings, "An empty list of environments means that the contract governs everywhere.")
	}
	for _, o := range d.Obligations {
		for _, c := range o.Checks {
			if c.Method == Test && c.TakesEveryCase() {
				warnings = append(warnings, fmt.Sprintf("The check %s has no match, so any passing test counts for it, and any failing one against it.", c.ID))
			}
		}
	}
	return warnings
}
