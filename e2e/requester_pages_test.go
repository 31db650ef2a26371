package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
)

func (c *caller) unsure(q api.Question, comment string) reply[api.Question] {
	return post[api.Question](c, "/questions/"+q.ID+"/unsure", api.Comment{Comment: comment})
}

var engineersWords = regexp.MustCompile(`sha256:|\b[a-z]+_[a-z0-9_]+\b|(?m)^\s*(title|obligations|statement):|YAML`)

// wantPlainWords requires that a page has no digest, code or YAML outside "Technical details".
func wantPlainWords(t testing.TB, page webPage) {
	t.Helper()
	root := page.answers(200).root()
	var folds []*html.Node
	for node := range root.Descendants() {
		if node.Data == "summary" && textUnder(node) == "Technical details" {
			folds = append(folds, node.Parent)
		}
	}
	for _, fold := range folds {
		fold.Parent.RemoveChild(fold)
	}
	wantEqual(t, "an engineer's word on "+page.url.Path, engineersWords.FindString(textUnder(root)), "")
}

// withWording returns a question on totals, whose option yes rewords it.
func withWording(statement string) api.NewQuestion {
	question := yesOrNo("totals")
	question.Options[0].Statement = statement
	return question
}

func TestAnOptionsWordingReachesTheContractAndStillNeedsAccepting(t *testing.T) {
	p := parallelProject(t)
	const wording = "Totals include cancelled orders."
	p.requester.accept(p.agent.proposeText(orders, 0, annotatedContract).ok()).ok()
	for _, affects := range [][]string{nil, {"totals", "tone"}} {
		question := withWording(wording)
		question.Affects = affects
		p.agent.ask(orders, question).invalid("options[0].statement")
	}
	question := p.agent.ask(orders, withWording(wording)).ok()
	v := p.requester.signIn()
	page := v.open(question.URL)
	wantText(t, "before the choice", page.text(), "The commitment would read: “"+wording+"”", "Totals are right.")
	wantPlainWords(t, page)
	wantText(t, "after it", page.form("/answers").set("option", "yes").submit().follow().text(), "binds nobody until it is accepted", "Check and accept")

	latest := p.agent.contract(orders).ok()
	wantEqual(t, "the wording", latest.Clauses[0].Obligation.Statement, wording)
	wantList(t, "what waits", unaccepted(latest), "totals")
	wantText(t, "the document", latest.YAML, "x-owner: finance", "min_cases: 2")
	question = p.requester.question(question).ok()
	wantEqual(t, "the version proposed", question.Answer.Proposed, 2)
	p.storesNothing(func() { p.requester.answer(question, "yes").answers(200) })

	wantText(t, "before another answer", v.open(question.URL).text(), "goes back to “Totals are right.”")
	p.requester.answer(question, "no").ok()
	wantEqual(t, "the wording after another answer", p.agent.contract(orders).ok().Clauses[0].Obligation.Statement, "Totals are right.")
}

func TestAnOptionsWordingLeavesWhatIsLiveAlone(t *testing.T) {
	p := parallelProject(t)
	p.ship(p.tested(promising("totals")))
	p.requester.answer(p.agent.ask(orders, withWording("Totals are net.")).ok(), "yes").ok()
	latest := p.agent.contract(orders).ok()
	wantTrue(t, "one new version waits, and the old stands", latest.Version == 2 && !latest.Accepted && latest.Versions[1].Accepted)
}

func TestAStaleAnswerSaysWhatWasReworded(t *testing.T) {
	p := parallelProject(t)
	question := questionBy(p, p.agent)
	form := p.requester.signIn().open(question.URL).form("/answers").set("text", "Only paid ones.")
	p.agent.reword(1, "totals", "Totals are net.").ok()
	again := form.submit().answers(409)
	wantText(t, "the page", again.text(), "now reads “Totals are net.”")
	wantEqual(t, "what was typed", again.form("/answers").fields.Get("text"), "Only paid ones.")
}

func TestNotSureKeepsAQuestionOpenAndAnAnswerLeadsOn(t *testing.T) {
	p := parallelProject(t)
	first := questionBy(p, p.agent)
	second := p.agent.ask(orders, yesOrNo()).ok()
	p.propose("refunds", promising("refunds"))
	third := p.agent.ask("refunds", yesOrNo()).ok()

	page := p.requester.signIn().open(first.URL).form("/unsure").set("comment", "What is cancelled?").submit().follow()
	wantText(t, "the page", page.text(), "is not sure yet", "What is cancelled?", "Meanwhile: "+second.Text)
	wantEqual(t, "the status", p.agent.question(first).ok().Status, contract.Open)
	wantText(t, "the request's page", page.visitor.open(p.path("contracts", orders)).text(), "Your turn: 1 question to answer."+second.Text)
	p.storesNothing(func() { p.requester.unsure(first, "What is cancelled?").answers(200) })
	wantEqual(t, "after the second", p.requester.answer(second, "yes").ok().Next.URL, third.URL)
	p.requester.unsure(second, "").refused(problem.Conflict)

	p.agent.comment("/questions/"+first.ID, "Paid, then refunded.").ok()
	explained := p.requester.question(first).ok()
	wantTrue(t, "the doubt is met", explained.Unsure == nil && len(explained.Comments) == 2)
	wantText(t, "the page", page.visitor.open(first.URL).text(), "The latest comment", "Paid, then refunded.")
	wantEqual(t, "after the last of a request", p.requester.answer(first, "no").ok().Next.Kind, api.ToAccept)
}

func TestTheAcceptPageShowsChangedWordsAndCallsOutWeakenings(t *testing.T) {
	p := parallelProject(t)
	before := contractOf(inWords("totals").saying("Refunds are paid within 5 days.").checked(checkDoc{MinCases: 3, MaxAge: "7d"}), testedBy("dates"))
	before.Capabilities = []string{"scoped_session"}
	p.agree(orders, before)
	looser := inWords("totals").saying("Refunds are paid within 30 days.").checked(checkDoc{Match: []string{"totals_easy*"}})
	looser.Strength = contract.Should
	next := p.propose(orders, contractOf(looser).withRisk(contract.Low).onlyIn(production))
	for i, want := range [][]contract.WeakeningKind{
		{contract.MadeOptional, contract.FewerTestsMatched, contract.FewerCases, contract.LongerMaxAge},
		{contract.Removed},
		{contract.LowerRisk, contract.NarrowerEnvironments, contract.CapabilityDropped},
	} {
		wantList(t, next.Clauses[i].ID, pluck(next.Clauses[i].Weakenings, func(w contract.Weakening) contract.WeakeningKind { return w.Kind }), want...)
	}
	page := p.requester.signIn().open(api.VersionPath(p.key, orders, 2))
	wantText(t, "the page", page.text(), "3 changes below may weaken", "Refunds are paid within [removed: 5][added: 30] days.", "It becomes optional")
	wantPlainWords(t, page)
	wantText(t, "declining without a reason", page.form("/decline").submit().answers(422).text(), "Go to “What should be different?”")
	declined := page.form("/decline").set("comment", "Five days is the law.").submit().follow()
	wantText(t, "the request's page", declined.text(), "Five days is the law.")
	wantPlainWords(t, declined)
}

func TestIHaveCheckedThisAttestsTheNewestGovernedCandidate(t *testing.T) {
	p := parallelProject(t)
	p.built(contractOf(inWords("tone").checked(checkDoc{Method: contract.Review, EveryRevision: true, PerEnvironment: true})))
	c, v := p.submit(orders), p.requester.signIn()
	attest := func(c api.Candidate) {
		t.Helper()
		page := v.open(p.path("contracts", orders))
		wantPlainWords(t, page)
		done := page.form("/attestations").submit().follow()
		wantTrue(t, "it is back on the request, with nothing to check", done.url.Path == page.url.Path && !strings.Contains(done.text(), "I have checked this"))
		wantEqual(t, "the check", p.ci.checkState(c, production, "tone").Status, gate.Satisfied)
	}
	attest(c)
	p.ship(c)
	attest(p.submit()) // a hotfix, which claims nothing
}

func TestWhatToCheckShowsItsAnswersAndCanBeFoundUntrue(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, contractOf(inWords("tone")))
	question := p.requester.answer(p.agent.ask(orders, yesOrNo("tone")).ok(), "no").ok()
	p.requester.accept(p.agent.contract(orders).ok()).ok()
	c := p.submit(orders)
	page := p.requester.signIn().open(p.path("contracts", orders))
	wantText(t, "the page", page.text(), question.Text+" No", "stands for later ones too")
	done := page.form("/attestations").set("verdict", "violates").set("summary", "It is rude.").submit().follow()
	wantText(t, "afterwards", done.text(), "Waiting for those who build to make its checks pass.")
	wantEqual(t, "the check", p.ci.checkState(c, production, "tone").Status, reason.EvidenceViolated)
	wantTrue(t, "nothing is left to check", p.requester.contract(orders).ok().ToCheck == nil)
}

func TestAnAttestationIsBoundToTheWordingThatWasSeen(t *testing.T) {
	p := parallelProject(t)
	c, v := p.built(contractOf(inWords("tone"))), p.requester.signIn()
	held := p.ci.request(c, production).ok()
	var forms []webForm
	for _, address := range []string{p.path("contracts", orders), c.Page, held.URL} {
		forms = append(forms, v.open(address).form("/attestations").set("verdict", "satisfies"))
	}
	seen := p.ci.checkState(c, production, "tone").Digest
	p.agree(orders, contractOf(inWords("tone").saying("It never mentions debt.")))
	p.resubmit(c, orders)
	for _, form := range forms {
		wantText(t, "the refusal", form.submit().answers(409).text(), "It now reads “It never mentions debt.”")
	}
	post[api.Evidence](p.requester, "/candidates/"+c.ID+"/attestations", api.NewAttestation{Check: "orders/tone", Digest: seen, Verdict: evidence.Satisfies}).refused(problem.Stale)
	wantEqual(t, "the check", p.ci.checkState(c, production, "tone").Status, reason.EvidenceMissing)
}

func TestRequestersPagesMakeAFixedNumberOfQueries(t *testing.T) {
	t.Parallel()
	s, counter := startCountedServer(t)
	count := func(size int) (queries []int64) {
		p := s.newProject(t)
		var question api.Question
		for i := range size {
			key, ids := fmt.Sprint("c", i), []string{"totals"}
			for range size {
				ids = append(ids, fmt.Sprint("promise", len(ids)))
				p.agree(key, promising(ids...))
				question = p.agent.ask(key, yesOrNo("totals")).ok()
				p.requester.answer(question, "yes").ok()
				p.requester.comment("/contracts/"+key, "Thanks.").ok()
			}
			p.requester.accept(p.agent.contract(key).ok()).ok()
			p.ci.request(p.submit(key), production).ok()
			changed := promising(ids...)
			changed.Obligations[0] = inWords("totals").checked(checkDoc{MinCases: 2})
			p.agree(key+"-checks", promising(ids...))
			p.propose(key+"-checks", changed)
		}
		for _, v := range []*visitor{p.requester.signIn(), p.reviewer.signIn()} {
			for _, address := range []string{
				"/inbox", p.path("contracts"), p.path("contracts") + "?progress=built&q=order", p.path("contracts", "c0"), p.path("contracts", "c0", "obligations", "totals"),
				api.VersionPath(p.key, "c0-checks", 2), p.path("questions"), question.URL,
			} {
				wantPlainWords(t, v.open(address)) // and fills the caches
				queries = append(queries, counter.again(func() { v.open(address).answers(200) }))
			}
		}
		return queries
	}
	few := count(1)
	t.Log("the queries of each page:", few)
	wantList(t, "the queries of each page, with more of everything", count(4), few...)
}
