package ingest

import (
	"iter"
	"slices"
	"strings"

	"assent/internal/base/validate"
)

// literalSet finds which of many strings occur in a text, with at most one binary search for each byte of the text.
// Making one takes only a sort, which matters for a zip of many small reports.
type literalSet struct {
	sorted []string
	// prefix has the place of the longest other literal with which each one starts, or -1.
	prefix []int
	starts [256]bool
}

// newLiteralSet leaves out the empty string.
func newLiteralSet(literals []string) *literalSet {
	s := &literalSet{sorted: slices.DeleteFunc(validate.Set(literals), func(literal string) bool { return literal == "" })}
	for i, literal := range s.sorted {
		s.prefix = append(s.prefix, s.longestPrefix(literal, i-1))
		s.starts[literal[0]] = true
	}
	return s
}

// longestPrefix returns the place of the longest literal with which a text starts, or -1. Each such literal also
// starts the last one that does not sort after the text, whose place is given.
func (s *literalSet) longestPrefix(text string, place int) int {
	for place >= 0 && !strings.HasPrefix(text, s.sorted[place]) {
		place = s.prefix[place]
	}
	return place
}

// in yields the place of each literal in a text, once for each time that it occurs.
func (s *literalSet) in(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := range len(text) {
			if !s.starts[text[at]] {
				continue
			}
			place, equal := slices.BinarySearch(s.sorted, text[at:])
			if !equal {
				place = s.longestPrefix(text[at:], place-1)
			}
			for ; place >= 0; place = s.prefix[place] {
				if !yield(place) {
					return
				}
			}
		}
	}
}

// mostOccurrences bounds the memory of an index. Past it, the commonest literals narrow no search.
const mostOccurrences = 4 << 20

// occurrences is an inverted index: for each literal, the texts that hold it.
type occurrences struct {
	literals *literalSet
	holders  [][]int32 // by the literal's place, in ascending order
	dropped  []bool
}

// findOccurrences reads each of so many texts once, and keeps at most room occurrences.
func findOccurrences(literals []string, texts int, text func(int) string, room int) *occurrences {
	set := newLiteralSet(literals)
	o := &occurrences{literals: set, holders: make([][]int32, len(set.sorted)), dropped: make([]bool, len(set.sorted))}
	for i := 0; i < texts && len(set.sorted) > 0; i++ {
		for place := range set.in(text(i)) {
			switch holders := o.holders[place]; {
			case o.dropped[place], len(holders) > 0 && holders[len(holders)-1] == int32(i):
			case room == 0:
				room, o.holders[place], o.dropped[place] = len(holders), nil, true
			default:
				room, o.holders[place] = room-1, append(holders, int32(i))
			}
		}
	}
	return o
}

// ofAll returns, in ascending order, texts among which are all that hold every one of some literals.
// If narrowed is false, any text may.
func (o *occurrences) ofAll(literals []string) (texts []int32, narrowed bool) {
	var lists [][]int32
	for _, literal := range literals {
		place, indexed := slices.BinarySearch(o.literals.sorted, literal)
		if indexed && !o.dropped[place] {
			lists = append(lists, o.holders[place])
		}
	}
	if len(lists) == 0 {
		return nil, false
	}
	slices.SortFunc(lists, func(a, b []int32) int { return len(a) - len(b) })
	return slices.DeleteFunc(slices.Clone(lists[0]), func(text int32) bool {
		return slices.ContainsFunc(lists[1:], func(list []int32) bool {
			_, holds := slices.BinarySearch(list, text)
			return !holds
		})
	}), true
}
