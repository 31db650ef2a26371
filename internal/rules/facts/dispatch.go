package facts

import (
	"slices"
	"time"

	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/effect"
	"assent/internal/rules/gate"
	"assent/internal/rules/ruletoggle"
)

// PolicyChanged reports whether the project's policy has had a new version since an effect was
// allowed, or since its approval.
func (p *Project) PolicyChanged(e *record.EffectRecords) bool {
	since := e.Entry
	if decision := p.Records.Work.Decisions[e.Transition]; decision != nil {
		since = decision.Entry
	}
	return p.Records.Policy.Entry > since
}

// nonceLapse says why an effect's nonce is no longer good, or nothing if it is.
func (p *Project) nonceLapse(e *record.EffectRecords, now time.Time) string {
	switch {
	case !now.Before(p.NonceExpiry(e)) && ruletoggle.On("dispatch/nonce_age"):
		return "Its nonce ran out before it was used."
	case p.PolicyChanged(e) && ruletoggle.On("dispatch/policy"):
		return "The policy changed before it was used."
	default:
		return ""
	}
}

// Bar returns what ends an allowed effect in place of its dispatch, or nil if its authority still
// stands. The hold is that of its transition, if it has one.
func (p *Project) Bar(e *record.EffectRecords, hold *record.Hold, rules effect.Rules, now time.Time) *record.Lapse {
	lapse := func(why string, reasons ...reason.Reason) *record.Lapse {
		return &record.Lapse{Effect: e.ID, Root: e.Root, Comment: why, Reasons: reasons}
	}
	if why := p.nonceLapse(e, now); why != "" {
		return lapse(why)
	}
	verdict := effect.Decide(p.EffectFacts(e.Effect, rules, now).Under(rules), now)
	if verdict.Outcome == effect.Denied && ruletoggle.On("dispatch/denied") {
		return lapse("It would now be denied. "+verdict.Reasons[0].Message+" "+verdict.Reasons[0].Remedy, verdict.Reasons...)
	}
	var approved []reason.Reason
	if e.Verdict != record.EffectAllowed {
		if hold == nil || hold.Status() != record.Admitted {
			return lapse("It was never approved.")
		}
		if again := gate.EvaluateEffect(p.BuildHold(hold), now); again.Outcome != record.Admitted && ruletoggle.On("dispatch/approval") {
			return lapse("Its approval no longer stands. "+again.Reasons[0].Message, again.Reasons...)
		}
		approved = hold.Transition.Effect.Grounds
	}
	for _, r := range verdict.Reasons {
		unapproved := !slices.ContainsFunc(approved, func(seen reason.Reason) bool { return seen.ID == r.ID })
		if verdict.Outcome == effect.Held && unapproved && ruletoggle.On("dispatch/new_hold") {
			return lapse("It would now be held, for a reason that nobody has approved. "+r.Message, verdict.Reasons...)
		}
	}
	return nil
}
