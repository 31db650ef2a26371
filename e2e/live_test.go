package e2e

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func (p *project) release(id string) api.Release {
	p.t.Helper()
	return get[api.Release](p.admin, "/releases/"+id).ok()
}

func (c *caller) restore(release string) reply[api.Release] {
	return post[api.Release](c, "/releases/"+release+"/restore", api.Comment{Comment: "The cause is gone."})
}

// wantRisks holds a release to being active, and at risk for exactly these reasons.
func wantRisks(t testing.TB, r api.Release, codes ...reason.Code) {
	t.Helper()
	wantVerdict(t, record.Status(r.Status), r.Risks, record.Status(api.ReleaseActive), codes)
	wantEqual(t, "at risk", r.AtRisk, len(codes) > 0)
}

// wakings counts the jobs that writes have queued, once a further one could not be folded into them.
func (p *project) wakings() (count int) {
	p.t.Helper()
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	const query = `SELECT count(*) FROM river_job WHERE kind = 'settle' AND args ->> 'project' = $1`
	noError(p.t, p.server.sql(p.t).QueryRow(p.t.Context(), query, p.key).Scan(&count))
	return count
}

func TestAFailureAfterReleaseIsShownEverywhereUntilItIsCleared(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	id := p.ship(c).Release
	wantRisks(t, p.release(id))

	failure := p.ci.upload(c, failing("totals")).ok()
	wantRisks(t, p.release(id), reason.EvidenceConflict)
	wantRisks(t, theOnly(t, p.releases(production)), reason.EvidenceConflict)
	wantEqual(t, "the contract's release", theOnly(t, p.requester.contract(orders).ok().AtRisk).Release, id)
	wantItems(t, "the reviewer's inbox", p.reviewer.inbox(), api.AtRisk)
	wantItems(t, "its author's inbox", p.agent.inbox(), api.AtRisk)
	wantItems(t, "another environment's deployer's inbox", p.memberWith("other", api.NewGrant{Role: access.Deployer, Environments: []string{staging}}).inbox())
	browser := p.requester.signIn()
	for _, page := range []string{p.path(), p.path("releases"), p.path("releases", id), p.path("contracts", orders), "/inbox"} {
		wantText(t, page, browser.open(page).answers(http.StatusOK).text(), "t risk", "The evidence disagrees about this commitment")
	}

	p.reviewer.classify(failure, record.EnvironmentDrift).ok()
	wantRisks(t, p.release(id))
	wantItems(t, "the reviewer's inbox afterwards", p.reviewer.inbox())
}

func TestPeopleAreToldOnceOfEachRisk(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals", "dates"))
	id := p.ship(c).Release
	r := startReceiver(t, http.StatusNoContent)
	channel := p.addChannel(record.Webhook, r)
	key := func() string { return theOnly(t, listOf[api.InboxItem](p.requester.atRoot(), "/inbox")).Key }

	totals := p.ci.upload(c, failing("totals")).ok()
	eventually(t, "the channel is told, though nobody looked", func() bool { return len(r.all()) > 0 })
	told := r.all()[0].message(t, channel.Secret).Data
	wantList(t, "the message", []string{told.Kind, told.ID}, string(api.AtRisk), id)

	first := key()
	again := p.ci.upload(c, failing("totals", "totals again")).ok()
	wantEqual(t, "the item, when the same check fails again", key(), first)
	dates := p.ci.upload(c, failing("dates")).ok()
	second := key()
	wantTrue(t, "another check's failure is news", second != first)
	wantText(t, "the news", theOnly(t, listOf[api.InboxItem](p.requester.atRoot(), "/inbox")).Detail, "about dates")
	p.reviewer.classify(dates, record.TestDefect).ok()
	wantEqual(t, "the item, when one risk has passed", key(), second)

	p.passed(c, "totals again")
	p.reviewer.classify(totals, record.TestDefect).ok()
	p.reviewer.classify(again, record.TestDefect).ok()
	wantItems(t, "the inbox, when all have passed", p.requester.inbox())
	p.ci.upload(c, failing("totals", "other")).ok()
	wantTrue(t, "a relapse is news", !slices.Contains([]string{first, second}, key()))
}

func TestWhatGovernsOnlyTheActOfReleasingPutsNothingAtRisk(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("at_risk: withdraw")
	c := p.passed(p.built(promising("totals", "dates")), "totals")
	id := p.reviewer.waive(p.ci.request(c, production).ok(), reason.EvidenceMissing).admitted().Release
	for _, step := range []struct {
		what string
		do   func()
	}{
		{"being released", func() {}},
		{"the approver leaving", func() { p.revoke(p.reviewer) }},
		{"weak evidence for what was waived", func() { p.agent.upload(c, passing("dates")).ok() }},
		{"a stricter policy", func() {
			p.setProduction("at_risk: withdraw", "approvals: 2", "after: staging", "negative_controls: true", "rules: [{name: freeze, expr: 'false'}]")
		}},
		{"a question about the next change", func() { p.requester.answer(p.agent.ask(orders, yesOrNo()).ok(), "yes").ok() }},
		{"a new version", func() {
			p.agree(orders, contractOf(testedBy("totals").saying("Totals include tax."), testedBy("refunds")))
		}},
		{"a later revision's failure", func() { p.ci.upload(p.submit(orders), failing("totals")).ok() }},
		{"a later claim", func() { p.resubmit(c, orders) }},
	} {
		step.do()
		t.Log("after", step.what)
		wantRisks(t, p.release(id))
	}
	p.ci.upload(c, failing("totals")).ok()
	wantEqual(t, "a later claim hides no failure", p.release(id).Status, api.ReleaseWithdrawn)
}

func TestAChangedAnswerPutsTheReleaseAtRisk(t *testing.T) {
	p := parallelProject(t)
	p.setProduction()
	p.propose(orders, promising("totals"))
	question := p.agent.ask(orders, yesOrNo("totals")).ok()
	answer := func(option string) { p.requester.answer(p.requester.question(question).ok(), option).ok() }
	answer("yes")
	p.requester.accept(p.requester.contract(orders).ok()).ok()
	id := p.ship(p.passed(p.submit(orders), "totals")).Release

	answer("no")
	wantRisks(t, p.release(id), reason.AnswerChanged)
	answer("yes")
	wantRisks(t, p.release(id))

	answer("no")
	p.setProduction("at_risk: withdraw")
	wantItems(t, "why it is withdrawn", openCodes(p.release(id).WithdrawnFor), reason.AnswerChanged)
	p.setProduction()
	wantRisks(t, p.ci.restore(id).ok())
}

func TestALapseWithdrawsThoughNoJobRanBeforeItWasMended(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--no-jobs")
	expiring, failed := s.newProject(t), s.newProject(t)
	c, id, until := expiring.releasedOnFreshness(brief, "at_risk: withdraw")
	time.Sleep(time.Until(until))
	expiring.ci.upload(c, observing(time.Hour, `{"region": "eu"}`)).ok()
	wantItems(t, "after fresh evidence", openCodes(expiring.release(id).WithdrawnFor), reason.EvidenceStale)
	wantRisks(t, expiring.ci.restore(id).ok())

	c, id, _ = failed.releasedOnFreshness(time.Hour, "at_risk: withdraw")
	failed.reviewer.classify(failed.ci.upload(c, verdictOn("stock", evidence.Violates)).ok(), record.VerifierDefect).ok()
	wantItems(t, "after a classification", openCodes(failed.release(id).WithdrawnFor), reason.EvidenceConflict)
	var told int
	noError(t, s.sql(t).QueryRow(t.Context(), `SELECT count(*) FROM announcements WHERE event -> 'message' ->> 'type' = 'release.withdrawn'`).Scan(&told))
	wantEqual(t, "the withdrawals that are announced", told, 2)
}

func TestAWithdrawnReleaseIsRestoredOnlyIfTheGateWouldAdmitIt(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("watch_cases: true")
	c := p.tested(contractOf(inWords("totals"), testedBy("dates")))
	p.requester.attest(p.passed(c, "dates twice"), evidence.Satisfies).ok()
	id := p.ship(c).Release
	p.ci.restore(id).refused(problem.Conflict)
	p.ci.withdrawRelease(id).ok()
	next := p.passed(p.submit(), "dates")
	p.gate(next, production).held(reason.EvidenceMissing, reason.ApprovalRequired)

	failure := p.ci.upload(c, failing("dates")).ok()
	wantText(t, "the refusal", p.ci.restore(id).refused(problem.Conflict).Detail, "The evidence disagrees")
	p.reviewer.classify(failure, record.EnvironmentDrift).ok()
	post[api.Release](p.ci, "/releases/"+id+"/restore", api.Comment{}).invalid("comment")
	page := p.member("deployer", access.Deployer).signIn().open(p.path("releases", id))
	wantText(t, "the page", page.form("/restore").set("comment", "A false alarm.").submit().follow().text(), "Restored by", "A false alarm.")
	wantRisks(t, p.release(id))
	held := p.ci.request(next, production).held(reason.CasesVanished, reason.ApprovalRequired)
	wantEqual(t, "the last release", held.SinceRelease.Release, id)

	wantTrue(t, "it can be withdrawn again", p.ci.withdrawRelease(id).ok().Withdrawn != nil)
	p.requester.attest(next, evidence.Satisfies).ok()
	later := p.ship(next).Release
	p.ci.withdrawRelease(later).ok()
	wantText(t, "the refusal", p.ci.restore(id).refused(problem.Conflict).Detail, "has followed")
	p.revoke(p.reviewer)
	wantText(t, "the refusal", p.ci.restore(later).refused(problem.Conflict).Detail, "must approve")
}

func TestOnlyEvidenceAboutWhatIsLiveOrHeldWakesTheJob(t *testing.T) {
	p := parallelProject(t)
	live := p.tested(promising("totals"))
	p.ship(live)
	held, other := p.submit(), p.submit()
	p.ci.request(held, production).hasStatus(record.Held)
	for _, c := range []api.Candidate{other, held, live} {
		before := p.wakings()
		p.passed(c, "totals again")
		wantEqual(t, "the job was woken", p.wakings() > before, c.ID != other.ID)
	}
}

func TestAnImmaterialObservationRenewsFreshness(t *testing.T) {
	p := parallelProject(t)
	c, id, until := p.releasedOnFreshness(brief, "at_risk: withdraw")
	p.ci.upload(c, observing(time.Hour, `{"region": "eu", "seen": 2}`)).ok()
	time.Sleep(time.Until(until))
	wantRisks(t, p.release(id))

	silent := p.ci.upload(c, observing(time.Hour, `{"seen": 3}`)).ok()
	wantText(t, "the warning", theOnly(t, silent.Warnings), `"region"`)
	wantItems(t, "leaving a material field out changes it", openCodes(p.release(id).WithdrawnFor), reason.ImpactUnresolved)
}

func TestSettingsForAfterReleaseAreChecked(t *testing.T) {
	p := parallelProject(t)
	p.admin.postPolicy(1, policyWith("at_risk: ignore")).invalid("environments.production.at_risk")
	tested := contractOf(inWords("stock").checked(checkDoc{Criteria: contract.Criteria{Material: []string{"region"}}}))
	p.agent.propose(orders, 0, tested).invalid("obligations[0].checks[0].material")
	p.ci.upload(p.built(stock("region", "plan")), observing(time.Hour, `["eu"]`)).invalid("results[0].observed")
	wantEqual(t, "dropping a field", theOnly(t, p.propose(orders, stock("region")).Clauses[0].Weakenings).Kind, contract.FieldDropped)
}

func TestAnImpactPutsTheReleaseAtRiskUntilTheEvidenceIsRetained(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	id := p.ship(c).Release
	impact := p.ci.raise(c, traceOn("totals")).ok()
	wantRisks(t, p.release(id), reason.ImpactUnresolved)
	for _, step := range []struct {
		outcome record.Outcome
		risks   []reason.Code
	}{
		{record.AskQuestion, []reason.Code{reason.QuestionOpen}},
		{record.Repair, []reason.Code{reason.QuestionOpen, reason.EvidenceViolated}},
	} {
		p.reviewer.assess(p.reviewer.impact(impact), step.outcome).ok()
		wantRisks(t, p.release(id), step.risks...)
	}

	c = p.passed(p.submit(), "totals")
	id = p.ship(c).Release
	p.reviewer.assess(p.ci.raise(c, traceOn("totals")).ok(), record.Retain).ok()
	wantRisks(t, p.release(id))
}

func TestAReleaseOnReusedEvidenceIsAtRiskFromAFaultInItsInputsOnly(t *testing.T) {
	r := newReusing(t)
	r.reviewer.approve(r.ci.request(r.next, production).ok()).admitted()
	id := r.releases(production)[0].ID
	wantRisks(t, r.release(id))
	impact := r.ci.raise(r.having(r.submit(orders), "totals=1"), traceOn("totals")).ok()
	wantRisks(t, r.release(id))
	r.reviewer.assess(impact, record.Repair).ok()
	wantRisks(t, r.release(id), reason.EvidenceMissing)
}

func TestEvidenceShowsItsMaterialFields(t *testing.T) {
	p := parallelProject(t)
	upload := p.ci.upload(p.built(stock("region")), observing(time.Hour, `{"region": "<b>eu</b>", "seen": 1}`)).ok()
	wantText(t, "the page", p.reviewer.signIn().open(p.path("evidence", upload.ID)).text(), "Value of region", `"<b>eu</b>"`)
}
