package jsonexpr_test

import (
	"fmt"
	"strings"
	"testing"

	"assent/internal/evidence/jsonexpr"
)

func verdict(o jsonexpr.Outcome) string {
	if o.Error != "" {
		return "error: " + o.Error
	}
	return fmt.Sprint(o.Holds)
}

func TestWhatAnExpressionGives(t *testing.T) {
	t.Parallel()
	const doc = `{"p95": 150.5, "failed": 3, "total": 100, "none": 0, "one": 1.0, "id": 9007199254740993, "huge": 1e999,
		"word": "12", "null": null, "ok": true, "items": [{"n": 1}, {"n": 2.5}], "p(95)": 7}`
	for expr, want := range map[string]string{
		`data.p95 < 200`:                                "true",
		`data.p95 < 150`:                                "false",
		`data.failed < 3.5 && data.one == 1`:            "true",
		`data.failed in [3.0] && data.one in [1]`:       "true",
		`data.failed / data.total < 0.01`:               "false",
		`size(data.items) / size(data) < 0.1`:           "false",
		`data.p95 * 2 - 1 + data.failed == 303`:         "true",
		`data.total % 2 == 0`:                           "true",
		`data.id == 9007199254740992`:                   "false",
		`data["p(95)"] == 7 && data.ok`:                 "true",
		`data.items[size(data.items) - 1].n > 2`:        "true",
		`data.items.filter(i, i.n * 2 > 4).size() == 1`: "true",
		`data.items.exists_one(i, i.n == 1)`:            "true",
		`data.items.map(i, i.n) == [1, 2.5]`:            "true",
		`data.items[0] == {"n": 1}`:                     "true",
		`{"n": 1} == data.items[0]`:                     "true",
		`data.exists(name, name == "ok")`:               "true",
		`has(data.ok) && !has(data.p99)`:                "true",
		`data.p99 < 200`:                                "error: no such key: p99",
		`!(data.p99 > 200)`:                             "error: no such key: p99",
		`data.items.all(i, i.m < 9)`:                    "error: no such key: m",
		`data.items[2].n < 9`:                           "error: index out of bounds",
		`data.word < 200`:                               "error: no such overload",
		`data["null"] < 200`:                            "error: no such overload",
		`data.word + 1 < 200`:                           "error: + takes two numbers",
		`data.total / data.none > 5`:                    "error: division by zero",
		`data.huge > 5`:                                 "error: ",
		`data.total`:                                    "error: it gave a int",
	} {
		if got := verdict(jsonexpr.Evaluate(expr, []byte(doc))); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", expr, got, want)
		}
	}
}

func TestOnlyWhatWasReadIsShown(t *testing.T) {
	t.Parallel()
	const doc = ` {"a": {"p(95)": 1.50, "key": "hunter2"}, "list": [{"key": "hunter2"}], "text": "a\u0000\u001b[1m"}`
	for expr, want := range map[string]string{
		`data.a["p(95)"] < 2`:  `[{data.a["p(95)"] 1.50}]`,
		`has(data.a.key)`:      `[{data.a an object with 2 fields}]`,
		`size(data.list) == 0`: `[{data.list a list of 1 item}]`,
		`data.list[0].n == 0`:  `[{data.list[0] an object with 1 field}]`,
	} {
		if got := fmt.Sprint(jsonexpr.Evaluate(expr, []byte(doc)).Values); got != want {
			t.Errorf("%s: got %s, want %s", expr, got, want)
		}
	}
	if got := jsonexpr.Evaluate(`data.text == ""`, []byte(doc)).Values[0].Text; strings.ContainsAny(got, "\x00\x1b") {
		t.Errorf("%q is not plain text", got)
	}
	stopped := jsonexpr.Evaluate(`data.all(c, has(c.id))`, []byte(`[{}, {"id": 1}]`))
	if got := fmt.Sprint(stopped.Values); got != "[{data[0] an object with 0 fields}]" {
		t.Errorf("a loop that stopped at its first item shows %s", got)
	}
	long := jsonexpr.Evaluate(`data.all(n, n == 0)`, []byte("["+strings.Repeat("0,", 50)+"7]"))
	if len(long.Values) != 20 || long.Omitted != 31 || long.Values[19] != (jsonexpr.Value{Path: "data[50]", Text: "7"}) {
		t.Errorf("the value that decided is not the last of %+v", long)
	}
}

func TestUnusableExpressions(t *testing.T) {
	t.Parallel()
	for expr, want := range map[string]string{
		`data.p95 <`: "line 1, character 11", `latency < 200`: "undeclared reference", `size(data)`: "true or false", `1 < 2`: "never reads data", `has(data)`: "takes a field",
	} {
		if err := jsonexpr.Validate(expr); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", expr, err, want)
		}
	}
}

func TestTheLimitsOfADataCheckFromBothSides(t *testing.T) {
	t.Parallel()
	zeros := func(n int) string { return "[" + strings.Repeat("0,", n-1) + "0]" }
	// CEL charges a unit for every ten characters that it compares.
	letters := func(units int) string { return `"` + strings.Repeat("0123456789", units) + `"` }
	for _, row := range []struct{ expr, doc, want string }{
		{`size(data) > 0`, zeros(250_000), "true"},
		{`size(data) > 0 || true`, zeros(250_001), "error: it opens objects and lists with more than 250,000"},
		{`data.n == 1`, `{"unread": ` + zeros(250_001) + `, "n": 1}`, "true"},
		{`data == data`, letters(999_990), "true"},
		{`data == data`, letters(1_000_001), "error: it takes more than 1,000,000"},
	} {
		if got := verdict(jsonexpr.Evaluate(row.expr, []byte(row.doc))); !strings.HasPrefix(got, row.want) {
			t.Errorf("%s on %d bytes: got %s, want %s", row.expr, len(row.doc), got, row.want)
		}
	}
}
