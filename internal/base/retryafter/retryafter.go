// Package retryafter reads HTTP's Retry-After header.
package retryafter

import (
	"strconv"
	"time"
)

// Parse returns the wait that a number of seconds or a date asks for. It is zero for a past date, and for anything else.
func Parse(value string, now time.Time) time.Duration {
	if at, err := time.Parse(time.RFC1123, value); err == nil {
		return max(at.Sub(now), 0)
	}
	seconds, _ := strconv.ParseUint(value, 10, 32) // zero if it is no number, and the largest if it is too large
	return time.Duration(seconds) * time.Second
}
