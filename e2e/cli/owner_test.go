package cli_test

import (
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	agents "assent/internal/cli/hook"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

const ownersTerms = `{allow: [{operation: shell, target: "git push*", approval: owner}, {operation: shell, target: "psql*", approval: required}]}`

func TestAnOwnerApprovesOnlyInPerson(t *testing.T) {
	p := ParallelProject(t)
	a, owner := p.Hooked(agents.Claude, Permitting(ownersTerms)), p.Member("owner", access.Implementer)
	held := TheOnly(t, a.Shell("git push").Held())
	WantList(t, "the owner's inbox", owner.Inbox(), api.ToReview, api.ToBuild)
	for _, other := range []*Caller{p.Agent, p.Requester, owner.LoggedIn()} {
		(&Caller{T: t, Server: p.Server, Prefix: p.Path(), Token: other.Token}).Approve(held).Refused(problem.Forbidden)
	}
	owner.Approve(held).Admitted()
	owner.Retract(held).OK()
	owner.Reject(TheOnly(t, a.Shell("git push").Held())).HasStatus(record.Rejected)

	own := owner.AskEffect(owner.StartRun(api.NewRun{Contract: Coding, Environment: Production}).OK(), api.EffectSpec{Operation: "shell", Target: "git push"}).OK()
	owner.Approve(p.ReviewOf(own).OK()).Refused(problem.Forbidden)

	p.Member("owner", access.Reviewer)
	required := TheOnly(t, a.Shell("psql").Held())
	owner.Approve(required).Refused(problem.Forbidden)
	p.Revoke(p.Reviewer)
	WantText(t, "why it cannot be approved", Get[api.Transition](owner, "/transitions/"+required.ID).OK().Effect.NoApprover, "Nobody can approve this", "role of reviewer")
	a.Shell("psql").Objects("tell the user: Nobody can approve this")
	p.WantVerified()
	p.WantReplayed()
}
