package facts

import (
	"slices"

	"assent/internal/base/digest"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// BuildHold returns the gate's facts about an effect's transition.
func (p *Project) BuildHold(hold *record.Hold) *gate.EffectFacts {
	t := hold.Transition
	f := &gate.EffectFacts{Version: gate.RulesVersion, Environment: policy.Environment{Name: t.Environment}, Risk: contract.Risk(t.Effect.Risk), ByOwner: t.Effect.ByOwner()}
	if environment := p.Policy.Environment(t.Environment); environment != nil {
		f.Environment = *environment
	}
	f.Bindings = record.Bindings{Candidate: digest.Of(t.Effect), Policy: f.Environment.Digest}
	for _, review := range hold.Reviews {
		switch {
		case hold.Retracted(review.ID):
		case review.Decision != record.Approve:
			f.Rejections = append(f.Rejections, gate.Rejection{Review: review.ID, Name: review.By.Name, Comment: review.Comment})
		default:
			f.Approvals = append(f.Approvals, p.HoldApproval(hold, review))
		}
	}
	return f
}

// HoldApproval returns an approving review of an effect as the gate takes it.
func (p *Project) HoldApproval(hold *record.Hold, review *record.Review) gate.Approval {
	t := hold.Transition
	return gate.Approval{
		Review: review.ID, Person: review.By.ID, Author: p.PartyTo(hold, review.By) && !t.Effect.OwnerMayReview(review.By), At: review.At,
		Validity: p.validity(review.Rights), Bindings: review.Bindings, Saw: review.Saw,
		Areas: p.areas(p.Policy.Environment(t.Environment), review.Rights.In(t.Environment, access.Reviewer)),
	}
}

// PartyTo reports whether an actor asked for a held effect, owns its run, or answers for one who does.
func (p *Project) PartyTo(hold *record.Hold, actor access.Actor) bool {
	names := p.names(actor)
	return slices.ContainsFunc(hold.Transition.Effect.Parties, func(party access.Actor) bool { return overlap(names, p.namesWithOwner(party)) })
}

// ReadHold lists the ledger entries from which BuildHold makes its facts.
func (p *Project) ReadHold(hold *record.Hold) []int64 {
	read := slices.Concat(p.Records.Entries, []int64{hold.Transition.Entry}, entries(hold.Reviews), entries(hold.Retractions))
	slices.Sort(read)
	return read
}

// HoldOf returns the transition in which a held effect is reviewed.
func (p *Project) HoldOf(e *record.Effect) *record.Transition {
	runs := p.Records.Work.Runs
	subject := record.EffectSubject{
		Effect: e.ID, Run: e.Run, Operation: e.Operation, Target: e.Target, Parameters: e.Parameters, PreState: e.PreState,
		Grounds: e.Reasons, Risk: string(p.riskOf(runs[e.Run].Run)), Policy: e.Policy, ToolCall: e.Call != "",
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
	return t
}

func (p *Project) riskOf(run *record.Run) contract.Risk {
	for _, risk := range []contract.Risk{contract.High, contract.Standard} {
		if slices.ContainsFunc(p.Kept(run), func(c record.Claim) bool { return p.Contract(c.Contract).Definition(c.Version).Risk == risk }) {
			return risk
		}
	}
	return contract.Low
}
