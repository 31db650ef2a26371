package runs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// change is a write on one run, whose reply is the run.
func (o Ops) change(ctx context.Context, caller service.Caller, in api.ByID, op func(*service.Tx, *record.RunRecords) error) (api.Run, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Run, error) {
		run, err := openRun(ctx, tx, in.ID)
		if err == nil {
			err = op(tx, run)
		}
		if err != nil {
			return api.Run{}, err
		}
		return runView(ctx, tx, run)
	})
}

func step(run *record.RunRecords, status record.RunStatus, comment string) *record.Step {
	return &record.Step{Run: run.ID, Root: run.Root, Status: status, Comment: strings.TrimSpace(comment)}
}

// Await has a run wait for a named person, and do nothing until they respond.
func (o Ops) Await(ctx context.Context, caller service.Caller, in api.AwaitPerson) (api.Run, error) {
	return o.change(ctx, caller, in.ByID, func(tx *service.Tx, run *record.RunRecords) error {
		wait := step(run, record.RunAwaiting, in.Comment)
		wait.Person = access.FoldEmail(cmp.Or(in.Person, run.By.Owner, run.By.Email))
		if err := validate.First(mayAct(tx, run, "have it wait"), validate.Email("person", wait.Person), validate.Text("comment", in.Comment)); err != nil {
			return err
		}
		return tx.Append(ctx, wait)
	})
}

// Respond gives a run the response that it awaits.
func (o Ops) Respond(ctx context.Context, caller service.Caller, in api.Comment) (api.Run, error) {
	return o.change(ctx, caller, in.ByID, func(tx *service.Tx, run *record.RunRecords) error {
		if err := mayRespond(tx, run); err != nil {
			return err
		}
		return tx.Append(ctx, step(run, record.RunExecuting, in.Comment))
	})
}

// Complete ends a run as done.
func (o Ops) Complete(ctx context.Context, caller service.Caller, in api.Comment) (api.Run, error) {
	return o.change(ctx, caller, in.ByID, func(tx *service.Tx, run *record.RunRecords) error {
		if err := mayFinish(tx, run, record.RunComplete); err != nil {
			return err
		}
		return end(ctx, tx, run, step(run, record.RunComplete, in.Comment))
	})
}

// Partial ends a run that did only some of its work, with what is missing and why.
func (o Ops) Partial(ctx context.Context, caller service.Caller, in api.EndPartial) (api.Run, error) {
	return o.change(ctx, caller, in.ByID, func(tx *service.Tx, run *record.RunRecords) error {
		last := step(run, record.RunPartial, in.Comment)
		for line := range strings.Lines(strings.Join(in.Missing, "\n")) { // a form gives them as one text
			line = strings.TrimSpace(line)
			if line != "" {
				last.Missing = append(last.Missing, line)
			}
		}
		if err := validate.First(mayFinish(tx, run, record.RunPartial), validate.Text("missing", strings.Join(last.Missing, "")),
			validate.Each("missing", last.Missing, validate.Line), validate.Text("comment", in.Comment)); err != nil {
			return err
		}
		return end(ctx, tx, run, last)
	})
}

// Fail ends a run as failed, and says why.
func (o Ops) Fail(ctx context.Context, caller service.Caller, in api.Comment) (api.Run, error) {
	return o.change(ctx, caller, in.ByID, func(tx *service.Tx, run *record.RunRecords) error {
		if err := validate.First(mayFinish(tx, run, record.RunFailed), validate.Text("comment", in.Comment)); err != nil {
			return err
		}
		return end(ctx, tx, run, step(run, record.RunFailed, in.Comment))
	})
}

// Cancel stops a run, whatever its state. Its doubts and residuals stay open.
func (o Ops) Cancel(ctx context.Context, caller service.Caller, in api.Comment) (api.Run, error) {
	return o.change(ctx, caller, in.ByID, func(tx *service.Tx, run *record.RunRecords) error {
		if err := mayCancel(tx, run); err != nil {
			return err
		}
		return end(ctx, tx, run, step(run, record.RunCancelled, in.Comment))
	})
}

// end stores a run's last step, and stops its descendants and what any of them has in review or approved.
func end(ctx context.Context, tx *service.Tx, run *record.RunRecords, last *record.Step) error {
	var follows []record.Record
	for _, child := range tx.Subtree(run)[1:] {
		if !tx.RunStatus(child, tx.Now).Ended() {
			follows = append(follows, step(child, record.RunCancelled, "The run that started it has ended."))
		}
	}
	for _, e := range tx.Under(run) {
		if e.Transition != "" {
			follows = append(follows, tx.EndEffect(e, "Its run has ended.")...)
		}
	}
	if err := tx.Append(ctx, last); err != nil {
		return err
	}
	return tx.AppendAs(ctx, access.Assent(), follows...)
}

// endIfSingle ends a loaded run of one action as that action turned out, once nothing stands in the way. The command
// that started it is no longer there to do so.
func endIfSingle(ctx context.Context, tx *service.Tx, id string) error {
	if run := tx.Records.Work.Runs[id]; !run.Single || tx.RunStatus(run, tx.Now).Ended() {
		return nil
	}
	run, err := openRun(ctx, tx, id)
	if err != nil {
		return err
	}
	sent := tx.Records.Work.EffectsWhere(func(e *record.EffectRecords) bool { return e.Run == id && e.Dispatch != nil })
	if len(sent) == 0 {
		return nil
	}
	switch status := tx.EffectStatus(sent[0], tx.Now); {
	case status == record.EffectConfirmed && len(unmetOf(tx, run)) == 0:
		return end(ctx, tx, run, step(run, record.RunComplete, "Its action was confirmed."))
	case status == record.EffectFailed && len(unsettled(tx, run)) == 0:
		return end(ctx, tx, run, step(run, record.RunFailed, "Its action failed."))
	}
	return nil
}

// Confirm records a verifier's word that one of a run's conditions holds.
func (o Ops) Confirm(ctx context.Context, caller service.Caller, in api.NewConfirmation) (api.Run, error) {
	return o.change(ctx, caller, in.ByID, func(tx *service.Tx, run *record.RunRecords) error {
		if err := validate.First(mayConfirm(tx, run), validate.Text("condition", in.Condition)); err != nil {
			return err
		}
		all := conditionsOf(tx, run)
		found := slices.DeleteFunc(slices.Clone(all), func(c condition) bool { return c.ID != in.Condition || cmp.Or(in.Contract, c.key) != c.key })
		switch {
		case len(found) == 0:
			known := strings.Join(service.Map(all, func(c condition) string { return c.ID + " of " + c.key }), ", ")
			return problem.Field("condition", "this run has no condition %.120q; it has %s", in.Condition, cmp.Or(known, "none"))
		case len(found) > 1:
			return problem.Field("contract", "more than one of the run's contracts has this condition, so say which")
		case tx.Confirmed(run, found[0].key, found[0].ID) != nil:
			return nil
		}
		err := tx.Make(ctx, &record.Confirmation{
			Run: run.ID, Root: run.Root, Contract: found[0].key, Condition: found[0].ID,
			Comment: strings.TrimSpace(in.Comment), Rights: tx.Member.Rights.In(run.Environment, vouchingRoles...),
		})
		if err != nil {
			return err
		}
		return endIfSingle(ctx, tx, run.ID)
	})
}
