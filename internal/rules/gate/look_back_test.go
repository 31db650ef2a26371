package gate_test

import (
	"testing"

	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/rules/gate"
)

type lookBackCase struct {
	uploads uploads
	want    string
}

func wantVerdicts(t *testing.T, cases map[string]lookBackCase, set func(*gate.Facts, []gate.Result)) {
	t.Helper()
	for name, c := range cases {
		f := passing(1)
		set(f, c.uploads.results(firstCheck(f)))
		if got := verdict(gate.Evaluate(f, now)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestControls(t *testing.T) {
	const missing, insensitive = "held control_missing", "held control_insensitive"
	wantVerdicts(t, map[string]lookBackCase{
		"none":                        {nil, missing},
		"one of two fails":            {uploads{{pass("a")}, {fail("a")}}, "admitted"},
		"it fails, then breaks off":   {uploads{{fail("a"), broken}}, "admitted"},
		"it only breaks off":          {uploads{{broken}}, missing},
		"of too low a grade":          {uploads{{fail("a"), second}}, missing},
		"in another environment":      {uploads{{fail("a"), in("staging")}}, missing},
		"expired":                     {uploads{{pass("a")}, {fail("a"), lapsed}}, missing},
		"under other assumptions":     {uploads{{fail("a"), model}}, missing},
		"carried past a broken one":   {uploads{{broken}, {fail("a"), carried}}, "admitted"},
		"its own comes first":         {uploads{{pass("a")}, {fail("a"), carried}}, insensitive},
		"a miss does not expire":      {uploads{{pass("a"), lapsed}, {fail("a"), carried}}, insensitive},
		"its own mends a carried one": {uploads{{fail("a")}, {pass("a"), carried}}, "admitted"},
	}, func(f *gate.Facts, controls []gate.Result) {
		f.Environment.NegativeControls, firstCheck(f).Controls = true, controls
	})
}

func TestVanishedCases(t *testing.T) {
	wantVerdicts(t, map[string]lookBackCase{
		"both pass":                {uploads{{pass("a")}, {pass("b")}}, "admitted"},
		"one is gone":              {uploads{{pass("a", "c")}}, "held cases_vanished"},
		"one fails":                {uploads{{pass("a"), fail("b")}}, "rejected evidence_violated"},
		"one is in a variant":      {uploads{{pass("a")}, {pass("b"), variant("pg17")}}, "held cases_vanished"},
		"one is the author's word": {uploads{{pass("a")}, {pass("b"), own}}, "held cases_vanished"},
		"both are":                 {uploads{{pass("a", "b"), own}}, "held evidence_grade_low"},
		"all are skipped":          {uploads{{}}, "held evidence_unresolved cases_vanished"},
		"nothing has run":          {nil, "held evidence_missing"},
	}, func(f *gate.Facts, results []gate.Result) {
		check := firstCheck(f)
		check.Results, check.Released = results, uploads{{pass("a", "b"), reworded}}.results(check)
	})
}

func TestCasesThatDifferInParametersAreOneTest(t *testing.T) {
	const vanished = "held cases_vanished"
	wantVerdicts(t, map[string]lookBackCase{
		"the names are new":         {uploads{{pass("load[0x3c]", "load[0x4d]", "save")}}, "admitted"},
		"it has gained a case":      {uploads{{pass("load[0x1a]", "load[0x3c]", "load[0x4d]", "save")}}, "admitted"},
		"fewer pass":                {uploads{{pass("load[0x3c]", "save")}}, vanished},
		"another test makes it up":  {uploads{{pass("load[0x1a]", "save", "save[2]")}}, vanished},
		"another variant does":      {uploads{{pass("load[0x1a]", "save")}, {pass("load[0x3c]"), variant("pg17")}}, vanished},
		"the author's own run does": {uploads{{pass("load[0x1a]", "save")}, {pass("load[0x3c]"), own}}, vanished},
	}, func(f *gate.Facts, results []gate.Result) {
		check := firstCheck(f)
		check.Results, check.Released = results, uploads{{pass("load[0x1a]", "load[0x2b]", "save")}}.results(check)
	})
}

func TestAnApprovalOfVanishedCasesDoesNotCoverFewer(t *testing.T) {
	f := passing(1)
	check := firstCheck(f)
	check.Released = uploads{{pass("load[1]", "load[2]", "load[3]")}}.results(check)
	check.Results = uploads{{pass("load[4]", "load[5]")}}.results(check)
	approve(f, "ada")
	if got := verdict(gate.Evaluate(f, now)); got != "admitted" {
		t.Fatalf("once approved: %s", got)
	}
	check.Results = uploads{{pass("load[4]")}}.results(check)
	if got := verdict(gate.Evaluate(f, now)); got != "held cases_vanished" {
		t.Errorf("with one case fewer: %s", got)
	}
}

func TestACheckThatNeedsANewTest(t *testing.T) {
	const unresolved = "held evidence_unresolved"
	cases := map[string]lookBackCase{
		"only the old one":       {uploads{{pass("old")}}, unresolved},
		"a new one too":          {uploads{{pass("new", "old")}}, "admitted"},
		"the author's new one":   {uploads{{pass("old")}, {pass("new"), own}}, "held evidence_grade_low"},
		"the old one fails":      {uploads{{pass("new"), fail("old")}}, "rejected evidence_violated"},
		"the old one, elsewhere": {uploads{{pass("old"), variant("pg17")}}, unresolved},
		"another seed":           {uploads{{pass("old", "seeded[2]")}}, unresolved},
		"one more seed":          {uploads{{pass("old", "seeded[1]", "seeded[2]")}}, "admitted"},
	}
	wantVerdicts(t, cases, func(f *gate.Facts, results []gate.Result) {
		firstCheck(f).Results, firstCheck(f).OldTests = results, &gate.OldTests{Passed: []string{"old", "seeded[1]"}}
	})
	wantVerdicts(t, map[string]lookBackCase{"the old ones are not known": {uploads{{pass("new")}}, unresolved}}, func(f *gate.Facts, results []gate.Result) {
		firstCheck(f).Results, firstCheck(f).OldTests = results, &gate.OldTests{Unknown: true}
	})
}

func TestWhatAJobOfAnotherRevisionSays(t *testing.T) {
	stray := func(r *gate.Result) { r.Grade, r.OtherJob = access.SelfReported, true }
	wantVerdicts(t, map[string]lookBackCase{
		"its pass":                          {uploads{{pass("a"), stray}}, "held evidence_grade_low"},
		"its failure":                       {uploads{{fail("a"), stray}}, "rejected evidence_violated"},
		"its failure beside a trusted pass": {uploads{{pass("a")}, {fail("a", "b"), stray}}, "admitted"},
		"beside an author's pass":           {uploads{{pass("a"), own}, {fail("a"), stray}}, "rejected evidence_violated"},
		"beside half a trusted run":         {uploads{{pass("a"), shard(1, 2)}, {fail("b"), stray}}, "rejected evidence_violated"},
		"an author's failure still counts":  {uploads{{pass("a")}, {fail("a"), own}}, "held evidence_conflict"},
	}, func(f *gate.Facts, results []gate.Result) { firstCheck(f).Results = results })
}

func TestIndependentReview(t *testing.T) {
	const missing = "held independent_review_missing"
	wantVerdicts(t, map[string]lookBackCase{
		"no run":                  {nil, missing},
		"a clean run":             {uploads{{pass("run"), second}}, "admitted"},
		"the author's":            {uploads{{pass("run"), own}}, missing},
		"in another environment":  {uploads{{pass("run"), in("staging")}}, missing},
		"beside findings":         {uploads{{pass("run")}, {fail("run"), own}}, missing},
		"beside those set aside":  {uploads{{pass("run")}, {aside("run")}}, "admitted"},
		"only findings set aside": {uploads{{aside("run")}}, missing},
	}, func(f *gate.Facts, runs []gate.Result) { f.Environment.IndependentReview, f.ReviewRuns = true, runs })

	wantVerdicts(t, map[string]lookBackCase{
		"a person's word": {uploads{{pass("a"), second}}, "admitted"},
		"an author's":     {uploads{{pass("a"), own}, {pass("a"), second, carried}}, missing},
		"disputed":        {uploads{{pass("a"), second}, {fail("a"), second}}, missing},
		"expired":         {uploads{{pass("a"), second, lapsed}}, missing},
	}, func(f *gate.Facts, results []gate.Result) {
		check := firstCheck(f)
		f.Environment.IndependentReview, check.Method, check.Strength, check.Results = true, contract.Review, contract.Should, results
	})
}
