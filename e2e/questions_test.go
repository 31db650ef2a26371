package e2e

import (
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func TestQuestionBarsOnlyTheClausesItAffects(t *testing.T) {
	p := parallelProject(t)
	version := p.propose(orders, promising("totals", "sorting"))
	question := p.agent.ask(orders, yesOrNo("totals")).answers(201)
	p.requester.accept(version).refused(problem.Conflict)
	p.requester.accept(version, "sorting", "terms").ok()

	wantEqual(t, "the status", p.requester.answer(question, "no").ok().Status, contract.Answered)
	p.requester.accept(version, "totals").refused(problem.Stale)
	answered := p.requester.contract(orders).ok()
	wantItems(t, "what waits", unaccepted(answered), "totals")
	wantEqual(t, "the version", p.requester.accept(answered).ok().Version, 1)
}

func TestQuestionThatNamesNothingAffectsEveryClause(t *testing.T) {
	p := parallelProject(t)
	p.agree(orders, promising("totals"))
	question := p.agent.ask(orders, yesOrNo()).ok()
	later := p.propose(orders, promising("totals", "sorting"))
	p.requester.accept(later, "sorting").refused(problem.Conflict)

	p.requester.answer(p.requester.question(question).ok(), "yes").ok()
	wantItems(t, "what waits", unaccepted(p.requester.contract(orders).ok()), "totals", "sorting", "terms")
}

func TestQuestionHoldsOnlyWhatItReaches(t *testing.T) {
	t.Parallel()
	open := []reason.Code{reason.QuestionOpen}
	for _, row := range []struct {
		name                string
		limit               func(*api.NewQuestion)
		inStaging, inCanary []reason.Code
	}{
		{"consequential unless marked", func(*api.NewQuestion) {}, open, open},
		{"not consequential", func(q *api.NewQuestion) { q.Consequential = new(false) }, nil, nil},
		{"limited to an environment", func(q *api.NewQuestion) { q.Environments = api.Names{"can*"} }, nil, open},
	} {
		t.Run(row.name, func(t *testing.T) {
			p := parallelProject(t)
			p.setPolicy("environments: {staging: {approvals: 0}, canary: {approvals: 0}}")
			c, question := p.tested(promising("totals")), yesOrNo("totals")
			row.limit(&question)
			p.agent.ask(orders, question).ok()
			wantItems(t, "staging", openCodes(p.gate(c, staging).ok().Reasons), row.inStaging...)
			wantItems(t, "canary", openCodes(p.gate(c, "canary").ok().Reasons), row.inCanary...)
		})
	}
}

func TestQuestionAppliesFromItsVersionOnOrToTheRevisionItNames(t *testing.T) {
	p := parallelProject(t)
	onFirst := p.tested(promising("totals"))
	p.ci.request(onFirst, staging).admitted()
	named, unnamed := p.passed(p.submit(), "totals"), p.passed(p.submit(), "totals")
	p.propose(orders, promising("totals", "sorting"))
	question := yesOrNo("totals")
	question.Revision = named.Revision
	asked := p.agent.ask(orders, question).ok()

	p.gate(onFirst, staging).admitted()
	p.gate(unnamed, staging).admitted()
	wantEqual(t, "the question", theOnly(t, p.gate(named, staging).held(reason.QuestionOpen).Reasons).Question, asked.ID)
}

func TestQuestionEndsByDismissalOrWithdrawal(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	agents, cis := p.agent.ask(orders, yesOrNo()).ok(), p.ci.ask(orders, yesOrNo()).ok()
	wantEqual(t, "reasons, one for each question", len(p.gate(c, staging).held(reason.QuestionOpen).Reasons), 2)

	p.agent.withdrawQuestion(cis).refused(problem.Forbidden)
	p.agent.dismiss(agents).refused(problem.Forbidden)
	p.reviewer.dismiss(agents).refused(problem.Forbidden)
	wantEqual(t, "withdrawn", p.agent.withdrawQuestion(agents).ok().Status, contract.Withdrawn)
	wantEqual(t, "dismissed", p.requester.dismiss(cis).ok().Status, contract.Dismissed)
	p.requester.answer(agents, "yes").refused(problem.Conflict)
	p.gate(c, staging).admitted()
}

func TestAnswerIsOneOptionOrOwnWords(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	question := p.agent.ask(orders, yesOrNo()).ok()
	answer := func(option, text string) reply[api.Question] {
		return post[api.Question](p.requester, "/questions/"+question.ID+"/answers", api.NewAnswer{Digest: question.Digest, Option: option, Text: text})
	}
	p.storesNothing(func() {
		answer("maybe", "").invalid("option")
		answer("", "").refused(problem.Invalid)
		answer("yes", "But only some.").refused(problem.Invalid)
		p.agent.ask(orders, yesOrNo("no-such-obligation")).invalid("affects")
	})
	wantEqual(t, "the answer", answer("", "Only last year's.").ok().Answer.Text, "Only last year's.")
	p.agent.withdrawQuestion(question).refused(problem.Conflict)
}

func TestAnswerReplacedNeedsNewAcceptanceAndEvidence(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals", "sorting"))
	question := p.requester.answer(p.agent.ask(orders, yesOrNo("totals")).ok(), "yes").ok()
	p.requester.accept(p.requester.contract(orders).ok()).ok()
	c := p.passed(p.submit(orders), "totals", "sorting")
	p.gate(c, staging).admitted()

	wantEqual(t, "the answer", p.requester.answer(question, "no").ok().Answer.Option, "no")
	held := p.gate(c, staging).held(reason.ClauseUnaccepted, reason.EvidenceStale)
	wantEqual(t, "the stale check", reasonWith(t, held.Reasons, reason.EvidenceStale).Check, "totals")
	wantEqual(t, "answers kept", len(listOf[api.Answer](p.agent, "/questions/"+question.ID+"/answers")), 2)
}

func TestAnswerToAStandingVersionOpensTheNext(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	p.ci.request(c, staging).admitted()
	p.requester.answer(p.agent.ask(orders, yesOrNo("totals")).ok(), "no").ok()

	standing, next := p.agent.version(orders, 1).ok(), p.agent.contract(orders).ok()
	wantEqual(t, "the latest version", next.Version, 2)
	wantEqual(t, "its document", next.Document, standing.Document)
	wantItems(t, "what waits on it", unaccepted(next), "totals")
	wantTrue(t, "the standing version is still accepted", standing.Accepted)
	wantEqual(t, "the question, for the standing version", theOnly(t, standing.Questions).Status, contract.Open)

	p.gate(p.passed(p.submit(), "totals"), staging).admitted()
	p.gate(c, production).held(reason.QuestionOpen, reason.ApprovalRequired)
	p.requester.accept(next).ok()
	p.gate(p.resubmit(c, orders), production).held(reason.EvidenceStale, reason.ApprovalRequired)
	p.ship(p.passed(c, "totals"))
}

func TestOlderVersionKeepsTheAnswerItHad(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	question := p.requester.answer(p.agent.ask(orders, yesOrNo("totals")).ok(), "yes").ok()
	first := p.requester.accept(p.requester.contract(orders).ok()).ok()
	p.agree(orders, promising("totals", "sorting"))
	p.requester.answer(question, "no").ok()

	older, latest := p.agent.version(orders, 1).ok(), p.agent.contract(orders).ok()
	wantEqual(t, "the older version's answer", theOnly(t, older.Questions).Answer.Option, "yes")
	wantEqual(t, "its clause", older.Clauses[0].Digest, first.Clauses[0].Digest)
	wantEqual(t, "the latest version's answer", theOnly(t, latest.Questions).Answer.Option, "no")
	wantItems(t, "what waits on it", unaccepted(latest), "totals")
}
