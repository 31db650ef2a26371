package contract

import (
	"fmt"
	"strings"
	"testing"
)

func withFiles(scope, dependsOn string) string {
	return fmt.Sprintf("{title: T, scope: %s, obligations: [{id: o, statement: S., checks: [{id: c, method: test, depends_on: %s}]}]}", scope, dependsOn)
}

func TestBadPatternsOfFilesAreNamed(t *testing.T) {
	t.Parallel()
	for _, bad := range []string{"/etc/**", "../a", "a/../b", "./a", "a/", "a[", "!a", "C:/a", `src\a.go`, `src\**`, strings.Repeat("{a,b}", 7)} {
		list := "[ok, '" + bad + "']"
		for field, text := range map[string]string{
			"scope.write[1]": withFiles("{write: "+list+"}", "[]"), "scope.delete[1]": withFiles("{delete: "+list+"}", "[]"),
			"scope.protected[1]": withFiles("{protected: "+list+"}", "[]"), "depends_on[1]": withFiles("{}", list),
		} {
			if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), field) || !strings.Contains(err.Error(), fmt.Sprintf("%q", bad)) {
				t.Errorf("%s in %s: got %v", bad, field, err)
			}
		}
	}
	if _, err := Parse([]byte(withFiles("{}", "["+strings.Repeat("a, ", 200)+"a]"))); err == nil || !strings.Contains(err.Error(), "limit is 200") {
		t.Errorf("too many patterns: got %v", err)
	}
}

func TestScopeIsOfTheTermsAndDependsOnOfItsCheck(t *testing.T) {
	t.Parallel()
	digests := func(text string) [3]string {
		_, p := historyOf(t, text)
		return [3]string{p.digests().terms, p.digests().parts["o"].wording, p.digests().parts["o"].checks[0]}
	}
	plain := digests("{title: T, obligations: [{id: o, statement: S., checks: [{id: c, method: test}]}]}")
	for text, want := range map[string][3]bool{
		withFiles("null", "[]"):         {},
		withFiles("{}", "[]"):           {true, false, false},
		withFiles("{write: [a]}", "[]"): {true, false, false},
		withFiles("null", "[a]"):        {false, false, true},
	} {
		if got := digests(text); [3]bool{got[0] != plain[0], got[1] != plain[1], got[2] != plain[2]} != want {
			t.Errorf("%s: of the terms, the wording and the check, want a change in %v", text, want)
		}
	}
}

func TestWeakeningsOfFiles(t *testing.T) {
	t.Parallel()
	defined := func(scope, dependsOn string) *Definition {
		_, p := historyOf(t, withFiles(scope, dependsOn))
		return p.Definition
	}
	for _, c := range []struct {
		was, is string
		wider   bool
	}{
		{"null", "{write: [a/**]}", false},
		{"{write: [a/**], delete: [a/**], protected: [a/k]}", "{write: [a/b/*.go, a/c], protected: [a/**]}", false},
		{"{write: [a/**]}", "null", true},
		{"{write: [a/**]}", "{write: [a/**, ab/**]}", true},
		{"{write: [a/*]}", "{write: [a/**]}", true},
		{"{write: [a/**]}", "{write: [a/**], delete: [a/**]}", true},
		{"{protected: [a/**]}", "{protected: [a/b/**]}", true},
	} {
		var want []WeakeningKind
		if c.wider {
			want = append(want, WiderScope)
		}
		wantKinds(t, c.was+" to "+c.is, defined(c.is, "[]").WeakerThan(defined(c.was, "[]"), TermsID), want...)
	}
	for _, lists := range [][2]string{{"[]", "[a/**]"}, {"[a/**, go.mod]", "[a/**]"}, {"[a/**]", "[a/b/**]"}} {
		more, fewer := defined("null", lists[0]), defined("null", lists[1])
		wantKinds(t, "to "+lists[1], fewer.WeakerThan(more, "o"), FewerDependencies)
		wantKinds(t, "from "+lists[1], more.WeakerThan(fewer, "o"))
	}
}
