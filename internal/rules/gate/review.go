package gate

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"assent/internal/base/digest"
	"assent/internal/model/access"
	"assent/internal/model/policy"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/ruletoggle"
)

func approvalRequired(t *evaluator) []reason.Reason {
	required := t.required()
	if required == 0 {
		return nil
	}
	remedy := "Read the lineage, then approve or reject. Whoever wrote the change cannot approve it."
	if t.Environment.SelfReview {
		remedy = "Read the lineage, then approve or reject."
	}
	remedy += t.whyNotLow(min(required, t.Environment.ApprovalsFor(t.risk)))
	return []reason.Reason{needsApproval(remedy, required, t.areas())}
}

// needsApproval returns the reason that asks for so many approvals, with one from each area among them.
func needsApproval(remedy string, required int, areas []string) reason.Reason {
	r := reason.Reason{Code: reason.ApprovalRequired, ClearedBy: access.Reviewer, Remedy: remedy}
	return identified(r, append([]string{strconv.Itoa(required)}, areas...)...)
}

// required returns the most approvals that any change needs.
func (t *evaluator) required() (most int) {
	if t.oneStepBack() {
		return 0
	}
	if t.Unanswered {
		most = 1
	}
	if t.History == nil {
		return max(most, t.Environment.ApprovalsFor(t.risk))
	}
	for _, c := range t.changes {
		most = max(most, c.Required)
	}
	return most
}

func reviewerRejected(t *evaluator) (reasons []reason.Reason) {
	for _, rejection := range t.Rejections {
		reasons = append(reasons, identified(reason.Reason{
			Code: reason.ReviewerRejected, ClearedBy: access.Reviewer,
			Message: fmt.Sprintf("%s rejected this change for %s: “%s”", rejection.Name, t.Environment.Name, rejection.Comment),
			Remedy:  fmt.Sprintf("Submit a new revision, or have %s or an admin take the rejection back and then ask again.", rejection.Name),
		}, rejection.Review))
	}
	return reasons
}

// approvalRule counts approvals, for releases and effects alike.
type approvalRule struct {
	environment *policy.Environment
	bindings    record.Bindings
	approvals   []Approval
	required    int
	areas       []string
	// changes is empty if the subject is one change, or has none that bears on the environment. The rule fills in their Approvals.
	changes    []ChangeState
	unanswered bool
	selfReview bool
	now        time.Time
	// subject is what they approve, and barred why an author's approval does not count.
	subject string
	barred  record.ApprovalFlaw
	// orOwner is set for an effect that its requester's owner may approve.
	orOwner bool
}

func (t *evaluator) approvalRule() approvalRule {
	return approvalRule{
		environment: &t.Environment, bindings: t.Bindings, approvals: t.Approvals, now: t.now,
		required: t.required(), areas: t.areas(), changes: t.changes, unanswered: t.Unanswered, selfReview: t.Environment.SelfReview,
		subject: "this release to " + t.Environment.Name, barred: record.ApprovalByAuthor,
	}
}

// basis is the digest of what a reviewer is shown: the bindings, and the reasons before any review.
func basis(bindings record.Bindings, before []string) string {
	return digest.Of(struct {
		Bindings record.Bindings `json:"bindings"`
		Reasons  []string        `json:"reasons"`
	}{bindings, before})
}

// lapse says why an approval no longer counts, or nothing if it does.
func (p approvalRule) lapse(a *Approval) record.ApprovalFlaw {
	switch {
	case a.Author && !p.selfReview && ruletoggle.On("approval/author"):
		return p.barred
	case a.Bindings != p.bindings && ruletoggle.On("approval/bindings"):
		return record.ApprovalOutdated
	case !a.Validity.Lasts(p.now) && ruletoggle.On("approval/grant"):
		return record.ApprovalGrantEnded
	case a.PullRequest == 0 && p.environment.ApprovalTTL.Passed(a.At, p.now) && ruletoggle.On("approval/age"):
		return record.ApprovalTooOld
	default:
		return ""
	}
}

// review applies the approvals that still count. Each clears only reasons that its reviewer saw, and only
// for the changes that they did not write. A person counts once for each reason and change.
func (p approvalRule) review(before []reason.Reason) ([]reason.Reason, Approvals) {
	c := counter{approvalRule: p, Approvals: Approvals{Required: p.required, Counted: []string{}}, atForge: map[int][]int{}}
	for i := range p.approvals {
		a := &p.approvals[i]
		if why := p.lapse(a); why != "" {
			if a.PullRequest == 0 { // its change says so
				c.lapsed = why
			}
			c.discount(a, why)
			continue
		}
		if a.PullRequest > 0 {
			c.atForge[a.Covers[0]] = append(c.atForge[a.Covers[0]], len(c.valid))
		} else {
			c.inAssent = append(c.inAssent, len(c.valid))
		}
		c.valid = append(c.valid, a)
		if a.own() {
			c.Valid = append(c.Valid, a.Review)
		}
	}
	c.used = make([]bool, len(c.valid))
	for i := range c.changes {
		c.changes[i].Approvals = []ChangeApproval{}
	}
	if len(c.changes) == 0 {
		c.changes = []ChangeState{{Required: p.required, areas: p.areas, Unanswered: p.unanswered}}
	}
	after := before[:0]
	for _, r := range before {
		if c.apply(&r) {
			after = append(after, r)
		}
	}
	for k, a := range c.valid {
		if c.used[k] {
			delete(c.Uncounted, a.Review) // it was passed over for one reason or change, and counts for another
		}
	}
	return after, c.Approvals
}

// A counter is the approval rule under way.
type counter struct {
	approvalRule
	Approvals
	valid []*Approval
	// inAssent and atForge hold indexes of valid, the latter by the one change that each is for.
	inAssent []int
	atForge  map[int][]int
	lapsed   record.ApprovalFlaw // why the last approval that no longer counts does not
	// used says which of valid have helped to clear any reason.
	used []bool
}

// discount notes why an approval was passed over, if it is a review of the transition itself.
func (c *counter) discount(a *Approval, flaw record.ApprovalFlaw) {
	if !a.own() {
		return
	}
	if c.Uncounted == nil {
		c.Uncounted = map[string]record.ApprovalFlaw{}
	}
	c.Uncounted[a.Review] = flaw
}

// apply reports whether a reason is left, and says in it what it still needs.
func (c *counter) apply(r *reason.Reason) (stays bool) {
	var left []ChangeState
	switch {
	case r.Code == reason.ApprovalRequired:
		c.Counted, left = c.count(r, func(change ChangeState) int { return change.Required })
		c.AreasLacking = areasOf(left, func(change ChangeState) []string { return change.AreasLacking })
		r.Message = c.message(left)
		r.Remedy += areasRemedy(c.AreasLacking)
		stays = len(left) > 0
	case r.Code.TakesApproval():
		_, left = c.count(r, func(ChangeState) int { return 1 })
		stays = len(left) > 0 || c.onlyItsAuthorsSaw(r)
	case r.Waivable && (len(c.valid) > 0 || len(r.Changes) > 0):
		var waivers []string
		waivers, left = c.count(r, func(change ChangeState) int { return max(change.Required, 1) })
		if len(waivers) > 0 {
			r.Waivers, r.Waived = waivers, len(left) == 0
		}
		stays = true
	case len(r.Changes) == 0:
		return true
	default: // no review counts, so this only finds the changes that it names
		_, left = c.count(r, func(ChangeState) int { return 1 })
		stays = true
	}
	named := len(r.Changes) > 0 || len(left) < len(c.changes) || r.Code == reason.ApprovalRequired
	r.Changes = nil
	if len(c.changes) > 1 && named && len(left) > 0 {
		for _, change := range first(left, MostChanges) {
			r.Changes = append(r.Changes, change.ID)
		}
		switch {
		case r.Code.TakesApproval():
			r.Remedy += " It still takes a reviewer who did not write " + titles(left) + "."
		case len(r.Waivers) > 0:
			r.Remedy += " To waive it still takes a reviewer who did not write " + titles(left) + "."
		case r.Code != reason.ApprovalRequired:
			r.Message += " That comes from " + titles(left) + "."
		}
	}
	return stays
}

// count returns the transition's reviews that help to clear a reason, oldest first, and the changes for which
// they are too few. A reason that names no changes may come from any.
func (c *counter) count(r *reason.Reason, needs func(ChangeState) int) (reviews []string, left []ChangeState) {
	routine, waiving := r.Code == reason.ApprovalRequired, r.Code != reason.ApprovalRequired && !r.Code.TakesApproval()
	causes := map[string]bool{}
	for _, id := range r.Changes {
		causes[id] = true
	}
	saw, used := make([]bool, len(c.valid)), make([]bool, len(c.valid))
	for k, a := range c.valid {
		shown := slices.Contains(a.Saw, r.ID) || a.SawControlPlane && r.Code == reason.ControlPlaneChanged
		saw[k] = (shown || !ruletoggle.On("approval/unseen")) && (!waiving || r.Waivable && slices.Contains(a.Waives, r.ID))
	}
	for i := range c.changes {
		change := &c.changes[i]
		if len(causes) > 0 && !causes[change.ID] || needs(*change) == 0 {
			continue
		}
		var people []string
		if routine {
			change.AreasLacking = slices.Clone(change.areas)
		}
		for _, k := range slices.Backward(slices.Concat(c.atForge[i], c.inAssent)) { // each person's latest
			a := c.valid[k]
			wrote := a.Author || has(a.Wrote, i)
			var flaw record.ApprovalFlaw
			switch {
			case !saw[k] && (!routine || !has(a.Covers, i)):
				flaw = record.ApprovalUnseen
			case has(a.Wrote, i) && !c.selfReview && ruletoggle.On("approval/own_change"):
				flaw = record.ApprovalByAuthor
			case slices.Contains(people, a.Person) && ruletoggle.On("approval/same_person"):
				flaw = record.ApprovalRepeated
			default:
				people, c.SelfReview = append(people, a.Person), c.SelfReview || wrote
				used[k], c.used[k] = true, true
			}
			switch {
			case !routine:
			case flaw != "":
				c.discount(a, flaw)
			default:
				change.Approvals = slices.Insert(change.Approvals, 0, ChangeApproval{a.Review, a.Person, a.Name, a.Email, a.From, a.PullRequest})
				change.AreasLacking = slices.DeleteFunc(change.AreasLacking, func(area string) bool { return a.speaksFor(area, c.now) })
			}
		}
		if len(people) < needs(*change) || routine && len(change.AreasLacking) > 0 {
			left = append(left, *change)
		}
	}
	reviews = []string{}
	for k, a := range c.valid {
		if used[k] && a.own() {
			reviews = append(reviews, a.Review)
		}
	}
	return reviews, left
}

func (c *counter) message(left []ChangeState) string {
	message := "A reviewer must approve " + c.subject + "."
	switch {
	case len(c.changes) > 1:
		message = fmt.Sprintf("Of the %d changes in %s, %d must still be approved: %s.", len(c.changes), c.subject, len(left), titles(left))
		message += areasInMessage(c.AreasLacking)
	case len(c.AreasLacking) > 0 && !c.changes[0].OpenToAnyReviewer():
		message = ReviewersFor(c.AreasLacking) + " must approve " + c.subject + "."
	case c.Required > 1:
		message = fmt.Sprintf("%d reviewers must approve %s; approved so far: %d.", c.Required, c.subject, len(c.changes[0].Approvals))
		message += areasInMessage(c.AreasLacking)
	case c.orOwner:
		message = "The run's owner or a reviewer must approve " + c.subject + "."
	}
	for _, change := range first(left, mostListed) {
		message += change.WhyInMessage(len(c.changes) > 1)
	}
	if c.lapsed != "" {
		message += " An earlier approval no longer counts, because " + c.lapsed.Because() + "."
	}
	return message
}
