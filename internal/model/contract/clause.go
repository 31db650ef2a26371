package contract

import (
	"slices"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/model/record"
)

// TermsID is the id of the clause that holds a version's Terms.
const TermsID = "terms"

const removedPrefix = "removed:"

// ClauseKind tells the three kinds of clause apart.
type ClauseKind string

// The kinds of clause.
const (
	ObligationClause ClauseKind = "obligation"
	TermsClause      ClauseKind = "terms"
	RemovalClause    ClauseKind = "removal"
)

// Clause is a part of a version that is accepted on its own.
type Clause struct {
	ID     string
	Kind   ClauseKind
	Digest string
	// Obligation is the one promised or, for a removal, the one dropped. Terms have none.
	Obligation *Obligation
	// Wording is the digest of an obligation less its checks, and Checks that of each check.
	Wording string
	Checks  []string
	// Answers are those that the digest covers. Open are the questions that bar accepting it.
	Answers []*record.Answer
	Open    []*record.Question
	// Last is the most recent acceptance for the clause's id, of whichever digest, or nil.
	Last     *Acceptance
	Accepted bool
}

// Acceptance is one clause of a commitment.
type Acceptance struct {
	record.Accepted
	Commitment *record.Commitment
}

// Clauses returns a version's obligations, then its removals, then its terms.
func (h *History) Clauses(version int) []Clause {
	if clauses, done := h.clauses[version]; done {
		return clauses
	}
	definition, last := h.Definition(version), h.lastAccepted(version)
	clauses, parts := make([]Clause, 0, len(definition.Obligations)+1), definition.digests().parts
	for i := range definition.Obligations {
		o := &definition.Obligations[i]
		p := parts[o.ID]
		clauses = append(clauses, Clause{ID: o.ID, Kind: ObligationClause, Obligation: p.obligation,
			Digest: p.content, Wording: p.wording, Checks: p.checks, Last: last[o.ID]})
	}
	var removed []string
	for id := range last {
		if id != TermsID && parts[id].obligation == nil {
			removed = append(removed, id)
		}
	}
	slices.Sort(removed)
	for _, id := range removed {
		clauses = append(clauses, Clause{ID: removedPrefix + id, Kind: RemovalClause, Last: last[id],
			Obligation: h.Definition(last[id].Commitment.Version).Obligation(id),
			Digest:     digest.Of(map[string]string{"removed": last[id].Digest})})
	}
	clauses = append(clauses, Clause{ID: TermsID, Kind: TermsClause, Digest: definition.digests().terms, Last: last[TermsID]})

	questions, answers := h.consequential(version), map[string]string{}
	for i := range clauses {
		c := &clauses[i]
		c.bind(questions, answers)
		c.Accepted = !definition.Draft() && c.Last != nil && c.Last.Digest == c.Digest
	}
	h.clauses[version] = clauses
	return clauses
}

// Accepted reports whether every clause of a version is accepted.
func (h *History) Accepted(version int) bool {
	return !slices.ContainsFunc(h.Clauses(version), func(c Clause) bool { return !c.Accepted })
}

// AcceptedRemoval returns the latest record that accepted the removal of an obligation, on a version or one that it descends from, or nil.
func (h *History) AcceptedRemoval(version int, obligation string) *record.Commitment {
	for _, commitment := range slices.Backward(h.Commitments) {
		removes := slices.ContainsFunc(commitment.Clauses, func(a record.Accepted) bool { return a.ID == removedPrefix+obligation })
		if removes && h.Descends(version, commitment.Version) {
			return commitment
		}
	}
	return nil
}

// anyVersion asks lastAccepted about the versions of every branch.
const anyVersion = 0

// lastAccepted returns the most recent acceptance of each clause, on a version or one that it descends from.
// An accepted removal ends its obligation's, so that the old wording cannot come back unasked.
func (h *History) lastAccepted(version int) map[string]*Acceptance {
	if last, done := h.accepted[version]; done {
		return last
	}
	most := 0
	for _, commitment := range h.Commitments {
		most = max(most, len(commitment.Clauses))
	}
	last := make(map[string]*Acceptance, most)
	h.accepted[version] = last
	for _, commitment := range h.Commitments {
		if version != anyVersion && !h.Descends(version, commitment.Version) {
			continue
		}
		acceptances := make([]Acceptance, len(commitment.Clauses))
		for i, accepted := range commitment.Clauses {
			if id, removed := strings.CutPrefix(accepted.ID, removedPrefix); removed {
				delete(last, id)
			} else {
				acceptances[i] = Acceptance{accepted, commitment}
				last[id] = &acceptances[i]
			}
		}
	}
	return last
}

// choice is an answer as a digest covers it: what was chosen, and not by whom or when.
type choice struct {
	Question string `json:"question"`
	Option   string `json:"option,omitempty"`
	Text     string `json:"text,omitempty"`
}

// bind folds into a clause's digests the answers to the questions that affect it. Many
// clauses rest on the same answers, so their digests are shared, by the questions' ids.
func (c *Clause) bind(questions []Asked, shared map[string]string) {
	var choices []choice
	var ids strings.Builder
	for _, asked := range questions {
		switch {
		case !c.affectedBy(asked.Question):
		case asked.Answer != nil:
			c.Answers = append(c.Answers, asked.Answer)
			choices = append(choices, choice{asked.FirstID(), asked.Answer.Option, asked.Answer.Text})
			ids.WriteString(asked.ID + " ")
		case asked.Status == Open:
			c.Open = append(c.Open, asked.Question)
		}
	}
	if len(choices) == 0 {
		return
	}
	answers, done := shared[ids.String()]
	if !done {
		answers = digest.Of(choices)
		shared[ids.String()] = answers
	}
	answered := func(content string) string {
		return digest.Of(struct {
			Content string `json:"content"`
			Answers string `json:"answers"`
		}{content, answers})
	}
	c.Digest, c.Checks = answered(c.Digest), slices.Clone(c.Checks)
	if c.Kind == ObligationClause {
		c.Wording = answered(c.Wording)
	}
	for i := range c.Checks {
		c.Checks[i] = answered(c.Checks[i])
	}
}

func (c *Clause) affectedBy(question *record.Question) bool {
	return len(question.Affects) == 0 || c.Obligation != nil && slices.Contains(question.Affects, c.Obligation.ID)
}

// OnlyChecksChanged reports whether an obligation was accepted as it stands, but for its checks.
func (c *Clause) OnlyChecksChanged() bool {
	return c.Kind == ObligationClause && !c.Accepted && c.Last != nil && c.Last.Wording == c.Wording
}

// AcceptedRemovals returns the digests of the removals that were accepted on a version.
func (h *History) AcceptedRemovals(version int) (digests []string) {
	for _, commitment := range h.Commitments {
		for _, accepted := range commitment.Clauses {
			if commitment.Version == version && strings.HasPrefix(accepted.ID, removedPrefix) {
				digests = append(digests, accepted.Digest)
			}
		}
	}
	return digests
}
