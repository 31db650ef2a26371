package contract

import (
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// Authority returns what accepting a clause reaches. It takes in what the clause was last accepted
// under, so that a proposal cannot choose who must accept it.
func (h *History) Authority(version int, clause Clause) access.Authority {
	authority := h.AuthorityInExactCase(version, clause)
	return access.Authority{Environments: authority.Environments, Areas: access.DistinctAreas(authority.Areas)}
}

// AuthorityInExactCase is Authority as release 1.0.0 had it, where each spelling was an area of its own.
func (h *History) AuthorityInExactCase(version int, clause Clause) access.Authority {
	authority := h.ownAuthority(version, clause)
	authority.ExactCase = true
	if clause.Kind != TermsClause {
		return authority
	}
	for _, last := range h.replaces(clause) {
		var kept []Part
		if before := h.Definition(last.Commitment.Version); glob.Covers(h.Definition(version).Environments, before.Environments) {
			kept = h.Library.Included(Part{h, version})
		}
		authority.Areas = named(append(authority.Areas, h.areasLetGo(last.Commitment.Version, kept)...))
	}
	return authority
}

// areasLetGo returns the areas of what a version includes, but for what is kept at that version or a
// later one. A later one's changes need acceptances of their own.
func (h *History) areasLetGo(version int, kept []Part) (areas []string) {
	for _, was := range h.Library.Included(Part{h, version}) {
		if !slices.ContainsFunc(kept, func(p Part) bool { return p.Key == was.Key && p.Descends(p.Number, was.Number) }) {
			areas = append(areas, was.acceptedAreas(was.Number)...)
		}
	}
	return areas
}

// ownAuthority is Authority as far as this contract's own records go.
func (h *History) ownAuthority(version int, clause Clause) access.Authority {
	authority := access.Authority{Environments: h.reach(version)}
	if clause.Obligation != nil {
		authority.Areas = []string{clause.Obligation.Area}
	}
	for _, last := range h.replaces(clause) {
		before := h.Definition(last.Commitment.Version)
		if clause.Kind != TermsClause {
			authority.Areas = append(authority.Areas, before.Obligation(clause.Obligation.ID).Area)
		} else if !glob.Covers(h.Definition(version).Environments, before.Environments) {
			authority.Areas = slices.Concat(authority.Areas, h.acceptedAreas(version), h.acceptedAreas(anyVersion))
		}
	}
	authority.Areas = named(authority.Areas)
	return authority
}

// replaces returns the acceptances that accepting a clause would take the place of: the last on its
// own version or an earlier, and the last on any, since an acceptance carries over to later versions.
func (h *History) replaces(clause Clause) []*Acceptance {
	id := TermsID
	if clause.Obligation != nil {
		id = clause.Obligation.ID
	}
	return slices.DeleteFunc([]*Acceptance{clause.Last, h.lastAccepted(anyVersion)[id]}, func(a *Acceptance) bool { return a == nil })
}

// WholeAuthority returns what retiring the contract reaches: all that it was last accepted under.
func (h *History) WholeAuthority() access.Authority {
	environments := h.reach(h.Latest())
	for _, promise := range h.Promises {
		if standing := h.Governing(0, promise.Environment); standing > 0 {
			environments = append(environments, promise.Environment)
		}
	}
	areas := h.acceptedAreas(anyVersion)
	if terms := h.lastAccepted(anyVersion)[TermsID]; terms != nil {
		areas = append(areas, h.areasLetGo(terms.Commitment.Version, nil)...)
	}
	return access.Authority{Environments: validate.Set(environments), Areas: access.DistinctAreas(named(areas))}
}

// QuestionAuthority returns what answering or dismissing a question reaches. One that names a revision
// holds it in every environment, unless it names some.
func (h *History) QuestionAuthority(question *record.Question) access.Authority {
	areas := named(slices.Concat(question.Areas, h.affectedAreas(question)))
	authority := access.Authority{Environments: question.Environments, Areas: access.DistinctAreas(areas)}
	switch {
	case len(authority.Environments) > 0:
	case question.Revision != "":
		authority.Environments = []string{glob.All}
	default:
		authority.Environments = validate.Set(append(h.reach(h.Latest()), h.reach(question.Version)...))
	}
	return authority
}

func (h *History) affectedAreas(question *record.Question) []string {
	key := strings.Join(question.Affects, " ")
	areas, done := h.areas[key]
	if !done {
		for _, clause := range h.Affected(question) {
			areas = append(areas, h.ownAuthority(h.Latest(), clause).Areas...)
		}
		areas = named(areas)
		h.areas[key] = areas
	}
	return areas
}

// reach returns where a version would govern, and where the terms that it would replace do.
func (h *History) reach(version int) []string {
	reach := slices.Clone(glob.Spelled(h.Definition(version).Environments))
	clauses := h.Clauses(version)
	for _, last := range h.replaces(clauses[len(clauses)-1]) {
		reach = append(reach, glob.Spelled(h.Definition(last.Commitment.Version).Environments)...)
	}
	return validate.Set(reach)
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
	return slices.DeleteFunc(validate.Set(areas), func(area string) bool { return area == "" })
}

// Signer is someone who would accept or decline clauses.
type Signer struct {
	access.Member
	// Wrote is set if they are an author of a revision that claims the contract.
	Wrote bool
}

// Sign returns the authority by which someone may accept or decline a clause, or the refusal.
func (h *History) Sign(version int, clause Clause, signer Signer) (record.Accepted, error) {
	authority := h.Authority(version, clause)
	signed := record.Accepted{ID: clause.ID, Digest: clause.Digest, Wording: clause.Wording, Role: access.Requester}
	signed.Grants = signer.Rights.Over(authority, access.Requester)
	if signed.Grants != nil {
		return signed, nil
	}
	signed.Role, signed.Grants = access.Reviewer, signer.Rights.Over(authority, access.Reviewer)
	reworded := slices.ContainsFunc(h.replaces(clause), func(last *Acceptance) bool { return last.Wording != clause.Wording })
	switch {
	case signed.Grants == nil || !clause.OnlyChecksChanged() || reworded:
		return signed, problem.New(problem.Forbidden, "%s is for %s to accept or decline.", clause.Name(), Entitled(authority))
	case signer.Wrote || h.proposedSince(clause.Last.Commitment.Version, version, signer.Actor):
		return signed, problem.New(problem.Forbidden, "You proposed this change of checks, or wrote code for this request, "+
			"so %s or another reviewer must accept it.", Entitled(authority))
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

// Entitled names, for a sentence, the requesters who reach an authority.
func Entitled(authority access.Authority) string {
	who := "a requester"
	if len(authority.Areas) > 0 {
		who += " for " + strings.Join(authority.Areas, " and ")
	}
	if slices.Contains(authority.Environments, glob.All) {
		return who + " in all environments"
	}
	return who + " in " + strings.Join(authority.Environments, " and ")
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
	case h.ClosedBy(version) > 0:
		return problem.New(problem.Stale, "Version %d of this request has been fully accepted, so version %d is closed.", h.ClosedBy(version), version)
	}
	return nil
}

// ErrRetired is the refusal of any change to a retired contract.
func (h *History) ErrRetired() error {
	return problem.New(problem.Conflict, "The contract %s was retired, and stays as it is. To take it up again, propose it under a new key.", h.Key)
}
