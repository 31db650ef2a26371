package retryafter

import (
	"math"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	now := time.Date(2026, time.March, 2, 9, 30, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"30":                            30 * time.Second,
		"Mon, 02 Mar 2026 09:32:00 GMT": 2 * time.Minute,
		"Mon, 02 Mar 2026 09:00:00 GMT": 0,
		"99999999999999999999":          math.MaxUint32 * time.Second,
		"":                              0,
		"-1":                            0,
		"soon":                          0,
	} {
		if got := Parse(value, now); got != want {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
}
