package policy

import (
	"slices"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
)

// PreAccept is a rule that accepts the clauses made from a template. It is no part of an
// environment's settings, so changing it voids no approval.
type PreAccept struct {
	Name     string        `json:"name"`
	Template string        `json:"template"`
	MaxRisk  contract.Risk `json:"max_risk"`
	Sponsor  string        `json:"sponsor" doc:"The email of the requester on whose authority it accepts."`
}

// PreAccepting returns the rules for a template, in the policy's order.
func (p *Policy) PreAccepting(template string) []PreAccept {
	return slices.DeleteFunc(slices.Clone(p.PreAccept), func(rule PreAccept) bool { return rule.Template != template })
}

func validPreAccept(field string, rules []PreAccept) error {
	named := map[string]bool{}
	return validate.Each(field, rules, func(field string, r PreAccept) error {
		if named[r.Name] {
			return problem.Field(field+".name", "another rule here has the name %q", r.Name)
		}
		named[r.Name] = true
		err := validate.First(validate.Name(field+".name", r.Name), validate.Name(field+".template", r.Template),
			validate.OneOf(field+".max_risk", r.MaxRisk, contract.Risks()...), validate.Line(field+".sponsor", r.Sponsor))
		if who, where, _ := strings.Cut(r.Sponsor, "@"); err == nil && (who == "" || where == "" || strings.ContainsAny(r.Sponsor, " *,<")) {
			return problem.Field(field+".sponsor", "this must be the email of one requester")
		}
		return err
	})
}
