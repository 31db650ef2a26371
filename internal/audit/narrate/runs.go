package narrate

import (
	"fmt"

	"assent/internal/model/action"
	"assent/internal/model/record"
)

var (
	verdicts = map[record.EffectStatus]string{record.EffectAllowed: "allowed", record.EffectHeld: "held for approval", record.EffectDenied: "denied"}
	observed = map[record.Observed]string{record.SeenConfirmed: "succeeded", record.SeenFailed: "failed", record.SeenUncertain: "may or may not have happened"}
	// steps holds what a step to each state does to its run.
	steps = map[record.RunStatus]string{
		record.RunExecuting: "resumed %s", record.RunAwaiting: "paused %s", record.RunComplete: "completed %s", record.RunPartial: "ended %s as partly done",
		record.RunFailed: "ended %s as failed", record.RunCancelled: "cancelled %s", record.RunQuarantined: "quarantined %s", record.RunReconciling: "put %s in doubt",
	}
)

func (t *teller) ofRuns(rec record.Record) phrase {
	switch r := rec.(type) {
	case *record.Run:
		var requests []string
		for _, claim := range r.Claims {
			requests = append(requests, t.contract(claim.Contract).name)
		}
		return at("runs", r.ID).phrase("started a run in %s%s", r.Environment, among(" under ", requests)).saying(r.Purpose)
	case *record.Step:
		d := at("runs", r.Run).phrase(steps[r.Status], t.run(r.Run))
		d.words += when(r.Person != "", " to wait for "+short(r.Person))
		return d.saying(r.Comment)
	case *record.Confirmation:
		return at("runs", r.Run).phrase("confirmed the condition %s of %s for %s", r.Condition, t.contract(r.Contract), t.run(r.Run)).saying(r.Comment)
	case *record.Effect:
		d := at("effects", r.ID).phrase("asked for %s%s, which was %s",
			actionName(r.Operation, r.Target, r.Environment), when(r.Undoes != "", " to undo an earlier one"), verdicts[r.Verdict])
		d.words += when(r.Verdict == record.EffectDenied, because(r.Reasons))
		return d
	case *record.Lapse:
		return at("effects", r.Effect).phrase("ended %s before it was carried out", t.effect(r.Effect)).saying(r.Comment)
	case *record.Dispatch:
		return at("effects", r.Effect).phrase("began %s", t.effect(r.Effect))
	case *record.Observation:
		return at("effects", r.Effect).phrase("reported that %s %s", t.effect(r.Effect), observed[r.Outcome]).saying(r.Comment)
	default:
		return phrase{}
	}
}

func (t *teller) run(id string) string {
	run := find[record.Run](t, id)
	if run.Purpose != "" {
		return "the run " + quote(run.Purpose)
	}
	return fmt.Sprintf("%s's run in %s", short(run.By.Name), run.Environment)
}

func (t *teller) effect(id string) string {
	effect := find[record.Effect](t, id)
	return actionName(effect.Operation, effect.Target, effect.Environment)
}

func actionName(operation, target, environment string) string {
	if operation == action.Shell {
		return fmt.Sprintf("the command “%s” in %s", exact(target), environment)
	}
	return fmt.Sprintf("the action %s on “%s” in %s", exact(operation), exact(target), environment)
}
