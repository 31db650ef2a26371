package transitions

import (
	"context"
	"slices"

	"assent/internal/access"
	"assent/internal/contract"
	"assent/internal/digest"
	"assent/internal/record"
	"assent/internal/service"
)

// Hold puts a held effect before the reviewers, as the transition that it names. Its run must be
// loaded, and the lock exclusive.
func Hold(ctx context.Context, tx *service.Tx, e *record.Effect) error {
	runs := tx.Records.Work.Runs
	subject := record.EffectSubject{
		Effect: e.ID, Run: e.Run, Operation: e.Operation, Target: e.Target, Parameters: e.Parameters, PreState: e.PreState,
		Grounds: e.Reasons, Risk: string(riskOf(tx, runs[e.Run].Run)), Policy: e.Policy,
	}
	if e.Resolved != e.Target {
		subject.Resolved = e.Resolved
	}
	subject.Parties = append(subject.Parties, e.By)
	for _, id := range runs[e.Run].Line() {
		subject.Parties = append(subject.Parties, runs[id].By)
	}
	subject.Parties = slices.CompactFunc(subject.Parties, func(a, b access.Actor) bool { return a.ID == b.ID })
	t := &record.Transition{Type: record.ToEffect, Environment: e.Environment, Subject: digest.Of(subject), Effect: subject, Rights: e.Rights}
	t.ID = e.Transition
	if err := tx.Append(ctx, t); err != nil {
		return err
	}
	_, err := decide(ctx, tx, StateOf(&record.Hold{Transition: t}))
	return err
}

// riskOf returns the highest risk of the versions that a run keeps.
func riskOf(tx *service.Tx, run *record.Run) contract.Risk {
	risks := service.Map(run.Claims, func(c record.Claim) contract.Risk { return tx.Contract(c.Contract).Definition(c.Version).Risk })
	for _, risk := range []contract.Risk{contract.High, contract.Standard} {
		if slices.Contains(risks, risk) {
			return risk
		}
	}
	return contract.Low
}

// ReadEffects is Read for an answer that depends only on where effects stand.
func ReadEffects[T any](ctx context.Context, s *service.Service, caller service.Caller, project string, op func(*service.Tx) (T, error)) (T, error) {
	return readIf(ctx, s, caller, project, func(ctx context.Context, tx *service.Tx) error {
		held, err := HeldEffects(ctx, tx)
		if err == nil && slices.ContainsFunc(held, func(s State) bool { return s.OutOfDate(tx) }) {
			return errUnsettled
		}
		return err
	}, op)
}
