package runs

import (
	"context"
	"fmt"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Observe says how a dispatched effect turned out, or reconciles one in doubt.
func (o Ops) Observe(ctx context.Context, caller service.Caller, in api.NewObservation) (api.Effect, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Effect, error) {
		e, err := tx.OpenEffect(ctx, in.ID)
		if err == nil {
			err = Observe(ctx, tx, e, in)
		}
		if err == nil && e.By.ID != tx.Member.ID {
			err = endIfSingle(ctx, tx, e.Run)
		}
		if err != nil {
			return api.Effect{}, err
		}
		return effectView(tx, e), nil
	})
}

// Observe is Ops.Observe for a loaded effect, within a write that holds the exclusive lock. The run
// may have ended: what it dispatched must still be accounted for.
func Observe(ctx context.Context, tx *service.Tx, e *record.EffectRecords, in api.NewObservation) error {
	rights, err := mayObserve(tx, e)
	if err := validate.First(err, validate.OneOf("outcome", in.Outcome, record.SeenConfirmed, record.SeenFailed, record.SeenUncertain),
		validate.Optional("post_state", in.PostState, validate.Line)); err != nil {
		return err
	}
	inDoubt := tx.EffectStatus(e, tx.Now) == record.EffectInDoubt
	switch {
	case inDoubt && in.Outcome == record.SeenUncertain:
		return problem.New(problem.Conflict, "This effect is already in doubt. To reconcile it, say that it is confirmed or that it failed.")
	case e.Undoes != "" && in.Outcome == record.SeenConfirmed && in.PostState == "":
		return problem.Field("post_state", "this is required, to tell whether the compensation restored the state")
	}
	err = tx.Make(ctx, &record.Observation{
		Effect: e.ID, Root: e.Root, Outcome: in.Outcome, PostState: in.PostState, Comment: strings.TrimSpace(in.Comment), Reconciles: inDoubt, Rights: rights,
	})
	if err != nil || e.Undoes == "" || in.Outcome == record.SeenUncertain {
		return err
	}
	if err := tx.LoadStatuses(ctx, nil, []string{e.Undoes}); err != nil {
		return err
	}
	if original := tx.Records.Work.Effects[e.Undoes]; in.PostState != original.PreState {
		return quarantine(ctx, tx, e, original, in.PostState)
	}
	return nil
}

// undoable refuses a compensation whose success could not be told.
func undoable(ctx context.Context, tx *service.Tx, run *record.RunRecords, id string) error {
	if id == "" {
		return nil
	}
	if err := tx.LoadRuns(ctx, nil, []string{id}); err != nil {
		return err
	}
	original := tx.Records.Work.Effects[id]
	switch {
	case original == nil || original.Environment != run.Environment:
		return problem.Field("undoes", "there is no effect %.120q in %s", id, run.Environment)
	case original.PreState == "":
		return problem.Field("undoes", "that effect named no pre_state, so nothing could show that it was undone")
	}
	if status := tx.EffectStatus(original, tx.Now); status != record.EffectConfirmed && status != record.EffectFailed {
		return problem.New(problem.Conflict, "Only an effect that was observed as confirmed or failed can be undone. That one is %s.", strings.ReplaceAll(string(status), "_", " "))
	}
	return nil
}

// quarantine stops the run of a compensation that did not restore the state, and leaves a residual.
func quarantine(ctx context.Context, tx *service.Tx, undo, original *record.EffectRecords, state string) error {
	left := "is not known"
	if state != "" {
		left = "is “" + state + "”"
	}
	message := fmt.Sprintf("After undoing %s, the state %s. Before, it was “%s”.", name(original.Effect), left, original.PreState)
	residual := &record.Residual{
		Environment: undo.Environment, Run: undo.Run, Effect: undo.ID, Owner: undo.By, Rights: undo.Rights, Comment: message,
		Reasons: []reason.Reason{{
			ID: undo.ID, Code: reason.StateNotRestored, Message: message, ClearedBy: access.Reviewer,
			Remedy: "A reviewer sees to the difference and closes the residual, which ends the quarantine.",
		}},
	}
	stop := step(tx.Records.Work.Runs[undo.Run], record.RunQuarantined, message)
	residual.ID = tx.NewID(residual)
	stop.Residual = residual.ID
	return tx.AppendAs(ctx, access.Assent(), residual, stop)
}
