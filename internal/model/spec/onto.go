package spec

import (
	"cmp"
	"slices"

	"assent/internal/base/problem"
	"assent/internal/model/contract"
)

// Change is what an OpenSpec change does. What it adds and modifies is in the Spec's Document.
type Change struct {
	Modified, Removed []Named
	Renamed           []Renaming
}

// Named is a requirement that a change refers to.
type Named struct {
	ID, Name string
	Line     int
}

// Renaming gives a requirement another name, and so another id.
type Renaming struct{ From, To Named }

// Onto returns the version that the file makes of the latest one, which is nil for a new contract,
// and all of the file's questions. What the format cannot say, such as checks, is kept. Applying a
// file to its own result changes nothing.
func (s *Spec) Onto(latest *contract.Document) (contract.Document, []Question, error) {
	if s.Format == Assent {
		return s.Document, s.Questions, nil
	}
	latest = cmp.Or(latest, &contract.Document{})
	doc := *latest
	doc.Obligations = slices.Clone(latest.Obligations)
	asked := Spec{Questions: slices.Clone(s.Questions)}
	if s.Change == nil {
		doc.Title = s.titleOver(latest.Title)
		doc.Terms = keptTerms(s.Document.Terms, latest.Terms)
		doc.Obligations = slices.Clone(s.Document.Obligations)
		before := positions(latest.Obligations)
		for i, o := range doc.Obligations {
			if at, ok := before[o.ID]; ok {
				doc.Obligations[i] = kept(o, latest.Obligations[at])
			}
		}
		return doc, asked.Questions, nil
	}
	doc.Title = cmp.Or(doc.Title, s.Document.Title)
	doc.Sections = withNotes(latest.Sections, s.notes())
	if err := s.apply(&doc, &asked); err != nil {
		return contract.Document{}, nil, err
	}
	return doc, asked.Questions, nil
}

// ReadAs returns the spec with the title, obligations and sections of a version that was made of it before.
func (s *Spec) ReadAs(then contract.Document) *Spec {
	read, stated := *s, positions(s.Document.Obligations)
	read.Document.Title, read.Document.Sections, read.unnamed = then.Title, then.Sections, false
	read.Document.Obligations = slices.Clone(then.Obligations)
	for i, o := range then.Obligations {
		if at, found := stated[o.ID]; found {
			read.Document.Obligations[i].Checks, read.Document.Obligations[i].Area = s.Document.Obligations[at].Checks, ""
		}
	}
	return &read
}

// apply renames, removes, and then modifies and adds, which is OpenSpec's own order.
func (s *Spec) apply(doc *contract.Document, asked *Spec) error {
	at, fresh := positions(doc.Obligations), len(doc.Obligations) == 0
	for _, r := range s.Change.Renamed {
		from, found := at[r.From.ID]
		_, taken := at[r.To.ID]
		switch {
		case found && taken && r.From.ID != r.To.ID:
			return problem.Line(r.To.Line, "%q cannot be renamed to %q, which the contract already has", r.From.Name, r.To.Name)
		case found:
			doc.Obligations[from] = renamed(doc.Obligations[from], r.To.ID)
			delete(at, r.From.ID)
			at[r.To.ID] = from
		case !taken && !fresh:
			asked.ask(Question{
				Text: "Which requirement is renamed to “" + r.To.Name + "”?",
				Why:  "The change renames “" + r.From.Name + "”, which the contract does not have.",
				Line: r.From.Line,
			})
		}
	}
	removed := map[string]bool{}
	for _, gone := range s.Change.Removed {
		removed[gone.ID] = true
	}
	for _, m := range s.Change.Modified {
		if _, found := at[m.ID]; !found && !fresh {
			asked.ask(Question{
				Text:    "Does “" + m.Name + "” replace another requirement?",
				Why:     "The change modifies it, but the contract had none of that name, so it was added.",
				Affects: []string{m.ID}, Line: m.Line,
			})
		}
	}
	for _, o := range s.Document.Obligations {
		if i, found := at[o.ID]; found {
			doc.Obligations[i] = kept(o, doc.Obligations[i])
		} else {
			doc.Obligations = append(doc.Obligations, o)
		}
	}
	doc.Obligations = slices.DeleteFunc(doc.Obligations, func(o contract.Obligation) bool { return removed[o.ID] })
	return nil
}

func positions(obligations []contract.Obligation) map[string]int {
	at := make(map[string]int, len(obligations))
	for i, o := range obligations {
		at[o.ID] = i
	}
	return at
}

// renamed also renames the check that bears the obligation's id, as the default one does.
func renamed(o contract.Obligation, id string) contract.Obligation {
	o.Checks = slices.Clone(o.Checks)
	for i := range o.Checks {
		if o.Checks[i].ID == o.ID {
			o.Checks[i].ID = id
		}
	}
	o.ID = id
	return o
}

// kept fills in an obligation from its last version. A file that sets a check's max_age or material
// sets only those.
func kept(o, before contract.Obligation) contract.Obligation {
	o.Area = cmp.Or(o.Area, before.Area)
	stated := o.Checks
	o.Checks = slices.Clone(before.Checks)
	for _, check := range stated {
		i := slices.IndexFunc(o.Checks, func(c contract.Check) bool { return c.ID == check.ID })
		switch {
		case i < 0:
			o.Checks = append(o.Checks, check)
		case o.Checks[i].Method == contract.Test && len(check.Match) > 0:
			o.Checks[i] = keptScenario(check, o.Checks[i])
		case o.Checks[i].Method == check.Method:
			o.Checks[i].MaxAge, o.Checks[i].Material = check.MaxAge, check.Material
		default:
			o.Checks[i].MaxAge = check.MaxAge
		}
	}
	return o
}

// keptTerms lays what the file states over the latest terms, so that a term no format has survives.
func keptTerms(stated, terms contract.Terms) contract.Terms {
	terms.Intent, terms.Risk = cmp.Or(stated.Intent, terms.Intent), cmp.Or(stated.Risk, terms.Risk)
	terms.Sections = stated.Sections
	terms.Scope = cmp.Or(stated.Scope, terms.Scope)
	terms.Environments = either(stated.Environments, terms.Environments)
	terms.Capabilities = either(stated.Capabilities, terms.Capabilities)
	terms.Assumptions = either(stated.Assumptions, terms.Assumptions)
	terms.NonGoals = either(stated.NonGoals, terms.NonGoals)
	terms.Effects.Allow = either(stated.Effects.Allow, terms.Effects.Allow)
	terms.Effects.Forbid = either(stated.Effects.Forbid, terms.Effects.Forbid)
	return terms
}

// either takes a list that is empty but not nil as the file's word that there is none.
func either[T any](stated, before []T) []T {
	if stated == nil {
		return before
	}
	return stated
}
