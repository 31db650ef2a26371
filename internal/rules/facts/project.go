// Package facts draws conclusions from a project's records: who wrote a revision, what governs it,
// which evidence counts, and the gate's Facts. It does no I/O and reads no clock.
package facts

import (
	"maps"
	"slices"
	"time"

	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// Project is a set of records with their documents parsed. To be asked about a revision it must
// hold that revision's records, those of every contract that it claims, that is standing, or that has
// a question about it, all that those include, and what Revision.Lookups asks for. Any more records change nothing.
type Project struct {
	Records *record.Set
	Policy  *policy.Policy
	// Definitions holds each version's document, by the id of its record.
	Definitions map[string]*contract.Definition
	// PathCache may be nil.
	PathCache PathCache

	histories map[string]*contract.History
	// keys has those of the contracts in order, as they were when last asked for.
	keys []string
	// afterRelease is set while risks are worked out. Nothing is ever admitted on such facts.
	afterRelease bool
	pathWork     map[string]PathWork
}

// With returns the project with another set of its records. What was worked out of a contract is carried over, if its records are the same.
func (p *Project) With(records *record.Set) *Project {
	next := &Project{Records: records, Policy: p.Policy, Definitions: p.Definitions, PathCache: p.PathCache, histories: make(map[string]*contract.History, len(p.histories)), keys: p.keys}
	for key, history := range p.histories {
		if its := records.Contracts[key]; its != nil && slices.Equal(its.Entries, history.Entries) {
			carried := *history
			carried.Library = next.Library()
			next.histories[key] = &carried
		}
	}
	return next
}

// Contract returns a contract's history, or nil if there is no such contract.
func (p *Project) Contract(key string) *contract.History {
	records := p.Records.Contracts[key]
	if records == nil || len(records.Versions) == 0 {
		return nil
	}
	if known := p.histories[key]; known != nil && len(known.Entries) == len(records.Entries) {
		return known
	}
	definitions := lists.Map(records.Versions, func(version *record.Version) *contract.Definition { return p.Definitions[version.ID] })
	if p.histories == nil {
		p.histories = map[string]*contract.History{}
	}
	p.histories[key] = contract.NewHistory(key, *records, definitions)
	p.histories[key].Library = p.Library()
	return p.histories[key]
}

// Contracts returns the history of every contract in the set, by key.
func (p *Project) Contracts() []*contract.History {
	all := p.Records.Contracts
	if len(p.keys) != len(all) || slices.ContainsFunc(p.keys, func(key string) bool { return all[key] == nil }) {
		p.keys = slices.Sorted(maps.Keys(all))
	}
	return lists.Map(p.keys, p.Contract)
}

// names lists what an actor may be known by as an author. It takes in aliases that grants for
// their email have gained since they acted, and their accounts at forges.
func (p *Project) names(actor access.Actor) []string {
	names := actor.Names()
	for _, grant := range p.Records.Grants {
		if len(grant.Aliases) > 0 && actor.Email != "" && access.FoldEmail(grant.Claims["email"]) == actor.Email {
			names = append(names, grant.Aliases...)
		}
	}
	for _, grant := range p.Records.Grants {
		if grant.ForgeAccount != nil && overlap(names, grant.Person().Names()) {
			names = slices.Concat(names, grant.Aliases, grant.ForgeAccount.AuthorNames())
		}
	}
	return names
}

// validity says how long the last of some rights lasts.
func (p *Project) validity(rights access.Rights) gate.Validity {
	var validity gate.Validity
	for _, right := range rights {
		if !p.Records.Revoked(right.Grant) && (!validity.Granted || Later(right.ExpiresAt, validity.Until)) {
			validity = gate.Validity{Granted: true, Until: right.ExpiresAt}
		}
	}
	return validity
}

// Lasts reports whether any of some rights is still held.
func (p *Project) Lasts(rights access.Rights, now time.Time) bool {
	return p.validity(rights).Lasts(now)
}

// Later compares two expiry times, where nil is never.
func Later(a, b *time.Time) bool { return b != nil && (a == nil || a.After(*b)) }
