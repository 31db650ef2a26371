// Package contract holds the rules of contracts: their documents, their clauses, who may accept
// them, and what answers do to them. It does no I/O and reads no clock.
package contract

import (
	"slices"

	"assent/internal/base/duration"
)

// Document is one definition of a contract. Digests are taken over this JSON, so a new field must
// be left out when it is empty.
type Document struct {
	Title string `json:"title"`
	Terms
	Obligations []Obligation `json:"obligations,omitempty"`
}

// Terms is all of a document but its title and its obligations.
type Terms struct {
	Intent       string       `json:"intent,omitempty"`
	Risk         Risk         `json:"risk"`
	Environments []string     `json:"environments,omitempty"`
	Capabilities []string     `json:"capabilities,omitempty"`
	Assumptions  []Assumption `json:"assumptions,omitempty"`
	NonGoals     []string     `json:"non_goals,omitempty"`
	// Sections hold all else that a spec says.
	Sections []Section `json:"sections,omitempty"`
	// Scope is nil if the contract does not limit the files that may change.
	Scope   *Scope  `json:"scope,omitempty"`
	Effects Effects `json:"effects,omitzero"`
	// Includes pins versions of other contracts, each as key@version.
	Includes []string `json:"includes,omitempty"`
}

// Assumption is something that the contract takes to be true.
type Assumption struct {
	ID        string `json:"id,omitempty"`
	Statement string `json:"statement"`
	Origin    Origin `json:"origin"`
}

// Obligation is one promise, with the checks that can show it kept.
type Obligation struct {
	ID        string   `json:"id"`
	Statement string   `json:"statement"`
	Detail    string   `json:"detail,omitempty"`
	Origin    Origin   `json:"origin"`
	Strength  Strength `json:"strength"`
	Area      string   `json:"area,omitempty"`
	Checks    []Check  `json:"checks,omitempty"`
}

// Check says which evidence speaks to an obligation, and how much of it is enough.
type Check struct {
	ID             string            `json:"id"`
	Method         Method            `json:"method"`
	Match          []string          `json:"match,omitempty"`
	MinCases       *int              `json:"min_cases"`
	Variants       []string          `json:"variants,omitempty"`
	PerEnvironment bool              `json:"per_environment,omitempty"`
	EveryRevision  bool              `json:"every_revision,omitempty"`
	MaxAge         duration.Duration `json:"max_age,omitzero"`
	// DependsOn are patterns of all the files that bear on the check. With none, every file does.
	DependsOn []string `json:"depends_on,omitempty"`
	// Mentions are ids that a case's name must all hold as whole words, however they are punctuated.
	Mentions []string `json:"mentions,omitempty"`
	Criteria
}

// Cases returns how many distinct cases must pass.
func (c Check) Cases() int {
	if c.MinCases == nil {
		return 1
	}
	return *c.MinCases
}

// Risk is how much harm a contract's subject can do.
type Risk string

// The risks, from the lowest.
const (
	Low      Risk = "low"
	Standard Risk = "standard"
	High     Risk = "high"
)

// Risks lists every risk, from the lowest.
func Risks() []Risk { return []Risk{Low, Standard, High} }

// Higher returns the higher of two risks. What is no risk is below them all.
func (r Risk) Higher(other Risk) Risk {
	if slices.Index(Risks(), other) > slices.Index(Risks(), r) {
		return other
	}
	return r
}

// Origin says where an obligation or assumption came from.
type Origin string

// The origins.
const (
	Requested  Origin = "requested"
	Inferred   Origin = "inferred"
	ByDefault  Origin = "default"
	FromPolicy Origin = "policy"
	FromSource Origin = "source"
)

// Origins lists every origin.
func Origins() []Origin { return []Origin{Requested, Inferred, ByDefault, FromPolicy, FromSource} }

// Strength says whether an obligation can hold a release.
type Strength string

// The strengths. A Should is reported, and never blocks.
const (
	Must   Strength = "must"
	Should Strength = "should"
)

// Method is the kind of evidence that a check takes.
type Method string

// The methods.
const (
	Test       Method = "test"
	Analysis   Method = "analysis"
	Coverage   Method = "coverage"
	Mutation   Method = "mutation"
	Provenance Method = "provenance"
	State      Method = "state"
	Data       Method = "data"
	Proof      Method = "proof"
	Judgment   Method = "judgment"
	Review     Method = "review"
)

// Methods lists every method.
func Methods() []Method {
	return []Method{Test, Analysis, Coverage, Mutation, Provenance, State, Data, Proof, Judgment, Review}
}
