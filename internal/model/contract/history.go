package contract

import (
	"slices"

	"assent/internal/model/record"
)

// History is a contract's records with the definition of each version. It answers for the records
// as they were when it was made.
type History struct {
	record.Contract
	Key         string
	definitions []*Definition
	// Library finds the contracts that this one includes. It is needed only if there are any.
	Library Library

	// What has been worked out so far.
	clauses  map[int][]Clause
	accepted map[int]map[string]*Acceptance
	areas    map[string][]string // by the ids that a question affects
}

// NewHistory returns the history of a contract that has a definition for each of its versions.
func NewHistory(key string, records record.Contract, definitions []*Definition) *History {
	return &History{
		Contract: records, Key: key, definitions: definitions,
		clauses: map[int][]Clause{}, accepted: map[int]map[string]*Acceptance{}, areas: map[string][]string{},
	}
}

// Latest returns the number of the newest version.
func (h *History) Latest() int { return len(h.Versions) }

// Has reports whether there is such a version.
func (h *History) Has(version int) bool { return version >= 1 && version <= h.Latest() }

// Version returns a version's record.
func (h *History) Version(number int) *record.Version { return h.Versions[number-1] }

// Definition returns a version's document.
func (h *History) Definition(version int) *Definition { return h.definitions[version-1] }

// Retired reports whether the contract has stopped governing.
func (h *History) Retired() bool { return h.Retirement != nil }

// Agreed returns the newest version that has ever been fully accepted, or 0.
func (h *History) Agreed() int {
	newest := 0
	for _, agreement := range h.Agreements {
		newest = max(newest, agreement.Version)
	}
	return newest
}

// NewlyAgreed returns the newest version that is fully accepted and not yet marked so, or 0. A
// version can come to that with no act of its own, when all its clauses carry over.
func (h *History) NewlyAgreed() int {
	for version := h.Latest(); version > h.Agreed(); version-- {
		if h.Accepted(version) {
			return version
		}
	}
	return 0
}

// Standing returns the version that goes on governing an environment unclaimed, or 0.
func (h *History) Standing(environment string) int {
	newest := 0
	for _, promise := range h.Promises {
		if promise.Standing && promise.Environment == environment {
			newest = max(newest, promise.Version)
		}
	}
	return newest
}

// AnswersFrom returns the first version that takes an answer given now. It is past the latest when
// that one is standing, and then the answer must open the next.
func (h *History) AnswersFrom() int {
	from := max(h.Agreed(), 1)
	if slices.ContainsFunc(h.Promises, func(p *record.Promise) bool { return p.Standing && p.Version == from }) {
		return from + 1
	}
	return from
}

// Superseded returns the version that a claim should have named instead, or 0 if it is current.
func (h *History) Superseded(claim int, environment string) int {
	standing := h.Standing(environment)
	if claim < standing || claim != standing && claim < h.Agreed() {
		return max(standing, h.Agreed())
	}
	return 0
}

// Current reports whether a claim is fully accepted, and not superseded.
func (h *History) Current(claim int, environment string) bool {
	return h.Accepted(claim) && h.Superseded(claim, environment) == 0
}

// Governing returns the version that governs a revision in an environment, given its claim (0 for
// none), or 0. Only a current, fully accepted claim can lift a standing promise from an environment.
func (h *History) Governing(claim int, environment string) int {
	standing := h.Standing(environment)
	stands := standing > 0 && h.Definition(standing).Governs(environment)
	switch {
	case h.Retired():
		return 0
	case claim == 0 && stands:
		return standing
	case claim == 0:
		return 0
	case h.Definition(claim).Governs(environment), stands && !h.Current(claim, environment):
		return claim
	default:
		return 0
	}
}

// Stands reports whether a version needs no claim: it is standing wherever it governs, and wherever
// it would replace one that does.
func (h *History) Stands(version int, environments []string) bool {
	somewhere := false
	for _, environment := range environments {
		if h.Standing(environment) == version {
			somewhere = true
		} else if h.Definition(version).Governs(environment) || h.Governing(0, environment) > 0 {
			return false
		}
	}
	return somewhere
}

// Unvisited returns the environments with no release yet that a version governs, if only they need
// it claimed. It must govern in one of those that have had a release, or tests posted without the
// claim would match none of its checks.
func (h *History) Unvisited(version int, environments []string, hadRelease map[string]bool) []string {
	var used, unvisited []string
	governs := h.Definition(version).Governs
	for _, environment := range environments {
		if hadRelease[environment] {
			used = append(used, environment)
		} else if governs(environment) {
			unvisited = append(unvisited, environment)
		}
	}
	if !h.Stands(version, used) || !slices.ContainsFunc(used, governs) {
		return nil
	}
	return unvisited
}

// IsNew reports whether a claim stands for new work in an environment: no other revision brought
// that version there first. A version for which nobody had to accept anything, such as one with
// only a new title, is no newer than the one before it.
func (h *History) IsNew(claim int, environment, revision string) bool {
	before := 0
	for _, promise := range h.Promises {
		if promise.Environment != environment || promise.Version > claim {
			continue
		}
		if promise.Version == claim {
			if promise.Revision != revision {
				return false
			}
			break
		}
		before = max(before, promise.Version)
	}
	return before == 0 || !h.Accepted(claim) || slices.ContainsFunc(h.Commitments, func(c *record.Commitment) bool {
		return c.Version > before && c.Version <= claim
	})
}

// Promised reports whether a release of this claim would add nothing to the promises made there.
func (h *History) Promised(claim int, environment string) bool {
	accepted := h.Accepted(claim)
	return slices.ContainsFunc(h.Promises, func(p *record.Promise) bool {
		return p.Environment == environment && p.Version == claim && (p.Standing || !accepted)
	})
}
