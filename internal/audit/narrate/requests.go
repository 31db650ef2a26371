package narrate

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"assent/internal/base/lists"
	"assent/internal/base/text"
	"assent/internal/model/record"
)

func (t *teller) ofRequests(rec record.Record) phrase {
	switch r := rec.(type) {
	case *record.Version:
		version := t.version(r.Contract, r.Number)
		var document struct{ Title string }
		if r.Renames && json.Unmarshal(r.Document, &document) == nil {
			return version.phrase("renamed the request %s to %s", r.Contract, quote(document.Title))
		}
		return version.phrase("%s %s%s", either(r.Imported != nil, "imported", "proposed"), version, when(r.Answer != "", ", by answering a question"))
	case *record.Question:
		return at("questions", r.ID).phrase("%s about %s", either(r.Imported != nil, "imported a question", "asked"), t.contract(r.Contract)).saying(r.Text)
	case *record.Answer:
		question := find[record.Question](t, r.Question)
		return at("questions", r.Question).phrase("answered %s about %s", quote(question.Text), t.contract(r.Contract)).saying(question.Said(r))
	case *record.Closure:
		question := find[record.Question](t, r.Question)
		return at("questions", r.Question).phrase("%s the question %s about %s",
			either(r.Withdrawn, "withdrew", "dismissed"), quote(question.Text), t.contract(r.Contract)).saying(r.Comment)
	case *record.Commitment:
		version := t.version(r.Contract, r.Version)
		d := version.phrase("accepted %s of %s (%s)", text.Count(len(r.Clauses), "clause"), version, few(lists.Map(r.Clauses, func(c record.Accepted) string { return c.ID })))
		if r.Rule != nil {
			d.words += " by the rule " + quote(r.Rule.Name) + ", for " + short(r.Rule.Sponsor)
		}
		return d
	case *record.Endorsement:
		return at("templates", r.Template).phrase("accepted version %d of the template %s", r.Version, quote(r.Template))
	case *record.Ruling:
		version := t.version(r.Contract, r.Version)
		return version.phrase("left %s of %s for a person to accept (%s)", text.Count(len(r.Left), "clause"), version, few(slices.Sorted(maps.Keys(r.Left))))
	case *record.Decline:
		version := t.version(r.Contract, r.Version)
		return version.phrase("declined %s of %s", text.Count(len(r.Clauses), "clause"), version).saying(r.Comment)
	case *record.Agreement:
		version := t.version(r.Contract, r.Version)
		return version.phrase("recorded that %s is fully accepted", version)
	case *record.Retirement:
		contract := t.contract(r.Contract)
		return contract.phrase("retired %s", contract).saying(r.Comment)
	case *record.Problem:
		words := either(r.Comment != "", find[record.Comment](t, r.Comment).Text, r.Finding)
		return at("problems", r.ID).phrase("%s %s%s", either(r.NewTest, "asked for a new test of", "reported a problem with"),
			when(r.Obligation != "", "the commitment "+r.Obligation+" of "), t.contract(r.Contract)).saying(words)
	case *record.ProblemStep:
		problem := t.problem(find[record.Problem](t, r.Problem), r.Contract)
		return at("problems", r.Problem).phrase("%s %s", either(r.Closes, "closed", "reopened"), problem).saying(find[record.Comment](t, r.Comment).Text)
	case *record.Comment:
		on := t.commented(r.Subject)
		if r.Unsure {
			return on.phrase("was not sure how to answer %s", on).saying(r.Text)
		}
		return on.phrase("commented on %s%s", on, when(r.Text == "", ", in words that were erased")).saying(r.Text)
	case *record.Erasure:
		if upload, ok := t.record(r.Subject).(*record.Evidence); ok {
			return at("evidence", r.Subject).phrase("erased the file of %s for %s", uploadName(upload), t.revision(upload.Revision)).saying(r.Reason)
		}
		return at("ledger", r.Subject).phrase("erased a comment by %s", short(find[record.Comment](t, r.Subject).By.Name)).saying(r.Reason)
	default:
		return phrase{}
	}
}

func (t *teller) problem(p *record.Problem, contract string) string {
	return t.whose(p) + " problem with " + t.contract(contract).name
}

// commented returns what a comment is on.
func (t *teller) commented(id string) subject {
	if key, ok := strings.CutPrefix(id, record.ContractSubject("")); ok {
		return t.contract(key)
	}
	switch on := t.record(id).(type) {
	case *record.Question:
		return subject{"the question " + quote(on.Text), []string{"questions", id}}
	case *record.Problem:
		return subject{t.problem(on, on.Contract), []string{"problems", id}}
	case *record.Transition:
		return t.asked(on)
	default:
		return subject{"a record", []string{"ledger", id}}
	}
}
