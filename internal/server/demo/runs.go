package demo

import (
	"encoding/json"
	"fmt"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// assistant is the released software at work, asking before it acts.
type assistant struct {
	*play
	caller  service.Caller
	release string
}

// atWork leaves a run that is complete, one that awaits Rosa, and one with an effect in doubt and another held.
func atWork(p *play) {
	a := assistant{play: p, release: p.live}
	a.caller = p.token(api.NewToken{Name: "Rosa's assistant", Roles: []access.Role{access.Implementer}, Owner: rosa.Email})

	done := a.start("Fetch last Monday's reports")
	a.carryOut(a.ask(done, read(1), record.EffectAllowed), record.SeenConfirmed, "")
	a.ask(done, api.EffectSpec{Operation: "portal.write", Target: "https://portal.example.com/reports/8812/seen"}, record.EffectDenied)
	child := do(p, p.runs.Start, a.caller, api.NewRun{InProject: p.project, Parent: done.ID, Purpose: "Read the second page"})
	a.carryOut(a.ask(child, read(2), record.EffectAllowed), record.SeenConfirmed, "")
	a.finish(child)
	a.finish(done)

	sending := a.start("Send the insurer the reports that it asked for")
	held := a.ask(sending, mail("claims", "Lift reports for March"), record.EffectHeld)
	p.approve(vera, do(p, p.transitions.Transition, as(vera), api.ReadTransition{ByID: p.id(held.Transition)}), "The insurer asked for these.")
	a.ask(sending, mail("audit", "Lift reports for April"), record.EffectHeld)
	a.carryOut(do(p, p.runs.Effect, a.caller, p.id(held.ID)), record.SeenUncertain, "The mail server hung up before it answered.")

	waiting := a.start("Fetch this Monday's reports")
	a.carryOut(a.ask(waiting, read(1), record.EffectAllowed), record.SeenFailed, "The portal says that the session has expired.")
	do(p, p.runs.Await, a.caller, api.AwaitPerson{ByID: p.id(waiting.ID), Comment: "Please sign in to the portal again, and tell me when you have."})
}

func read(page int) api.EffectSpec {
	return api.EffectSpec{Operation: "portal.read", Target: fmt.Sprint("https://portal.example.com/reports?page=", page)}
}

func mail(to, subject string) api.EffectSpec {
	return api.EffectSpec{Operation: "mail.send", Target: to + "@insurer.example.com", Parameters: json.RawMessage(`{"attachments": 3, "subject": "` + subject + `"}`)}
}

func (a assistant) start(purpose string) api.Run {
	return do(a.play, a.runs.Start, a.caller, api.NewRun{InProject: a.project, Release: a.release, Purpose: purpose})
}

func (a assistant) ask(run api.Run, spec api.EffectSpec, want record.EffectStatus) api.Effect {
	effect := do(a.play, a.runs.Request, a.caller, api.NewEffect{ByID: a.id(run.ID), EffectSpec: spec})
	if a.err == nil && effect.Status != want {
		a.err = fmt.Errorf("%s on %s is %s, where the story has it %s", spec.Operation, spec.Target, effect.Status, want)
	}
	return effect
}

func (a assistant) carryOut(effect api.Effect, outcome record.Observed, comment string) {
	do(a.play, a.runs.Dispatch, a.caller, api.NewDispatch{ByID: a.id(effect.ID), EffectSpec: effect.EffectSpec, Nonce: effect.Nonce})
	do(a.play, a.runs.Observe, a.caller, api.NewObservation{ByID: a.id(effect.ID), Outcome: outcome, Comment: comment})
}

func (a assistant) finish(run api.Run) {
	for _, condition := range run.Conditions {
		do(a.play, a.runs.Confirm, a.ci, api.NewConfirmation{ByID: a.id(run.ID), Condition: condition.ID, Comment: "Compared with the portal's own list."})
	}
	do(a.play, a.runs.Complete, a.caller, api.Comment{ByID: a.id(run.ID)})
}
