package action

import (
	"math/rand/v2"
	"path"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	t.Parallel()
	for target, want := range map[string]string{
		"a/./b//c/": "a/b/c", "a/b/../../c": "c", "/a/../b": "/b", "a/..": ".", "a/...": "a/...", "db:prod": "db:prod",
		"HTTPS://Example.TEST.:0443":                 "https://example.test/",
		"https://ours.test@theirs.test/a/":           "https://theirs.test/a/",
		"https://ours.test/a/%2e%2E/%73?q=../x#part": "https://ours.test/s?q=../x",
		"http://ours.test:8080//a%2fb":               "http://ours.test:8080/a%2Fb",
		"s3://bucket/a/../b":                         "s3://bucket/b",
	} {
		if got, sound := Resolve(target); got != want || !sound {
			t.Errorf("%s: got %s, sound %v; want %s", target, got, sound, want)
		}
	}
	for _, target := range []string{"..", "a/../../a", "/../a", "https://a.test/%2e%2e/b", `https://ours.test\@theirs.test/`, "https:///a.test", "https://%61.test/", "https://a.test/.\t./b"} {
		if got, sound := Resolve(target); sound {
			t.Errorf("%q was taken as %s", target, got)
		}
	}
}

func TestAllowsNarrowlyAndForbidsWidely(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		operation, pattern, target string
		allows, forbids            bool
	}{
		{"read", "ours/*", "ours/a/b", true, true},
		{"read", "ours/*", "theirs/../ours/a", true, true},
		{"read", "./ours/*", "ours/a", true, true},
		{"read", "ours/*", "theirs/a", false, false},
		{"read", "ours/*", "ours/../theirs/a", false, true},
		{"read", "ours/*", "ours/%2e%2e/theirs", false, true},
		{"read", "ours/*", `ours/..\theirs`, false, true},
		{"read", "ours/*", "OURS/a", false, true},
		{"read", "ours/*", "./ours/.", false, true},
		{"read", "ours/key", "ours/%6bey", false, true},
		{"run", "ls*", "rm -r x/../ls", false, true},
		{Fetch, "https://*", "https://a.test/b", true, true},
		{Fetch, "https://A.test", "https://a.test:443/#top", true, true},
		{Fetch, "https://*.a.test/*", "https://www.a.test", true, true},
		{Fetch, "https://*.a.test/*", "https://b.test/.a.test/", false, true},
		{Fetch, "https://a.test*", "https://a.test@b.test/", false, true},
		{Fetch, "https://a.test*", "https://a.test.other.test/", false, true},
		{Fetch, "https://a.test*", "https://a.testing/", false, true},
		{Fetch, "https://*.a.test*/docs", "https://www.a.test.other.test/docs", false, true},
		{Fetch, "https://a.test*", "https://a.test:8443/b", true, true},
		{Fetch, "http://[::1]*", "http://[::1]:3000/b", true, true},
		{Fetch, "http://localhost:30*", "http://localhost:3000/b", true, true},
		{Fetch, "http://10.0.0.*", "http://10.0.0.7/b", true, true},
		{Fetch, "https://a.test/docs/*", "https://a.test/docs/..%2fadmin", false, true},
		{Fetch, "https://a.test/admin", "https://a.test/admin/?x=1", false, true},
		{Fetch, "https://a.test/*", "https://a.test/@scope%2fname", true, true},
		{Shell, "go test *", "go test ./...", true, true},
		{Shell, "cd *", "cd ..", true, true},
		{Shell, "./*", "./build.sh", true, true},
		{Shell, "./*", "./../build.sh", false, true},
		{Shell, "go test*", "rm -r x/../go test", false, false},
		{Shell, "go test*", "x/../go test", false, true},
		{Shell, "cat src/*", "cat src/../../key", false, true},
		{Shell, "cat keys/*", "cat  ./keys/a", false, true},
		{Shell, "git branch -D *", "git branch -d old", false, false},
	} {
		asked := Action{Operation: c.operation, Target: c.target}.Read()
		allows, forbids := Permit{Operation: c.operation, Target: c.pattern}.Allows(asked), Ban{c.operation, c.pattern}.Forbids(asked)
		if allows != c.allows || forbids != c.forbids {
			t.Errorf("%s %q against %q: allows %v, forbids %v", c.operation, c.target, c.pattern, allows, forbids)
		}
	}
}

func someTarget(random *rand.Rand, more ...string) string {
	segments := append([]string{"a", "a", "b", "b", "A", ".", "..", "", "%2e%2e", "a b"}, more...)
	parts := make([]string, 1+random.IntN(4))
	for i := range parts {
		parts[i] = segments[random.IntN(len(segments))]
	}
	return []string{"", "", "/", "https://"}[random.IntN(4)] + strings.Join(parts, "/")
}

func TestResolvingAgreesWithPathClean(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(6, 1))
	for range 5000 {
		target := someTarget(random)
		resolved, sound := Resolve(target)
		if again, _ := Resolve(resolved); sound && again != resolved {
			t.Fatalf("%q resolves to %q, and that to %q", target, resolved, again)
		}
		if sound && target != "" && !strings.Contains(target, "://") && resolved != path.Clean(target) {
			t.Fatalf("%q resolves to %q, want %q", target, resolved, path.Clean(target))
		}
	}
}

func TestWhatAPatternAllowsItForbidsAndWhatCoversItAllows(t *testing.T) {
	t.Parallel()
	random, allowed, covered := rand.New(rand.NewPCG(6, 2)), 0, 0
	for range 1500 {
		operation := []string{"read", Shell}[random.IntN(2)]
		inner := Permit{Operation: operation, Target: someTarget(random, "*", "*", "*")}
		outer := Permit{Operation: operation, Target: inner.Target[:random.IntN(len(inner.Target)+1)] + "*"}
		for range 10 {
			asked := Action{Operation: operation, Target: strings.ReplaceAll(inner.Target, "*", someTarget(random))}.Read()
			if !inner.Allows(asked) {
				continue
			}
			allowed++
			if !(Ban{operation, inner.Target}).Forbids(asked) {
				t.Fatalf("%s %q allows %q, and does not forbid it", operation, inner.Target, asked.Target)
			}
			if !outer.Covers(inner) {
				continue
			}
			covered++
			if !outer.Allows(asked) {
				t.Fatalf("%s %q covers %q, and does not allow %q", operation, outer.Target, inner.Target, asked.Target)
			}
		}
	}
	if allowed < 3000 || covered < 1000 {
		t.Errorf("only %d were allowed, and %d covered", allowed, covered)
	}
}
