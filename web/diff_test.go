package web

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestADiffHoldsBothTexts(t *testing.T) {
	t.Parallel()
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab  .\n注文ש🎉")))
	rapid.Check(t, func(t *rapid.T) {
		was, is := text.Draw(t, "was"), text.Draw(t, "is")
		var old, now string
		for _, s := range wordDiff(was, is) {
			old, now = old+s.same+s.removed, now+s.same+s.added
		}
		if old != was || now != is {
			t.Fatalf("got %q and %q", old, now)
		}
	})
}

func TestADiffIsOfWholeWordsAndPhrases(t *testing.T) {
	t.Parallel()
	got := wordDiff("Paid within five days, always.", "Paid within fifty weeks, always.")
	if want := []span{{"Paid within ", "five days", "fifty weeks"}, {same: ", always."}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
