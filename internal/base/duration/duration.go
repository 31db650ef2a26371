// Package duration reads and writes lengths of time such as 90s, 12h and 30d.
package duration

import (
	"fmt"
	"strconv"
	"time"

	"assent/internal/base/lazyregexp"
)

// Duration is a positive whole number of seconds. Zero means that none was given.
type Duration time.Duration

// Day is 24 hours.
const Day = Duration(24 * time.Hour)

const longest = 36500 * Day

var (
	whole = lazyregexp.Regexp(`^(\d{1,10}[smhd]){1,4}$`)
	part  = lazyregexp.Regexp(`(\d+)(.)`)
	units = map[string]Duration{"d": Day, "h": Duration(time.Hour), "m": Duration(time.Minute), "s": Duration(time.Second)}
)

// UnmarshalText reads a duration such as 90s, 1h30m or 30d.
func (d *Duration) UnmarshalText(text []byte) error {
	if !whole().Match(text) {
		return fmt.Errorf("%.60q is not a length of time; write it like 90s, 30m, 12h or 30d", text)
	}
	var total Duration
	for _, match := range part().FindAllStringSubmatch(string(text), -1) {
		count, err := strconv.ParseInt(match[1], 10, 64)
		unit := units[match[2]]
		if err != nil || Duration(count) > (longest-total)/unit {
			return fmt.Errorf("%q is longer than 100 years", text)
		}
		total += Duration(count) * unit
	}
	if total == 0 {
		return fmt.Errorf("%q must be longer than zero", text)
	}
	*d = total
	return nil
}

// MarshalText writes the duration in its largest whole unit.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string {
	for _, name := range []string{"d", "h", "m"} {
		if d != 0 && d%units[name] == 0 {
			return fmt.Sprintf("%d%s", int64(d/units[name]), name)
		}
	}
	return fmt.Sprintf("%ds", int64(d/units["s"]))
}

// Passed reports whether this much time has gone by between since and now.
func (d Duration) Passed(since, now time.Time) bool { return !now.Before(since.Add(time.Duration(d))) }
