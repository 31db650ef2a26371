package coverage_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"assent/internal/evidence/coverage"
)

// lines returns a file with one line for each character: covered for +, missed for -, and none for a space.
func lines(name, marks string) coverage.File {
	b := coverage.NewBuilder(name, coverage.Lines)
	for i, mark := range marks {
		if mark != ' ' {
			b.Add(coverage.Span{Line: uint32(i + 1), Weight: 1, Covered: mark == '+'})
		}
	}
	return b.File()
}

func blocks(spans ...coverage.Span) coverage.File {
	b := coverage.NewBuilder("a", coverage.Statements)
	for _, s := range spans {
		b.Add(s)
	}
	return b.File()
}

func block(from, to, weight uint32, covered bool) coverage.Span {
	return coverage.Span{Line: from, Column: 2, EndLine: to, EndColumn: 2, Weight: weight, Covered: covered}
}

func TestMerge(t *testing.T) {
	rooted := lines("web/a", "+-")
	rooted.Rooted = true
	for name, row := range map[string]struct {
		reports         [][]coverage.File
		reached, missed int
	}{
		"by line":                  {[][]coverage.File{{lines("a", "+-- ")}, {lines("a", "-+ -"), lines("b", "-")}}, 2, 3},
		"by block":                 {[][]coverage.File{{blocks(block(1, 2, 3, true), block(2, 4, 2, false))}, {blocks(block(2, 4, 2, true), block(5, 6, 1, false))}}, 5, 1},
		"lines and blocks":         {[][]coverage.File{{lines("a", "++++++-")}, {blocks(block(1, 6, 2, true), block(7, 7, 3, false))}}, 2, 3},
		"blocks cut another way":   {[][]coverage.File{{blocks(block(1, 5, 4, true))}, {blocks(block(1, 3, 2, true), block(3, 5, 2, true))}}, 4, 0},
		"a block of another size":  {[][]coverage.File{{blocks(block(1, 5, 40, true))}, {blocks(block(1, 5, 4, false))}}, 0, 4},
		"one file under two names": {[][]coverage.File{{lines("/ci/src/a", "+--")}, {lines("src/a", "-+-")}}, 2, 1},
		"a tail with other lines":  {[][]coverage.File{{lines("/ci/src/a", "+-")}, {lines("src/a", "-+-")}}, 2, 3},
		"a tail of a rooted name":  {[][]coverage.File{{rooted}, {lines("a", "-+")}}, 2, 2},
		"a tail in one report":     {[][]coverage.File{{lines("web/a", "+-"), lines("a", "-+")}}, 2, 2},
		"a tail of two files":      {[][]coverage.File{{lines("web/a", "+-"), lines("api/a", "--")}, {lines("a", "-+")}}, 2, 4},
	} {
		if got, _ := coverage.Merge(row.reports, nil); got.Reached != row.reached || got.Missed != row.missed {
			t.Errorf("%s: got %+v, want %d reached and %d missed", name, got, row.reached, row.missed)
		}
	}
}

func TestBuilderKeepsEachSpanOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	b, covered := coverage.NewBuilder("a", coverage.Statements), map[uint32]bool{}
	for range 30_000 {
		line, hit := math.MaxUint32-random.Uint32N(3000)*1_000_000, random.IntN(20) == 0
		covered[line] = covered[line] || hit
		b.Add(block(line, 7, 1, hit))
	}
	spans := slices.Collect(b.File().Spans())
	if len(spans) != len(covered) {
		t.Fatalf("got %d spans, want %d", len(spans), len(covered))
	}
	for i, s := range spans {
		if s != block(s.Line, 7, 1, covered[s.Line]) || i > 0 && spans[i-1].Line >= s.Line {
			t.Fatalf("span %d is %+v", i, s)
		}
	}
}

func TestNoRoundingDecides(t *testing.T) {
	for _, row := range []struct {
		reached, missed int
		minimum         float64
		meets           bool
		reads           string
	}{
		{29, 71, 29, true, "29%"}, {801, 199, 80.1, true, "80.1%"}, {79_999, 20_001, 80, false, "79.9%"},
		{2, 1, 66.67, false, "66.6%"}, {1, 9999, 0, true, "0%"}, {0, 1, 0, false, "0%"}, {0, 0, 0, false, "0%"},
	} {
		f := coverage.Figure{Reached: row.reached, Missed: row.missed}
		if f.Meets(row.minimum) != row.meets || f.Percent() != row.reads {
			t.Errorf("%+v: meets it: %v, and reads %s", row, f.Meets(row.minimum), f.Percent())
		}
	}
}
