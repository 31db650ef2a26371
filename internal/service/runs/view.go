package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
	"assent/internal/service/transitions"
)

const mostShown = 100

func runSummary(tx *service.Tx, run *record.RunRecords) api.RunSummary {
	view := api.RunSummary{
		ID: run.ID, Status: tx.RunStatus(run, tx.Now), Environment: run.Environment, Release: run.Release, Contracts: run.Claims,
		Parent: run.Parent(), Session: run.Session, Purpose: run.Purpose, URL: tx.URL("runs", run.ID), Act: service.Act(run),
	}
	switch last := facts.LastStep(run); {
	case last == nil:
	case last.Status == record.RunAwaiting:
		view.Awaiting = &api.Awaited{Person: last.Person, Note: *service.Note(last, last.Comment)}
	case last.Status.Ended():
		view.Ended, view.Missing = service.Note(last, last.Comment), last.Missing
	}
	if step := tx.Quarantine(run.Line()...); step != nil {
		view.Residual = step.Residual
	}
	return view
}

func runView(ctx context.Context, tx *service.Tx, run *record.RunRecords) (api.Run, error) {
	count, err := tx.Q.CountEffects(ctx, run.ID)
	if err != nil {
		return api.Run{}, err
	}
	work, effects := tx.Records.Work, shownEffects(tx, run)
	children := work.RunsWhere(func(r *record.RunRecords) bool { return r.Parent() == run.ID })
	summaries, err := runSummaries(ctx, tx, append([]*record.RunRecords{run}, children...))
	if err != nil {
		return api.Run{}, err
	}
	view := api.Run{
		RunSummary: summaries[0], Budget: budgetOf(tx, run), Unmet: []string{}, EffectCount: int(count),
		Children: summaries[1:],
		Effects:  service.Map(effects, func(e *record.EffectRecords) api.Effect { return effectView(tx, e) }),
		Timeline: timeline(tx, run, children, effects),

		CanRequest: service.Permit(mayAct(tx, run, "ask for effects")), CanAwait: service.Permit(mayAct(tx, run, "have it wait")),
		CanRespond: service.Permit(mayRespond(tx, run)), CanCancel: service.Permit(mayCancel(tx, run)),
		CanComplete: service.Permit(mayFinish(tx, run, record.RunComplete)), CanPartial: service.Permit(mayFinish(tx, run, record.RunPartial)),
		CanFail: service.Permit(mayFinish(tx, run, record.RunFailed)),
	}
	if !view.Status.Ended() {
		view.Unmet = append(view.Unmet, unmetOf(tx, run)...)
	}
	for _, id := range run.Line() {
		if allow := work.Runs[id].Allow; len(allow) > 0 {
			view.Limits = append(view.Limits, allow)
		}
	}
	for _, step := range run.Steps {
		if step.Status == record.RunExecuting {
			view.Response = service.Note(step, step.Comment)
		}
	}
	canConfirm := service.Permit(mayConfirm(tx, run))
	view.Conditions = service.Map(conditionsOf(tx, run), func(c condition) api.Condition {
		shown := api.Condition{Contract: c.key, ID: c.ID, Statement: c.Statement, CanConfirm: canConfirm}
		if confirmed := tx.Confirmed(run, c.key, c.ID); confirmed != nil {
			shown.Confirmed, shown.CanConfirm = service.Note(confirmed, confirmed.Comment), api.Permit{Why: "This is confirmed."}
		}
		return shown
	})
	return view, nil
}

// shownEffects returns a run's newest effects, and the older ones that are still open.
func shownEffects(tx *service.Tx, run *record.RunRecords) []*record.EffectRecords {
	all := tx.Records.Work.EffectsWhere(func(e *record.EffectRecords) bool { return e.Run == run.ID })
	cut := max(len(all)-mostShown, 0)
	open := slices.DeleteFunc(slices.Clone(all[:cut]), func(e *record.EffectRecords) bool {
		status := tx.EffectStatus(e, tx.Now)
		return status != record.EffectHeld && status != record.EffectDispatched && status != record.EffectInDoubt
	})
	return append(open, all[cut:]...)
}

func budgetOf(tx *service.Tx, run *record.RunRecords) api.Budget {
	drawn := tx.Drawn(run.Root)
	view := api.Budget{Effects: drawn.Effects, Cost: drawn.Cost}
	for _, claim := range tx.Kept(run.Run) {
		budget := tx.Contract(claim.Contract).Definition(claim.Version).Effects.Budget
		view.MostEffects, view.MostCost = least(view.MostEffects, budget.Effects), least(view.MostCost, budget.Cost)
		if until := tx.Records.Work.Runs[run.Root].At.Add(time.Duration(budget.Time)); budget.Time > 0 && (view.Until == nil || until.Before(*view.Until)) {
			view.Until = &until
		}
	}
	return view
}

// least returns the tighter of two limits, where nil is none.
func least[T int | float64](a, b *T) *T {
	if a == nil || b != nil && *b < *a {
		return b
	}
	return a
}

// effectView returns an effect as replies show it, without its nonce. Its run's contracts must be loaded.
func effectView(tx *service.Tx, e *record.EffectRecords) api.Effect {
	view := api.Effect{
		ID: e.ID, Status: tx.EffectStatus(e, tx.Now), Run: e.Run, Environment: e.Environment,
		EffectSpec: api.EffectSpec{Operation: e.Operation, Target: e.Target, Parameters: json.RawMessage(e.Parameters), PreState: e.PreState},
		Resolved:   e.Resolved, Cost: e.Cost, Reasons: e.Reasons, Transition: e.Transition, Undoes: e.Undoes,
		Ended: endOf(tx, e), CanReconcile: service.Permit(mayReconcile(tx, e)), URL: tx.URL("effects", e.ID), Act: service.Act(e),
		Observations: service.Map(e.Observations, func(o *record.Observation) api.Observation {
			return api.Observation{ID: o.ID, Outcome: o.Outcome, PostState: o.PostState, Reconciles: o.Reconciles, Note: *service.Note(o, o.Comment)}
		}),
	}
	_, refusal := mayObserve(tx, e)
	view.CanObserve = service.Permit(refusal)
	if view.Status == record.EffectInDoubt {
		view.CanObserve = api.Permit{Why: "This effect is in doubt, so it must be reconciled."}
	}
	if e.Transition != "" {
		view.TransitionURL = tx.URL("transitions", e.Transition)
	}
	if decision := tx.Records.Work.Decisions[e.Transition]; decision != nil && decision.Status == record.Rejected {
		view.Reasons = decision.Reasons
	}
	if e.Lapse != nil && len(e.Lapse.Reasons) > 0 {
		view.Reasons = e.Lapse.Reasons
	}
	view.Reasons = append([]reason.Reason{}, worded(tx, view.Reasons)...)
	if view.Status == record.EffectHeld {
		view.NoApprover = tx.NoApprover(tx.HoldOf(e.Effect))
		for i := range view.Reasons {
			view.Reasons[i].Remedy = cmp.Or(view.NoApprover, view.Reasons[i].Remedy)
		}
	}
	if view.Status == record.EffectAllowed {
		view.ExpiresAt = new(tx.NonceExpiry(e))
	}
	if e.Dispatch != nil {
		view.Dispatched, view.ObserveBy = new(service.Act(e.Dispatch)), &e.Dispatch.Due
	}
	return view
}

// worded gives a page's reader titles. A program keeps the keys and ids, which it needs in order to act.
func worded(tx *service.Tx, reasons []reason.Reason) []reason.Reason {
	if tx.ForPage() {
		return transitions.Titled(tx, reasons)
	}
	return reasons
}

// endOf says what ended an effect before it was dispatched, or returns nil.
func endOf(tx *service.Tx, e *record.EffectRecords) *api.Note {
	work := tx.Records.Work
	switch ending := work.Endings[e.Transition]; {
	case tx.EffectStatus(e, tx.Now) != record.EffectEnded:
		return nil
	case e.Lapse != nil:
		comment := e.Lapse.Comment
		for i, r := range worded(tx, e.Lapse.Reasons) {
			comment = strings.Replace(comment, e.Lapse.Reasons[i].Message, r.Message, 1)
		}
		return service.Note(e.Lapse, comment)
	case ending != nil:
		return service.Note(ending, ending.Comment)
	case tx.PolicyChanged(e) && tx.Records.Policy.At.Before(tx.NonceExpiry(e)):
		return service.Note(tx.Records.Policy, "The policy changed before its approval was used.")
	default:
		return &api.Note{Act: api.Act{By: service.Who(access.Assent()), At: tx.NonceExpiry(e)}, Comment: "Its approval ran out before it was used."}
	}
}
