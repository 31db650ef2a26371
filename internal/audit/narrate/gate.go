package narrate

import (
	"fmt"

	"assent/internal/base/lists"
	"assent/internal/base/text"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func (t *teller) ofGate(rec record.Record) phrase {
	switch r := rec.(type) {
	case *record.Transition:
		asked := t.asked(r)
		if r.Rollback != nil {
			return asked.phrase("asked for %s", asked).saying(r.Rollback.Comment)
		}
		return asked.phrase("asked for %s%s", when(r.Type == record.ToEffect, "approval of "), asked)
	case *record.Request:
		asked := t.transition(r.Transition)
		return asked.phrase("asked again for %s", asked)
	case *record.Review:
		asked := t.transition(r.Transition)
		return asked.phrase("%s %s%s", either(r.Decision == record.Approve, "approved", "rejected"), asked,
			when(len(r.Waives) > 0, ", waiving "+text.Count(len(r.Waives), "reason")+" to hold it")).saying(r.Comment)
	case *record.PullRequests:
		revision := t.revision(r.Revision)
		pulls := lists.Map(r.Merged, func(p record.PullRequest) string { return fmt.Sprintf("#%d", p.Number) })
		return revision.phrase("read from the forge that %s merges %s", revision, either(len(pulls) > 0, few(pulls), "no pull request"))
	case *record.Retraction:
		asked, whose := t.transition(r.Transition), []string{}
		for _, id := range r.Reviews {
			review := find[record.Review](t, id)
			whose = append(whose, t.whose(review)+either(review.Decision == record.Approve, " approval", " rejection"))
		}
		return asked.phrase("took back %s of %s", few(whose), asked).saying(r.Comment)
	case *record.Override:
		asked := t.transition(r.Transition)
		return asked.phrase("overrode the gate for %s", asked).saying(r.Comment)
	case *record.Decision:
		asked := t.transition(r.Transition)
		if r.Status == record.Admitted {
			waived := lists.Filter(r.Reasons, func(why reason.Reason) bool { return why.Waived })
			return asked.phrase("admitted %s%s%s%s", asked, when(len(waived) > 0, ", with "+text.Count(len(waived), "waiver")),
				when(len(waived) < len(r.Reasons), ", in spite of "+text.Count(len(r.Reasons)-len(waived), "open reason")),
				when(r.SelfReview, ", on an author's own approval"))
		}
		return asked.phrase("%s %s%s", r.Status, asked, because(lists.Filter(r.Reasons, func(why reason.Reason) bool { return !why.Waived })))
	case *record.Ending:
		asked := t.transition(r.Transition)
		if r.Status == record.Cancelled {
			return asked.phrase("cancelled %s", asked).saying(r.Comment)
		}
		return asked.phrase("ended %s as %s", asked, r.Status).saying(r.Comment)
	default:
		return phrase{}
	}
}

func (t *teller) transition(id string) subject { return t.asked(find[record.Transition](t, id)) }

// asked returns what a transition asks for.
func (t *teller) asked(r *record.Transition) subject {
	s := at("transitions", r.ID)
	switch {
	case r.Type == record.ToEffect:
		s.name = actionName(r.Effect.Operation, r.Effect.Target, r.Environment)
	case r.Rollback != nil:
		s.name = fmt.Sprintf("the rollback of %s to %s", r.Environment, t.revision(r.Release.Revision))
	default:
		s.name = fmt.Sprintf("the release of %s to %s", t.revision(r.Release.Revision), r.Environment)
	}
	return s
}

// because gives the first of some reasons, and counts the rest.
func because(reasons []reason.Reason) string {
	if len(reasons) == 0 {
		return ""
	}
	return when(len(reasons) > 1, fmt.Sprintf(", for %d reasons", len(reasons))) + ": " + short(reasons[0].Message)
}
