package policy

import (
	"strings"
	"testing"
)

func TestTheWorkOfARuleFromBothSides(t *testing.T) {
	t.Parallel()
	for most, d := range map[uint64]dialect{100_000: releaseRules, 1_000_000: effectRules} {
		// CEL charges a unit for every ten characters that it compares.
		program, err := d.compile(`environment == environment`)
		if err != nil {
			t.Fatal(err)
		}
		run := func(units uint64) (uint64, error) {
			_, details, err := program.Eval(map[string]any{"environment": strings.Repeat("0123456789", int(units))})
			if err != nil {
				return 0, err
			}
			return *details.ActualCost(), nil
		}
		cost, err := run(100)
		if err != nil {
			t.Fatal(err)
		}
		room := most - (cost - 100)
		if cost, err := run(room); cost != most || err != nil {
			t.Errorf("at %d: got %d, %v", most, cost, err)
		}
		if _, err := run(room + 1); err == nil || !strings.Contains(err.Error(), "cost limit") {
			t.Errorf("past %d: got %v", most, err)
		}
	}
}
