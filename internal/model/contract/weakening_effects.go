package contract

import (
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/model/action"
)

// The ways in which a contract can let a run do more.
const (
	WiderEffects     WeakeningKind = "wider_effects"
	ForbidDropped    WeakeningKind = "forbid_dropped"
	ApprovalDropped  WeakeningKind = "approval_dropped"
	ConditionDropped WeakeningKind = "condition_dropped"
	LargerBudget     WeakeningKind = "larger_budget"
)

func (e Effects) widerThan(was Effects) (w weakenings) {
	for _, permit := range e.Allow {
		known := slices.ContainsFunc(was.Allow, func(old action.Permit) bool { return old.Covers(permit) })
		switch permit.Approval {
		case action.Required:
			w.note(!known, WiderEffects, "With an approval, a run may now %s.", permit.Words())
		case action.Owner:
			w.note(!known, WiderEffects, "With its owner's approval, a run may now %s.", permit.Words())
		default:
			w.note(!known, WiderEffects, "A run may now %s, without asking anyone.", permit.Words())
		}
	}
	for _, old := range was.Forbid {
		w.note(!e.forbids(old), ForbidDropped, "It is no longer always forbidden to %s.", old.Words())
	}
	for _, old := range was.Allow {
		switch {
		case old.Approval == "":
		case e.frees(old, action.Required, action.Owner):
			w.note(true, ApprovalDropped, "It no longer always takes an approval to %s.", old.Words())
		case old.Approval == action.Required:
			w.note(e.frees(old, action.Required), ApprovalDropped, "A run's own owner may now give the approval to %s.", old.Words())
		}
	}
	for _, old := range was.Verify {
		kept := slices.ContainsFunc(e.Verify, func(c Condition) bool { return c.Statement == old.Statement })
		w.note(!kept, ConditionDropped, "Nobody has to confirm this any more before a run is complete: “%s”", old.Statement)
	}
	raised(&w, "number of effects", was.Budget.Effects, e.Budget.Effects)
	raised(&w, "cost", was.Budget.Cost, e.Budget.Cost)
	if before, now := was.Budget.Time, e.Budget.Time; before > 0 {
		w.note(now == 0, LargerBudget, "A run's time is no longer limited, where the limit was %v.", before)
		w.note(now > before, LargerBudget, "The limit on a run's time goes up from %v to %v.", before, now)
	}
	return w
}

func (e Effects) forbids(ban action.Ban) bool {
	return slices.ContainsFunc(e.Forbid, func(b action.Ban) bool { return b.Covers(ban) })
}

// frees reports whether something that needed an approval may now be allowed without one of some kinds. A file
// needs no allow, so for one it is enough that the approval has gone.
func (e Effects) frees(old action.Permit, kinds ...action.Approval) bool {
	guards := func(p action.Permit) bool { return slices.Contains(kinds, p.Approval) }
	if e.forbids(action.Ban{Operation: old.Operation, Target: old.Target}) ||
		slices.ContainsFunc(e.Allow, func(p action.Permit) bool { return guards(p) && p.Covers(old) }) {
		return false
	}
	meets := func(operation string) bool {
		return strings.Contains(operation+old.Operation, glob.All) || strings.EqualFold(operation, old.Operation)
	}
	return meets(action.Edit) || meets(action.Delete) ||
		slices.ContainsFunc(e.Allow, func(p action.Permit) bool { return !guards(p) && meets(p.Operation) })
}

func raised[T int | float64](w *weakenings, what string, was, is *T) {
	switch {
	case was == nil:
	case is == nil:
		w.note(true, LargerBudget, "A run's %s is no longer limited, where the limit was %v.", what, *was)
	default:
		w.note(*is > *was, LargerBudget, "The limit on a run's %s goes up from %v to %v.", what, *was, *is)
	}
}
