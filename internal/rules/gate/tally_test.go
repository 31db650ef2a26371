package gate_test

import (
	"strings"
	"testing"

	"assent/internal/base/duration"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
)

func TestWhatResultsAddUpTo(t *testing.T) {
	const (
		ok, violated, conflict = gate.Satisfied, reason.EvidenceViolated, reason.EvidenceConflict
		low, unresolved        = reason.EvidenceGradeLow, reason.EvidenceUnresolved
		stale, missing         = reason.EvidenceStale, reason.EvidenceMissing
	)
	plain := func(*gate.Check) {}
	two := func(c *gate.Check) { c.MinCases = 2 }
	matrix := func(c *gate.Check) { c.Variants = []string{"pg15", "pg17"} }
	local := func(c *gate.Check) { c.PerEnvironment = true }
	fresh := func(c *gate.Check) { c.MaxAge = duration.Day }
	review := func(c *gate.Check) { c.Method = contract.Review }
	a, b := pass("a"), pass("b")

	for _, row := range []struct {
		name    string
		check   func(*gate.Check)
		uploads uploads
		want    reason.Code
	}{
		{"nothing", plain, nil, missing},
		{"a pass", plain, uploads{{a}}, ok},
		{"only skips", plain, uploads{{}}, unresolved},
		{"a skip, and a pass elsewhere", plain, uploads{{}, {a}}, ok},
		{"a failure", plain, uploads{{b, fail("a")}}, violated},
		{"a failure at any grade", plain, uploads{{b}, {fail("a"), own}}, violated},
		{"a failure under other assumptions", plain, uploads{{b}, {fail("a"), model}}, violated},
		{"a failure does not expire", fresh, uploads{{b}, {fail("a"), yesterday, lapsed}}, violated},
		{"a failure of other wording", plain, uploads{{a}, {fail("a"), reworded}}, ok},
		{"a failure in another environment", plain, uploads{{a}, {fail("a"), in("staging")}}, ok},
		{"a retry until green", plain, uploads{{fail("a")}, {a}}, conflict},
		{"a retry at a lower grade", plain, uploads{{fail("a")}, {a, own}}, violated},
		{"a retry in another variant", plain, uploads{{fail("a"), variant("pg15")}, {a, variant("pg17")}}, violated},
		{"set aside and rerun", plain, uploads{{aside("a")}, {a}}, ok},
		{"set aside and not rerun", plain, uploads{{b, aside("a")}}, unresolved},
		{"set aside and rerun by its author", plain, uploads{{b, aside("a")}, {a, own}}, low},
		{"the passes beside what was set aside", two, uploads{{b, aside("a"), excused}, {a}}, ok},
		{"an author's word", plain, uploads{{a, own}}, low},
		{"a second opinion on a test", plain, uploads{{a, second}}, low},
		{"a second opinion on a review", review, uploads{{a, second}}, ok},
		{"an author's word on a review", review, uploads{{a, own}}, low},
		{"too few cases", two, uploads{{a}, {a}}, unresolved},
		{"cases add up", two, uploads{{a}, {b}}, ok},
		{"cases add up but for grade", two, uploads{{a}, {b, own}}, low},
		{"a variant is missing", matrix, uploads{{a, variant("pg15")}, {a}}, unresolved},
		{"every variant", matrix, uploads{{a, variant("pg15")}, {a, variant("pg17")}}, ok},
		{"cut short", plain, uploads{{a}, {a, broken}}, unresolved},
		{"cut short and set aside shows nothing", plain, uploads{{a, broken, excused}}, unresolved},
		{"cut short, set aside and rerun", plain, uploads{{a, broken, excused}, {a}}, ok},
		{"an author's own run was cut short", plain, uploads{{a}, {broken, own}}, ok},
		{"a shard is missing", plain, uploads{{a, shard(1, 2)}, {a, shard(1, 2)}}, unresolved},
		{"every shard", plain, uploads{{a, shard(1, 2)}, {silent, shard(2, 2)}}, ok},
		{"a shard of another split", plain, uploads{{a, shard(1, 2)}, {silent, shard(2, 3)}}, unresolved},
		{"a shard of another variant", plain, uploads{{a, shard(1, 2)}, {silent, shard(2, 2), variant("pg17")}}, unresolved},
		{"a shard at a lower grade", plain, uploads{{a, shard(1, 2)}, {silent, shard(2, 2), own}}, unresolved},
		{"a shard that broke off", plain, uploads{{a, shard(1, 2)}, {shard(2, 2), broken, excused}}, unresolved},
		{"a shard from a compromised token", plain, uploads{{a, shard(1, 2)}, {shard(2, 2), void}}, unresolved},
		{"a shard read for other wording", plain, uploads{{a, shard(1, 2)}, {silent, shard(2, 2), reworded}}, unresolved},
		{"setting aside brings no missing shard", plain, uploads{{a, shard(1, 2), excused}}, unresolved},
		{"a silent shard alone", plain, uploads{{silent, shard(1, 1)}}, missing},
		{"other wording", plain, uploads{{a, reworded}}, stale},
		{"other assumptions", plain, uploads{{a, model}}, stale},
		{"another environment", plain, uploads{{a, in("staging")}}, stale},
		{"other attributes", plain, uploads{{a, in("production"), widened}}, stale},
		{"no environment named", local, uploads{{a}}, stale},
		{"this environment named", local, uploads{{a, in("production")}}, ok},
		{"past valid_until", plain, uploads{{a, lapsed}}, stale},
		{"past max_age", fresh, uploads{{a, yesterday}}, stale},
		{"attested back then", review, uploads{{a, carried}}, ok},
		{"attested back then, and expired", review, uploads{{a, carried, lapsed}}, missing},
		{"attested back then, and failed now", review, uploads{{a, carried}, {fail("a")}}, violated},
	} {
		f := passing(1)
		check := firstCheck(f)
		row.check(check)
		check.Results = row.uploads.results(check)
		e := gate.Evaluate(f, now)
		if got := e.Checks[0].Status; got != row.want {
			t.Errorf("%s: %s, want %s", row.name, got, row.want)
		}
		if row.want != ok && (len(e.Reasons) != 1 || e.Reasons[0].Code != row.want || !strings.Contains(e.Reasons[0].Message, check.Statement)) {
			t.Errorf("%s: the one reason must be %s and quote the obligation, got %+v", row.name, row.want, e.Reasons)
		}
	}
}
