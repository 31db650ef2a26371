package gate

import (
	"fmt"
	"time"

	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/ruletoggle"
)

// EffectFacts is all that decides a held effect's transition. An Approval's Author is set for a
// party to the effect who may not approve it, and the Bindings' Candidate is the digest of its subject.
type EffectFacts struct {
	Version     int                `json:"version"`
	Environment policy.Environment `json:"environment"`
	Risk        contract.Risk      `json:"risk"`
	Bindings    record.Bindings    `json:"bindings"`
	Approvals   []Approval         `json:"approvals,omitempty"`
	Rejections  []Rejection        `json:"rejections,omitempty"`
	// ByOwner is set if the requester's owner may approve.
	ByOwner bool `json:"by_owner,omitempty"`
}

// EvaluateEffect applies the approval rule to a held effect. It takes at least one approval, of
// someone who is no party to it or of an owner to whom it is left, and nothing waives or overrides that.
func EvaluateEffect(f *EffectFacts, now time.Time) Evaluation {
	p := approvalRule{
		environment: &f.Environment, bindings: f.Bindings, approvals: f.Approvals, now: now,
		required: max(f.Environment.ApprovalsFor(f.Risk), 1), subject: "this action in " + f.Environment.Name,
		areas: f.Environment.AreasFor(f.Risk), barred: record.ApprovalByParty, orOwner: f.ByOwner,
	}
	remedy := "Read exactly what would be done, then approve or reject. Whoever asked for it, or answers for them, cannot approve it."
	if f.ByOwner {
		remedy = "Read exactly what would be done, then approve or reject. The run's owner can do so in person, but not from a command line."
	}
	required := needsApproval(remedy, p.required, p.areas)
	e := Evaluation{Risk: f.Risk, Before: []string{required.ID}, Checks: []CheckState{}}
	e.Basis = basis(f.Bindings, e.Before)
	var reasons []reason.Reason
	if ruletoggle.On("effect_review/approval") {
		reasons = append(reasons, required)
	}
	reasons, approvals := p.review(reasons)
	for _, rejection := range f.Rejections {
		if !ruletoggle.On("effect_review/rejection") {
			break
		}
		reasons = append(reasons, identified(reason.Reason{
			Code: reason.ReviewerRejected, ClearedBy: access.Reviewer,
			Message: fmt.Sprintf("%s rejected this action: “%s”", rejection.Name, rejection.Comment),
			Remedy:  "Do without it, or settle what they object to and ask again.",
		}, rejection.Review))
	}
	e.Reasons, e.Approvals = rejectingFirst(reasons), approvals
	e.Outcome = outcome(e.Reasons, false)
	return e
}
