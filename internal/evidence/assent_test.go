package evidence_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"assent/internal/evidence"
)

// result is an entry of "results" with the given verdict and further fields.
func result(verdict string, fields ...string) string {
	return `{"contract": "reports", "check": "account", ` + strings.Join(append([]string{`"verdict": "` + verdict + `"`}, fields...), ", ") + `}`
}

func results(entries ...string) string { return `{"results": [` + strings.Join(entries, ",\n") + `]}` }

func TestAssentFields(t *testing.T) {
	t.Parallel()
	got := mustRead(t, `{"tool": {"name": "probe"}, "x-run": [7], "results": [`+result("violates",
		`"summary": "One page was foreign."`, `"url": "https://ci.example/7"`, `"valid_until": "2027-01-01T01:00:00+01:00"`,
		`"cases": [{"name": "second page", "status": "failed", "x-ms": 4}]`, `"grade": "deterministic"`, `"x-note": {}`)+`]}`)
	until := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	want := []evidence.Statement{{
		Contract: "reports", Check: "account", Verdict: evidence.Violates, Summary: "One page was foreign.",
		URL: "https://ci.example/7", ValidUntil: &until, Cases: []evidence.Case{{Name: "second page", Status: evidence.Failed}},
	}}
	if got.Format != evidence.Assent || !reflect.DeepEqual(got.Statements, want) {
		t.Errorf("got %+v", got)
	}
	if len(got.Warnings) != 2 || !strings.Contains(got.Warnings[0], `"tool"`) || !strings.Contains(got.Warnings[1], `"grade"`) {
		t.Errorf("the warnings are %q", got.Warnings)
	}
}

func TestAssentIgnoresATopLevelGrade(t *testing.T) {
	t.Parallel()
	got := mustRead(t, `{"grade": "deterministic", "results": [`+result("satisfies")+`]}`)
	if len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "never from the file") {
		t.Errorf("the warnings are %q", got.Warnings)
	}
}

func TestAssentSummary(t *testing.T) {
	t.Parallel()
	one := func(status string) string { return `"cases": [{"name": "a", "status": "` + status + `"}]` }
	for _, row := range []struct{ file, want string }{
		{results(result("satisfies")), "1/0/0/0 satisfies"},
		{results(result("satisfies", `"cases": null, "url": null, "valid_until": null, "summary": null`)), "1/0/0/0 satisfies"},
		{results(result("satisfies", `"x-deep": `+strings.Repeat("[", 61)+strings.Repeat("]", 61))), "1/0/0/0 satisfies"},
		{results(result("satisfies", one("passed")), result("satisfies", one("skipped"))), "1/0/1/0 satisfies"},
		{results(result("satisfies", one("skipped"))), "0/0/1/0 unresolved"},
		{results(result("satisfies"), result("unresolved")), "1/0/1/0 unresolved"},
		{results(result("unresolved", one("passed"))), "1/0/0/0 unresolved"},
		{results(result("satisfies", one("failed"))), "0/1/0/0 violates"},
		{results(result("violates", one("passed"))), "1/0/0/0 violates"},
		{results(result("violates"), result("unresolved"), result("satisfies")), "1/1/1/0 violates"},
	} {
		if got := counts(mustRead(t, row.file)); got != row.want {
			t.Errorf("%s: got %s, want %s", row.file, got, row.want)
		}
	}
}

func TestAssentRefusals(t *testing.T) {
	t.Parallel()
	with := func(field string) string { return results(result("satisfies"), result("satisfies", field)) }
	checkRefusals(t, map[string]refusal{
		"no results":        {`{"results": []}`, 1, "results", "Assent reads JUnit XML"},
		"empty results":     {results(), 1, "results", "at least one"},
		"results no list":   {`{"results": "none", "contract": "a"}`, 1, "results", "list"},
		"result no object":  {results(`null, {"verdict": "satisfies"}`), 1, "results[0]", "object"},
		"no contract":       {results(`{"check": "a", "verdict": "satisfies"}`), 1, "results[0].contract", "required"},
		"blank check":       {results(`{"contract": "a", "check": " ", "verdict": "satisfies"}`), 1, "results[0].check", "required"},
		"no verdict":        {results(`{"contract": "a", "check": "b"}`), 1, "results[0].verdict", "required"},
		"unknown verdict":   {results(result("pass")), 1, "results[0].verdict", "satisfies, violates or unresolved"},
		"unknown status":    {with(`"cases": [{"name": "a", "status": "ok"}]`), 2, "results[1].cases[0].status", "passed, failed or skipped"},
		"no status":         {with(`"cases": [{"name": "a"}]`), 2, "results[1].cases[0].status", "required"},
		"no name":           {with(`"cases": [{"status": "passed"}]`), 2, "results[1].cases[0].name", "required"},
		"unknown field":     {with(`"case": []`), 2, "results[1].case", "unknown"},
		"other letter case": {with(`"Verdict": "violates"`), 2, "results[1].Verdict", "unknown"},
		"unknown in a case": {with(`"cases": [{"failed": true}]`), 2, "results[1].cases[0].failed", "unknown"},
		"repeated verdict":  {with(`"verd\u0069ct": "violates"`), 2, "results[1].verdict", "twice"},
		"repeated results":  {`{"results": [` + result("violates") + `], "results": []}`, 1, "results", "twice"},
		"number for text":   {with(`"summary": 3`), 2, "results[1].summary", "text"},
		"NUL":               {with(`"summary": "a\u0000"`), 2, "results[1].summary", "NUL"},
		"raw NUL":           {with("\"summary\": \"a\x00\""), 2, "results[1].summary", "not well formed"},
		"invalid UTF-8":     {with("\"summary\": \"a\xff\""), 2, "results[1].summary", "UTF-8"},
		"marked, not UTF-8": {"\ufeff" + with("\"summary\": \"a\xff\""), 2, "results[1].summary", "UTF-8"},
		"script address":    {with(`"url": "javascript://a/%0aalert(1)"`), 2, "results[1].url", "https://"},
		"address, no host":  {with(`"url": "https:ci"`), 2, "results[1].url", "https://"},
		"date alone":        {with(`"valid_until": "2027-01-01"`), 2, "results[1].valid_until", "2027-01-01T00:00:00Z"},
		"two documents":     {results(result("satisfies")) + "\n" + results(result("violates")), 2, "", "More text"},
		"cut off":           {"{\n\"results\": [\n", 3, "", "cut off"},
		"too deep":          {with(`"x-deep": ` + strings.Repeat("[", 62)), 2, "", "64 levels"},
	})
}
