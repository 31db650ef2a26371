package e2e

import (
	"slices"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestInboxFollowsWhoseTurnItIs(t *testing.T) {
	p := parallelProject(t)
	turn := func(step string, whose *caller, kind api.InboxKind) {
		t.Helper()
		for _, c := range []*caller{p.requester, p.reviewer, p.admin} {
			if c != whose {
				wantItems(t, step+": "+c.claims.Name+"'s inbox", c.inbox())
			}
		}
		if whose != nil {
			wantItems(t, step, whose.inbox(), kind)
		}
	}
	turn("at first", nil, "")
	p.propose(orders, promising("totals"))
	question := p.agent.ask(orders, yesOrNo()).ok()
	turn("after a question", p.requester, api.ToAnswer)
	p.requester.answer(question, "yes").ok()
	turn("after its answer", p.requester, api.ToAccept)
	p.requester.accept(p.requester.contract(orders).ok()).ok()
	turn("after acceptance", p.agent, api.ToBuild)
	asked := p.ci.request(p.passed(p.submit(orders), "totals"), production).ok()
	turn("after a request", p.reviewer, api.ToReview)
	p.reviewer.approve(asked).admitted()
	turn("after the release", nil, "")
	wantItems(t, "the agent's inbox", p.agent.inbox())
}

func TestInboxHoldsOnlyWhatItsOwnerCanActOn(t *testing.T) {
	p := parallelProject(t)
	p.halfApproved()
	p.requester.accept(p.propose("returns", contractOf(testedBy("refunds").inArea("money"))), "terms").ok()

	wantItems(t, "a requester without the area", p.requester.inbox())
	wantItems(t, "one with it", p.forAreas("accountant", access.Requester, "money").inbox(), api.ToAccept)
	wantItems(t, "a reviewer who has approved", p.reviewer.inbox())
	wantItems(t, "one for staging", p.memberWith("stager", api.NewGrant{Role: access.Reviewer, Environments: api.Names{staging}}).inbox())
	wantItems(t, "one who has not", p.member("second", access.Reviewer).inbox(), api.ToReview)
	wantTrue(t, "what waits on others is listed apart", len(get[api.Inbox](p.requester.atRoot(), "/inbox").ok().Waiting) > 0)
}

func TestInboxSpansProjectsWithTheBlockingFirst(t *testing.T) {
	p, other := parallelProject(t), newProject(t)
	other.admin.grant(api.NewGrant{Role: access.Requester, Claims: p.emailClaim("requester")}).ok()
	p.propose("older", promising("refunds"))
	other.propose(orders, promising("totals"))
	p.propose("newer", promising("refunds"))
	other.ci.request(other.passed(other.submit(orders), "totals"), staging).held(reason.ClauseUnaccepted)

	items := listOf[api.InboxItem](p.requester.atRoot(), "/inbox")
	wantList(t, "the projects", pluck(items, func(item api.InboxItem) string { return item.Project }), other.key, p.key, p.key)
	wantList(t, "blocking", pluck(items, func(item api.InboxItem) bool { return item.Blocking }), true, false, false)
	p.requester.signIn().open(items[0].URL).answers(200).form("/contracts/orders/commitments")
}

func TestInboxTellsANewcomerWhomToAsk(t *testing.T) {
	p := parallelProject(t)
	inbox := get[api.Inbox](p.person("newcomer").atRoot(), "/inbox").ok()
	wantTrue(t, "it shows no project", len(inbox.Items)+len(inbox.Waiting)+len(inbox.Projects) == 0)
	wantTrue(t, "it names the operator", slices.Contains(inbox.Ask, operatorEmail))
}
