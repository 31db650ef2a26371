package preaccept

import (
	"fmt"
	"slices"

	"assent/internal/access"
	"assent/internal/contract"
	"assent/internal/digest"
)

// excluded says why no rule at all may cover a clause, or nothing.
func (c *candidate) excluded(clause contract.Clause) string {
	switch {
	case clause.Kind == contract.RemovalClause:
		return "It drops a commitment."
	case len(c.Weakenings(c.version.Number, clause)) > 0:
		return "It promises less, or allows more, than what was accepted before."
	case clause.Last != nil:
		// New words can promise less too, and only a person can tell.
		return "It changes what was accepted before."
	case len(clause.Open) > 0:
		return "A question about it was open."
	case len(clause.Answers) > 0:
		return "It rests on an answer, which is no part of the template."
	case !c.asInTemplate(clause):
		return "It is not as the template makes it."
	}
	if unlisted := c.made.Unlisted(clause.ID); len(unlisted) > 0 {
		return fmt.Sprintf("The value given for %s is not one that the template lists.", unlisted[0].Parameter)
	}
	return c.overrules(clause)
}

func (c *candidate) asInTemplate(clause contract.Clause) bool {
	if clause.Kind == contract.TermsClause {
		return digest.Of(c.made.Proposal.Terms) == digest.Of(c.Definition(c.version.Number).Terms)
	}
	return digest.Of(c.made.Proposal.Obligation(clause.ID)) == digest.Of(clause.Obligation)
}

// overrules keeps a rule from undoing what a person did in an earlier version, short of accepting it.
func (c *candidate) overrules(clause contract.Clause) string {
	for _, decline := range c.Declines {
		if slices.Contains(decline.Clauses, clause.Digest) {
			return decline.By.Name + " declined it before."
		}
	}
	for _, earlier := range slices.Backward(c.Versions[:c.version.Number-1]) {
		if earlier.By.Kind != access.Person || earlier.By.ID == c.version.By.ID {
			continue
		}
		theirs := c.Definition(earlier.Number)
		shared := clause.Kind == contract.TermsClause || theirs.Obligation(clause.ID) != nil
		if shared && len(c.Definition(c.version.Number).WeakerThan(theirs, clause.ID)) > 0 {
			return fmt.Sprintf("It promises less, or allows more, than %s proposed in version %d.", earlier.By.Name, earlier.Number)
		}
		break
	}
	return ""
}
