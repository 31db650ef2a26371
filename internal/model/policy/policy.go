// Package policy reads a project's policy, and says what each environment asks of a release.
// It does no I/O and reads no clock.
package policy

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"assent/internal/base/digest"
	"assent/internal/base/duration"
	"assent/internal/base/glob"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// Default is the policy of a new project.
const Default = `environments:
  staging:
    min_grade: self_reported
    approvals: 0
    waivable: [evidence_*, contract_superseded, scope_violation]
  production:
    min_grade: deterministic
    approvals: 1
    by_risk: {low: {approvals: 0}, high: {approvals: 2}}
    waivable: [evidence_*, contract_superseded, scope_violation]
    break_glass: true
`

// Alone is the policy of a new project on a local server, whose one person would only be approving their own work.
// They still clear the holds that need a look.
const Alone = `environments:
  staging:
    min_grade: self_reported
    approvals: 0
    waivable: [evidence_*, contract_superseded]
    self_review: true
  production:
    min_grade: deterministic
    approvals: 0
    waivable: [evidence_*, contract_superseded]
    break_glass: true
    self_review: true
`

// Document is a policy as it is written.
type Document struct {
	Environments map[string]Settings `json:"environments"`
	PreAccept    []PreAccept         `json:"pre_accept,omitempty"`
	SpecTests    SpecTests           `json:"spec_tests,omitempty"`
}

// Settings is what one environment asks. A digest is taken over this JSON, so a new field must be
// left out when it is empty.
type Settings struct {
	MinGrade      access.Grade             `json:"min_grade"`
	Approvals     *int                     `json:"approvals"`
	ApprovalsFrom []string                 `json:"approvals_from,omitempty"`
	ByRisk        map[contract.Risk]ByRisk `json:"by_risk,omitempty"`
	Waivable      []string                 `json:"waivable,omitempty"`
	BreakGlass    bool                     `json:"break_glass,omitempty"`
	Capabilities  []Capability             `json:"capabilities,omitempty"`
	Attributes    map[string]string        `json:"attributes,omitempty"`
	After         string                   `json:"after,omitempty"`
	UnclaimedRisk contract.Risk            `json:"unclaimed_risk"`
	SelfReview    bool                     `json:"self_review,omitempty"`
	ApprovalTTL   duration.Duration        `json:"approval_ttl"`
	HoldTTL       duration.Duration        `json:"hold_ttl"`
	Rules         []Rule                   `json:"rules,omitempty"`

	NegativeControls  bool `json:"negative_controls,omitempty"`
	IndependentReview bool `json:"independent_review,omitempty"`

	// WatchCases and RequireReport are as written: WatchesCases and ExpectsReports apply the defaults.
	WatchCases    *bool `json:"watch_cases,omitempty"`
	RequireReport *bool `json:"require_report,omitempty"`

	// Paths are the files of the service that is released here.
	Paths        []string     `json:"paths,omitempty"`
	ControlPlane ControlPlane `json:"control_plane,omitzero"`
	AtRisk       Response     `json:"at_risk,omitempty"`

	EffectRules []EffectRule `json:"effect_rules,omitempty"`
	// NonceTTL and ObserveWithin are as written: NonceLife and ObservationTime apply the defaults.
	NonceTTL      duration.Duration `json:"nonce_ttl,omitzero"`
	ObserveWithin duration.Duration `json:"observe_within,omitzero"`
}

// ByRisk is what an environment asks at one risk: another number of approvals, and further areas.
type ByRisk struct {
	Approvals     *int     `json:"approvals"`
	ApprovalsFrom []string `json:"approvals_from,omitempty"`
}

// Capability is something that an environment can enforce.
type Capability struct {
	Name       string `json:"name"`
	EnforcedBy string `json:"enforced_by,omitempty"`
}

// UnmarshalJSON also reads the short form, which is the name alone.
func (c *Capability) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &c.Name)
	}
	type fields Capability
	return json.Unmarshal(data, (*fields)(c))
}

// Environment is the effective policy of one environment: its settings, with the defaults filled in.
type Environment struct {
	Name string `json:"name"`
	Settings
	// Digest is what approvals are bound to, and AttributesDigest what evidence is bound to.
	Digest           string `json:"digest"`
	AttributesDigest string `json:"attributes_digest"`
}

func effective(name string, s Settings) Environment {
	s.MinGrade = cmp.Or(s.MinGrade, access.Deterministic)
	s.Approvals = cmp.Or(s.Approvals, new(1))
	s.UnclaimedRisk = cmp.Or(s.UnclaimedRisk, contract.Standard)
	s.ApprovalTTL = cmp.Or(s.ApprovalTTL, 7*duration.Day)
	s.HoldTTL = cmp.Or(s.HoldTTL, 30*duration.Day)
	if s.AtRisk == Notify {
		s.AtRisk = "" // writing out the default must not void approvals
	}
	if s.NonceTTL == defaultNonceTTL {
		s.NonceTTL = 0
	}
	if s.ObserveWithin == defaultObserveWithin {
		s.ObserveWithin = 0
	}
	s.Waivable = validate.Set(s.Waivable)
	attributes := map[string]string{}
	maps.Copy(attributes, s.Attributes)
	return Environment{Name: name, Settings: s, Digest: s.digest(), AttributesDigest: digest.Of(attributes)}
}

// digest leaves out a `false`, as stored approvals were bound to it. Switching a default back on still
// gives a reason that they did not see.
func (s Settings) digest() string {
	if s.WatchCases != nil && !*s.WatchCases {
		s.WatchCases = nil
	}
	if !s.RequiresReport() {
		s.RequireReport = nil
	}
	return digest.Of(s)
}

// WatchesCases reports whether tests that have gone since the last release need an approval.
func (s *Settings) WatchesCases() bool {
	return *cmp.Or(s.WatchCases, new(s.MinGrade != access.SelfReported))
}

// RequiresReport reports whether every release needs a report of what it changes.
func (s *Settings) RequiresReport() bool { return s.RequireReport != nil && *s.RequireReport }

// ExpectsReports reports whether releases need a report once an earlier one had one.
func (s *Settings) ExpectsReports() bool { return s.RequireReport == nil || *s.RequireReport }

// ApprovalsFor returns how many reviewers must approve at a risk. It is at least one if an area must.
func (s *Settings) ApprovalsFor(risk contract.Risk) int {
	approvals := *cmp.Or(s.ByRisk[risk].Approvals, s.Approvals, new(1))
	if approvals == 0 && len(s.AreasFor(risk)) > 0 {
		return 1
	}
	return approvals
}

// Waives reports whether reviewers may waive a reason here.
func (s *Settings) Waives(code reason.Code) bool {
	return code.TakesWaiver() && glob.Any(s.Waivable, string(code))
}

// Enforces reports whether the environment lists a capability.
func (s *Settings) Enforces(capability string) bool {
	return slices.ContainsFunc(s.Capabilities, func(c Capability) bool { return c.Name == capability })
}

// Policy is one version of a project's policy. It is immutable, and shared.
type Policy struct {
	// Names lists the environments, the least strict first, which is how releases tend to travel.
	Names        []string
	PreAccept    []PreAccept
	environments map[string]*Environment
	specTests    SpecTests
}

// Environment returns an environment's effective policy, or nil if there is no such environment.
func (p *Policy) Environment(name string) *Environment { return p.environments[name] }

// AtAnyGrade returns the policy with one of its environments taking evidence and reports of any grade.
func (p *Policy) AtAnyGrade(environment string) *Policy {
	lenient, settings := *p, *p.environments[environment]
	settings.WatchCases = new(settings.WatchesCases()) // its default follows the grade
	settings.MinGrade = access.SelfReported
	lenient.environments = maps.Clone(p.environments)
	lenient.environments[environment] = &settings
	return &lenient
}

// SelfReviewed lists the environments in which authors may approve their own change.
func (p *Policy) SelfReviewed() []string {
	return slices.DeleteFunc(slices.Clone(p.Names), func(name string) bool { return !p.environments[name].SelfReview })
}

func (d Document) policy() *Policy {
	p := &Policy{PreAccept: d.PreAccept, specTests: d.SpecTests, environments: map[string]*Environment{}}
	for name, settings := range d.Environments {
		p.environments[name] = new(effective(name, settings))
	}
	grades := access.Grades()
	p.Names = slices.SortedFunc(maps.Keys(p.environments), func(a, b string) int {
		x, y := p.environments[a], p.environments[b]
		return cmp.Or(cmp.Compare(*x.Approvals, *y.Approvals),
			cmp.Compare(slices.Index(grades, x.MinGrade), slices.Index(grades, y.MinGrade)), cmp.Compare(a, b))
	})
	return p
}
