package contract

import (
	"slices"

	"assent/internal/pattern"
	"assent/internal/problem"
	"assent/internal/valid"
)

func (c Check) validMentions(field string) error {
	if len(c.Mentions) > 0 && c.Method != Test {
		return problem.Field(field, "only a check of method test matches cases by name")
	}
	return valid.Each(field, c.Mentions, func(field, id string) error {
		if pattern.WordsOf(id).Empty() {
			return problem.Field(field, "this needs a letter or a digit")
		}
		return valid.Line(field, id)
	})
}

// TakesEveryCase reports whether a test check picks no cases by name.
func (c Check) TakesEveryCase() bool { return len(c.Match) == 0 && len(c.Mentions) == 0 }

// Mentioning returns the test of whether a case's name mentions all that a check asks for.
func (d *Definition) Mentioning(check Check) func(name pattern.Words) bool {
	ids := make([]pattern.Words, len(check.Mentions))
	for i, id := range check.Mentions {
		ids[i] = pattern.WordsOf(id)
	}
	return func(name pattern.Words) bool {
		return !slices.ContainsFunc(ids, func(id pattern.Words) bool { return !name.Mentions(id, d.ids()) })
	}
}

func (d *Definition) wordsOfIDs() []pattern.Words {
	ids := make([]pattern.Words, len(d.Obligations))
	for i, o := range d.Obligations {
		ids[i] = pattern.WordsOf(o.ID)
	}
	return ids
}
