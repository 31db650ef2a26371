package contract

import (
	"slices"

	"assent/internal/model/record"
)

// Base returns the version that a file stood for before its present text, or 0 if none is known. It is given the
// digests of the file's earlier texts, oldest first.
//
// A revert gives two versions the same text, so each digest is taken for the oldest version that descends from the one
// before. Then a commit's base stays the same whatever is proposed later.
func (h *History) Base(earlier []string) (base int) {
	for _, digest := range earlier {
		found := 0
		for _, v := range h.Versions {
			if file := v.File(); v.Digest != digest && (file == nil || file.Digest != digest) {
				continue
			}
			if found == 0 || !h.Descends(found, base) && h.Descends(v.Number, base) || slices.Contains(h.Parents(v.Number), found) {
				found = v.Number
			}
		}
		if found > 0 {
			base = found
		}
	}
	return base
}

// Continues reports whether a file that stood for base may stand for an existing version that equals it. It may not
// if that would undo, with nobody asked, what was released or accepted on the way to base. To go back to a version
// that stands undoes only work that was never released, and needs nobody.
func (h *History) Continues(version, base int) bool {
	undone := func(other int) bool { return h.Descends(base, other) && !h.Descends(version, other) }
	switch {
	case slices.ContainsFunc(h.Promises, func(p *record.Promise) bool { return p.Standing && undone(p.Version) }):
		return false
	case slices.ContainsFunc(h.Promises, func(p *record.Promise) bool { return p.Standing && p.Version == version }):
		return true
	default:
		return !slices.ContainsFunc(h.Commitments, func(c *record.Commitment) bool { return undone(c.Version) })
	}
}

// ParentsFor returns the parents of a new version whose file stood for base before.
//
// A squash leaves no trace in git of the branch that it merges, so that is told from the text: see merge.takes. A
// version that no branch made, such as a requester's edit, binds every file that descends from the one it was made on.
// What the new version lacks of any of its ancestors is then asked for, as a removal or a rewording.
func (h *History) ParentsFor(next *Definition, base int) []int {
	m := &merge{History: h, next: next, base: h.Definition(base), parents: []int{base}}
	m.addEdits()
	for other := h.Latest(); other > 0; other-- {
		if !m.has(other) && m.takes(other) {
			m.add(other)
		}
	}
	m.addEdits()
	slices.Sort(m.parents)
	return m.parents
}

// merge is the search for a new version's parents.
type merge struct {
	*History
	next, base *Definition
	parents    []int
}

func (m *merge) has(version int) bool {
	return slices.ContainsFunc(m.parents, func(parent int) bool { return m.Descends(parent, version) })
}

func (m *merge) add(version int) {
	m.parents = append(slices.DeleteFunc(m.parents, func(parent int) bool { return m.Descends(version, parent) }), version)
}

func (m *merge) addEdits() {
	for version := 2; version <= m.Latest(); version++ {
		if len(m.Version(version).Parents) == 0 && m.has(version-1) && !m.has(version) {
			m.add(version)
		}
	}
}

// takes reports whether the new version merges or amends another branch's: it has, or changes further, each obligation
// that the other changed. If the other changed only the terms, it has those terms or changes nothing else.
func (m *merge) takes(other int) bool {
	fork := other - 1
	for !m.Descends(other, fork) || !m.has(fork) {
		fork--
	}
	was, theirs := m.Definition(fork), m.Definition(other)
	changed := was.changedIn(theirs)
	needed := withoutTerms(changed)
	if len(needed) == 0 {
		if m.next.digests().terms != theirs.digests().terms && len(withoutTerms(m.base.changedIn(m.next))) > 0 {
			return false
		}
		needed = changed
	}
	lacks := func(id string) bool {
		return m.next.content(id) != theirs.content(id) && m.next.content(id) == m.base.content(id)
	}
	if len(needed) == 0 || slices.ContainsFunc(needed, lacks) {
		return false
	}
	// Whoever agreed to other environments was not asked about the obligations of the other branch.
	if slices.ContainsFunc(m.parents, func(parent int) bool { return !slices.Equal(m.Definition(parent).Environments, theirs.Environments) }) {
		return false
	}
	return !slices.ContainsFunc(changed, func(id string) bool { return m.next.content(id) == theirs.content(id) && m.contested(other, was, id) })
}

// contested reports whether another branch's acceptance of a clause must not carry over: this branch changed the same
// clause in another way, which that acceptance did not give up, or a later version on that branch has replaced it.
func (m *merge) contested(other int, was *Definition, id string) bool {
	differs := func(version int) bool { return m.Definition(version).content(id) != m.next.content(id) }
	return slices.ContainsFunc(m.parents, func(parent int) bool {
		return differs(parent) && m.Definition(parent).content(id) != was.content(id)
	}) || slices.ContainsFunc(m.Commitments, func(c *record.Commitment) bool { return m.Descends(c.Version, other) && differs(c.Version) })
}

func withoutTerms(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == TermsID })
}

// content returns the digest of the terms or of an obligation, or "" if there is no such obligation.
func (d *Definition) content(id string) string {
	if id == TermsID {
		return d.digests().terms
	}
	return d.digests().parts[id].content
}

// changedIn returns the ids of the clauses that another definition adds, drops or changes.
func (d *Definition) changedIn(other *Definition) (ids []string) {
	for _, o := range d.Obligations {
		if d.content(o.ID) != other.content(o.ID) {
			ids = append(ids, o.ID)
		}
	}
	for _, o := range other.Obligations {
		if d.content(o.ID) == "" {
			ids = append(ids, o.ID)
		}
	}
	if d.digests().terms != other.digests().terms {
		ids = append(ids, TermsID)
	}
	return ids
}
