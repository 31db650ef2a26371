package evidence_test

import (
	"strings"
	"testing"

	"assent/internal/evidence"
)

func TestObservedValuesAreEqualOnlyIfTheyMeanTheSame(t *testing.T) {
	t.Parallel()
	read := func(value string) string {
		file, err := evidence.Read(strings.NewReader(`{"results": [{"contract": "c", "check": "k", "verdict": "satisfies", "observed": {"a": 0, "f" : ` + value + ` }}]}`))
		if err != nil {
			t.Fatal(err)
		}
		return file.Statements[0].Observed["f"]
	}
	long := strings.Repeat("é", 300)
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`{"x": 1, "y": [1.50]}`, `{"y":[1.5],"x":1}`, true},
		{`"\u0065"`, `"e"`, true},
		{`1`, `"1"`, false},
		{`[1, 2]`, `[2, 1]`, false},
		{`9007199254740992`, `9007199254740993`, false},
		{`"` + long + `a"`, `"` + long + `b"`, false},
	} {
		if a, b := read(c.a), read(c.b); (a == b) != c.same {
			t.Errorf("%.40s reads as %s, and %.40s as %s", c.a, a, c.b, b)
		}
	}
}
