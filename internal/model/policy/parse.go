package policy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"assent/internal/base/document"
	"assent/internal/base/glob"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// Proposal is a policy that was read and found well formed.
type Proposal struct {
	JSON json.RawMessage
	YAML string
}

// Parse reads a policy from YAML or JSON.
func Parse(data []byte) (*Proposal, error) {
	var doc Document
	source, err := document.Decode(data, &doc)
	if err != nil {
		return nil, err
	}
	if err := doc.policy().validate(); err != nil {
		return nil, source.Locate(err)
	}
	text, err := source.YAML()
	return &Proposal{JSON: source.JSON, YAML: text}, err
}

// Load reads a stored policy. It checks nothing, so that what was once stored always opens.
func Load(stored json.RawMessage) (*Policy, error) {
	var doc Document
	if err := json.Unmarshal(stored, &doc); err != nil {
		return nil, fmt.Errorf("reading a stored policy: %w", err)
	}
	return doc.policy(), nil
}

func (p *Policy) validate() error {
	if len(p.Names) == 0 || len(p.Names) > validate.MaxList {
		return problem.Field("environments", "a policy needs at least one environment, and may have 1,000")
	}
	if err := validate.OneOf("spec_tests", cmp.Or(p.specTests, ByID), ByID, ByKeyAndID); err != nil {
		return err
	}
	for _, name := range p.Names {
		field := "environments." + name
		if err := validate.First(validate.Name(field, name), p.environments[name].validate(field), p.validAfter(field, name)); err != nil {
			return err
		}
	}
	return validPreAccept("pre_accept", p.PreAccept)
}

func (e *Environment) validate(field string) error {
	if err := validCount(field, *e.Approvals); err != nil {
		return err
	}
	for _, risk := range slices.Sorted(maps.Keys(e.ByRisk)) {
		at := field + ".by_risk." + string(risk)
		if err := validate.First(validate.OneOf(at, risk, contract.Risks()...), validCount(at, e.ApprovalsFor(risk))); err != nil {
			return err
		}
	}
	rules := map[string]bool{}
	return validate.First(
		e.risesWithRisk(field),
		validate.OneOf(field+".min_grade", e.MinGrade, access.Grades()...),
		validate.OneOf(field+".unclaimed_risk", e.UnclaimedRisk, contract.Risks()...),
		validate.OneOf(field+".at_risk", cmp.Or(e.AtRisk, Notify), Notify, Withdraw),
		e.validAreas(field),
		validate.Pairs(field+".attributes", e.Attributes),
		validEffectRules(field+".effect_rules", e.EffectRules),
		validate.Each(field+".paths", e.Paths, validate.PathPattern),
		e.ControlPlane.validate(field+".control_plane"),
		validate.Each(field+".waivable", e.Waivable, func(_, codes string) error { return validCodes(field+".waivable", codes) }),
		validate.Each(field+".capabilities", e.Capabilities, func(field string, c Capability) error { return validate.Line(field, c.Name) }),
		validate.Each(field+".rules", e.Rules, func(field string, rule Rule) error {
			if rules[rule.Name] {
				return problem.Field(field+".name", "another rule here has the name %q", rule.Name)
			}
			rules[rule.Name] = true
			return rule.validate(field)
		}),
	)
}

func validCount(field string, approvals int) error {
	if approvals < 0 {
		return problem.Field(field+".approvals", "this must be 0 or more")
	}
	return nil
}

func validCodes(field, codes string) error {
	if !slices.ContainsFunc(reason.Codes(), func(code reason.Code) bool { return glob.Match(codes, string(code)) }) {
		return problem.Field(field, "%q matches no reason's code; a usual choice is evidence_*, contract_superseded", codes)
	}
	return nil
}

// validAfter follows an environment's `after` to its end.
func (p *Policy) validAfter(field, name string) error {
	next := p.environments[name].After
	if next != "" && p.environments[next] == nil {
		return problem.Field(field+".after", "the policy has no environment %q", next)
	}
	for range p.Names {
		if next == name {
			return problem.Field(field+".after", "this leads back to %s, so nothing could ever be released there", name)
		}
		if p.environments[next] == nil {
			break
		}
		next = p.environments[next].After
	}
	return nil
}
