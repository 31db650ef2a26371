package runs

import (
	"fmt"
	"slices"

	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

// condition is one of a run's conditions, with the contract that lists it.
type condition struct {
	contract.Condition
	key string
}

func conditionsOf(tx *service.Tx, run *record.RunRecords) (all []condition) {
	for _, claim := range tx.Kept(run.Run) {
		for _, c := range tx.Contract(claim.Contract).Definition(claim.Version).Effects.Verify {
			// Two versions of one contract can be kept, and one confirmation serves both.
			if !slices.ContainsFunc(all, func(other condition) bool { return other.key == claim.Contract && other.ID == c.ID }) {
				all = append(all, condition{c, claim.Contract})
			}
		}
	}
	return all
}

// unmetOf says what keeps a run from completing, with ids in brackets for the agent, which pages leave out. The run must come from openRun.
func unmetOf(tx *service.Tx, run *record.RunRecords) []string {
	unmet := unsettled(tx, run)
	if last := facts.LastStep(run); last != nil && last.Status == record.RunAwaiting {
		unmet = append(unmet, fmt.Sprintf("It awaits %s.", last.Person))
	}
	for _, other := range tx.Subtree(run)[1:] {
		if !tx.RunStatus(other, tx.Now).Ended() {
			unmet = append(unmet, fmt.Sprintf("A run that it started (%s) has not ended.", other.ID))
		}
	}
	for _, c := range conditionsOf(tx, run) {
		if tx.Confirmed(run, c.key, c.ID) == nil {
			unmet = append(unmet, fmt.Sprintf("A verifier or reviewer must confirm “%s”.", c.Statement))
		}
	}
	return unmet
}

// unsettled names what a run and its descendants did that is not accounted for.
func unsettled(tx *service.Tx, run *record.RunRecords) []string {
	open := unobserved(tx, run)
	related := append(run.Line(), service.Map(tx.Subtree(run), func(r *record.RunRecords) string { return r.ID })...)
	if step := tx.Quarantine(related...); step != nil {
		open = append(open, fmt.Sprintf("A reviewer must close the residual (%s) that a quarantine left.", step.Residual))
	}
	return open
}

func unobserved(tx *service.Tx, run *record.RunRecords) (open []string) {
	for _, e := range tx.Under(run) {
		if status := tx.EffectStatus(e, tx.Now); status == record.EffectDispatched {
			open = append(open, fmt.Sprintf("%s (%s) was dispatched, and is not yet observed.", name(e.Effect), e.ID))
		} else if status == record.EffectInDoubt {
			open = append(open, fmt.Sprintf("%s (%s) is in doubt until a verifier or reviewer reconciles it.", name(e.Effect), e.ID))
		}
	}
	return open
}

func name(e *record.Effect) string { return fmt.Sprintf("“%s” on %.200s", e.Operation, e.Target) }
