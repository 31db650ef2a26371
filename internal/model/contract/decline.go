package contract

import (
	"slices"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// refusal is one clause of a decline.
type refusal struct {
	*record.Decline
	id, substance string
	// wording is empty once a clause with the same wording has been accepted.
	wording string
}

// wording is equal for obligations with the same statement and detail. For other clauses it is their substance.
func (h *History) wording(version int, id string) string {
	if id == TermsID || strings.HasPrefix(id, removedPrefix) {
		return h.substance(version, id)
	}
	o := h.Definition(version).Obligation(id)
	return digest.Of([]string{o.Statement, o.Detail})
}

// substance is equal for clauses that promise the same and are checked the same way. It leaves out ids,
// the origin and answers, so that changing those does not lift a decline.
func (h *History) substance(version int, id string) string {
	if id == TermsID {
		return h.Definition(version).digests().terms
	}
	if strings.HasPrefix(id, removedPrefix) {
		return id
	}
	o := *h.Definition(version).Obligation(id)
	o.ID, o.Origin, o.Checks = "", "", slices.Clone(o.Checks)
	for i := range o.Checks {
		o.Checks[i].ID = ""
	}
	return digest.Of(o)
}

// refusals lists the declined clauses that nobody has accepted since, newest first.
func (h *History) refusals() []refusal {
	if h.refused != nil {
		return h.refused
	}
	h.refused = []refusal{}
	for _, decline := range slices.Backward(h.Declines) {
		for _, id := range h.declinedIDs(decline) {
			r := refusal{decline, id, h.substance(decline.Version, id), h.wording(decline.Version, id)}
			if h.acceptedSince(decline, h.wording, r.wording) {
				r.wording = ""
			}
			if !h.acceptedSince(decline, h.substance, r.substance) {
				h.refused = append(h.refused, r)
			}
		}
	}
	return h.refused
}

func (h *History) declinedIDs(decline *record.Decline) []string {
	if len(decline.IDs) > 0 {
		return decline.IDs
	}
	named := lists.Filter(h.Clauses(decline.Version), func(c Clause) bool { return slices.Contains(decline.Clauses, c.Digest) })
	return lists.Map(named, func(c Clause) string { return c.ID })
}

// acceptedSince reports whether a clause with a given wording or substance was accepted after a decline.
func (h *History) acceptedSince(decline *record.Decline, of func(version int, id string) string, want string) bool {
	return slices.ContainsFunc(h.Commitments, func(c *record.Commitment) bool {
		return c.At.After(decline.At) && slices.ContainsFunc(c.Clauses, func(a record.Accepted) bool { return of(c.Version, a.ID) == want })
	})
}

// declinesOf returns the declines that stand against a clause, newest first. The decline of a change does
// not reach the form that was agreed, although that may have the same wording.
func (h *History) declinesOf(version int, clause Clause) []refusal {
	if clause.Accepted || len(h.Declines) == 0 {
		return nil
	}
	substance, wording := h.substance(version, clause.ID), h.wording(version, clause.ID)
	last := h.lastAccepted(version)[clause.ID]
	agreed := last != nil && h.substance(last.Commitment.Version, clause.ID) == substance
	return lists.Filter(h.refusals(), func(r refusal) bool { return r.substance == substance || r.wording == wording && !agreed })
}

// Declined returns the newest decline that stands against a clause, or nil. A decline holds in every
// version that has the clause's wording, on any branch, until the clause is accepted after all.
func (h *History) Declined(version int, clause Clause) *record.Decline {
	return newestDecline(h.declinesOf(version, clause))
}

// AnyDeclined returns a decline that stands against some clause of a version, or nil.
func (h *History) AnyDeclined(version int) *record.Decline {
	for _, clause := range h.Clauses(version) {
		if decline := h.Declined(version, clause); decline != nil {
			return decline
		}
	}
	return nil
}

// earlierDeclines returns the declines of any change under a clause's id since it was last accepted.
func (h *History) earlierDeclines(clause Clause) []refusal {
	return lists.Filter(h.refusals(), func(r refusal) bool {
		sameID := strings.TrimPrefix(r.id, removedPrefix) == strings.TrimPrefix(clause.ID, removedPrefix)
		return sameID && (clause.Last == nil || !clause.Last.Commitment.At.After(r.At))
	})
}

// DeclinedBefore returns the decline of an earlier form of a clause that waits to be accepted, or nil.
func (h *History) DeclinedBefore(version int, clause Clause) *record.Decline {
	if clause.Accepted || h.Declined(version, clause) != nil {
		return nil
	}
	return newestDecline(lists.Filter(h.earlierDeclines(clause), func(r refusal) bool { return h.Descends(version, r.Version) }))
}

func newestDecline(refusals []refusal) *record.Decline {
	if len(refusals) == 0 {
		return nil
	}
	return refusals[0].Decline
}

// ReviewerMayAccept returns nil, or the refusal if a reviewer would overrule someone else's decline: of this
// very change or, if this one weakens the checks, of any since the last acceptance. It is no part of Sign,
// which replay also asks about acceptances that are older than this rule.
func (h *History) ReviewerMayAccept(version int, clause Clause, reviewer access.Actor) error {
	against := h.declinesOf(version, clause)
	if len(h.Weakenings(version, clause)) > 0 {
		against = append(against, h.earlierDeclines(clause)...)
	}
	decline := newestDecline(lists.Filter(against, func(r refusal) bool { return r.By.ID != reviewer.ID }))
	if decline == nil {
		return nil
	}
	return problem.New(problem.Forbidden, "%s is for %s to accept, since %s declined a change to it.", clause.Name(), Entitled(h.Authority(version, clause)), decline.By.Name)
}

// Departures returns the clauses by which a version departs from what is agreed. There are none until the
// terms and an obligation have been accepted.
func (h *History) Departures(version int) []Clause {
	last := h.lastAccepted(version)
	if last[TermsID] == nil || len(last) < 2 {
		return nil
	}
	return lists.Filter(h.Clauses(version), func(c Clause) bool {
		return c.Last == nil || h.Definition(c.Last.Commitment.Version).content(c.ID) != h.Definition(version).content(c.ID) || c.Kind == RemovalClause
	})
}

// AsAgreed returns a version's document with each of its departures undone. If a version that it descends
// from promises just that, it returns that one's number too.
func (h *History) AsAgreed(version int) (doc Document, same int) {
	doc.Title = h.Definition(version).Title
	for _, c := range h.Clauses(version) {
		switch {
		case c.Last == nil:
		case c.Kind == TermsClause:
			doc.Terms = h.Definition(c.Last.Commitment.Version).Terms
		default:
			doc.Obligations = append(doc.Obligations, *h.Definition(c.Last.Commitment.Version).Obligation(c.Obligation.ID))
		}
	}
	whole := define(doc).digests().whole
	for same = version; same > 0; same-- {
		if h.Descends(version, same) && h.Definition(same).digests().whole == whole {
			break
		}
	}
	return doc, same
}

// Restates reports whether a version is an earlier one over again: both are accepted, with the same clauses
// and answers, and nothing had to be accepted in between. What was built for one needs no more work for the other.
func (h *History) Restates(version, earlier int) bool {
	if earlier == 0 || !h.Descends(version, earlier) || h.Definition(version).digests().whole != h.Definition(earlier).digests().whole {
		return false
	}
	between := func(c *record.Commitment) bool {
		return h.Descends(version, c.Version) && !h.Descends(earlier, c.Version)
	}
	return h.Accepted(version) && h.Accepted(earlier) && !slices.ContainsFunc(h.Commitments, between)
}
