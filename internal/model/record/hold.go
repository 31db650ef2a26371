package record

import (
	"slices"
	"time"

	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// ToEffect asks for one action of a run.
const ToEffect TransitionType = "effect"

// EffectSubject is what an effect's transition is about: all that its reviewers are shown and approve.
type EffectSubject struct {
	Effect     string `json:"effect"`
	Run        string `json:"run"`
	Operation  string `json:"operation"`
	Target     string `json:"target"`
	Resolved   string `json:"resolved,omitempty"` // the target as it was matched, if that differs
	Parameters string `json:"parameters"`         // canonical JSON
	PreState   string `json:"pre_state,omitempty"`
	// Grounds says why it needs approval, and Risk is the highest of the run's contracts.
	Grounds []reason.Reason `json:"grounds"`
	Risk    string          `json:"risk"`
	// Policy is the digest of the environment's policy, under which it was held.
	Policy string `json:"policy"`
	// Parties are its requester and the owners of its run and of that run's ancestors.
	Parties []access.Actor `json:"parties"`
	// ToolCall is set for a part of a coding agent's tool call.
	ToolCall bool `json:"tool_call,omitempty"`
}

// HeldCallLife is the longest that a tool call is held. Its agent was refused and is not waiting, and can make the call again.
const HeldCallLife = 12 * time.Hour

// ByOwner reports whether all its grounds let the requester's owner approve.
func (s EffectSubject) ByOwner() bool {
	return len(s.Grounds) > 0 && !slices.ContainsFunc(s.Grounds, func(r reason.Reason) bool { return !r.ByOwner })
}

// OwnerMayReview reports whether an actor is the person who answers for the requester, and the grounds let that person approve.
func (s EffectSubject) OwnerMayReview(actor access.Actor) bool {
	if !s.ByOwner() || actor.Kind != access.Person {
		return false
	}
	requester := s.Parties[0]
	return actor.ID == requester.ID || slices.Contains(actor.Names(), access.FoldEmail(requester.Owner))
}

// Hold is the records of one effect's transition. Decision is the latest.
type Hold struct {
	Transition  *Transition
	Reviews     []*Review
	Retractions []*Retraction
	Decision    *Decision
	Ending      *Ending
}

// Status returns where the transition was last recorded to stand.
func (h *Hold) Status() Status {
	switch {
	case h.Ending != nil:
		return h.Ending.Status
	case h.Decision != nil:
		return h.Decision.Status
	default:
		return Held
	}
}

// Retracted reports whether a review was taken back.
func (h *Hold) Retracted(review string) bool {
	return slices.ContainsFunc(h.Retractions, func(t *Retraction) bool { return slices.Contains(t.Reviews, review) })
}

// addToHold files a record of an effect's transition, and reports whether it is one. They belong to no revision.
func (s *Set) addToHold(record Record) bool {
	of := func(transition string) *Hold {
		if hold := s.Holds[transition]; hold != nil {
			return hold
		}
		return &Hold{} // a hold is there whole, or not at all
	}
	switch r := record.(type) {
	case *Transition:
		if r.Type == ToEffect {
			s.Holds[r.ID] = &Hold{Transition: r}
		}
		return r.Type == ToEffect
	case *Review:
		push(&of(r.Transition).Reviews, r)
		return r.Revision == ""
	case *Retraction:
		push(&of(r.Transition).Retractions, r)
		return r.Revision == ""
	case *Decision:
		of(r.Transition).Decision = r
	case *Ending:
		of(r.Transition).Ending = r
	}
	return false
}
