package diagram

import (
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"
)

const family = "👩‍👩‍👧‍👦"

func label(words string) Text { return Text{Words: words, Size: 14, MostLines: 3} }

func wordsOf(lines []Line) (words []string) {
	for _, line := range lines {
		words = append(words, line.Words)
	}
	return words
}

func widthOf(line Line) (width float64) {
	for characters := uniseg.NewGraphemes(line.Words); characters.Next(); {
		width += ems(characters.Str()) * float64(line.Size)
	}
	return width
}

func TestNothingOverlapsOrLeavesItsBox(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"order ", strings.Repeat("W", 90), "שלום עולם ", "مرحبا ", family, "漢字", "é", "\n\t", "🇳🇱"})
	nodes := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Node {
		return Node{label(strings.Join(rapid.SliceOfN(pieces, 0, 20).Draw(t, "label"), ""))}
	}), 1, 25)
	rapid.Check(t, func(t *rapid.T) {
		given := nodes.Draw(t, "nodes")
		index := rapid.IntRange(0, len(given)-1)
		edges := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Edge { return Edge{index.Draw(t, "from"), index.Draw(t, "to")} }), 0, 60).Draw(t, "edges")
		d := Lay(given, edges, rapid.IntRange(300, 700).Draw(t, "width"))

		bottom, rows := 0, map[int]int{}
		for row, box := range d.Boxes {
			if box.Y < bottom || box.Y+box.H > d.Height || box.X+box.W > d.Width || box.DotX >= box.X {
				t.Fatalf("%+v overlaps the box above, or leaves the drawing", box)
			}
			bottom, rows[box.Node] = box.Y+box.H, row
			for _, line := range box.Lines {
				left := float64(line.X)
				if line.RightToLeft {
					left -= widthOf(line)
				}
				if left < float64(box.X) || left+widthOf(line) > float64(box.X+box.W) || line.Y-line.Size < box.Y || line.Y > bottom {
					t.Fatalf("%+v leaves %+v", line, box)
				}
			}
		}
		if len(rows) != len(given) || len(d.Boxes) != len(given) {
			t.Fatalf("%d boxes for %d nodes", len(d.Boxes), len(given))
		}
		for _, e := range edges {
			if rows[min(e.From, e.To)] > rows[max(e.From, e.To)] {
				t.Fatalf("%v runs upwards", e)
			}
		}
		for _, wire := range d.Wires {
			if wire.RailX < 0 || wire.RailX > wire.X || wire.FromY >= wire.ToY {
				t.Fatalf("%+v leaves the rails", wire)
			}
		}
	})
}

func TestWrapping(t *testing.T) {
	for text, want := range map[string][]string{
		" one\ntwo ":              {"one two"},
		"orders and refunds":      {"orders and", "refunds"},
		strings.Repeat("W", 99):   {"WWWWWW", "WWWWWW", "WWWWW…"},
		strings.Repeat(family, 6): {strings.Repeat(family, 5), family},
		"":                        nil,
	} {
		if got := wordsOf(label(text).wrap(100)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]bool{"12 שלום order": true, "order שלום": false, family + " مرحبا": true, "12": false} {
		if got := label(text).wrap(500)[0].RightToLeft; got != want {
			t.Errorf("%q: right to left is %v", text, got)
		}
	}
}

func TestEachStoryIsToldToItsEndWithoutShortCuts(t *testing.T) {
	// Two requests (0, 1), their proposals (2, 3) and a candidate, with a short cut to it from the first.
	// Of the candidate's evidence (5, 6), only the first leads to a decision.
	d := Lay(make([]Node, 8), []Edge{{0, 2}, {1, 3}, {2, 4}, {3, 4}, {0, 4}, {4, 3}, {4, 5}, {4, 6}, {5, 7}}, 400)
	var order []int
	for _, box := range d.Boxes {
		order = append(order, box.Node)
	}
	if want := []int{0, 2, 1, 3, 4, 6, 5, 7}; !slices.Equal(order, want) || len(d.Wires) != 7 {
		t.Errorf("got %v with %d wires, want %v with 7", order, len(d.Wires), want)
	}
}

func TestOnlyWiresThatShareAnEndShareARail(t *testing.T) {
	rails, used := assignRails([]Edge{{0, 1}, {0, 2}, {0, 3}, {1, 4}, {2, 4}, {3, 4}, {5, 7}})
	if want := []int{0, 1, 1, 2, 2, 0, 1}; !slices.Equal(rails, want) || used != 2 {
		t.Errorf("got %v of %d, want %v of 2", rails, used, want)
	}
}
