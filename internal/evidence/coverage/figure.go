// Package coverage counts what tests reach: the lines that they run, and the mutants that they catch.
// It keeps lines compactly, and merges the reports of several runs.
package coverage

import (
	"fmt"
	"math/big"
	"strconv"
)

// Unit is what a figure counts.
type Unit string

// The units.
const (
	Lines      Unit = "lines"
	Statements Unit = "statements"
	Mutants    Unit = "mutants"
)

// Figure is how many of some units the tests reached, and how many they missed.
type Figure struct {
	Unit    Unit `json:"unit"`
	Reached int  `json:"reached"`
	Missed  int  `json:"missed"`
}

// Of is the number of units.
func (f Figure) Of() int { return f.Reached + f.Missed }

// Plus adds another figure. Lines and statements together are called lines.
func (f Figure) Plus(other Figure) Figure {
	if f.Unit != "" && f.Unit != other.Unit {
		other.Unit = Lines
	}
	return Figure{other.Unit, f.Reached + other.Reached, f.Missed + other.Missed}
}

// Meets reports whether at least one unit was reached, and at least a percentage of them. The
// percentage is taken as the decimal that its author wrote, so no rounding decides.
func (f Figure) Meets(minimum float64) bool {
	least, ok := new(big.Rat).SetString(strconv.FormatFloat(minimum, 'f', -1, 64))
	return ok && f.Reached > 0 && f.share().Cmp(least) >= 0
}

// Compare orders figures by the share that was reached, and then by how much was missed: the worst first.
func (f Figure) Compare(other Figure) int {
	if order := f.share().Cmp(other.share()); order != 0 {
		return order
	}
	return other.Missed - f.Missed
}

func (f Figure) share() *big.Rat { return big.NewRat(100*int64(f.Reached), int64(max(f.Of(), 1))) }

// Percent is the share that was reached, rounded down, so that it never reads as a minimum that it missed.
func (f Figure) Percent() string { return Percent(float64(1000*f.Reached/max(f.Of(), 1)) / 10) }

// Percent writes a percentage with no more digits than it has.
func Percent(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) + "%" }

func (f Figure) String() string {
	verb := "covered"
	if f.Unit == Mutants {
		verb = "caught"
	}
	if f.Of() == 0 {
		return "no " + string(f.Unit)
	}
	return fmt.Sprintf("%d of %d %s %s (%s)", f.Reached, f.Of(), f.Unit, verb, f.Percent())
}
