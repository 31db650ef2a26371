package transitions

import (
	"maps"
	"slices"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/service"
)

// wrote returns the test of whether an actor is barred from approving a change of the release, by its id.
func (s State) wrote(tx *service.Tx, actor access.Actor) func(change string) bool {
	if settings := tx.Policy.Environment(s.Environment); settings != nil && settings.SelfReview {
		return func(string) bool { return false }
	}
	return s.revision(tx).AuthorshipIn(s.Environment, s.ID).Wrote(actor)
}

// Helps returns the test of whether the caller's approval of a release, or waiver, could do anything about an open reason.
// It could not if all that is left of the reason is their own changes, or changes that they have approved.
func (q Queued) Helps(tx *service.Tx) func(reason.Reason) bool {
	return q.helps(tx, q.answer)
}

func (s State) helps(tx *service.Tx, e gate.Evaluation) func(reason.Reason) bool {
	wrote := s.wrote(tx, tx.Member.Actor)
	mine := func(review string) bool { return s.isMine(tx, review) }
	return func(r reason.Reason) bool {
		switch {
		case r.Code == reason.ApprovalRequired && e.Changes != nil:
			return slices.ContainsFunc(e.Changes, func(c gate.ChangeState) bool {
				return !wrote(c.ID) && (c.OpenToAnyReviewer() && !approves(c, tx.Member.Actor) || s.hasArea(tx, c.AreasLacking))
			})
		case r.Code == reason.ApprovalRequired:
			return s.awaits(tx, e.Approvals)
		case slices.ContainsFunc(r.Waivers, mine):
			return false
		case r.Code == reason.RefusedBefore && slices.ContainsFunc(e.Approvals.Valid, func(review string) bool {
			return mine(review) && slices.Contains(record.Find(s.kind().cast(tx), review).Saw, r.ID)
		}):
			return false // they wrote what was refused
		default:
			return len(r.Changes) == 0 || len(r.Changes) == gate.MostChanges || slices.ContainsFunc(r.Changes, func(id string) bool { return !wrote(id) })
		}
	}
}

func approves(c gate.ChangeState, person access.Actor) bool {
	return slices.ContainsFunc(c.Approvals, func(a gate.ChangeApproval) bool {
		return a.Person == person.ID || a.PullRequest > 0 && slices.Contains(person.Names(), a.Email)
	})
}

// releaseChanges says where each change of a release stands, and who can approve those that are left.
func (s State) releaseChanges(tx *service.Tx, e gate.Evaluation) []api.ReleaseChange {
	if e.Changes == nil {
		return nil
	}
	const mostNamed = 10
	reviewers, byGroup := map[string]func(string) bool{}, false
	held := map[string]access.Rights{}
	for _, grant := range tx.Records.Grants {
		rights := access.Rights{grant.Right()}.In(s.Environment, access.Reviewer)
		switch email := access.FoldEmail(grant.Claims["email"]); {
		case len(rights) == 0 || !tx.Lasts(rights, tx.Now):
		case email == "" || len(reviewers) > mostNamed:
			byGroup = true
		default:
			reviewers[email] = s.wrote(tx, access.Actor{Email: email})
			held[email] = append(held[email], rights...)
		}
	}
	emails, yours := slices.Sorted(maps.Keys(reviewers)), s.wrote(tx, tx.Member.Actor)
	return service.Map(e.Changes, func(c gate.ChangeState) api.ReleaseChange {
		out := api.ReleaseChange{ChangeState: c, Yours: yours(c.ID)}
		if c.Lacking() > 0 && !byGroup {
			out.Reviewers = slices.DeleteFunc(append([]string{}, emails...), func(email string) bool {
				approved := slices.ContainsFunc(c.Approvals, func(a gate.ChangeApproval) bool { return a.Email == email })
				return reviewers[email](c.ID) || (approved || !c.OpenToAnyReviewer()) && !anyArea(held[email], c.AreasLacking)
			})
		}
		return out
	})
}
