// Package autoaccept says which clauses of a version the policy's rules accept, and why they leave
// the rest. The server and the replay both ask it. It does no I/O and reads no clock.
package autoaccept

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/model/template"
	"assent/internal/rules/facts"
)

// Outcome is what the rules make of a version.
type Outcome struct {
	Commitments []*record.Commitment
	// Left says, by its id, why each other clause that waits is for a person.
	Left map[string]string
}

// Use returns the template that a version was made from, or nil.
func Use(version *record.Version) *record.TemplateUse {
	if version.Via == nil || version.Via.Way != record.ViaTemplate {
		return nil
	}
	return version.Via.Template
}

// Decide applies the policy to a contract's latest version, as of the time of its proposal. It may
// be given the endorsements of other templates too. Past a first version, the contracts that include
// any other must be loaded.
func Decide(p *facts.Project, key string, endorsements []*record.Endorsement) Outcome {
	return decide(p, key, endorsements, true)
}

// DecideInExactCase is Decide as release 1.0.0 had it, where areas matched only in the same letter case.
func DecideInExactCase(p *facts.Project, key string, endorsements []*record.Endorsement) Outcome {
	return decide(p, key, endorsements, false)
}

func decide(p *facts.Project, key string, endorsements []*record.Endorsement, anyCase bool) Outcome {
	history := p.Contract(key)
	version := history.Version(history.Latest())
	use := Use(version)
	if use == nil || history.Retired() || history.Definition(version.Number).Draft() {
		return Outcome{}
	}
	rules := p.Policy.PreAccepting(use.Name)
	if len(rules) == 0 {
		return Outcome{}
	}
	endorsements = slices.DeleteFunc(slices.Clone(endorsements), func(e *record.Endorsement) bool {
		return e.Template != use.Name || e.Digest != use.Digest || p.Records.Revoked(e.ID)
	})
	c := candidate{History: history, records: p.Records, version: version, endorsements: endorsements, anyCase: anyCase}
	c.risk = riskWithIncluded(p, contract.Part{History: history, Number: version.Number})
	barred := cmp.Or(c.open(use), replacesIncluded(p, version))
	out := Outcome{Left: map[string]string{}}
	for _, clause := range history.Clauses(version.Number) {
		if clause.Accepted {
			continue
		}
		why := barred
		if why == "" {
			why = c.excluded(clause)
		}
		if why == "" {
			why = c.sign(&out, rules, clause)
		}
		if why != "" {
			out.Left[clause.ID] = why
		}
	}
	return out
}

// candidate is a version that some rule may cover.
type candidate struct {
	*contract.History
	records      *record.Set
	version      *record.Version
	endorsements []*record.Endorsement
	made         *template.Bound
	risk         contract.Risk
	anyCase      bool
}

// open makes the version again from what was endorsed, or says why none of it is covered.
func (c *candidate) open(use *record.TemplateUse) (why string) {
	if len(c.endorsements) == 0 {
		return fmt.Sprintf("No requester had accepted version %d of the template %s, or they had taken that back.", use.Version, use.Name)
	}
	var err error
	if c.made, err = remake(c.endorsements[0], use.Arguments); err != nil {
		return "Its arguments do not fit the template that was accepted."
	}
	if from, statements := c.LeftOut(c.version.Number); len(statements) > 0 {
		return fmt.Sprintf("This version leaves out what %s proposed in version %d.", from.By.Name, from.Number)
	}
	return ""
}

// sign adds a clause to the commitment of the first rule that covers it, or says why the first does not.
func (c *candidate) sign(out *Outcome, rules []policy.PreAccept, clause contract.Clause) (why string) {
	authority, risk := c.Authority(c.version.Number, clause), c.risk
	if !c.anyCase {
		authority = c.AuthorityInExactCase(c.version.Number, clause)
	}
	reaching := slices.IndexFunc(c.endorsements, func(e *record.Endorsement) bool { return e.Rights.Over(authority, access.Requester) != nil })
	if reaching < 0 {
		return fmt.Sprintf("It is for %s, and no such person had accepted the template.", contract.Entitled(authority))
	}
	e := c.endorsements[reaching]
	for _, rule := range rules {
		grants := SponsorRights(c.records, rule, c.endorsements, c.version.At).Over(authority, access.Requester)
		switch {
		case rule.MaxRisk.Higher(risk) != rule.MaxRisk:
			why = cmp.Or(why, fmt.Sprintf("The request is of %s risk, and the rule %s goes up to %s.", risk, rule.Name, rule.MaxRisk))
		case grants == nil:
			why = cmp.Or(why, fmt.Sprintf("The sponsor of the rule %s, %s, was not %s.", rule.Name, rule.Sponsor, contract.Entitled(authority)))
		default:
			commitment := out.under(c.version, record.ByRule{
				Name: rule.Name, Policy: c.records.Policy.Version, Sponsor: rule.Sponsor,
				Template: e.Template, TemplateVersion: Use(c.version).Version, TemplateDigest: e.Digest, Endorsement: e.ID, AnyCase: c.anyCase,
			})
			commitment.Clauses = append(commitment.Clauses,
				record.Accepted{ID: clause.ID, Digest: clause.Digest, Wording: clause.Wording, Role: access.Requester, Grants: grants})
			return ""
		}
	}
	return why
}

func (o *Outcome) under(version *record.Version, rule record.ByRule) *record.Commitment {
	if made := lists.Find(o.Commitments, func(c *record.Commitment) bool { return *c.Rule == rule }); made != nil {
		return made
	}
	commitment := &record.Commitment{Contract: version.Contract, Version: version.Number, Rule: &rule}
	o.Commitments = append(o.Commitments, commitment)
	return commitment
}

// SponsorRights returns what a rule's sponsor holds as a requester at some time. Nobody signs in
// when a rule acts, so a grant on more than their email counts only if they accepted the template under it.
func SponsorRights(records *record.Set, rule policy.PreAccept, endorsements []*record.Endorsement, at time.Time) (rights access.Rights) {
	sponsor := access.FoldEmail(rule.Sponsor)
	for _, grant := range records.Grants {
		if !grant.Workload && len(grant.Claims) == 1 && access.FoldEmail(grant.Claims["email"]) == sponsor {
			rights = append(rights, grant.Right())
		}
	}
	for _, e := range endorsements {
		if e.EmailVerified && e.By.Email == sponsor {
			rights = append(rights, e.Rights...)
		}
	}
	return slices.DeleteFunc(rights, func(r access.Right) bool {
		return r.Role != access.Requester || r.Expired(at) || records.Revoked(r.Grant)
	})
}
