package web

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"assent/internal/api"
	"assent/internal/model/access"
)

const day = 24 * time.Hour

// relative says how long before or after now a time is.
func relative(t, now time.Time) string {
	switch gap := now.Sub(t); {
	case gap.Abs() < time.Minute:
		return "just now"
	case gap < 0:
		return "in " + roughly(gap.Abs())
	default:
		return roughly(gap) + " ago"
	}
}

func roughly(d time.Duration) string {
	switch {
	case d < time.Hour:
		return count(int(d/time.Minute), "minute")
	case d < day:
		return count(int(d/time.Hour), "hour")
	case d < 60*day:
		return count(int(d/day), "day")
	case d < 730*day:
		return count(int(d/(30*day)), "month")
	default:
		return count(int(d/(365*day)), "year")
	}
}

// precisely gives a length of time in its largest whole unit, for terms that someone agrees to.
func precisely(d time.Duration) string {
	switch {
	case d%day == 0:
		return count(int(d/day), "day")
	case d%time.Hour == 0:
		return count(int(d/time.Hour), "hour")
	case d%time.Minute == 0:
		return count(int(d/time.Minute), "minute")
	default:
		return count(int(d/time.Second), "second")
	}
}

func exact(t time.Time) string { return t.UTC().Format("2 January 2006, 15:04:05 UTC") }

// count gives a number with its noun, whose plural must end in a plain s.
func count(n int, noun string) string { return fmt.Sprintf("%d %s", n, either(n == 1, noun, noun+"s")) }

// listed joins words as a sentence does: "a, b and c".
func listed(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

func and(words []string) string { return listed(words, "and") }

// someone names a holder of a role: "a reviewer", "an admin".
func someone(role access.Role) string {
	return either(role == access.Admin || role == access.Implementer, "an ", "a ") + roles.of(role).words
}

func roleNames(held []access.Role) string {
	return and(mapped(held, func(r access.Role) string { return roles.of(r).words }))
}

// revisionTitle is what people call a revision: its commit subject, or else its short id.
func revisionTitle(subject, revision string) string {
	return cmp.Or(subject, "Revision "+api.ShortRevision(revision))
}

// pairs lists a map as "name: value", by name.
func pairs(m map[string]string) []string {
	return mapped(slices.Sorted(maps.Keys(m)), func(name string) string { return name + ": " + m[name] })
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func only[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func capitalised(words string) string {
	_, first := utf8.DecodeRuneInString(words)
	return strings.ToUpper(words[:first]) + words[first:]
}

// plainly returns a problem's words without the line and field that they start with for scripts.
func plainly(p api.Problem) string {
	words := strings.TrimPrefix(p.Detail, fmt.Sprintf("line %d: ", p.Line))
	return capitalised(strings.TrimPrefix(words, p.Field+": "))
}

// ordinal tells apart several links with the same words.
func ordinal(i, of int) string { return either(of > 1, fmt.Sprintf(" (%d of %d)", i+1, of), "") }
