package service

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/lists"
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
	risk := contract.Risk(t.Effect.Risk)
	needed, able := max(settings.ApprovalsFor(risk), 1), tx.approversOf(t)
	found := len(able.people)
	way := "An admin can grant someone else the role of reviewer in " + t.Environment + "."
	switch {
	case able.group || found >= needed:
		return able.lackingAreas(t.Environment, settings.AreasFor(risk))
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

// approvers is who may approve an effect.
type approvers struct {
	people []string
	// group is set if a grant that matters is for a group, whose members cannot be counted.
	group bool
	// reviewing holds their rights as reviewers in the effect's environment.
	reviewing access.Rights
}

// lackingAreas says for which of some areas none of them can approve, or nothing if each has someone.
func (a approvers) lackingAreas(environment string, areas []string) string {
	lacking := lists.Filter(areas, func(area string) bool {
		return !slices.ContainsFunc(a.reviewing, func(r access.Right) bool { return r.HasArea(area) })
	})
	if len(lacking) == 0 {
		return ""
	}
	return fmt.Sprintf("Nobody can approve this yet for %s. An admin can grant someone else the role of reviewer in %s, with the area %[1]s.",
		strings.Join(lacking, " and "), environment)
}

func (tx *Tx) approversOf(t *record.Transition) (able approvers) {
	hold := &record.Hold{Transition: t}
	consider := func(person access.Actor, rights access.Rights) {
		reviewing := rights.In(t.Environment, access.Reviewer)
		if !t.Effect.OwnerMayReview(person) && (len(reviewing) == 0 || tx.PartyTo(hold, person)) {
			return
		}
		able.reviewing = append(able.reviewing, reviewing...)
		if !slices.Contains(able.people, person.Email) {
			able.people = append(able.people, person.Email)
		}
	}
	if local := tx.service.Local; local != nil {
		consider(local.Actor(), access.EveryRight())
		return able
	}
	consider(t.Effect.Parties[0], nil)
	for _, email := range tx.service.Admins {
		consider(access.Actor{Kind: access.Person, Email: access.FoldEmail(email)}, access.OperatorRights())
	}
	for _, grant := range tx.Records.Grants {
		rights, email := access.Rights{grant.Right()}, access.FoldEmail(grant.Claims["email"])
		switch reviewing := rights.In(t.Environment, access.Reviewer); {
		case grant.Workload || !tx.Lasts(rights, tx.Now):
		case email != "":
			consider(access.Actor{Kind: access.Person, Email: email, Aliases: grant.Aliases}, rights)
		case t.Effect.ByOwner() || len(reviewing) > 0:
			able.group, able.reviewing = true, append(able.reviewing, reviewing...)
		}
	}
	return able
}
