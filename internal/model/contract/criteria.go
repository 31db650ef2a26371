package contract

import (
	"slices"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/evidence/jsonexpr"
)

// Criteria is what a check asks of its method's evidence. Each field belongs to some methods only.
type Criteria struct {
	// NewTest counts only cases that the last release did not pass, for the release that first brings the check.
	NewTest bool `json:"new_test,omitempty"`

	// Tool is a pattern on the name of the analyzer.
	Tool string `json:"tool,omitempty"`
	// Level is the lowest at which a finding fails. Empty is error.
	Level evidence.Level `json:"level,omitempty"`
	// SecuritySeverity is the lowest, from 0 to 10, at which a finding fails whatever its level. Nil is 7.
	SecuritySeverity *float64 `json:"security_severity,omitempty"`
	// Paths are patterns of the files that count. None is all.
	Paths []string `json:"paths,omitempty"`
	// Minimum is a percentage: of lines covered, or of mutants caught.
	Minimum *float64 `json:"minimum,omitempty"`

	PredicateType string `json:"predicate_type,omitempty"`
	Builder       string `json:"builder,omitempty"`

	// Path lists the steps that must be observed, in this order.
	Path []string `json:"path,omitempty"`
	// Material lists the fields of an observation in which a difference matters.
	Material []string `json:"material,omitempty"`

	// Expr is a condition in CEL on data, the posted JSON.
	Expr string `json:"expr,omitempty"`

	Evaluator string    `json:"evaluator,omitempty"`
	Rubric    string    `json:"rubric,omitempty"`
	Fixtures  []Fixture `json:"fixtures,omitempty"`

	// Axioms lists all that a proof may take on trust.
	Axioms []string `json:"axioms,omitempty"`
}

// Fixture is an example whose right verdict is known, by which an evaluator is tried.
type Fixture struct {
	Name   string           `json:"name"`
	Expect evidence.Verdict `json:"expect"`
}

// Judge is an evaluator, and the rubric that it judges by.
type Judge struct {
	Evaluator string `json:"evaluator,omitempty"`
	Rubric    string `json:"rubric,omitempty"`
}

// Judge returns what the check pins. An empty field takes any.
func (c Criteria) Judge() Judge { return Judge{c.Evaluator, c.Rubric} }

// Admits reports whether another judge has all that this one pins.
func (j Judge) Admits(other Judge) bool {
	return (j.Evaluator == "" || j.Evaluator == other.Evaluator) && (j.Rubric == "" || j.Rubric == other.Rubric)
}

// Unobserved returns the path from its first step that was not seen in its place. Other steps may
// come between those of the path.
func (c Criteria) Unobserved(seen []string) []string {
	left := c.Path
	for i := 0; i < len(seen) && len(left) > 0; i++ {
		if seen[i] == left[0] {
			left = left[1:]
		}
	}
	return left
}

func (c Criteria) validate(field string, method Method) error {
	for _, setting := range []struct {
		name    string
		given   bool
		methods []Method
	}{
		{"new_test", c.NewTest, []Method{Test}},
		{"tool", c.Tool != "", []Method{Analysis}},
		{"level", c.Level != "", []Method{Analysis}},
		{"security_severity", c.SecuritySeverity != nil, []Method{Analysis}},
		{"paths", len(c.Paths) > 0, []Method{Analysis, Coverage, Mutation}},
		{"minimum", c.Minimum != nil, []Method{Coverage, Mutation}},
		{"predicate_type", c.PredicateType != "", []Method{Provenance}},
		{"builder", c.Builder != "", []Method{Provenance}},
		{"path", len(c.Path) > 0, []Method{State}},
		{"material", len(c.Material) > 0, []Method{State}},
		{"expr", c.Expr != "", []Method{Data}},
		{"evaluator", c.Evaluator != "", []Method{Judgment}},
		{"rubric", c.Rubric != "", []Method{Judgment}},
		{"fixtures", len(c.Fixtures) > 0, []Method{Judgment}},
		{"axioms", len(c.Axioms) > 0, []Method{Proof}},
	} {
		if setting.given && !slices.Contains(setting.methods, method) {
			return problem.Field(field+"."+setting.name, "a check of method %s does not take this; one of method %s does", method, setting.methods[0])
		}
	}
	if c.Minimum != nil && (*c.Minimum <= 0 || *c.Minimum > 100) {
		return problem.Field(field+".minimum", "this is a percentage, above 0 and at most 100")
	}
	if severity := c.FailingSeverity(); severity <= 0 || severity > 10 {
		return problem.Field(field+".security_severity", "this is a CVSS score, above 0 and at most 10")
	}
	if method == Data {
		return validExpr(field+".expr", c.Expr)
	}
	if c.Level != "" {
		if err := validate.OneOf(field+".level", c.Level, evidence.Levels()...); err != nil {
			return err
		}
	}
	named := map[string]bool{}
	return validate.First(
		validate.Optional(field+".tool", c.Tool, validate.Line),
		validate.Each(field+".paths", c.Paths, validate.PathPattern),
		validate.Optional(field+".predicate_type", c.PredicateType, validate.Line),
		validate.Optional(field+".builder", c.Builder, validate.Line),
		validate.Each(field+".path", c.Path, validate.Line),
		validate.Each(field+".material", c.Material, validate.Line),
		validate.Optional(field+".evaluator", c.Evaluator, validate.Line),
		validate.Optional(field+".rubric", c.Rubric, validate.Line),
		validate.Each(field+".fixtures", c.Fixtures, func(field string, f Fixture) error {
			if named[f.Name] {
				return problem.Field(field+".name", "another fixture of this check has the name %q", f.Name)
			}
			named[f.Name] = true
			return validate.First(validate.Line(field+".name", f.Name), validate.OneOf(field+".expect", f.Expect, evidence.Satisfies, evidence.Violates, evidence.Unresolved))
		}),
		validate.Each(field+".axioms", c.Axioms, validate.Line),
	)
}

func validExpr(field, expr string) error {
	if expr == "" {
		return problem.Field(field, "a data check needs a condition on the posted JSON, such as data.latency.p95 < 200")
	}
	if err := validate.Text(field, expr); err != nil {
		return err
	}
	if err := jsonexpr.Validate(expr); err != nil {
		return problem.Field(field, "this is not a usable CEL condition: %v", err)
	}
	return nil
}
