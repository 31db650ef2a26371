package ingest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAnIndexRulesOutOnlyTextsThatLackALiteral(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	some := func(count, longest int) []string {
		texts := make([]string, count)
		for i := range texts {
			for range random.IntN(longest + 1) {
				texts[i] += []string{"a", "b", "é"}[random.IntN(3)]
			}
		}
		return texts
	}
	for round := range 600 {
		literals, texts, room := some(12, 4), some(20, 10), []int{0, 15, mostOccurrences}[round%3]
		index := findOccurrences(literals, len(texts), func(i int) string { return texts[i] }, room)
		if kept := len(slices.Concat(index.holders...)); kept > room {
			t.Fatalf("%d occurrences were kept, with room for %d", kept, room)
		}
		for pair := range slices.Chunk(literals, 2) {
			places, narrowed := index.ofAll(pair)
			exact := room == mostOccurrences
			if exact && narrowed != (pair[0]+pair[1] != "") {
				t.Fatalf("for %q, narrowed is %v", pair, narrowed)
			}
			for i, text := range texts {
				holds, listed := strings.Contains(text, pair[0]) && strings.Contains(text, pair[1]), !narrowed || slices.Contains(places, int32(i))
				if holds && !listed || exact && listed && !holds {
					t.Fatalf("with %q and room for %d: for %q in %q, listed is %v", literals, room, pair, text, listed)
				}
			}
		}
	}
}
