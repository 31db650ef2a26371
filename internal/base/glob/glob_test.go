package glob_test

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assent/internal/base/glob"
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

func oracle(pattern, name string) bool {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + `$`).MatchString(name)
}

// instance draws a name that fits a pattern.
func instance(t *rapid.T, pattern string) string {
	return regexp.MustCompile(`\*`).ReplaceAllStringFunc(pattern, func(string) string { return words("abc*").Draw(t, "run") })
}

func TestMatchAgreesWithRegexp(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		pattern := words("a*b.é[?\\\n").Draw(t, "pattern")
		fitting := instance(t, pattern)
		for _, name := range []string{fitting, fitting + "a", strings.Replace(fitting, "a", "", 1), words("ab.é").Draw(t, "name")} {
			if got := glob.Match(pattern, name); got != oracle(pattern, name) {
				t.Fatalf("Match(%q, %q) = %v", pattern, name, got)
			}
		}
	})
}

func TestCoversNeverSaysYesInError(t *testing.T) {
	t.Parallel()
	limits := rapid.SliceOfN(words("a*b"), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		outer, inner := limits.Draw(t, "outer"), limits.Draw(t, "inner")
		name := instance(t, rapid.SampledFrom(glob.Spelled(inner)).Draw(t, "pattern"))
		if glob.Covers(outer, inner) && !glob.Within(outer, name) || !glob.Covers(inner, inner) {
			t.Fatalf("%q over %q, at %q", outer, inner, name)
		}
	})
}

func TestLimits(t *testing.T) {
	t.Parallel()
	list := strings.Fields
	for name, row := range map[string]struct{ got, want bool }{
		"no patterns match nothing":  {glob.Any(nil, "a"), false},
		"no limit holds everything":  {glob.Within(nil, "a"), true},
		"letter case counts":         {glob.Match("*Account*", "account"), false},
		"head and tail do not share": {glob.Match("ab*ba", "aba"), false},
		"many stars":                 {glob.Match(strings.Repeat("*a", 200)+"b", strings.Repeat("a", 100_000)), false},
		"a star covers no limit":     {glob.Covers(list("*"), nil), true},
		"a prefix does not":          {glob.Covers(list("api-*"), nil), false},
		"a prefix covers longer":     {glob.Covers(list("web api-*"), list("api-eu-* web")), true},
		"names cover no pattern":     {glob.Covers(list("api-eu api-us"), list("api-*")), false},
	} {
		if row.got != row.want {
			t.Errorf("%s: got %v", name, row.got)
		}
	}
}
