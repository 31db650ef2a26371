package gate_test

import (
	"testing"

	"assent/internal/base/duration"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/rules/gate"
)

func TestASourceIsJudgedAsItStandsNow(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		own, source uploads
		want        string
		reused      bool
		risk        contract.Risk
	}{
		"whole":                {nil, uploads{{pass("a"), shard(1, 2)}, {silent, shard(2, 2)}}, "admitted", true, contract.Standard},
		"older than max_age":   {nil, uploads{{pass("a"), yesterday}}, "held evidence_missing", false, contract.High},
		"no longer valid":      {nil, uploads{{pass("a"), lapsed}}, "held evidence_missing", false, contract.High},
		"of a lower grade":     {nil, uploads{{pass("a"), second}}, "held evidence_missing", false, contract.High},
		"for staging":          {nil, uploads{{pass("a"), in("staging")}}, "held evidence_missing", false, contract.High},
		"not run again":        {nil, uploads{{pass("a"), aside("b")}}, "held evidence_missing", false, contract.High},
		"beside a pass":        {uploads{{pass("a")}}, uploads{{pass("a")}}, "admitted", false, contract.Standard},
		"beside a stale pass":  {uploads{{pass("a"), model}}, uploads{{pass("a")}}, "admitted", true, contract.Standard},
		"beside a weak pass":   {uploads{{pass("a"), own}}, uploads{{pass("a")}}, "admitted", true, contract.Standard},
		"beside half of a run": {uploads{{pass("a"), shard(1, 2)}}, uploads{{pass("a")}}, "held evidence_unresolved", false, contract.Standard},
	} {
		f := passing(1)
		f.Contracts[0].Claimed, f.Contracts[0].New, f.Contracts[0].Risk = false, false, contract.High
		check := firstCheck(f)
		check.MaxAge, check.Results = duration.Day/2, row.own.results(check)
		check.Reuse = &gate.Reuse{Inputs: "inputs", AsReleased: true, Sources: []gate.Source{{Revision: "earlier", Results: row.source.results(check)}}}
		e := gate.Evaluate(f, now)
		if got := verdict(e); got != row.want || (e.Checks[0].Reused != nil) != row.reused || e.Risk != row.risk {
			t.Errorf("%s: got %s at %s risk, reusing %v", name, got, e.Risk, e.Checks[0].Reused)
		}
	}
}

func TestReusedResultsKeepTheirGrade(t *testing.T) {
	t.Parallel()
	f := passing(1)
	f.Environment.MinGrade = access.SelfReported
	check := firstCheck(f)
	check.Results, check.Reuse = nil, &gate.Reuse{Sources: []gate.Source{{Revision: "earlier", Results: uploads{{pass("a"), own}}.results(check)}}}
	if state := gate.Evaluate(f, now).Checks[0]; state.Status != gate.Satisfied || state.Grade != access.SelfReported {
		t.Errorf("got %s at the grade %s", state.Status, state.Grade)
	}
}

func TestAContractWithNothingRequiredIsNeverUntouched(t *testing.T) {
	t.Parallel()
	f := passing(1)
	f.Contracts[0].Claimed, f.Contracts[0].New, f.Contracts[0].Risk = false, false, contract.High
	firstCheck(f).Strength = contract.Should
	if e := gate.Evaluate(f, now); e.Risk != contract.High {
		t.Errorf("got %s risk", e.Risk)
	}
}
