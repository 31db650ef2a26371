package gate_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"assent/internal/evidence/coverage"
	"assent/internal/model/contract"
	"assent/internal/rules/gate"
)

// covers adds a file with one line for each mark, covered for a +. It goes after any edit of the grade.
func covers(name, marks string) edit { return coversIn(coverage.Lines, name, marks) }

func coversIn(unit coverage.Unit, name, marks string) edit {
	return func(r *gate.Result) {
		b := coverage.NewBuilder(name, unit)
		for i, mark := range marks {
			b.Add(coverage.Span{Line: uint32(i + 1), EndLine: uint32(i + 1), EndColumn: uint32(len(marks)), Weight: 1, Covered: mark == '+'})
		}
		if r.Coverage == nil {
			r.Coverage = &gate.Coverage{Grade: r.Grade}
		}
		r.Coverage.Files = append(r.Coverage.Files, b.File())
	}
}

func coverageFacts(all uploads, variants ...string) *gate.Facts {
	f := passing(1)
	check := firstCheck(f)
	check.Method, check.Minimum, check.Variants = contract.Coverage, 75, variants
	check.Results = all.results(check)
	return f
}

func TestOnlyTheTotalCoverageIsJudged(t *testing.T) {
	const admitted, violated, unresolved = "admitted", "rejected evidence_violated", "held evidence_unresolved"
	full, half, rest, none := covers("a", "++++"), covers("a", "++--"), covers("a", "--+-"), covers("b", "----")
	empty := func(r *gate.Result) { r.Coverage = &gate.Coverage{Grade: r.Grade} }
	for name, row := range map[string]struct {
		uploads  uploads
		want     string
		variants []string
	}{
		"too little":                        {uploads{{half}}, violated, nil},
		"exactly enough together":           {uploads{{half}, {rest}}, admitted, nil},
		"another file lowers it":            {uploads{{full}, {none}}, violated, nil},
		"no lines":                          {uploads{{empty}}, unresolved, nil},
		"no lines beside enough":            {uploads{{empty}, {full}}, admitted, nil},
		"enough at a low grade":             {uploads{{own, full}}, "held evidence_grade_low", nil},
		"too little at a low grade":         {uploads{{own, half}}, unresolved, nil},
		"a low grade cannot raise it":       {uploads{{half}, {own, full}}, violated, nil},
		"a low grade cannot lower it":       {uploads{{full}, {own, none}}, admitted, nil},
		"too little, a shard missing":       {uploads{{shard(1, 2), half}}, unresolved, nil},
		"enough, a shard missing":           {uploads{{shard(1, 2), full}}, unresolved, nil},
		"a shard at a low grade":            {uploads{{shard(1, 2), full}, {shard(2, 2), own, full}}, unresolved, nil},
		"all shards":                        {uploads{{shard(1, 2), half}, {shard(2, 2), rest}}, admitted, nil},
		"all shards, too little":            {uploads{{shard(1, 2), half}, {shard(2, 2), empty}}, violated, nil},
		"unlisted variants merge":           {uploads{{variant("x"), half}, {variant("y"), rest}}, admitted, nil},
		"listed variants do not":            {uploads{{variant("x"), half}, {variant("y"), rest}}, violated, []string{"x", "y"}},
		"a variant missing":                 {uploads{{variant("x"), full}}, unresolved, []string{"x", "y"}},
		"set aside, and measured again":     {uploads{{excused, covers("a", "--------")}, {full}}, admitted, nil},
		"set aside adds nothing":            {uploads{{excused, full}, {half}}, violated, nil},
		"set aside, not measured again":     {uploads{{full}, {excused, none}}, unresolved, nil},
		"expired, not measured again":       {uploads{{full}, {lapsed, none}}, unresolved, nil},
		"void, not measured again":          {uploads{{full}, {void, none}}, unresolved, nil},
		"an author's, not measured again":   {uploads{{full}, {none, own}}, unresolved, nil},
		"only void":                         {uploads{{void, full}}, unresolved, nil},
		"only expired":                      {uploads{{lapsed, full}}, "held evidence_stale", nil},
		"a verdict alone":                   {uploads{{pass("rule-0")}}, admitted, nil},
		"a pass hides no shortfall":         {uploads{{half}, {pass("rule-0")}}, violated, nil},
		"no verdict hides no shortfall":     {uploads{{half}, {broken}}, violated, nil},
		"a pass stands in for no lost file": {uploads{{excused, half}, {pass("rule-0")}}, unresolved, nil},
		"enough hides no failure":           {uploads{{full}, {fail("rule-0")}}, violated, nil},
	} {
		if got := verdict(gate.Evaluate(coverageFacts(row.uploads, row.variants...), now)); got != row.want {
			t.Errorf("%s: got %s, want %s", name, got, row.want)
		}
	}
}

func TestAWaiverOfOneTotalIsNotOfAnother(t *testing.T) {
	id := func(marks string) string {
		return gate.Evaluate(coverageFacts(uploads{{own, covers("a", marks)}}), now).Reasons[0].ID
	}
	if id("++--") == id("+---") {
		t.Error("two figures have one reason")
	}
}

func (w world) coverage() (edits []edit) {
	for _, rare := range []edit{pick(w, own, second), pick(w, variant("x"), variant("y")), pick(w, shard(1, 2), shard(2, 2)), pick(w, excused, void, lapsed, reworded)} {
		if w.sometimes() {
			edits = append(edits, rare)
		}
	}
	names := []string{"a", "src/a", "/ci/src/a", "b"}
	for _, i := range w.Perm(len(names))[:1+w.IntN(3)] {
		marks := ""
		for range 3 + w.IntN(2) {
			marks += pick(w, "+", "+", "+", "-")
		}
		edits = append(edits, coversIn(pick(w, coverage.Lines, coverage.Lines, coverage.Statements), names[i], marks))
	}
	return edits
}

func TestCoverageIgnoresOrderAndRepeats(t *testing.T) {
	outcomes := map[string]bool{}
	for seed := range uint64(1000) {
		w := world{rand.New(rand.NewPCG(seed, 0))}
		var all uploads
		for range 1 + w.IntN(4) {
			all = append(all, w.coverage())
		}
		f := coverageFacts(all, pick(w, nil, nil, nil, []string{"x"})...)
		check, want := firstCheck(f), gate.Evaluate(f, now)
		outcomes[verdict(want)] = true

		w.Shuffle(len(check.Results), func(i, j int) { check.Results[i], check.Results[j] = check.Results[j], check.Results[i] })
		if got := gate.Evaluate(f, now); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: in another order got %+v, want %+v", seed, got, want)
		}
		again := pick(w, check.Results...)
		again.Evidence = "again"
		check.Results = append(check.Results, again)
		if got := gate.Evaluate(f, now); verdict(got) != verdict(want) || !slices.Equal(got.Checks[0].Totals, want.Checks[0].Totals) {
			t.Fatalf("seed %d: with a repeat got %+v, want %+v", seed, got.Checks, want.Checks)
		}
	}
	if len(outcomes) < 5 {
		t.Errorf("the seeds reach only %v", outcomes)
	}
}
