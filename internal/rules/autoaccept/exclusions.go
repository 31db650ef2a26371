package autoaccept

import (
	"fmt"
	"slices"

	"assent/internal/base/digest"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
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
		return fmt.Sprintf("The value given for %s is not one that the template lists.", unlisted[0].Called)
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
	// A decline without ids was made when only its digests counted, and what a rule accepted then must replay.
	if decline := c.Declined(c.version.Number, clause); decline != nil && len(decline.IDs) > 0 {
		return decline.By.Name + " declined it before."
	}
	for _, earlier := range slices.Backward(c.Versions[:c.version.Number-1]) {
		if earlier.By.Kind != access.Person || earlier.By.ID == c.version.By.ID {
			continue
		}
		theirs := c.Definition(earlier.Number)
		shared := clause.Kind == contract.TermsClause || theirs.Obligation(clause.ID) != nil
		if shared && c.weakerThan(theirs, clause) {
			return fmt.Sprintf("It promises less, or allows more, than %s proposed in version %d.", earlier.By.Name, earlier.Number)
		}
		break
	}
	return ""
}

func (c *candidate) weakerThan(theirs *contract.Definition, clause contract.Clause) bool {
	if !c.anyCase && clause.Kind == contract.ObligationClause {
		if area := theirs.Obligation(clause.ID).Area; area != "" && area != clause.Obligation.Area {
			return true
		}
	}
	return len(c.Definition(c.version.Number).WeakerThan(theirs, clause.ID)) > 0
}

// riskWithIncluded counts what a version includes, since accepting its terms lets a run do what those allow.
func riskWithIncluded(p *facts.Project, root contract.Part) contract.Risk {
	risk := root.Doc().Risk
	for _, part := range p.Library().Kept(root) {
		risk = risk.Higher(part.Doc().Risk)
	}
	return risk
}

// replacesIncluded keeps a rule from accepting what would govern in the place of a pinned version.
// If nobody had accepted that one yet, no removal would show that its promises are gone.
func replacesIncluded(p *facts.Project, version *record.Version) string {
	earlier := func(pin record.Claim) bool { return pin.Contract == version.Contract && pin.Version < version.Number }
	for _, other := range p.Contracts() {
		for number := 1; number <= other.Latest() && !other.Retired(); number++ {
			if slices.ContainsFunc(other.Definition(number).Pins(), earlier) {
				return fmt.Sprintf("It could take the place of a version that %s includes.", other.Key)
			}
		}
	}
	return ""
}
