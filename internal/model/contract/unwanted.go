package contract

import "slices"

// Unwanted reports whether the last that a requester did to an obligation with these very words was to remove it
// here, and it has not come back since.
func (h *History) Unwanted(o Obligation) bool {
	words := h.requestersWords(h.Latest())
	last := slices.IndexFunc(words, func(w Words) bool { return w.ID == o.ID })
	if last < 0 || h.Definition(h.Latest()).Obligation(o.ID) != nil {
		return false
	}
	return words[last].removed && !uploaded(words[last].Version) && sameWords(words[last].Obligation, &o)
}
