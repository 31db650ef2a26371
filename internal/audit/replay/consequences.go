package replay

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"assent/internal/base/digest"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
)

// An expectedRecord must come, because an earlier one did.
type expectedRecord struct {
	cause, due record.Record
	// admitted is set if a release is due: more follows from it once it has its id.
	admitted *gate.Evaluation
}

func (d expectedRecord) missing() error {
	return fmt.Errorf("the %s that must follow from %s is missing", record.KindOf(d.due), name(d.cause))
}

// matchExpected takes a record that only ever follows from another as the next one due. No decision is made while one is.
func (r *Replay) matchExpected(rec record.Record) (matched expectedRecord, _ error) {
	switch rec.(type) {
	case *record.Decision, *record.Restoration, *record.Effect, *record.Dispatch:
		if len(r.expected) > 0 {
			return matched, r.expected[0].missing()
		}
	}
	switch {
	case !isConsequence(rec):
		return matched, nil
	case len(r.expected) == 0:
		return matched, errors.New("no decision before it leads to it")
	case record.KindOf(rec) != record.KindOf(r.expected[0].due):
		return matched, r.expected[0].missing()
	case !same(rec, r.expected[0].due):
		return matched, fmt.Errorf("it differs from the one that follows from %s", name(r.expected[0].cause))
	}
	matched, r.expected = r.expected[0], r.expected[1:]
	return matched, nil
}

func isConsequence(rec record.Record) bool {
	switch rec := rec.(type) {
	case *record.Release, *record.Promise, *record.Fix:
		return true
	case *record.Withdrawal:
		return rec.Rollback != ""
	case *record.Residual:
		return rec.Run == ""
	case *record.Ending:
		return rec.Status == record.Superseded
	case *record.Transition:
		return rec.Type == record.ToEffect
	default:
		return false
	}
}

// expectAfter notes what must follow from a record that was just filed.
func (r *Replay) expectAfter(rec record.Record, matched expectedRecord) {
	p := r.everything()
	var due []record.Record
	switch rec := rec.(type) {
	case *record.Effect:
		if rec.Verdict == record.EffectHeld {
			due = append(due, p.HoldOf(rec))
		}
	case *record.Deployment:
		if rec.Release == "" {
			due = append(due, facts.FollowUpOf(rec))
		}
	case *record.Release:
		due = p.Revision(rec.Revision).Follows(rec, *matched.admitted)
		for _, other := range slices.SortedFunc(maps.Values(r.held), record.ByEntry) {
			if p.Overtakes(earlier[*record.Transition](r, rec.Transition), other) {
				due = append(due, &record.Ending{Transition: other.ID, Status: record.Superseded})
			}
		}
	}
	for _, next := range due {
		r.expected = append(r.expected, expectedRecord{cause: rec, due: next})
	}
}

// same compares two consequences of one kind, less their headers and Assent's own sentences.
func same(got, due record.Record) bool {
	switch a := got.(type) {
	case *record.Release:
		b, _ := due.(*record.Release)
		return a.Transition == b.Transition && a.Revision == b.Revision && a.Candidate == b.Candidate && a.Environment == b.Environment &&
			maps.Equal(a.Artifacts, b.Artifacts) && a.Waivers == b.Waivers && a.Overridden == b.Overridden && slices.Equal(a.CarriedApprovals, b.CarriedApprovals) &&
			a.ReportExpected == b.ReportExpected && slices.EqualFunc(a.Reused, b.Reused, sameReuse) && slices.Equal(a.SameTree, b.SameTree) && sameRollback(a.Rollback, b.Rollback)
	case *record.Withdrawal:
		b, _ := due.(*record.Withdrawal)
		return a.Release == b.Release && a.Revision == b.Revision && a.Rollback == b.Rollback && a.Comment == b.Comment && a.By.ID == b.By.ID
	case *record.Promise:
		b, _ := due.(*record.Promise)
		return a.Contract == b.Contract && a.Version == b.Version && a.Environment == b.Environment &&
			a.Revision == b.Revision && a.Release == b.Release && a.Standing == b.Standing
	case *record.Fix:
		b, _ := due.(*record.Fix)
		return a.Contract == b.Contract && a.Problem == b.Problem && a.Environment == b.Environment &&
			a.Revision == b.Revision && a.Release == b.Release && slices.Equal(a.Cases, b.Cases)
	case *record.Residual:
		b, _ := due.(*record.Residual)
		return a.Release == b.Release && a.Transition == b.Transition && a.Revision == b.Revision && a.Environment == b.Environment &&
			a.Deployment == b.Deployment && a.Failed == b.Failed &&
			a.Override == b.Override && a.Rollback == b.Rollback && a.Owner.ID == b.Owner.ID && a.Comment == b.Comment && slices.EqualFunc(a.Reasons, b.Reasons, sameReason)
	case *record.Ending:
		b, _ := due.(*record.Ending)
		return a.Transition == b.Transition
	case *record.Transition:
		b, _ := due.(*record.Transition)
		return a.ID == b.ID && a.Environment == b.Environment && a.Subject == b.Subject && digest.Of(a.Effect) == b.Subject && digest.Of(a.Rights) == digest.Of(b.Rights)
	default:
		return false
	}
}

func sameReuse(a, b record.Reuse) bool {
	return a.Contract == b.Contract && a.Check == b.Check && a.Rule == b.Rule && a.Revision == b.Revision && slices.Equal(a.Evidence, b.Evidence)
}
