package gate_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

const seeds = 3000

// world makes random facts, leaning towards ones that are admitted, since those have most to lose.
type world struct{ *rand.Rand }

func (w world) sometimes() bool { return w.IntN(10) == 0 }

func pick[T any](w world, items ...T) T { return items[w.IntN(len(items))] }

func (w world) upload() []edit {
	edits := []edit{pick(w, pass("a"), pass("a", "b"), pass("a", "b", "c"), pass("b", "c"))}
	for _, rare := range []edit{
		pick(w, own, second), pick(w, variant("pg15"), variant("pg17")), pick(w, shard(1, 2), shard(2, 2), shard(1, 1)),
		pick(w, in("production"), in("staging")), pick(w, reworded, model, lapsed, widened), pick(w, broken, excused, silent),
	} {
		if w.sometimes() {
			edits = append(edits, rare)
		}
	}
	if w.IntN(5) == 0 {
		edits = append(edits, pass("b"), pick(w, fail("a"), aside("a"), aside("c")))
	}
	return edits
}

func (w world) facts() *gate.Facts {
	f := passing(1 + w.IntN(3))
	f.Environment.MinGrade, f.Environment.Approvals = pick(w, access.Grades()...), new(w.IntN(3))
	for i := range f.Contracts[0].Checks {
		check := &f.Contracts[0].Checks[i]
		check.MinCases, check.PerEnvironment = 1+w.IntN(2), w.sometimes()
		if w.sometimes() {
			check.Variants = []string{"pg15"}
		}
		var all uploads
		for range w.IntN(5) {
			all = append(all, w.upload())
		}
		check.Results = all.results(check)
		f.Contracts[0].Clauses[i].Accepted = w.IntN(30) > 0
	}
	for range w.IntN(5) {
		approve(f, pick(w, "ana", "ben", "cem"), pick(w, nil, reason.Codes(), reason.Codes())...).Author = w.sometimes()
	}
	if w.sometimes() {
		overridden(f)
	}
	return f
}

// forAll checks a property on facts from each seed, and that the facts were varied enough to show it.
func forAll(t *testing.T, property func(w world, f *gate.Facts, before gate.Evaluation) error) {
	t.Helper()
	outcomes := map[record.Status]int{}
	for seed := range uint64(seeds) {
		w := world{rand.New(rand.NewPCG(seed, 0))}
		f := w.facts()
		before := gate.Evaluate(f, now)
		outcomes[before.Outcome]++
		if err := property(w, f, before); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	for _, outcome := range []record.Status{record.Admitted, record.Held, record.Rejected} {
		if outcomes[outcome] < seeds/20 {
			t.Errorf("too few facts were %s: %v", outcome, outcomes)
		}
	}
}

func unchanged(f *gate.Facts, before gate.Evaluation) error {
	if after := gate.Evaluate(f, now); !reflect.DeepEqual(before, after) {
		return fmt.Errorf("the evaluation was\n%+v\nand is now\n%+v", before, after)
	}
	return nil
}

func notAdmitted(f *gate.Facts) error {
	if after := gate.Evaluate(f, now); after.Outcome == record.Admitted {
		return fmt.Errorf("it is admitted: %+v", after)
	}
	return nil
}

func TestTheOrderOfEvidenceDoesNotMatter(t *testing.T) {
	forAll(t, func(w world, f *gate.Facts, before gate.Evaluation) error {
		for _, check := range f.Contracts[0].Checks {
			w.Shuffle(len(check.Results), reflect.Swapper(check.Results))
		}
		return unchanged(f, before)
	})
}

func TestAddingAFailureNeverAdmits(t *testing.T) {
	forAll(t, func(w world, f *gate.Facts, _ gate.Evaluation) error {
		check := &f.Contracts[0].Checks[w.IntN(len(f.Contracts[0].Checks))]
		failure := uploads{{
			pick(w, fail("a"), fail("new")), pick(w, pass("b", "c"), broken, own, model, lapsed, void, variant("pg17"), shard(2, 2)), in("production"),
		}}.results(check)[0]
		failure.Evidence = "the failure"
		check.Results = slices.Insert(check.Results, w.IntN(len(check.Results)+1), failure)
		return notAdmitted(f)
	})
}

func TestRemovingAnAcceptanceNeverAdmits(t *testing.T) {
	forAll(t, func(w world, f *gate.Facts, _ gate.Evaluation) error {
		clause := &f.Contracts[0].Clauses[w.IntN(len(f.Contracts[0].Clauses))]
		if !clause.Accepted {
			return nil
		}
		clause.Accepted = false
		return notAdmitted(f)
	})
}

func TestRemovingAnApprovalAdmitsNothingNew(t *testing.T) {
	forAll(t, func(w world, f *gate.Facts, before gate.Evaluation) error {
		if len(f.Approvals) == 0 || before.Outcome == record.Admitted {
			return nil
		}
		i := w.IntN(len(f.Approvals))
		f.Approvals = slices.Delete(f.Approvals, i, i+1)
		return notAdmitted(f)
	})
}

func TestARepeatChangesNothing(t *testing.T) {
	forAll(t, func(w world, f *gate.Facts, before gate.Evaluation) error {
		if err := unchanged(f, before); err != nil {
			return fmt.Errorf("evaluating again: %w", err)
		}
		for i := range f.Contracts[0].Checks {
			if check := &f.Contracts[0].Checks[i]; len(check.Results) > 0 {
				check.Results = append(check.Results, pick(w, check.Results...))
			}
		}
		if err := unchanged(f, before); err != nil || len(f.Approvals) == 0 {
			return err
		}
		again := pick(w, f.Approvals...)
		again.Review = "again"
		f.Approvals = append(f.Approvals, again)
		if after := gate.Evaluate(f, now); verdict(after) != verdict(before) || after.Basis != before.Basis {
			return fmt.Errorf("a repeated approval turned %s into %s", verdict(before), verdict(after))
		}
		return nil
	})
}
