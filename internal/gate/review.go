package gate

import (
	"fmt"
	"slices"
	"strconv"

	"assent/internal/access"
	"assent/internal/reason"
)

func approvalRequired(t *trial) []reason.Reason {
	required := t.Environment.ApprovalsFor(t.risk)
	if required == 0 {
		return nil
	}
	remedy := "Read the lineage, then approve or reject. Whoever wrote the change cannot approve it."
	if t.Environment.SelfReview {
		remedy = "Read the lineage, then approve or reject."
	}
	return []reason.Reason{identified(reason.Reason{
		Code: reason.ApprovalRequired, ClearedBy: access.Reviewer, Remedy: remedy + t.whyNotLow(required),
	}, strconv.Itoa(required))}
}

func reviewerRejected(t *trial) (reasons []reason.Reason) {
	for _, rejection := range t.Rejections {
		reasons = append(reasons, identified(reason.Reason{
			Code: reason.ReviewerRejected, ClearedBy: access.Reviewer,
			Message: fmt.Sprintf("%s rejected this change for %s: “%s”", rejection.Name, t.Environment.Name, rejection.Comment),
			Remedy:  fmt.Sprintf("Submit a new revision, or have %s or an admin take the rejection back and then ask again.", rejection.Name),
		}, rejection.Review))
	}
	return reasons
}

// lapse says why an approval no longer counts, or nothing if it does.
func (t *trial) lapse(a *Approval) string {
	switch {
	case a.Author && !t.Environment.SelfReview:
		return "its reviewer is one of the change's authors"
	case a.Bindings != t.Bindings:
		return "the commitments or the environment's policy have changed since"
	case !a.Tenure.Lasts(t.now):
		return "its reviewer's grant has ended"
	case t.Environment.ApprovalTTL.Passed(a.At, t.now):
		return "it is too old"
	default:
		return ""
	}
}

// review applies the approvals that still count. Each clears only reasons that its reviewer saw,
// and a person counts once for each reason.
func (t *trial) review(before []reason.Reason) ([]reason.Reason, Approvals) {
	count := Approvals{Required: t.Environment.ApprovalsFor(t.risk), Counted: []string{}}
	var valid []*Approval
	var lapsed string
	for i := range t.Approvals {
		if a := &t.Approvals[i]; t.lapse(a) == "" {
			valid, count.Valid = append(valid, a), append(count.Valid, a.Review)
		} else {
			lapsed = t.lapse(a)
		}
	}
	after := before[:0]
	for _, r := range before {
		switch {
		case r.Code == reason.ApprovalRequired:
			count.Counted = count.take(valid, r.ID, false)
			if len(count.Counted) >= count.Required {
				continue
			}
			r.Message = count.message(t.Environment.Name, lapsed)
		case r.Code.TakesApproval():
			if len(count.take(valid, r.ID, false)) > 0 {
				continue
			}
		case r.Waivable:
			if waivers := count.take(valid, r.ID, true); len(waivers) > 0 {
				r.Waivers, r.Waived = waivers, len(waivers) >= max(count.Required, 1)
			}
		}
		after = append(after, r)
	}
	return after, count
}

// take returns the reviews that clear a reason: each person's latest, oldest first.
func (count *Approvals) take(valid []*Approval, id string, waiving bool) []string {
	reviews, people := []string{}, []string(nil)
	for _, a := range slices.Backward(valid) {
		if slices.Contains(a.Saw, id) && (!waiving || slices.Contains(a.Waives, id)) && !slices.Contains(people, a.Person) {
			reviews, people = append(reviews, a.Review), append(people, a.Person)
			count.SelfReview = count.SelfReview || a.Author
		}
	}
	slices.Reverse(reviews)
	return reviews
}

func (count *Approvals) message(environment, lapsed string) string {
	message := "A reviewer must approve this release to " + environment + "."
	if count.Required > 1 {
		message = fmt.Sprintf("%d reviewers must approve this release to %s; approved so far: %d.", count.Required, environment, len(count.Counted))
	}
	if lapsed != "" {
		message += " An earlier approval no longer counts, because " + lapsed + "."
	}
	return message
}
