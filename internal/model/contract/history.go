package contract

import (
	"math/big"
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
	// lastBranch has, for each number, the newest version up to it that names parents, or 0.
	lastBranch []int
	// released is the newest version that stands anywhere, or 0.
	released int

	// What has been worked out so far.
	ancestors []*big.Int // a set of numbers for each version, in order
	clauses   map[int][]Clause
	accepted  map[int]map[string]*Acceptance
	areas     map[string][]string // by the ids that a question affects
	refused   []refusal
	words     map[int][]Words
}

// NewHistory returns the history of a contract that has a definition for each of its versions.
func NewHistory(key string, records record.Contract, definitions []*Definition) *History {
	h := &History{
		Contract: records, Key: key, definitions: definitions, lastBranch: make([]int, len(records.Versions)+1),
		clauses: map[int][]Clause{}, accepted: map[int]map[string]*Acceptance{}, areas: map[string][]string{},
		words: map[int][]Words{},
	}
	for i, version := range records.Versions {
		h.lastBranch[i+1] = h.lastBranch[i]
		if len(version.Parents) > 0 {
			h.lastBranch[i+1] = i + 1
		}
	}
	for _, promise := range records.Promises {
		if promise.Standing {
			h.released = max(h.released, promise.Version)
		}
	}
	return h
}

// Latest returns the number of the newest version.
func (h *History) Latest() int { return len(h.Versions) }

// Has reports whether there is such a version.
func (h *History) Has(version int) bool { return version >= 1 && version <= h.Latest() }

// Version returns a version's record.
func (h *History) Version(number int) *record.Version { return h.Versions[number-1] }

// Definition returns a version's document.
func (h *History) Definition(version int) *Definition { return h.definitions[version-1] }

// Composed reports whether any version includes another contract.
func (h *History) Composed() bool {
	return slices.ContainsFunc(h.definitions, func(d *Definition) bool { return d != nil && len(d.Includes) > 0 })
}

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

// NewlyAgreed returns the newest version that is fully accepted, not closed and not yet marked so, or 0.
// A version can come to that with no act of its own, when all its clauses carry over.
func (h *History) NewlyAgreed() int {
	for version := h.Latest(); version > 0; version-- {
		marked := func(a *record.Agreement) bool { return a.Version == version }
		if h.ClosedBy(version) == 0 && !slices.ContainsFunc(h.Agreements, marked) && h.Accepted(version) {
			return version
		}
	}
	return 0
}

// Standing returns the version that goes on governing an environment unclaimed, or 0. Only one that descends
// from it takes its place, so that a waiver for an older or another branch's version drops no promise.
func (h *History) Standing(environment string) int {
	newest := 0
	for _, promise := range h.Promises {
		if promise.Standing && promise.Environment == environment && h.Descends(promise.Version, newest) {
			newest = promise.Version
		}
	}
	return newest
}

// AnswersFrom returns the first version that takes an answer given now. It is past the latest when
// that one is standing, and then the answer must open the next.
func (h *History) AnswersFrom() int {
	from := h.released + 1
	for from < h.Latest() && h.ClosedBy(from) > 0 {
		from++
	}
	return from
}

// Superseded returns the version that a claim should have named or descended from, or 0 if it is current.
func (h *History) Superseded(claim int, environment string) int {
	switch standing := h.Standing(environment); {
	case claim == standing:
		return 0
	case h.Diverged(claim, standing):
		return standing
	case claim < standing:
		return max(standing, h.replacedBy(standing, 0))
	case !h.Accepted(claim):
		return h.ClosedBy(claim)
	case h.OnlyRenames(h.replacedBy(claim, standing), claim):
		return 0
	default:
		return h.replacedBy(claim, standing)
	}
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

// Stands reports whether a version needs no claim: it, or one that descends from it, is standing wherever
// it governs, and wherever it would replace one that does.
func (h *History) Stands(version int, environments []string) bool {
	somewhere := false
	for _, environment := range environments {
		if h.Descends(h.Standing(environment), version) {
			somewhere = true
		} else if h.Definition(version).Governs(environment) || h.Governing(0, environment) > 0 {
			return false
		}
	}
	return somewhere
}

// Outdated reports whether a version is older than the standing one in any of some environments. If so, it
// returns those in which it would still be new.
func (h *History) Outdated(version int, environments []string) (outdated bool, newIn []string) {
	for _, environment := range environments {
		if standing := h.Standing(environment); h.Descends(standing, version) {
			outdated = outdated || standing > version
		} else if h.Definition(version).Governs(environment) || h.Governing(0, environment) > 0 {
			newIn = append(newIn, environment)
		}
	}
	if !outdated {
		return false, nil
	}
	return true, newIn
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
		if promise.Environment != environment || !h.Descends(claim, promise.Version) {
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
		return h.Descends(claim, c.Version) && !h.Descends(before, c.Version)
	})
}

// Promised reports whether a release of this claim would add nothing to the promises made there.
func (h *History) Promised(claim int, environment string) bool {
	accepted := h.Accepted(claim)
	return slices.ContainsFunc(h.Promises, func(p *record.Promise) bool {
		return p.Environment == environment && p.Version == claim && (p.Standing || !accepted)
	})
}
