package facts

import (
	"slices"
	"time"

	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/rules/effect"
)

// EffectStatus returns the state of an effect. One that needed no approval stays allowed after its
// nonce has run out, since most such are done without a dispatch.
func (p *Project) EffectStatus(e *record.EffectRecords, now time.Time) record.EffectStatus {
	work := p.Records.Work
	decision := work.Decisions[e.Transition]
	switch {
	case len(e.Observations) > 0:
		return afterObservation[e.Observations[len(e.Observations)-1].Outcome]
	case e.Dispatch != nil && now.Before(e.Dispatch.Due):
		return record.EffectDispatched
	case e.Dispatch != nil:
		return record.EffectInDoubt
	case e.Lapse != nil, work.Endings[e.Transition] != nil:
		return record.EffectEnded
	case decision == nil, decision.Status == record.Held:
		return e.Verdict
	case decision.Status == record.Rejected:
		return record.EffectDenied
	case p.nonceLapse(e, now) == "":
		return record.EffectAllowed
	default:
		return record.EffectEnded
	}
}

var afterObservation = map[record.Observed]record.EffectStatus{
	record.SeenConfirmed: record.EffectConfirmed, record.SeenFailed: record.EffectFailed, record.SeenUncertain: record.EffectInDoubt,
}

// NonceExpiry returns when an allowed or approved effect can no longer be dispatched.
func (p *Project) NonceExpiry(e *record.EffectRecords) time.Time {
	since := e.At
	if decision := p.Records.Work.Decisions[e.Transition]; decision != nil {
		since = decision.At
	}
	return since.Add(time.Duration(e.NonceSeconds * float64(time.Second)))
}

// Drawn returns what the family of a run has used of its budget.
func (p *Project) Drawn(root string) (drawn record.Drawn) {
	var last int64
	for _, e := range p.Records.Work.Effects {
		if e.Root == root && e.Entry > last {
			last, drawn = e.Entry, e.Drawn
		}
	}
	return drawn
}

// EffectFacts returns the facts on which an effect is decided: one that is being asked for, or a
// stored one again. The project must hold what service.Tx.LoadRuns loads. Any more records change nothing.
func (p *Project) EffectFacts(e *record.Effect, rules effect.Rules, now time.Time) *effect.Facts {
	work := p.Records.Work
	run, drawn := work.Runs[e.Run], p.Drawn(e.Root)
	if work.Effects[e.ID] != nil && e.Verdict != record.EffectDenied {
		drawn = record.Drawn{Effects: drawn.Effects - 1, Cost: drawn.Cost - e.Cost}
	}
	f := &effect.Facts{
		Action: e.Action(), Environment: p.Policy.Environment(run.Environment),
		ReleaseEnded: run.Release != "" && !work.Active(run.Environment, run.Release), Lapsed: !p.Lasts(e.Rights, now),
		Used: effect.Used{Since: work.Runs[e.Root].At, Effects: drawn.Effects, Cost: drawn.Cost},
	}
	if status := p.RunStatus(run, now); status != record.RunExecuting && status != record.RunReconciling {
		f.Stopped = string(status)
	}
	f.Own, f.Others = p.termsOf(run.Run)
	for _, id := range run.Line() {
		if allow := work.Runs[id].Allow; len(allow) > 0 {
			f.Limits = append(f.Limits, effect.Limit{Run: id, Allow: allow})
		}
	}
	if f.Environment != nil && len(f.Environment.EffectRules) > 0 {
		f.Earlier = p.earlier(e)
	}
	f.InDoubt, f.UnderWay = p.openAttempts(e, rules, now)
	return f
}

// earlier returns the other effects of a family that were not denied: its history, and those that came after that.
func (p *Project) earlier(e *record.Effect) []policy.Effect {
	work := p.Records.Work
	seen := make([]policy.Effect, 0, len(work.Histories[e.Root]))
	var last int64
	for _, other := range work.Histories[e.Root] {
		last = other.Entry
		if other.ID != e.ID {
			seen = append(seen, policy.Effect{Operation: other.Operation, Target: other.Resolved, Cost: other.Cost})
		}
	}
	for _, other := range work.EffectsWhere(func(o *record.EffectRecords) bool {
		return o.Root == e.Root && o.Entry > last && o.ID != e.ID && o.Verdict != record.EffectDenied
	}) {
		seen = append(seen, effect.Seen(other.Action()))
	}
	return seen
}

// openAttempts returns the dispatches of an effect's action, in any run, whose outcome is not known.
func (p *Project) openAttempts(e *record.Effect, rules effect.Rules, now time.Time) (inDoubt, underWay []string) {
	asked := e.Action().Read()
	for _, other := range p.Records.Work.EffectsWhere(func(o *record.EffectRecords) bool { return o.Dispatch != nil }) {
		// The parts of one tool call are dispatched in one write, and are no repeats of each other.
		together := other.Run == e.Run && other.Dispatch.At.Equal(now)
		switch status := p.EffectStatus(other, now); {
		case status == record.EffectInDoubt && rules.Same(other.Action().Read(), asked):
			inDoubt = append(inDoubt, other.ID)
		case status == record.EffectDispatched && rules.OneAtATime && !together && rules.Same(other.Action().Read(), asked):
			underWay = append(underWay, other.ID)
		}
	}
	return inDoubt, underWay
}

// termsOf returns the terms that a run keeps, and the others whose forbids bind it.
func (p *Project) termsOf(run *record.Run) (own, others []effect.Terms) {
	own = p.keptTerms(run)
	for _, history := range p.Contracts() {
		versions := []int{history.Governing(0, run.Environment)}
		if slices.ContainsFunc(own, func(t effect.Terms) bool { return t.Contract == history.Key }) {
			versions = append(versions, history.AgreedHeads()...)
		}
		for _, version := range slices.Compact(versions) {
			if version == 0 {
				continue
			}
			others = append(others, effect.TermsOf(history, version))
			for _, part := range p.Library().Included(contract.Part{History: history, Number: version}) {
				others = append(others, effect.TermsOf(part.History, part.Number))
			}
		}
	}
	return own, others
}
