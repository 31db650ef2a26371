package runs

import (
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service"
)

var stepTitles = map[record.RunStatus]string{
	record.RunExecuting:   "Got the response that it awaited",
	record.RunAwaiting:    "Began to wait for ",
	record.RunComplete:    "Completed",
	record.RunPartial:     "Ended with some of its work missing",
	record.RunFailed:      "Failed",
	record.RunCancelled:   "Cancelled",
	record.RunQuarantined: "Quarantined",
}

var verdictTitles = map[record.EffectStatus]string{record.EffectAllowed: "Allowed", record.EffectHeld: "Held for approval", record.EffectDenied: "Denied"}

// timeline tells what happened in a run, oldest first.
func timeline(tx *service.Tx, run *record.RunRecords, children []*record.RunRecords, effects []*record.EffectRecords) []api.RunEvent {
	events := []api.RunEvent{{Kind: api.RunStarted, Title: "Started in " + run.Environment, Note: *service.Note(run, run.Purpose)}}
	for _, child := range children {
		events = append(events, api.RunEvent{Kind: api.RunChildStarted, Title: "Started a child run", URL: tx.URL("runs", child.ID), Note: *service.Note(child, child.Purpose)})
	}
	for _, e := range effects {
		events = append(events, effectEvents(tx, e)...)
	}
	for _, c := range run.Confirmations {
		events = append(events, api.RunEvent{Kind: api.RunVerified, Title: "Confirmed the condition " + c.Condition, Note: *service.Note(c, c.Comment)})
	}
	for _, step := range run.Steps {
		event := api.RunEvent{Kind: api.RunMoved, RunStatus: step.Status, Title: stepTitles[step.Status] + step.Person, Note: *service.Note(step, step.Comment)}
		if step.Residual != "" {
			event.URL = tx.URL("residuals", step.Residual)
		}
		events = append(events, event)
		if closed := tx.Records.Work.Resolutions[step.Residual]; closed != nil {
			events = append(events, api.RunEvent{
				Kind: api.RunMoved, RunStatus: record.RunExecuting, Title: "A reviewer ended the quarantine", URL: event.URL, Note: *service.Note(closed, closed.Comment),
			})
		}
	}
	slices.SortStableFunc(events, func(a, b api.RunEvent) int { return a.At.Compare(b.At) })
	return events
}

func effectEvents(tx *service.Tx, e *record.EffectRecords) (events []api.RunEvent) {
	add := func(kind api.RunEventKind, what string, note *api.Note) {
		events = append(events, api.RunEvent{Kind: kind, Title: fmt.Sprintf("%s: %s", what, name(e.Effect)), Effect: e.ID, URL: tx.URL("effects", e.ID), Note: *note})
	}
	why := ""
	if len(e.Reasons) > 0 {
		why = worded(tx, e.Reasons[:1])[0].Message
	}
	add(api.EffectRequested, verdictTitles[e.Verdict], service.Note(e, why))
	switch decision := tx.Records.Work.Decisions[e.Transition]; {
	case decision == nil:
	case decision.Status == record.Admitted:
		add(api.EffectReviewed, "Approved", service.Note(decision, ""))
	case decision.Status == record.Rejected:
		add(api.EffectReviewed, "Rejected", service.Note(decision, ""))
	}
	if ended := endOf(tx, e); ended != nil {
		add(api.EffectLapsed, "Ended unused", ended)
	}
	if e.Dispatch != nil {
		add(api.EffectSent, "Dispatched", service.Note(e.Dispatch, ""))
	}
	for _, o := range e.Observations {
		if o.Reconciles {
			add(api.EffectReconciled, "Reconciled as "+string(o.Outcome), service.Note(o, o.Comment))
		} else {
			add(api.EffectObserved, "Observed as "+string(o.Outcome), service.Note(o, o.Comment))
		}
	}
	return events
}
