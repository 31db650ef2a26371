package api_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestAFailureAfterReleaseIsShownEverywhereUntilItIsCleared(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	id := p.Ship(c).Release
	WantRisks(t, p.Release(id))

	failure := p.CI.Upload(c, Failing("totals")).OK()
	WantRisks(t, p.Release(id), reason.EvidenceConflict)
	WantRisks(t, TheOnly(t, p.Releases(Production)), reason.EvidenceConflict)
	brief := TheOnly(t, ListOf[api.Release](p.CI, "/releases?brief=true"))
	WantList(t, "a brief list", []string{brief.Revision, string(brief.Status)}, c.Revision, string(api.ReleaseActive))
	WantRisks(t, brief)
	whole, project := Get[api.Overview](p.CI, "").OK(), Get[api.Overview](p.CI, "?brief=true").OK()
	WantList(t, "a brief project's environments", project.Environments, whole.Environments...)
	WantEqual(t, "what it says of them", len(project.Standing), 0)
	WantEqual(t, "the contract's release", TheOnly(t, p.Requester.Contract(Orders).OK().AtRisk).Release, id)
	WantItems(t, "the reviewer's inbox", p.Reviewer.Inbox(), api.AtRisk)
	WantItems(t, "its author's inbox", p.Agent.Inbox(), api.AtRisk)
	WantItems(t, "another environment's deployer's inbox", p.MemberWith("other", api.NewGrant{Role: access.Deployer, Environments: []string{Staging}}).Inbox())
	browser := p.Requester.SignIn()
	for _, page := range []string{p.Path(), p.Path() + "?brief=true", p.Path("releases"), p.Path("releases") + "?brief=true", p.Path("releases", id), p.Path("contracts", Orders), "/inbox"} {
		WantText(t, page, browser.Open(page).Answers(http.StatusOK).Text(), "t risk", "The evidence disagrees about this commitment")
	}

	p.Reviewer.Classify(failure, record.EnvironmentDrift).OK()
	WantRisks(t, p.Release(id))
	WantItems(t, "the reviewer's inbox afterwards", p.Reviewer.Inbox())
}

func TestPeopleAreToldOnceOfEachRisk(t *testing.T) {
	t.Parallel()
	p := StartServer(t, AllowLoopback).NewProject(t)
	c := p.Tested(Promising("totals", "dates"))
	id := p.Ship(c).Release
	r := StartReceiver(t, http.StatusNoContent)
	channel := p.AddChannel(record.Webhook, r)
	key := func() string { return TheOnly(t, ListOf[api.InboxItem](p.Requester.AtRoot(), "/inbox")).Key }

	totals := p.CI.Upload(c, Failing("totals")).OK()
	Eventually(t, "the channel is told, though nobody looked", func() bool { return len(r.All()) > 0 })
	told := r.All()[0].Message(t, channel.Secret).Data
	WantList(t, "the message", []string{told.Kind, told.ID}, string(api.AtRisk), id)

	first := key()
	again := p.CI.Upload(c, Failing("totals", "totals again")).OK()
	WantEqual(t, "the item, when the same check fails again", key(), first)
	dates := p.CI.Upload(c, Failing("dates")).OK()
	second := key()
	WantTrue(t, "another check's failure is news", second != first)
	WantText(t, "the news", TheOnly(t, ListOf[api.InboxItem](p.Requester.AtRoot(), "/inbox")).Detail, "about dates")
	p.Reviewer.Classify(dates, record.TestDefect).OK()
	WantEqual(t, "the item, when one risk has passed", key(), second)

	p.Passed(c, "totals again")
	p.Reviewer.Classify(totals, record.TestDefect).OK()
	p.Reviewer.Classify(again, record.TestDefect).OK()
	WantItems(t, "the inbox, when all have passed", p.Requester.Inbox())
	p.CI.Upload(c, Failing("totals", "other")).OK()
	WantTrue(t, "a relapse is news", !slices.Contains([]string{first, second}, key()))
}

func TestAChangedAnswerPutsTheReleaseAtRisk(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction()
	p.Propose(Orders, Promising("totals"))
	question := p.Agent.Ask(Orders, YesOrNo("totals")).OK()
	answer := func(option string) { p.Requester.Answer(p.Requester.Question(question).OK(), option).OK() }
	answer("yes")
	p.Requester.Accept(p.Requester.Contract(Orders).OK()).OK()
	id := p.Ship(p.Passed(p.Submit(Orders), "totals")).Release

	answer("no")
	WantRisks(t, p.Release(id), reason.AnswerChanged)
	answer("yes")
	WantRisks(t, p.Release(id))

	answer("no")
	p.SetProduction("at_risk: withdraw")
	WantItems(t, "why it is withdrawn", OpenCodes(p.Release(id).WithdrawnFor), reason.AnswerChanged)
	p.SetProduction()
	WantRisks(t, p.CI.Restore(id).OK())
}

func TestALapseWithdrawsThoughNoJobRanBeforeItWasMended(t *testing.T) {
	t.Parallel()
	WithDeadline(t, func(t testing.TB, d *Deadline) {
		s := StartServer(t, "--no-jobs")
		expiring, failed := s.NewProject(t), s.NewProject(t)
		c, id := expiring.ReleasedOnFreshness(d.Start(), "at_risk: withdraw")
		d.Pass()
		expiring.CI.Upload(c, Observing(time.Hour, `{"region": "eu"}`)).OK()
		WantItems(t, "after fresh evidence", OpenCodes(expiring.Release(id).WithdrawnFor), reason.EvidenceStale)
		WantRisks(t, expiring.CI.Restore(id).OK())

		c, id = failed.ReleasedOnFreshness(time.Hour, "at_risk: withdraw")
		failed.Reviewer.Classify(failed.CI.Upload(c, VerdictOn("stock", evidence.Violates)).OK(), record.VerifierDefect).OK()
		WantItems(t, "after a classification", OpenCodes(failed.Release(id).WithdrawnFor), reason.EvidenceConflict)
		var told int
		NoError(t, s.SQL(t).QueryRow(t.Context(), `SELECT count(*) FROM announcements WHERE event -> 'message' ->> 'type' = 'release.withdrawn'`).Scan(&told))
		WantEqual(t, "the withdrawals that are announced", told, 2)
	})
}

func TestAWithdrawnReleaseIsRestoredOnlyIfTheGateWouldAdmitIt(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("watch_cases: true")
	c := p.Tested(ContractOf(InWords("totals"), TestedBy("dates")))
	attest(p.Requester, p.Passed(c, "dates twice"), evidence.Satisfies).OK()
	id := p.Ship(c).Release
	p.CI.Restore(id).Refused(problem.Conflict)
	p.CI.WithdrawRelease(id).OK()
	next := p.Passed(p.Submit(), "dates")
	p.Gate(next, Production).Held(reason.EvidenceMissing, reason.ApprovalRequired)

	failure := p.CI.Upload(c, Failing("dates")).OK()
	WantText(t, "the refusal", p.CI.Restore(id).Refused(problem.Conflict).Detail, "The evidence disagrees")
	p.Reviewer.Classify(failure, record.EnvironmentDrift).OK()
	Post[api.Release](p.CI, "/releases/"+id+"/restore", api.Comment{}).Invalid("comment")
	page := p.Member("deployer", access.Deployer).SignIn().Open(p.Path("releases", id))
	WantText(t, "the page", page.Form("/restore").Set("comment", "A false alarm.").Submit().Follow().Text(), "Restored by", "A false alarm.")
	WantRisks(t, p.Release(id))
	held := p.CI.Request(next, Production).Held(reason.CasesVanished, reason.ApprovalRequired)
	WantEqual(t, "the last release", held.SinceRelease.Release, id)

	WantTrue(t, "it can be withdrawn again", p.CI.WithdrawRelease(id).OK().Withdrawn != nil)
	attest(p.Requester, next, evidence.Satisfies).OK()
	later := p.Ship(next).Release
	p.CI.WithdrawRelease(later).OK()
	WantText(t, "the refusal", p.CI.Restore(id).Refused(problem.Conflict).Detail, "has followed")
	p.Revoke(p.Reviewer)
	WantText(t, "the refusal", p.CI.Restore(later).Refused(problem.Conflict).Detail, "must approve")
}

func TestOnlyEvidenceAboutWhatIsLiveOrHeldWakesTheJob(t *testing.T) {
	p := ParallelProject(t)
	live := p.Tested(Promising("totals"))
	p.Ship(live)
	held, other := p.Submit(), p.Submit()
	p.CI.Request(held, Production).HasStatus(record.Held)
	for _, c := range []api.Candidate{other, held, live} {
		before := p.Wakings()
		p.Passed(c, "totals again")
		WantEqual(t, "the job was woken", p.Wakings() > before, c.ID != other.ID)
	}
}

func TestAnImmaterialObservationRenewsFreshness(t *testing.T) {
	t.Parallel()
	WithDeadline(t, func(t testing.TB, d *Deadline) {
		p := NewProject(t)
		c, id := p.ReleasedOnFreshness(d.Start(), "at_risk: withdraw")
		p.CI.Upload(c, Observing(time.Hour, `{"region": "eu", "seen": 2}`)).OK()
		d.Pass()
		WantRisks(t, p.Release(id))

		silent := p.CI.Upload(c, Observing(time.Hour, `{"seen": 3}`)).OK()
		WantText(t, "the warning", TheOnly(t, silent.Warnings), `"region"`)
		WantItems(t, "leaving a material field out changes it", OpenCodes(p.Release(id).WithdrawnFor), reason.ImpactUnresolved)
	})
}

func TestSettingsForAfterReleaseAreChecked(t *testing.T) {
	p := ParallelProject(t)
	p.Admin.PostPolicy(1, PolicyWith("at_risk: ignore")).Invalid("environments.production.at_risk")
	tested := ContractOf(InWords("stock").Checked(CheckDoc{Criteria: contract.Criteria{Material: []string{"region"}}}))
	p.Agent.Propose(Orders, 0, tested).Invalid("obligations[0].checks[0].material")
	p.CI.Upload(p.Built(Stock("region", "plan")), Observing(time.Hour, `["eu"]`)).Invalid("results[0].observed")
	WantEqual(t, "dropping a field", TheOnly(t, p.Propose(Orders, Stock("region")).Clauses[0].Weakenings).Kind, contract.FieldDropped)
}

func TestAReleaseOnReusedEvidenceIsAtRiskFromAFaultInItsInputsOnly(t *testing.T) {
	r := newReusing(t)
	r.Reviewer.Approve(r.CI.Request(r.next, Production).OK()).Admitted()
	id := r.Releases(Production)[0].ID
	WantRisks(t, r.Release(id))
	impact := r.CI.Raise(r.Having(r.Submit(Orders), "totals=1"), TraceOn("totals")).OK()
	WantRisks(t, r.Release(id))
	r.Reviewer.Assess(impact, record.Repair).OK()
	WantRisks(t, r.Release(id), reason.EvidenceMissing)
}

func TestEvidenceShowsItsMaterialFields(t *testing.T) {
	p := ParallelProject(t)
	upload := p.CI.Upload(p.Built(Stock("region")), Observing(time.Hour, `{"region": "<b>eu</b>", "seen": 1}`)).OK()
	WantText(t, "the page", p.Reviewer.SignIn().Open(p.Path("evidence", upload.ID)).Text(), "Value of region", `"<b>eu</b>"`)
}
