package web

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"assent/internal/model/record"
	"assent/internal/rules/stats"
)

var periods = []choice{{value: "7d", label: "7 days"}, {label: "30 days"}, {value: "90d", label: "90 days"}, {value: "365d", label: "A year"}}

// A series is one outcome, as it is charted.
type series struct {
	term
	of func(stats.Outcomes) stats.Share
}

var outcomeSeries = []series{
	{statuses.of(record.Admitted), func(o stats.Outcomes) stats.Share { return o.Admitted }},
	{term{words: "Still held", tone: waiting}, func(o stats.Outcomes) stats.Share { return o.Held }},
	{statuses.of(record.Rejected), func(o stats.Outcomes) stats.Share { return o.Rejected }},
	{term{words: "No verdict", tone: quiet}, func(o stats.Outcomes) stats.Share { return o.Ended }},
}

func outOf(s stats.Share) string { return fmt.Sprintf("%d of %d", s.Count, s.Of) }

func fraction(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

func shareOf(s stats.Share) float64 { return fraction(float64(s.Count), float64(s.Of)) }

// percentage never rounds some to none, or most to all.
func percentage(part float64) string {
	rounded := math.Round(100 * part)
	switch {
	case rounded == 0 && part > 0:
		return "under 1%"
	case rounded == 100 && part < 1:
		return "over 99%"
	default:
		return fmt.Sprintf("%.0f%%", rounded)
	}
}

// extent is a length in a chart, as a part of the chart's own.
func extent(part float64) string { return strconv.FormatFloat(100*part, 'f', 2, 64) + "%" }

// lasting gives a number of seconds in a unit that suits it.
func lasting(seconds float64) string {
	amount, unit := seconds, "second"
	switch {
	case seconds < 1:
		return "under a second"
	case seconds >= 2*day.Seconds():
		amount, unit = seconds/day.Seconds(), "day"
	case seconds >= time.Hour.Seconds():
		amount, unit = seconds/time.Hour.Seconds(), "hour"
	case seconds >= time.Minute.Seconds():
		amount, unit = seconds/time.Minute.Seconds(), "minute"
	}
	amount = either(amount < 10, math.Round(10*amount)/10, math.Round(amount))
	return strconv.FormatFloat(amount, 'f', -1, 64) + " " + either(amount == 1, unit, unit+"s")
}

func date(t time.Time) string { return t.UTC().Format("2 January 2006") }

func busiest(timeline []stats.Interval) (most int) {
	for _, interval := range timeline {
		most = max(most, interval.Outcomes.Admitted.Of)
	}
	return most
}

func intervalWords(timeline []stats.Interval) string {
	last := timeline[len(timeline)-1]
	return precisely(last.Until.Sub(last.Since))
}
