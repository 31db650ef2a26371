package ingest

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"assent/internal/base/glob"
	"assent/internal/base/lists"
)

// A term is the words by which a case may name something, such as a contract, with that thing's key.
type term struct {
	key   string
	words glob.Words
}

// vocabulary finds the few of many terms that a name may mention.
type vocabulary struct {
	terms    map[string][]term // by folded spelling
	literals *literalSet
}

// newVocabulary takes each term's spelling, by key.
func newVocabulary(spellings map[string]string) vocabulary {
	terms := map[string][]term{}
	for key, spelling := range spellings {
		letters := folded(spelling)
		terms[letters] = append(terms[letters], term{key, glob.WordsOf(spelling)})
	}
	return vocabulary{terms, newLiteralSet(slices.Collect(maps.Keys(terms)))}
}

// within returns the terms whose letters occur in a name. It mentions no others.
func (v vocabulary) within(name string) []term {
	found := slices.Clone(v.terms[""])
	for _, place := range slices.Compact(slices.Sorted(v.literals.in(folded(name)))) {
		found = append(found, v.terms[v.literals.sorted[place]]...)
	}
	return found
}

func wordsOf(terms []term) []glob.Words {
	return lists.Map(terms, func(t term) glob.Words { return t.words })
}

// folded drops the letter case and the punctuation of an id or a key.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
