package pages_test

import (
	"net/http"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func neverSays(p WebPage, words string) WebPage {
	p.Visitor.T.Helper()
	WantTrue(p.Visitor.T, p.URL.Path+" does not say "+words, !strings.Contains(p.Text(), words))
	return p
}

func TestAFailureIsReadAndClassifiedOnTheHeldPage(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(Promising("alone", "taxes", "totals"))
	p.Passed(c, "totals", "taxes")
	failure := p.CI.Upload(c, JunitReport(FailedCase("totals"), FailedCase("taxes"), CaseElement("stray", `<failure message="&lt;b&gt;lost&lt;/b&gt;"/>`))).OK()
	held := p.CI.Request(c, Production).HasStatus(record.Held)

	page := p.Reviewer.SignIn().Open(held.URL).Says("Held: 5 things", "Both failed and passed", "For a reviewer to clear", "got 3, want 4",
		"Say what caused this", "Not checked yet", "no commitment covers", "<b>lost</b>", "Needs approval")
	WantEqual(t, "the forms for one upload that fails two checks", strings.Count(page.HTML, failure.ID+`/classifications"`), 1)
	WantTrue(t, "a case that fails no check is not offered", !strings.Contains(page.HTML, `value="stray"`))

	refused := page.Form("/classifications").Set("of", "all").Set("reason", "The runner's disk was full.").Submit().Answers(http.StatusUnprocessableEntity)
	refused.Says("Go to “What was the cause?”", "Held: 5 things")
	done := refused.Form("/classifications").Set("class", string(record.EnvironmentDrift)).Submit().Answers(http.StatusSeeOther)
	WantEqual(t, "where classifying leads", done.Location(), held.URL)
	done.Follow().Says("The failure is set aside", "Held: 3 things", "What passed", "Set aside")
	WantEqual(t, "what was typed before the refusal", TheOnly(t, ListOf[api.Classification](p.CI, "/evidence/"+failure.ID+"/classifications")).Reason, "The runner's disk was full.")

	elsewhere := page.Form("/classifications").Set("class", string(record.TestDefect)).Set("of", "all").Set("reason", "Or this.").Set("_page", "//elsewhere.example.test/")
	WantEqual(t, "where a form that names no page of ours leads", elsewhere.Submit().Location(), failure.URL)
}

func TestARejectedReleaseSaysWhatHappensNext(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(Promising("totals"))
	p.CI.Upload(c, Failing("totals")).OK()
	rejected, v := p.CI.Request(c, Production).HasStatus(record.Rejected), p.Reviewer.SignIn()
	WantEqual(t, "asking again at once", rejected.Again.Outcome, record.Rejected)

	page := v.Open(rejected.URL).Says("Rejected:", "got 3, want 4", "What happens next", "it would be rejected again", "new revision")
	page.Form("/classifications").Set("class", string(record.TestDefect)).Set("reason", "It counts wrongly.").Submit().Follow().
		Says("Rejected:", "The test is wrong", "a deployer can ask again", "An inconclusive check", "The need for approval")
	p.Passed(c, "totals")
	WantItems(t, "what would hold it", OpenCodes(p.Reload(rejected).OK().Again.Reasons), reason.ApprovalRequired)
	next := p.CI.Request(c, Production).Held(reason.ApprovalRequired)
	WantEqual(t, "its successor", p.Reload(rejected).OK().Again.Transition, next.ID)
	v.Open(rejected.URL).Says("It has been asked for again")
}

func TestApproveSaysWhatItWillDo(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("approvals: 2", "waivable: [evidence_*]")
	held := UntestedHold(p)
	missing := ReasonWith(t, held.Reasons, reason.EvidenceMissing).ID
	first, second := p.Reviewer.SignIn(), p.Member("second", access.Reviewer).SignIn()
	const atOnce = "it is released at once"

	neverSays(first.Open(held.URL).Says("will not release it", "A check with no evidence", "another reviewer's approval"), atOnce).
		Form("/reviews").Submit().Follow().Says("You have approved this")
	// The first approved without waiving, so the second's waiver is one too few.
	neverSays(second.Open(held.URL).Says("will not release it"), atOnce).
		Form("/reviews").Set("waive", missing).Set("comment", "I tried it.").Submit().Follow().Says("Held:")
	first.Open(held.URL).Says(atOnce).
		Form("/reviews").Set("waive", missing).Set("comment", "So did I.").Submit().Follow().Says("Released to production, with 1 requirement waived")
}

func TestAStaleReviewShowsWhatChangedAndKeepsItsWords(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	held := p.CI.Request(c, Production).Held(reason.ApprovalRequired)
	form := p.Reviewer.SignIn().Open(held.URL).Says("this is released to production now").Form("/reviews").Set("comment", "Fine by me.")
	p.CI.Upload(c, Failing("totals"), "name=nightly.xml").OK()

	stale := form.Submit().Answers(http.StatusConflict).
		Says("This changed while you were looking", "New: The evidence disagrees", "New since you last looked", "nightly.xml", "New to you", "will not release it")
	WantEqual(t, "the comment", stale.Form("/reviews").Fields.Get("comment"), "Fine by me.")
	WantEqual(t, "the reviews", len(p.Reload(held).OK().Reviews), 0)
}

func TestCommentsAreOnTheHeldPage(t *testing.T) {
	p := ParallelProject(t)
	held := UntestedHold(p)
	p.Agent.Comment("/transitions/"+held.ID, "The tests are on their way.").OK()
	p.Reviewer.SignIn().Open(held.URL).Form("/comments").Set("text", "I will wait.").Submit().Follow().Says("Held:", "on their way", "I will wait.")
	WantEqual(t, "the comments in the reply", len(p.Reload(held).OK().Comments), 2)
}

func TestTheCandidatePageTellsItsStory(t *testing.T) {
	p := ParallelProject(t)
	c := p.Built(Promising("taxes", "totals"))
	p.Agent.Upload(c, Passing("taxes"), "name=local.xml").OK()
	p.Passed(c, "totals")
	release := p.Reviewer.Waive(p.CI.Request(c, Production).OK(), reason.EvidenceGradeLow).Admitted().Release
	p.CI.Deploy(release, api.Succeeded).OK()

	detail := Get[api.CandidateDetail](p.CI, "/candidates/"+c.ID).OK()
	WantEqual(t, "the stage", string(detail.Stage), "released")
	WantList(t, "the timeline", Pluck(detail.Timeline, func(e api.Event) api.EventKind { return e.Kind }), api.EventDeployed, api.EventReleased,
		api.EventWaived, api.EventRequested, api.EventEvidence, api.EventEvidence, api.EventSubmitted)
	p.Reviewer.SignIn().Open(c.Page).Says("Lineage", "Released to production with 1 requirement waived", "about taxes", "Waived, not met", "about totals",
		"Timeline", "Deployed to production", "Approved with waivers for production", "local.xml")
}
