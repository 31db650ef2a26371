package contract

import (
	"slices"
	"strings"
)

var checkNames = map[Method]string{
	Test:       "the automated tests",
	Analysis:   "the automated analysis of the code",
	Coverage:   "the measure of how much the tests cover",
	Mutation:   "the planted faults that the tests must catch",
	Provenance: "the record of how it was built",
	State:      "the look at the running system",
	Data:       "the condition on a tool's results",
	Proof:      "the mathematical proof",
	Judgment:   "the evaluator's judgment",
	Review:     "a person's own check",
}

// name says what a check is, for a reader who does not know its id.
func (c Check) name() string {
	var tests []string
	for _, pattern := range slices.Concat(c.Match, c.Mentions) {
		words := strings.Join(strings.FieldsFunc(pattern, func(r rune) bool { return r == '*' || r == '_' }), " ")
		if words != "" {
			tests = append(tests, "“"+words+"”")
		}
	}
	name := checkNames[c.Method]
	if len(tests) > 0 {
		name += " named like " + strings.Join(tests, ", ")
	}
	if c.Tool != "" {
		name += " by " + c.Tool
	}
	if len(c.Variants) > 0 {
		name += " on " + strings.Join(c.Variants, ", ")
	}
	return name
}
