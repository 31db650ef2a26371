package validate_test

import (
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

func TestChecks(t *testing.T) {
	t.Parallel()
	long := func(n int) string { return strings.Repeat("é", n) }
	for name, row := range map[string]struct {
		check     func(field, value string) error
		good, bad []string
	}{
		"text":    {validate.Text, []string{"a\nb"}, []string{"", " \n"}},
		"line":    {validate.Line, []string{"a b", long(500)}, []string{" ", "a\nb", "a\x1b", "a\x00", long(501)}},
		"name":    {validate.Name, []string{"a.b_c-1", "9", "報告", long(100)}, []string{"", "..", "-a", "a/b", "a b", "a@2", "removed:a", "a\n", "a\xff", long(101)}},
		"pattern": {validate.Pattern, []string{"*", "api-*", "staging"}, []string{"", "a,b", "a?", long(101)}},
		"email":   {validate.Email, []string{"ada@example.com", "1+bot[bot]@example.com"}, []string{"", "ada", "@a", "a@", "Ada <a@b>", "a@b,c@d"}},
		"url":     {validate.URL, []string{"https://example.com/a?b"}, []string{"", "example.com", "javascript://a/b", "https://", "http://a\nb"}},
	} {
		for _, value := range row.good {
			if err := row.check("f", value); err != nil {
				t.Errorf("%s %.20q: %v", name, value, err)
			}
		}
		for _, value := range row.bad {
			if err := row.check("f", value); !problem.Is(err, problem.Invalid) || !strings.HasPrefix(err.Error(), "f: ") {
				t.Errorf("%s %.20q: got %v", name, value, err)
			}
		}
	}
}

func TestRefusalsNameTheEntry(t *testing.T) {
	t.Parallel()
	for want, err := range map[string]error{
		"f[1]: this is required":          validate.Each("f", []string{"a", ""}, validate.Text),
		"f.a: this is required":           validate.Pairs("f", map[string]string{"d": "", "c": "", "b": "", "a": ""}),
		`f: "c" must be one of a, b`:      validate.OneOf("f", "c", "a", "b"),
		"f: this is required: one of a":   validate.OneOf("f", "", "a"),
		"second: this is required":        validate.First(validate.Optional("first", "", validate.Name), validate.Text("second", ""), validate.Text("third", "")),
		"f: there may be at most 1,000 o": validate.Each("f", make([]string, 1001), validate.Text),
	} {
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
