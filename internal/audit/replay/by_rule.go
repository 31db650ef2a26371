package replay

import (
	"errors"
	"fmt"
	"slices"

	"assent/internal/base/digest"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/autoaccept"
)

// endorsement requires the template to be the one with that digest, and its maker to be entitled to it.
func (r *Replay) endorsement(e *record.Endorsement) error {
	if err := r.holds(e.By, e.At, e.Rights); err != nil {
		return err
	}
	if err := autoaccept.Check(e); err != nil {
		return err
	}
	r.endorsed[e.Digest] = append(r.endorsed[e.Digest], e)
	return nil
}

// byRule requires a commitment to be the next that the policy's rules make for a version just proposed.
func (r *Replay) byRule(c *record.Commitment) error {
	p := r.everything()
	history := p.Contract(c.Contract)
	if c.By.Kind != access.System || c.Version != history.Latest() || !c.At.Equal(history.Version(c.Version).At) {
		return errors.New("it names a rule, and was not made by Assent when its version was proposed")
	}
	decide := autoaccept.Decide
	if !c.Rule.AnyCase {
		decide = autoaccept.DecideInExactCase
	}
	outcome := decide(p, c.Contract, r.endorsed[c.Rule.TemplateDigest])
	for _, accepted := range c.Clauses {
		if why := outcome.Left[accepted.ID]; why != "" {
			return fmt.Errorf("no rule covers the clause %.120q: %.400q", accepted.ID, why)
		}
	}
	if !slices.ContainsFunc(outcome.Commitments, func(due *record.Commitment) bool {
		return *due.Rule == *c.Rule && digest.Of(due.Clauses) == digest.Of(c.Clauses)
	}) {
		return fmt.Errorf("it is not what the rule %.120q accepts, by the policy, the template and the sponsor's grants", c.Rule.Name)
	}
	return nil
}
