package runs

import (
	"fmt"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

// Those of the first roles have runs, and those of the second vouch for the runs of others.
var (
	actingRoles   = []access.Role{access.Implementer, access.Deployer}
	vouchingRoles = []access.Role{access.Verifier, access.Reviewer}
)

// mustOwn returns the rights by which the caller acts in their own run, or the refusal.
func mustOwn(tx *service.Tx, run *record.RunRecords, act string) (access.Rights, error) {
	rights, err := tx.RequireIn(run.Environment, "act in a run", actingRoles...)
	if err == nil && run.By.ID != tx.Member.ID {
		return nil, problem.New(problem.Forbidden, "This run belongs to %s, and nobody else may %s.", run.By.Name, act)
	}
	return rights, err
}

// mayAct refuses all but the owner of a run that is free to act.
func mayAct(tx *service.Tx, run *record.RunRecords, act string) error {
	if _, err := mustOwn(tx, run, act); err != nil {
		return err
	}
	if status := tx.RunStatus(run, tx.Now); status != record.RunExecuting && status != record.RunReconciling {
		return problem.New(problem.Conflict, "This run is %s, so you cannot %s.", inWords(status), act)
	}
	return nil
}

func inWords(status record.RunStatus) string {
	switch status {
	case record.RunAwaiting:
		return "waiting for a person's response"
	case record.RunQuarantined:
		return "quarantined until a reviewer closes its residual"
	case record.RunFailed, record.RunPartial:
		return fmt.Sprintf("over (%s)", status)
	default:
		return string(status)
	}
}

func unended(tx *service.Tx, run *record.RunRecords) error {
	if status := tx.RunStatus(run, tx.Now); status.Ended() {
		return problem.New(problem.Conflict, "This run is %s, so this changes nothing.", inWords(status))
	}
	return nil
}

// mayFinish refuses an owner's own end to a run while anything that it did is unaccounted for.
func mayFinish(tx *service.Tx, run *record.RunRecords, status record.RunStatus) error {
	_, err := mustOwn(tx, run, "finish it")
	if err := validate.First(err, unended(tx, run)); err != nil {
		return err
	}
	open := unsettled(tx, run)
	if status == record.RunComplete {
		open = unmetOf(tx, run)
	}
	if len(open) > 0 {
		const most = 5
		return problem.New(problem.Conflict, "This run cannot end so yet. %s", strings.Join(open[:min(len(open), most)], " "))
	}
	return nil
}

func mayCancel(tx *service.Tx, run *record.RunRecords) error {
	if run.By.ID != tx.Member.ID && !tx.Is(run.By.Owner) {
		if _, err := tx.RequireIn(run.Environment, "cancel another's run", access.Requester, access.Reviewer, access.Admin); err != nil {
			return err
		}
	}
	return unended(tx, run)
}

// mayRespond returns nil if the run awaits the caller, or the refusal.
func mayRespond(tx *service.Tx, run *record.RunRecords) error {
	if tx.Member.Kind != access.Person {
		return problem.New(problem.Forbidden, "Only the person whom a run awaits may respond.")
	}
	last := facts.LastStep(run)
	switch err := unended(tx, run); {
	case err != nil:
		return err
	case last == nil || last.Status != record.RunAwaiting:
		return problem.New(problem.Conflict, "This run is not waiting for anyone.")
	case !tx.Is(last.Person):
		return problem.New(problem.Forbidden, "This run awaits %s, and nobody else may respond.", last.Person)
	}
	return nil
}

// vouch returns the rights by which the caller vouches for what another did, or the refusal.
func vouch(tx *service.Tx, doer access.Actor, environment, act string) (access.Rights, error) {
	rights, err := tx.RequireIn(environment, act, vouchingRoles...)
	if err == nil && !tx.Independent(doer, environment) {
		return nil, problem.New(problem.Forbidden, "To %s, you must be neither %s, nor share an owner with them, nor be their owner.", act, doer.Name)
	}
	return rights, err
}

// mayConfirm returns nil if the caller may confirm a run's conditions now, or the refusal.
func mayConfirm(tx *service.Tx, run *record.RunRecords) error {
	_, err := vouch(tx, run.By, run.Environment, "confirm a run's condition")
	if err := validate.First(err, unended(tx, run)); err != nil {
		return err
	}
	if open := unobserved(tx, run); len(open) > 0 {
		return problem.New(problem.Conflict, "Nothing can be confirmed while an outcome is unknown. %s", open[0])
	}
	return nil
}

// mayObserve returns the rights by which the caller may say how an effect turned out, or the refusal.
func mayObserve(tx *service.Tx, e *record.EffectRecords) (rights access.Rights, err error) {
	status := tx.EffectStatus(e, tx.Now)
	switch {
	case status == record.EffectInDoubt && e.By.ID == tx.Member.ID:
		err = problem.New(problem.Forbidden, "This effect is in doubt, and you asked for it, so a verifier or reviewer must reconcile it: %s", tx.URL("effects", e.ID))
	case e.By.ID == tx.Member.ID:
		rights, err = tx.RequireIn(e.Environment, "observe an effect", actingRoles...)
	default:
		rights, err = vouch(tx, e.By, e.Environment, "observe or reconcile another's effect")
	}
	switch {
	case err != nil:
		return nil, err
	case e.Dispatch == nil:
		return nil, problem.New(problem.Conflict, "This effect was never dispatched (it is %s), so there is nothing to observe.", status)
	case status != record.EffectDispatched && status != record.EffectInDoubt:
		return nil, problem.New(problem.Conflict, "This effect was already observed as %s.", status)
	}
	return rights, nil
}

// mayReconcile returns nil if an effect is in doubt and the caller may end that, or the refusal.
func mayReconcile(tx *service.Tx, e *record.EffectRecords) error {
	if tx.EffectStatus(e, tx.Now) != record.EffectInDoubt {
		return problem.New(problem.Conflict, "This effect is not in doubt.")
	}
	_, err := mayObserve(tx, e)
	return err
}

// Reconciles reports whether the caller is one of those who may end a doubt about an effect.
func Reconciles(tx *service.Tx, e *record.Effect) bool {
	_, err := vouch(tx, e.By, e.Environment, "reconcile an effect")
	return err == nil && e.By.ID != tx.Member.ID
}
