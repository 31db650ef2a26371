package gate_test

import (
	"testing"

	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/rules/gate"
)

func TestEarlierRulesGiveTheirOwnAnswers(t *testing.T) {
	released := func(f *gate.Facts, then, now string) {
		check := firstCheck(f)
		check.Released, check.Results = uploads{{pass(then)}}.results(check), uploads{{pass(now)}}.results(check)
	}
	for name, c := range map[string]struct {
		set         func(*gate.Facts)
		then, today string
	}{
		"a failure that no check matches": {func(f *gate.Facts) { f.Unmatched = []gate.Unmatched{{Cases: []string{"a"}}} }, "admitted", "held failures_unmatched"},
		"a test that has gone":            {func(f *gate.Facts) { released(f, "a", "b") }, "admitted", "held cases_vanished"},
		"the same, where any grade does": {func(f *gate.Facts) {
			released(f, "a", "b")
			f.Environment.MinGrade = access.SelfReported
		}, "admitted", "admitted"},
		"the same, switched off": {func(f *gate.Facts) {
			released(f, "a", "b")
			f.Environment.WatchCases = new(false)
		}, "admitted", "admitted"},
		"another parameter, where cases were watched": {func(f *gate.Facts) {
			released(f, "a[1]", "a[2]")
			f.Environment.WatchCases = new(true)
		}, "held cases_vanished", "admitted"},
		"an analyzer that has gone, where cases were watched": {func(f *gate.Facts) {
			released(f, "semgrep", "eslint")
			firstCheck(f).Method, f.Environment.WatchCases = contract.Analysis, new(true)
		}, "admitted", "held cases_vanished"},
		"no report after one":  {func(f *gate.Facts) { f.Diff = gate.Diff{Expected: true, Lack: gate.LacksSinceEarlier} }, "admitted", "held report_missing"},
		"no report of a scope": {func(f *gate.Facts) { f.Diff = gate.Diff{Expected: true, Lack: gate.LacksAny} }, "held report_missing", "held report_missing"},
		"an older revision":    {func(f *gate.Facts) { f.Older = &gate.Older{Cause: gate.ReleasedBefore} }, "admitted", "held older_than_live"},
		"a withdrawn revision": {func(f *gate.Facts) { f.Refusals = []gate.Refusal{{Withdrawn: true}} }, "admitted", "held refused_before"},
		"a superseded include": {func(f *gate.Facts) { f.Contracts[0].SupersededBy, f.Contracts[0].StalePin = 2, true }, "admitted", "held contract_superseded"},
	} {
		f := passing(1)
		f.Version = gate.RulesVersion
		c.set(f)
		if got := verdict(gate.Evaluate(f.Under(3), now)); got != c.then {
			t.Errorf("%s, under version 3: got %q, want %q", name, got, c.then)
		}
		if got := verdict(gate.Evaluate(f.Under(gate.RulesVersion), now)); got != c.today {
			t.Errorf("%s, today: got %q, want %q", name, got, c.today)
		}
	}
}

func TestEveryVersionSinceTheFirstReleaseIsKnown(t *testing.T) {
	for version := range gate.RulesVersion + 2 {
		if want := version >= 3 && version <= gate.RulesVersion; gate.KnowsRules(version) != want {
			t.Errorf("version %d: known is %v", version, !want)
		}
	}
}
