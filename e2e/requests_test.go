package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

func (c *caller) askFor(text string) reply[api.Contract] {
	return post[api.Contract](c, "/requests", api.NewRequest{Text: text})
}

func (c *caller) reword(base int, id, statement string) reply[api.Contract] {
	return post[api.Contract](c, "/contracts/orders/obligations/"+id, api.Rewording{Base: base, Statement: statement})
}

func TestARequestIsOneBoxAndReachesTheImplementers(t *testing.T) {
	p := parallelProject(t)
	const words = "Hi! Customers should see what they ordered.\r\n\r\nkey: value, <b>too</b>"
	form := p.requester.signIn().open(p.path("contracts")).form("/requests")
	refused := form.set("text", " ").submit().answers(422)
	wantText(t, "the refusal", refused.text(), "Go to “What do you need?”")

	form = refused.form("/requests").set("text", words)
	page := form.submit().follow()
	p.storesNothing(func() { form.submit().answers(303) })
	wantText(t, "the page", page.text(), "Your request is recorded", "Waiting for those who build to propose its commitments.", "key: value, <b>too</b>")
	wantPlainWords(t, page)

	work := theOnly(t, listOf[api.InboxItem](p.agent.atRoot(), "/inbox"))
	wantEqual(t, "the work", [3]string{string(work.Kind), work.Title, work.ID}, [3]string{"work", "Hi! Customers should see what they ordered", "hi-customers-should-see-what"})
	wantEqual(t, "the words", p.agent.contract(work.ID).ok().Terms.Intent, strings.ReplaceAll(words, "\r", ""))
}

func TestRequestsInAnyScriptNeverCollide(t *testing.T) {
	p := parallelProject(t)
	p.propose("Orders", promising("totals"))
	v := p.requester.signIn()
	for _, c := range []struct{ text, key string }{
		{"orders", "orders-2"}, {"ORDERS!", "orders-3"}, {"🎉🎉", "request"}, {"…", "request-2"},
		{"注文履歴を表示してください。", "注文履歴を表示してください"}, {"أريد رؤية طلباتي", "أريد-رؤية-طلباتي"}, {strings.Repeat("ü", 5000), strings.Repeat("ü", 40)},
	} {
		made := p.requester.askFor(c.text).answers(http.StatusCreated)
		wantEqual(t, "the key", made.Key, c.key)
		wantText(t, "its page", v.open(made.URL).answers(200).text(), c.text)
	}
	var both [2]reply[api.Contract]
	together(func() { both[0] = p.requester.askFor("Refunds") }, func() { both[1] = p.agent.askFor("Refunds") })
	wantItems(t, "the keys", []string{both[0].ok().Key, both[1].ok().Key}, "refunds", "refunds-2")
}

const annotatedContract = `# Kept by the shop's team.
title: Order history
x-ticket: SHOP-12
obligations:
  - id: totals # since March
    statement: Totals are right.
    detail: With tax.
    x-owner: finance
    checks: [{id: sums, method: test, match: ["totals*"], min_cases: 2}]
  - id: tone
    statement: It is polite.
`

func TestCommitmentsAreEditedInFormsAndTheRestIsKept(t *testing.T) {
	p := parallelProject(t)
	p.requester.accept(p.agent.proposeText(orders, 0, annotatedContract).ok()).ok()
	v := p.requester.signIn()
	v.open(p.path("contracts", orders)).form("/obligations").set("statement", "Terms: #1 are \"shown\".").submit().answers(303)
	edit := v.open(p.path("contracts", orders, "obligations", "totals"))
	wantPlainWords(t, edit)
	edit.form("/totals").set("statement", "Totals are right to the cent.").submit().answers(303)
	v.open(p.path("contracts", orders, "obligations", "tone")).form("/remove").submit().answers(303)

	latest := p.agent.contract(orders).ok()
	wantList(t, "what waits", unaccepted(latest), "totals", "terms-1-are-shown", "removed:tone")
	wantText(t, "the document", latest.YAML, "# Kept by the shop's team.", "# since March", "x-ticket: SHOP-12", "x-owner: finance", "min_cases: 2", "With tax.")
	wantEqual(t, "the origin", latest.Clauses[1].Obligation.Origin, contract.Requested)
	p.storesNothing(func() { p.agent.reword(4, "totals", " Totals are right to the cent. ").answers(200) })

	wantEqual(t, "a detail left out", p.agent.reword(4, "totals", "Totals add up.").answers(201).Clauses[0].Obligation.Detail, "With tax.")
	v.open(edit.url.String()).form("/totals").set("detail", "").submit().answers(303)
	wantEqual(t, "an emptied detail", p.agent.contract(orders).ok().Clauses[0].Obligation.Detail, "")
	added := post[api.Contract](p.agent, "/contracts/orders/obligations", api.NewObligation{Base: 6, Statement: "Tone"}).ok().Clauses[2]
	wantEqual(t, "an implementer's addition", [2]string{added.ID, string(added.Obligation.Origin)}, [2]string{"tone-2", "inferred"})
	p.agent.reword(7, "totals", " ").invalid("statement")
	p.agent.reword(7, "tone", "It is kind.").refused(problem.NotFound)
}

func TestAStaleEditShowsWhatChangedAndKeepsWhatWasTyped(t *testing.T) {
	p := parallelProject(t)
	p.agent.proposeText(orders, 0, annotatedContract).ok()
	v := p.requester.signIn()
	form := v.open(p.path("contracts", orders, "obligations", "totals")).form("/totals").set("statement", "Totals are in euros.")
	lost := v.open(p.path("contracts", orders, "obligations", "tone")).form("/tone").set("statement", "It is kind.")
	p.agent.reword(1, "totals", "Totals are rounded.").ok()
	post[api.Contract](p.agent, "/contracts/orders/obligations/tone/remove", api.Removal{Base: 2}).ok()

	changes := []string{"“Totals are right.” now reads “Totals are rounded.”", "“It is polite.” was removed."}
	wantText(t, "the API's refusal", p.agent.reword(1, "totals", "Other.").refused(problem.Stale).Detail, changes...)
	wantText(t, "the page of what is gone", lost.submit().answers(409).text(), append(changes, "It is kind.")...)
	again := form.submit().answers(409)
	wantText(t, "the page", again.text(), changes...)
	again.form("/totals").submit().answers(303)
	wantEqual(t, "the statement", p.agent.contract(orders).ok().Clauses[0].Obligation.Statement, "Totals are in euros.")
}

func TestARequestSaysWhoItIsWaitingFor(t *testing.T) {
	p := parallelProject(t)
	waits := func(progress api.Progress, want ...string) {
		t.Helper()
		whole, brief := p.admin.contract(orders).ok(), theOnly(t, listOf[api.ContractSummary](p.admin, "/contracts?progress="+string(progress)))
		wantEqual(t, "the list against the page", brief.WaitingFor, whole.WaitingFor)
		wantEqual(t, "the progress", whole.Progress, progress)
		wantList(t, "the turns", pluck(whole.WaitingFor, func(turn api.Turn) string { return string(turn.Role) + " " + turn.To }), want...)
	}
	p.propose(orders, contractOf())
	waits(api.Asked, "implementer propose its commitments")
	p.propose(orders, promising("totals"))
	question := p.agent.ask(orders, yesOrNo()).ok()
	waits(api.Asked, "requester answer a question")
	wantList(t, "who, before they have acted", p.admin.contract(orders).ok().WaitingFor[0].Names, p.email("requester"))
	p.requester.unsure(question, "").ok()
	waits(api.Asked, "implementer explain a question")
	name := p.requester.answer(question, "yes").ok().Answer.By.Name
	waits(api.Asked, "requester accept commitments")
	wantText(t, "the list", p.admin.signIn().open(p.path("contracts")).text(), "Waiting for "+name+" to accept commitments.")
	wantText(t, "their own list", p.requester.signIn().open(p.path("contracts")).text(), "Waiting for you to accept commitments.")
	own := p.requester.signIn().open(p.path("contracts", orders)).text()
	wantText(t, "their own page", own, "Your turn")
	wantTrue(t, "their own page says so only once", !strings.Contains(own, "Waiting for you"))
	other := p.admin.signIn().open(p.path("contracts", orders)).text()
	wantText(t, "someone else's page", other, "This is for a requester")
	wantTrue(t, "no clause is named again under itself", !strings.Contains(other, "” is for a requester"))
	p.requester.decline(p.requester.contract(orders).ok(), "No.").ok()
	waits(api.Asked, "implementer propose something else for what was declined")
	p.requester.accept(p.requester.contract(orders).ok()).ok()
	waits(api.Agreed, "implementer build it")
	c := p.submit(orders)
	waits(api.Built, "verifier run its checks")
	p.passed(c, "totals")
	waits(api.Verified, "deployer release it to production")
	held := p.ci.request(c, production).held(reason.ApprovalRequired)
	waits(api.Verified, "reviewer review its release")
	p.reviewer.approve(held).admitted()
	waits(api.Live)

	p.memberWith("lawyer", api.NewGrant{Role: access.Requester, Areas: []string{"privacy"}})
	turn := theOnly(t, p.propose(orders, contractOf(testedBy("totals").inArea("privacy"))).WaitingFor)
	wantList(t, "who has the area", turn.Names, p.email("lawyer"))
	wantText(t, "the page", p.requester.signIn().open(p.path("contracts", orders)).text(), "An earlier version has been released to production")
}

func TestAnAuthorIsWaitedForOnlyUnderSelfReview(t *testing.T) {
	p := parallelProject(t)
	author, c := p.member("owner", access.Reviewer), p.tested(promising("totals"))
	p.ci.request(c, production).held(reason.ApprovalRequired)
	turn := theOnly(t, author.contract(orders).ok().WaitingFor)
	wantTrue(t, "it waits for the other reviewer", !turn.Yours && len(turn.Names) == 1)
	p.setProduction("self_review: true")
	wantTrue(t, "it waits for the author too", theOnly(t, author.contract(orders).ok().WaitingFor).Yours)
}

func TestRequestsAndQuestionsAreSearchedFilteredAndPaged(t *testing.T) {
	p := parallelProject(t)
	p.agree("a", contractOf(inWords("tone").saying("Große Rechnungen: 100% on time.")))
	p.propose("b", promising("refunds"))
	p.propose("b", promising("totals"))
	p.agree("c", promising("dates"))
	keys := func(query string) []string {
		return pluck(listOf[api.ContractSummary](p.ci, "/contracts?"+query), func(c api.ContractSummary) string { return c.Key })
	}
	wantList(t, "by words", keys("q="+url.QueryEscape("TIME rechnungen history")), "a")
	wantList(t, "by a sign", keys("q=%25"), "a")
	wantList(t, "by old words", keys("q=refunds"))
	first := get[api.List[api.ContractSummary]](p.ci, "/contracts?progress=agreed&limit=1").ok()
	wantEqual(t, "the first page", theOnly(t, first.Items).Key, "c")
	wantList(t, "the second", keys("progress=agreed&limit=1&cursor="+*first.Next), "a")
	get[api.None](p.ci, "/contracts?progress=soon").invalid("progress")

	ask := func(text string) api.Question {
		return p.agent.ask("b", api.NewQuestion{Text: text, Options: yesOrNo().Options}).ok()
	}
	ask("Which currency?")
	p.requester.answer(ask("Which tax?"), "yes").ok()
	p.requester.dismiss(ask("Which font?")).ok()
	p.agent.withdrawQuestion(ask("Why?")).ok()
	for query, want := range map[string]string{"status=open": "Which currency?", "status=answered": "Which tax?", "status=dismissed&q=which": "Which font?", "status=withdrawn": "Why?", "q=TAX": "Which tax?"} {
		wantEqual(t, query, theOnly(t, listOf[api.Question](p.ci, "/questions?"+query)).Text, want)
	}
	get[api.None](p.ci, "/questions?status=late").invalid("status")
	v := p.requester.signIn()
	wantText(t, "an empty search", v.open(p.path("questions")+"?q=zebra").text(), "No question fits")
	wantText(t, "the way on", v.open(p.path("contracts")+"?limit=1&progress=agreed").html, "progress=agreed\">Next page")
}
