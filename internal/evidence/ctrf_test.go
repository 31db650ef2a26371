package evidence_test

import (
	"testing"

	"assent/internal/evidence"
)

func ctrf(tests string) string {
	return `{"results": {"tool": {"name": "jest"}, "tests": [` + tests + `]}}`
}

var sampleCTRF = ctrf(`
{"name": "größe", "status": "passed", "suite": ["cart", "lines"], "retries": 1},
{"name": "rounds", "status": "failed", "suite": "cart > totals", "message": "\u001b[31mgot 3\u0000"},
{"name": "opens", "status": "pending", "suite": null, "filePath": "till.js"}`)

func TestCTRF(t *testing.T) {
	t.Parallel()
	checkCases(t, sampleCTRF,
		evidence.Case{Class: "cart.lines", Name: "größe", Status: evidence.Passed, Flaky: true},
		evidence.Case{Class: "cart > totals", Name: "rounds", Status: evidence.Failed, Message: "got 3"},
		evidence.Case{Class: "till.js", Name: "opens", Status: evidence.Skipped})
	const good = `{"name": "a", "status": "passed"}`
	checkRuns(t, evidence.CTRF, map[string]runCase{
		"a pass":                {ctrf(good + `, {"name": "b", "status": "other"}`), "1/0/1/0 satisfies", ""},
		"half of a character":   {ctrf(`{"name": "a\ud83d", "status": "passed"}`), "1/0/0/0 satisfies", ""},
		"an unknown status":     {ctrf(good + `, {"name": "b", "status": "timedOut"}`), "1/0/1/0 unresolved", "timedOut"},
		"passes in the summary": {`{"reportFormat": "CTRF", "results": {"summary": {"passed": 9}, "tests": []}}`, "0/0/0/0 unresolved", ""},
		"a failure only there":  {`{"results": {"tests": [` + good + `], "summary": {"failed": 1}}}`, "1/0/0/0 unresolved", "summary counts 1"},
	})
	checkRefusals(t, map[string]refusal{
		"no tests":       {`{"results": {"tool": {}, "summary": {}}}`, 1, "results", "list of tests"},
		"a repeated key": {ctrf(`{"name": "a", "status": "failed", "status": "passed"}`), 1, "results.tests[0].status", "twice"},
		"two reports":    {ctrf(good) + "\n" + ctrf(good), 2, "", "More text"},
	})
}
