package contract

import (
	"slices"
	"strings"

	"assent/internal/access"
	"assent/internal/pattern"
	"assent/internal/problem"
	"assent/internal/record"
	"assent/internal/valid"
)

// Remit returns what accepting a clause reaches. It takes in what the clause was last accepted
// under, so that a proposal cannot choose who must accept it.
func (h *History) Remit(version int, clause Clause) access.Remit {
	remit := access.Remit{Environments: h.reach(version)}
	if clause.Obligation != nil {
		remit.Areas = []string{clause.Obligation.Area}
	}
	if clause.Last != nil {
		before := h.Definition(clause.Last.Commitment.Version)
		if clause.Kind != TermsClause {
			remit.Areas = append(remit.Areas, before.Obligation(clause.Obligation.ID).Area)
		} else if !pattern.Covers(h.Definition(version).Environments, before.Environments) {
			remit.Areas = h.acceptedAreas(version)
		}
	}
	remit.Areas = named(remit.Areas)
	return remit
}

// WholeRemit returns what retiring the contract reaches: all that it was last accepted under.
func (h *History) WholeRemit() access.Remit {
	areas := h.acceptedAreas(h.Latest())
	environments := h.reach(h.Latest())
	for _, promise := range h.Promises {
		if standing := h.Governing(0, promise.Environment); standing > 0 {
			environments = append(environments, promise.Environment)
		}
	}
	return access.Remit{Environments: valid.Set(environments), Areas: named(areas)}
}

// QuestionRemit returns what answering or dismissing a question reaches.
func (h *History) QuestionRemit(question *record.Question) access.Remit {
	remit := access.Remit{Environments: question.Environments, Areas: slices.Clone(question.Areas)}
	if len(remit.Environments) == 0 {
		remit.Environments = valid.Set(append(h.reach(h.Latest()), h.reach(question.Version)...))
	}
	for _, clause := range h.Affected(question) {
		remit.Areas = append(remit.Areas, h.Remit(h.Latest(), clause).Areas...)
	}
	remit.Areas = named(remit.Areas)
	return remit
}

// reach returns where a version would govern, and where the terms last accepted do.
func (h *History) reach(version int) []string {
	reach := slices.Clone(pattern.Spelled(h.Definition(version).Environments))
	clauses := h.Clauses(version)
	if last := clauses[len(clauses)-1].Last; last != nil {
		reach = append(reach, pattern.Spelled(h.Definition(last.Commitment.Version).Environments)...)
	}
	return valid.Set(reach)
}

func (h *History) acceptedAreas(version int) []string {
	var areas []string
	for id, last := range h.lastAccepted(version) {
		if id != TermsID {
			areas = append(areas, h.Definition(last.Commitment.Version).Obligation(id).Area)
		}
	}
	return areas
}

func named(areas []string) []string {
	return slices.DeleteFunc(valid.Set(areas), func(area string) bool { return area == "" })
}

// Signer is someone who would accept or decline clauses.
type Signer struct {
	access.Member
	// Wrote is set if they are an author of a revision that claims the contract.
	Wrote bool
}

// Sign returns the authority by which someone may accept or decline a clause, or the refusal.
func (h *History) Sign(version int, clause Clause, signer Signer) (record.Accepted, error) {
	remit := h.Remit(version, clause)
	signed := record.Accepted{ID: clause.ID, Digest: clause.Digest, Wording: clause.Wording, Role: access.Requester}
	if signed.Grants = signer.Rights.Over(remit, access.Requester); signed.Grants != nil {
		return signed, nil
	}
	signed.Role, signed.Grants = access.Reviewer, signer.Rights.Over(remit, access.Reviewer)
	switch {
	case signed.Grants == nil || !clause.OnlyChecksChanged():
		return signed, problem.New(problem.Forbidden, "%s is for %s to accept or decline.", clause.Name(), Entitled(remit))
	case signer.Wrote || h.proposedSince(clause.Last.Commitment.Version, version, signer.Actor):
		return signed, problem.New(problem.Forbidden, "You proposed this change of checks, or wrote code for this request, "+
			"so %s or another reviewer must accept it.", Entitled(remit))
	}
	return signed, nil
}

// proposedSince reports whether a person, or a machine of theirs, proposed one of the versions
// after one and up to another.
func (h *History) proposedSince(after, upTo int, person access.Actor) bool {
	return slices.ContainsFunc(h.Versions[after:upTo], func(v *record.Version) bool {
		return v.Answer == "" && (v.By.ID == person.ID || slices.Contains(person.Names(), v.By.Owner))
	})
}

// Entitled names, for a sentence, the requesters who reach a remit.
func Entitled(remit access.Remit) string {
	who := "a requester"
	if len(remit.Areas) > 0 {
		who += " for " + strings.Join(remit.Areas, " and ")
	}
	if slices.Contains(remit.Environments, pattern.All) {
		return who + " in all environments"
	}
	return who + " in " + strings.Join(remit.Environments, " and ")
}

// Name names a clause at the start of a sentence.
func (c *Clause) Name() string {
	switch c.Kind {
	case ObligationClause:
		return "“" + c.Obligation.Statement + "”"
	case RemovalClause:
		return "Dropping “" + c.Obligation.Statement + "”"
	default:
		return "The clause on the request's general terms"
	}
}

// Signable returns nil while a version can still be accepted or declined, or the refusal.
func (h *History) Signable(version int) error {
	switch {
	case h.Retired():
		return h.ErrRetired()
	case version < h.Agreed():
		return problem.New(problem.Stale, "Version %d of this request has been fully accepted, so version %d is closed.", h.Agreed(), version)
	}
	return nil
}

// ErrRetired is the refusal of any change to a retired contract.
func (h *History) ErrRetired() error {
	return problem.New(problem.Conflict, "The contract %s was retired, and stays as it is. To take it up again, propose it under a new key.", h.Key)
}
