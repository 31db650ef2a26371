package e2e

import (
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/action"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// contradiction includes one contract that allows an action and one that forbids it. In the twin, only a part of it is forbidden.
func contradiction(s scene) api.Candidate {
	s.agree("mailing", promising("sends").withEffects(contract.Effects{Allow: []action.Permit{{Operation: "send", Target: "mail/*"}}}))
	s.agree("quiet", promising("logs").withEffects(contract.Effects{Forbid: []action.Ban{{Operation: "send", Target: either(s, "mail/all", "mail/*")}}}))
	both := promising("totals").including("mailing@1", "quiet@1")
	version := s.propose(orders, both)
	if !s.faulty() {
		s.requester.accept(version).ok()
		c := s.passed(s.submit(orders), "totals", "sends", "logs")
		s.ship(c)
		return c
	}
	both.Title = "Order history, by mail"
	version = s.propose(orders, both)
	question := theOnly(s.t, version.Questions)
	wantText(s.t, "the question", question.Text, "mailing", "quiet", "mail/")
	wantEqual(s.t, "the readiness", version.Readiness, contract.ConflictDetected)
	s.agent.withdrawQuestion(question).refused(problem.Forbidden)
	s.requester.accept(version).refused(problem.Conflict)
	c := s.passed(s.submit(orders), "totals", "sends", "logs")
	s.attempt(c, reason.QuestionOpen, reason.ClauseUnaccepted)
	return c
}
