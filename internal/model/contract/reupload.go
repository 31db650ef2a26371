package contract

import "slices"

// KeepTyped lays what requesters typed or chose here over what a spec makes of the latest version, which is
// given as it was written. Their additions, intent and title stay. So do their rewordings, unless the spec
// has changed those words too. Nothing declined stays.
// It returns the ids of the obligations that are then not as the spec has them.
func (h *History) KeepTyped(spec *Document, latest *Document) (kept []string) {
	now := h.Definition(h.Latest())
	original, named := h.Original(h.Latest()), h.Named(h.Latest())
	if original != nil && !uploaded(original) && h.Definition(original.Number).Intent == now.Intent {
		if tidy(spec.Intent) != now.Intent && spec.Intent != "" {
			spec.Sections = slices.Concat([]Section{{Heading: "The spec's own summary", Text: spec.Intent}}, spec.Sections)
		}
		spec.Intent = latest.Intent
	}
	if named != nil && h.Definition(named.Number).Title == now.Title {
		spec.Title = latest.Title
	}
	for _, written := range latest.Obligations {
		o := now.Obligation(written.ID)
		w := h.lastWords(h.Latest(), o)
		if w == nil || uploaded(w.Version) || w.Statement != o.Statement || h.Declined(h.Latest(), Clause{ID: o.ID}) != nil {
			continue
		}
		before := h.inSpec(o.ID)
		at := slices.IndexFunc(spec.Obligations, func(other Obligation) bool { return other.ID == o.ID })
		repeated := slices.ContainsFunc(spec.Obligations, func(other Obligation) bool { return tidy(other.Statement) == o.Statement })
		switch {
		case at < 0 && before == nil && !repeated:
			spec.Obligations = append(spec.Obligations, written)
			kept = append(kept, o.ID)
		case at >= 0 && before != nil && sameWords(&spec.Obligations[at], before) && !sameWords(o, before):
			spec.Obligations[at].Statement, spec.Obligations[at].Detail = written.Statement, written.Detail
			kept = append(kept, o.ID)
		}
	}
	return kept
}

// ForgetSpecTerms takes out of the latest version's document the intent, assumptions and non-goals that a spec
// brought, so that deleting them from the file deletes them. Those that were written by hand stay.
func (h *History) ForgetSpecTerms(latest *Document) {
	if h.specBrought(func(a, b *Definition) bool { return a.Intent == b.Intent }) {
		latest.Intent = ""
	}
	if h.specBrought(func(a, b *Definition) bool { return slices.Equal(a.Assumptions, b.Assumptions) }) {
		latest.Assumptions = nil
	}
	if h.specBrought(func(a, b *Definition) bool { return slices.Equal(a.NonGoals, b.NonGoals) }) {
		latest.NonGoals = nil
	}
}

// specBrought reports whether the version that last changed a term was read from a spec.
func (h *History) specBrought(same func(a, b *Definition) bool) bool {
	number := h.Latest()
	for number > 1 && same(h.Definition(number-1), h.Definition(number)) {
		number--
	}
	file := h.Version(number).File()
	return file != nil && !file.Edited
}

// inSpec returns an obligation as a spec last had it, or nil if none did.
func (h *History) inSpec(id string) *Obligation {
	for number := h.Latest(); number > 0; number-- {
		file := h.Version(number).File()
		if file != nil && file.Lines[id] > 0 && h.Descends(h.Latest(), number) {
			return h.Definition(number).Obligation(id)
		}
	}
	return nil
}

func sameWords(a, b *Obligation) bool {
	return tidy(a.Statement) == tidy(b.Statement) && tidy(a.Detail) == tidy(b.Detail)
}
