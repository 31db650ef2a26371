package evidence_test

import (
	"strings"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

const sampleTAP = `TAP version 14
# Subtest: cart
    # Subtest: größe
        ok 1 - adds \# 2 # time=3ms
        1..1
    ok 1 - größe
    not ok 2 - rounds
      ---
      duration_ms: 0.3
      error: |-
        got 3
        ok 3 - inside a message
      ...
    1..2
not ok 1 - cart
# one subtest failed
# Subtest: till
    ok
    1..1
ok 2 - till
  ---
  type: 'suite'
  ...
1..2
`

// tap writes a line for each part between semicolons.
func tap(lines string) string { return strings.ReplaceAll(lines, ";", "\n") + "\n" }

func TestTAPRuns(t *testing.T) {
	t.Parallel()
	checkRuns(t, evidence.TAP, map[string]runCase{
		"only the top level counts": {sampleTAP, "1/1/0/0 violates", ""},
		"plan first, no version":    {tap("1..2;ok;ok two"), "2/0/0/0 satisfies", ""},
		"plan last, in any order":   {tap("ok 2;ok 1;1..2"), "2/0/0/0 satisfies", ""},
		"after npm's banner":        {tap(";> cart@1.0.0 test;> node --test;;TAP version 13;ok 1;okay;1..1"), "1/0/0/0 satisfies", ""},
		"directives":                {tap("1..4;ok 1 # skip slow;not ok 2 - a # TODO;ok 3 # todo;ok 4"), "1/0/3/0 satisfies", ""},
		"no directives":             {tap(`1..4;not ok 1 - a \# TODO;not ok 2 - a#TODO;not ok 3 - a #todos;not ok 4 # SKIP`), "0/4/0/0 violates", ""},
		"all skipped":               {tap("1..0 # SKIP no database"), "0/0/0/0 unresolved", ""},
		"all subtests skipped":      {tap("    ok 1 # SKIP;    1..1;ok 1;1..1"), "0/0/1/0 unresolved", ""},
		"an empty suite":            {tap("ok 1 - cart;  ---;  type: 'suite';  ...;1..1"), "0/0/1/0 unresolved", ""},
		"ok over a failed subtest":  {tap("    not ok 1;    1..1;ok 1;1..1"), "0/1/0/0 violates", ""},
		"a block left open":         {tap("1..2;ok 1;  ---;  a: b;not ok 2"), "1/1/0/0 violates", ""},
		"two runs":                  {tap("TAP version 13;1..1;ok 1;TAP version 13;1..1;ok 1"), "2/0/0/0 satisfies", ""},
		"a run that only began":     {tap("TAP version 13;1..1;ok 1;TAP version 13"), "1/0/0/0 unresolved", "no plan"},
		"a bail-out":                {tap("1..1;ok 1;Bail out! No database."), "1/0/0/0 violates", "No database."},
		"a subtest bails out":       {tap("1..1;    Bail out!"), "0/0/0/0 violates", "bailed out"},
		"no plan":                   {tap("ok 1"), "1/0/0/0 unresolved", "no plan"},
		"an unmet plan":             {tap("1..2;ok 1"), "1/0/0/0 unresolved", "for 2 tests, but 1 ran"},
		"a subtest's unmet plan":    {tap("1..1;    1..2;    ok 1;ok 1"), "1/0/0/0 unresolved", "for 2 tests"},
		"a subtest without result":  {tap("ok 1;    not ok 1;    1..1;1..1"), "1/0/0/0 unresolved", "no result"},
		"a plan in the middle":      {tap("ok 1;1..2;ok 2"), "2/0/0/0 unresolved", "neither before nor after"},
		"two plans":                 {tap("1..3;ok 1;1..1"), "1/0/0/0 unresolved", "second plan"},
		"a number twice":            {tap("1..2;ok 2;ok 2"), "2/0/0/0 unresolved", "not numbered"},
		"a failure out of line":     {tap("1..1;ok 1;  not ok 2"), "1/0/0/0 unresolved", "Line 3"},
		"stopped in a block":        {tap("1..1;ok 1;  ---;  a: b"), "1/0/0/0 unresolved", "YAML block"},
		"a file that crashed":       {tap("ok 1;not ok 2 - a.js;  ---;  exitCode: 1;  ...;1..2"), "1/1/0/0 violates", "exited"},
		"subtests in braces":        {tap("1..1;ok 1 - a.js # time=3ms {;    1..1;    ok 1 - cart {;        1..1;        ok 1;    };}"), "1/0/0/0 satisfies", ""},
		"a failure in braces":       {tap("1..1;not ok 1 - a.js {;    1..1;    not ok 1;}"), "0/1/0/0 violates", ""},
		"a brace left open":         {tap("1..1;ok 1 - a.js {;    1..1;    ok 1"), "1/0/0/0 unresolved", "not closed"},
		"stopped at a brace":        {tap("1..1;ok 1 - a.js # time=3ms {"), "1/0/0/0 unresolved", "not closed"},
		"a name ends in a brace":    {tap("ok 1 - reads {;  ---;  a: b;  ...;ok 2 - skips {;1..2"), "2/0/0/0 satisfies", ""},
	})
}

func TestTAPSubtestsAreCases(t *testing.T) {
	t.Parallel()
	checkCases(t, sampleTAP,
		evidence.Case{Class: "cart.größe", Name: "adds # 2", Status: evidence.Passed},
		evidence.Case{Class: "cart", Name: "größe", Status: evidence.Passed},
		evidence.Case{Class: "cart", Name: "rounds", Status: evidence.Failed, Message: "error: |-\n  got 3\n  ok 3 - inside a message"},
		evidence.Case{Name: "cart", Status: evidence.Failed, Message: "one subtest failed"},
		evidence.Case{Class: "till", Name: "test 1", Status: evidence.Passed})
	checkCases(t, tap("1..1;ok 1 - a.js # time=3ms {;    1..1;    ok 1 - adds # time=1ms;}"),
		evidence.Case{Class: "a.js", Name: "adds", Status: evidence.Passed},
		evidence.Case{Name: "a.js", Status: evidence.Passed})
	checkCases(t, tap("    not ok 1 - a;    1..1;not ok 1 - later # TODO;1..1"),
		evidence.Case{Class: "later", Name: "a", Status: evidence.Skipped},
		evidence.Case{Name: "later", Status: evidence.Skipped})
}

func TestTAPRefusals(t *testing.T) {
	t.Parallel()
	checkRefusals(t, map[string]refusal{
		"too deep":                    {tap("1..1;" + strings.Repeat("    ", 64) + "ok"), 2, "", "64 levels"},
		"output in a report in a log": {tap("running;<testsuite><system-out>;1..1;ok 1;</system-out><error/></testsuite>"), 1, "", "no known format"},
	})
	if _, err := evidence.Read(strings.NewReader(strings.Repeat("ok\n", 500_001))); !problem.Is(err, problem.TooLarge) {
		t.Errorf("too many tests gave %v", err)
	}
}
