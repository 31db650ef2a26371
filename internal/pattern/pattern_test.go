package pattern_test

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assent/internal/pattern"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func words(letters string) *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune(letters)), 0, 6, -1)
}

func oracle(glob, name string) bool {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, `.*`) + `$`).MatchString(name)
}

// instance draws a name that fits a pattern.
func instance(t *rapid.T, glob string) string {
	return regexp.MustCompile(`\*`).ReplaceAllStringFunc(glob, func(string) string { return words("abc*").Draw(t, "run") })
}

func TestMatchAgreesWithRegexp(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		glob := words("a*b.é[?\\\n").Draw(t, "pattern")
		fitting := instance(t, glob)
		for _, name := range []string{fitting, fitting + "a", strings.Replace(fitting, "a", "", 1), words("ab.é").Draw(t, "name")} {
			if got := pattern.Match(glob, name); got != oracle(glob, name) {
				t.Fatalf("Match(%q, %q) = %v", glob, name, got)
			}
		}
	})
}

func TestCoversNeverSaysYesInError(t *testing.T) {
	t.Parallel()
	limits := rapid.SliceOfN(words("a*b"), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		outer, inner := limits.Draw(t, "outer"), limits.Draw(t, "inner")
		name := instance(t, rapid.SampledFrom(pattern.Spelled(inner)).Draw(t, "pattern"))
		if pattern.Covers(outer, inner) && !pattern.Within(outer, name) || !pattern.Covers(inner, inner) {
			t.Fatalf("%q over %q, at %q", outer, inner, name)
		}
	})
}

func TestLimits(t *testing.T) {
	t.Parallel()
	list := strings.Fields
	for name, row := range map[string]struct{ got, want bool }{
		"no patterns match nothing":  {pattern.Any(nil, "a"), false},
		"no limit holds everything":  {pattern.Within(nil, "a"), true},
		"letter case counts":         {pattern.Match("*Account*", "account"), false},
		"head and tail do not share": {pattern.Match("ab*ba", "aba"), false},
		"many stars":                 {pattern.Match(strings.Repeat("*a", 200)+"b", strings.Repeat("a", 100_000)), false},
		"a star covers no limit":     {pattern.Covers(list("*"), nil), true},
		"a prefix does not":          {pattern.Covers(list("api-*"), nil), false},
		"a prefix covers longer":     {pattern.Covers(list("web api-*"), list("api-eu-* web")), true},
		"names cover no pattern":     {pattern.Covers(list("api-eu api-us"), list("api-*")), false},
	} {
		if row.got != row.want {
			t.Errorf("%s: got %v", name, row.got)
		}
	}
}
