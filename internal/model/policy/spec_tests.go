package policy

import "assent/internal/model/contract"

// SpecTests says what a case's name must mention to count for an obligation that was read from a spec.
type SpecTests string

// The choices. With none, such an obligation is checked by a person.
const (
	ByID       SpecTests = "id"
	ByKeyAndID SpecTests = "key_and_id"
)

// SpecChecks returns the checks for an obligation of a spec to which nobody has given any.
func (p *Policy) SpecChecks(key, id string) []contract.Check {
	switch p.specTests {
	case ByID:
		return []contract.Check{{ID: id, Method: contract.Test, Mentions: []string{id}}}
	case ByKeyAndID:
		return []contract.Check{{ID: id, Method: contract.Test, Mentions: []string{key, id}}}
	}
	return nil
}
