package views

import (
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service/transitions"
)

// transition lists a held transition once, under the first thing that the caller can do about it.
func (s *sorter) transition(state transitions.Queued) {
	revision := s.tx.Revision(state.Release.Revision)
	item := api.InboxItem{
		Kind: api.ToReview, ID: state.ID, URL: s.tx.URL("transitions", state.ID), Blocking: true, Subject: api.InboxSubject{Transition: state.ID},
		Title: fmt.Sprintf("Release to %s: %s", state.Environment, state.Title(s.tx)), Glance: s.glance(state),
	}
	open := slices.DeleteFunc(slices.Clone(state.Decision.Reasons), func(r reason.Reason) bool { return r.Waived })
	rights, author := s.tx.Member.Rights, revision.WrittenBy(s.tx.Member.Actor)
	reviewer := len(rights.In(state.Environment, access.Reviewer)) > 0 && revision.MayVouch(state.Environment, s.tx.Member.Actor)
	attester := len(rights.In(state.Environment, access.Requester, access.Reviewer)) > 0 && !author
	var asked reason.Code
	mine := func(such func(reason.Reason) bool) bool {
		i := slices.IndexFunc(open, such)
		if i >= 0 {
			item.Detail, asked = open[i].Message, open[i].Code
		}
		return i >= 0
	}
	// counted reports whether one of some reviews is the caller's.
	counted := func(reviews []string) bool {
		return slices.ContainsFunc(reviews, func(id string) bool { return record.Find(revision.Reviews, id).By.ID == s.tx.Member.ID })
	}
	approver := state.MayReview(s.tx, record.Approve) == nil
	var helps func(reason.Reason) bool
	if approver {
		helps = state.Helps(s.tx)
	}
	switch {
	case approver && mine(func(r reason.Reason) bool { return r.Code == reason.ApprovalRequired && helps(r) }):
	case approver && mine(func(r reason.Reason) bool { return r.Code.TakesApproval() && helps(r) }):
	case approver && mine(func(r reason.Reason) bool { return len(r.Waivers) > 0 && helps(r) }):
	case reviewer && mine(func(r reason.Reason) bool {
		return r.ClearedBy == access.Reviewer && (r.Check != "" || len(r.Evidence) > 0) && !r.Code.TakesApproval()
	}):
	case attester && mine(reason.Reason.ByHand):
	case approver && author && mine(func(r reason.Reason) bool { return r.ByHand() && r.Waivable && !counted(r.Waivers) }):
		// Under self-review there may be nobody else, and an author's own check is not enough.
	case rights.Has(access.Implementer) && mine(func(r reason.Reason) bool { return r.ClearedBy == access.Implementer }):
		item.Kind = api.ToBuild
		item.Glance.Code, item.Glance.Message = asked, item.Detail // the reason that is theirs to clear
	default:
		mine(func(reason.Reason) bool { return true })
		s.add(false, state.Transition, item)
		return
	}
	s.add(true, state.Transition, item, string(asked), digest.Of(state.Decision.Bindings))
}

// residual gives a waiver's to whoever waived last, or to the other reviewers once they no longer
// may close it, and any other to every reviewer who may. The rest, admins too, see it waiting, but
// someone who only makes requests is spared those about a revision.
func (s *sorter) residual(r *record.Residual) {
	if r.Run == "" && slices.Equal(s.tx.Member.Rights.Roles(), []access.Role{access.Requester}) {
		return
	}
	item := api.InboxItem{Kind: api.ToClose, ID: r.ID, URL: s.tx.URL("residuals", r.ID), Title: transitions.FollowUpTitle(s.tx, r)}
	switch {
	case r.Run != "":
		item.Detail, item.Blocking, item.Effect = r.Comment, true, r.Effect
	case r.Deployment != "":
		item.Detail = "The gate had not admitted it there, or it was withdrawn. Find out what runs there, and why."
	case r.Rollback || r.Override:
		item.Detail = "“" + r.Comment + "”"
	default:
		item.Detail = r.Reasons[0].Message
	}
	mine := transitions.MayClose(s.tx, r) == nil && (r.Override || r.Rollback || r.Run != "" || r.Deployment != "" || r.Owner.ID == s.tx.Member.ID || !s.tx.Lasts(r.Rights, s.tx.Now))
	s.add(mine, &record.Header{By: r.Owner, At: r.At}, item)
}
