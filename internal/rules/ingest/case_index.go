package ingest

import (
	"iter"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/base/lists"
	"assent/internal/evidence"
	"assent/internal/rules/facts"
)

// caseIndex finds each check's cases without trying every check on every case. One pass over the names notes where
// the checks' literal text occurs. That only rules cases out: package glob still decides each match.
type caseIndex struct {
	cases []evidence.Case
	names []string // full names
	// pieces has the text between the stars of patterns, and ids the folded ids that checks want mentioned.
	pieces, ids *occurrences
	words       func(name string) glob.Words
}

func indexCases(cases []evidence.Case, checks []facts.Check) *caseIndex {
	x := &caseIndex{cases: cases, names: lists.Map(cases, evidence.Case.FullName), words: oncePerName(glob.WordsOf)}
	var pieces, ids []string
	for _, check := range checks {
		for _, pattern := range check.Match {
			pieces = slices.AppendSeq(pieces, strings.SplitSeq(pattern, "*"))
		}
		ids = append(ids, lists.Map(check.Mentions, folded)...)
	}
	// A case's own name ends its full name, so the full name has the pieces of a pattern that fits either.
	x.pieces = findOccurrences(pieces, len(cases), func(i int) string { return x.names[i] }, mostOccurrences)
	x.ids = findOccurrences(ids, len(cases), func(i int) string { return folded(x.names[i]) }, mostOccurrences)
	return x
}

// takenBy yields the places of a check's cases, in order.
func (x *caseIndex) takenBy(check facts.Check) iter.Seq[int] {
	if len(check.Mentions) == 0 {
		return x.matching(check.Match)
	}
	places, narrowed := x.ids.ofAll(lists.Map(check.Mentions, folded))
	if !narrowed {
		places, narrowed = x.mayMatch(check.Match)
	}
	mentions := check.Mentioning()
	return x.among(places, narrowed, func(i int) bool { return x.fits(check.Match, i) && mentions(x.words(x.names[i])) })
}

// matching yields the places of the cases that fit one of some patterns, in order. No patterns take every case.
func (x *caseIndex) matching(patterns []string) iter.Seq[int] {
	places, narrowed := x.mayMatch(patterns)
	return x.among(places, narrowed, func(i int) bool { return x.fits(patterns, i) })
}

func (x *caseIndex) fits(patterns []string, i int) bool {
	return glob.Within(patterns, x.names[i]) || x.cases[i].Class != "" && glob.Any(patterns, x.cases[i].Name)
}

func (x *caseIndex) mayMatch(patterns []string) (places []int32, narrowed bool) {
	for _, pattern := range patterns {
		some, narrowed := x.pieces.ofAll(strings.Split(pattern, "*"))
		if !narrowed || len(places) > len(x.cases) {
			return nil, false
		}
		places = append(places, some...)
	}
	slices.Sort(places)
	return slices.Compact(places), len(patterns) > 0
}

// among yields the places that keep accepts: of those given if the search was narrowed, and otherwise of all.
func (x *caseIndex) among(places []int32, narrowed bool, keep func(int) bool) iter.Seq[int] {
	count := len(x.cases)
	if narrowed {
		count = len(places)
	}
	return func(yield func(int) bool) {
		for i := range count {
			if narrowed {
				i = int(places[i])
			}
			if keep(i) && !yield(i) {
				return
			}
		}
	}
}

// oncePerName works something out once for a name that several checks ask about. It keeps only so many answers,
// which take several times the memory of their names.
func oncePerName[T any](work func(name string) T) func(string) T {
	const most = 50_000
	answers := map[string]T{}
	return func(name string) T {
		answer, known := answers[name]
		if !known {
			answer = work(name)
			if len(answers) < most {
				answers[name] = answer
			}
		}
		return answer
	}
}
