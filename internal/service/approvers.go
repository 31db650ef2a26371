package service

import (
	"fmt"
	"slices"

	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// ReviewsAsOwner reports whether an effect's approval is left to its owner, and the caller is that person by their provider's word.
func (tx *Tx) ReviewsAsOwner(subject record.EffectSubject) bool {
	return subject.OwnerMayReview(tx.Member.Actor) && (tx.Is(tx.Member.Email) || tx.Member.ID == subject.Parties[0].ID)
}

// RequireInPerson refuses an owner who comes with a credential that the requester could hold: a command line's
// login, a local server's secret, or anything but a browser's session if the effect was asked for in their own name.
func (tx *Tx) RequireInPerson(t *record.Transition) error {
	if tx.caller.byLogin || tx.caller.bySecret || tx.Member.ID == t.Effect.Parties[0].ID && tx.caller.signIn == "" {
		return problem.New(problem.Forbidden, "An owner approves in person, and an agent could use this sign-in too. Open %s in your browser.", tx.URL("transitions", t.ID))
	}
	return nil
}

// NoApprover says why too few people could approve a held effect and what to do, or nothing if there may be enough.
func (tx *Tx) NoApprover(t *record.Transition) string {
	settings := tx.Policy.Environment(t.Environment)
	if settings == nil {
		return ""
	}
	needed := max(settings.ApprovalsFor(contract.Risk(t.Effect.Risk)), 1)
	found, known := tx.countApprovers(t)
	way := "An admin can grant someone else the role of reviewer in " + t.Environment + "."
	switch {
	case !known || found >= needed:
		return ""
	case found > 0 && tx.service.Local != nil:
		return fmt.Sprintf("Nobody can allow this: it takes %d approvals, and this server has one person. Lower the policy's approvals, or do it yourself.", needed)
	case found > 0:
		return fmt.Sprintf("Nobody can allow this yet: it takes %d approvals, and only %d can be given. %s", needed, found, way)
	case tx.service.Local != nil:
		return "Nobody can approve this: it takes someone other than the run's owner, and this server has one person. " +
			"Do it yourself, or start a run under terms that say “approval: owner” where they say “required”. What a policy's rule holds always takes someone else."
	case t.Effect.ByOwner():
		return "Nobody can approve this yet: the run has no owner with a role in the project, and there is no reviewer. " + way
	default:
		return "Nobody can approve this yet: it takes a reviewer other than the run's owner, and there is none. " + way
	}
}

// countApprovers counts the people who may approve an effect. That is not known if a grant which matters is for a group.
func (tx *Tx) countApprovers(t *record.Transition) (count int, known bool) {
	hold := &record.Hold{Transition: t}
	var approvers []string
	consider := func(person access.Actor, rights access.Rights) {
		reviewer := len(rights.In(t.Environment, access.Reviewer)) > 0 && !tx.PartyTo(hold, person)
		if (reviewer || t.Effect.OwnerMayReview(person)) && !slices.Contains(approvers, person.Email) {
			approvers = append(approvers, person.Email)
		}
	}
	if local := tx.service.Local; local != nil {
		consider(local.Actor(), access.EveryRight())
		return len(approvers), true
	}
	consider(t.Effect.Parties[0], nil)
	for _, email := range tx.service.Admins {
		consider(access.Actor{Kind: access.Person, Email: access.FoldEmail(email)}, access.OperatorRights())
	}
	for _, grant := range tx.Records.Grants {
		rights, email := access.Rights{grant.Right()}, access.FoldEmail(grant.Claims["email"])
		switch {
		case grant.Workload || !tx.Lasts(rights, tx.Now):
		case email != "":
			consider(access.Actor{Kind: access.Person, Email: email, Aliases: grant.Aliases}, rights)
		case t.Effect.ByOwner() || len(rights.In(t.Environment, access.Reviewer)) > 0:
			return 0, false
		}
	}
	return len(approvers), true
}
