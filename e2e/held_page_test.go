package e2e

import (
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// says requires each part among the page's words, in the order given.
func (p webPage) says(parts ...string) webPage {
	p.visitor.t.Helper()
	rest := p.text()
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			p.visitor.t.Fatalf("%s lacks %q in its place: %.4000s", p.url, part, p.text())
		}
	}
	return p
}

func (p webPage) neverSays(words string) webPage {
	p.visitor.t.Helper()
	wantTrue(p.visitor.t, p.url.Path+" does not say "+words, !strings.Contains(p.text(), words))
	return p
}

func TestAFailureIsReadAndClassifiedOnTheHeldPage(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("alone", "taxes", "totals"))
	p.passed(c, "totals", "taxes")
	failure := p.ci.upload(c, junitReport(failedCase("totals"), failedCase("taxes"), caseElement("stray", `<failure message="&lt;b&gt;lost&lt;/b&gt;"/>`))).ok()
	held := p.ci.request(c, production).hasStatus(record.Held)

	page := p.reviewer.signIn().open(held.URL).says("Held: 5 things", "Both failed and passed", "For a reviewer to clear", "got 3, want 4",
		"Say what caused this", "Not checked yet", "no commitment covers", "<b>lost</b>", "Needs approval")
	wantEqual(t, "the forms for one upload that fails two checks", strings.Count(page.html, failure.ID+`/classifications"`), 1)
	wantTrue(t, "a case that fails no check is not offered", !strings.Contains(page.html, `value="stray"`))

	refused := page.form("/classifications").set("reason", "The runner's disk was full.").submit().answers(http.StatusUnprocessableEntity)
	refused.says("Go to “What was the cause?”", "Held: 5 things")
	done := refused.form("/classifications").set("class", string(record.EnvironmentDrift)).submit().answers(http.StatusSeeOther)
	wantEqual(t, "where classifying leads", done.location(), held.URL)
	done.follow().says("The failure is set aside", "Held: 3 things", "What passed", "Set aside")
	wantEqual(t, "what was typed before the refusal", theOnly(t, listOf[api.Classification](p.ci, "/evidence/"+failure.ID+"/classifications")).Reason, "The runner's disk was full.")

	elsewhere := page.form("/classifications").set("class", string(record.TestDefect)).set("reason", "Or this.").set("_page", "//elsewhere.example.test/")
	wantEqual(t, "where a form that names no page of ours leads", elsewhere.submit().location(), failure.URL)
}

func TestARejectedReleaseSaysWhatHappensNext(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("totals"))
	p.ci.upload(c, failing("totals")).ok()
	rejected, v := p.ci.request(c, production).hasStatus(record.Rejected), p.reviewer.signIn()
	wantEqual(t, "asking again at once", rejected.Again.Outcome, record.Rejected)

	page := v.open(rejected.URL).says("Rejected:", "got 3, want 4", "What happens next", "it would be rejected again", "new revision")
	page.form("/classifications").set("class", string(record.TestDefect)).set("reason", "It counts wrongly.").submit().follow().
		says("Rejected:", "The test is wrong", "a deployer can ask again", "An inconclusive check", "The need for approval")
	p.passed(c, "totals")
	wantItems(t, "what would hold it", openCodes(p.reload(rejected).ok().Again.Reasons), reason.ApprovalRequired)
	next := p.ci.request(c, production).held(reason.ApprovalRequired)
	wantEqual(t, "its successor", p.reload(rejected).ok().Again.Transition, next.ID)
	v.open(rejected.URL).says("It has been asked for again")
}

func TestApproveSaysWhatItWillDo(t *testing.T) {
	p := parallelProject(t)
	p.setProduction("approvals: 2", "waivable: [evidence_*]")
	held := untestedHold(p)
	missing := reasonWith(t, held.Reasons, reason.EvidenceMissing).ID
	first, second := p.reviewer.signIn(), p.member("second", access.Reviewer).signIn()
	const atOnce = "it is released at once"

	first.open(held.URL).says("will not release it", "A check with no evidence", "another reviewer's approval").neverSays(atOnce).
		form("/reviews").submit().follow().says("You have approved this")
	// The first approved without waiving, so the second's waiver is one too few.
	second.open(held.URL).says("will not release it").neverSays(atOnce).
		form("/reviews").set("waive", missing).set("comment", "I tried it.").submit().follow().says("Held:")
	first.open(held.URL).says(atOnce).
		form("/reviews").set("waive", missing).set("comment", "So did I.").submit().follow().says("Released to production, with 1 requirement waived")
}

func TestAStaleReviewShowsWhatChangedAndKeepsItsWords(t *testing.T) {
	p := parallelProject(t)
	c := p.tested(promising("totals"))
	held := p.ci.request(c, production).held(reason.ApprovalRequired)
	form := p.reviewer.signIn().open(held.URL).says("this is released to production now").form("/reviews").set("comment", "Fine by me.")
	p.ci.upload(c, failing("totals"), "name=nightly.xml").ok()

	stale := form.submit().answers(http.StatusConflict).
		says("This changed while you were looking", "New: The evidence disagrees", "New since you last looked", "nightly.xml", "New to you", "will not release it")
	wantEqual(t, "the comment", stale.form("/reviews").fields.Get("comment"), "Fine by me.")
	wantEqual(t, "the reviews", len(p.reload(held).ok().Reviews), 0)
}

func TestCommentsAreOnTheHeldPage(t *testing.T) {
	p := parallelProject(t)
	held := untestedHold(p)
	p.agent.comment("/transitions/"+held.ID, "The tests are on their way.").ok()
	p.reviewer.signIn().open(held.URL).form("/comments").set("text", "I will wait.").submit().follow().says("Held:", "on their way", "I will wait.")
	wantEqual(t, "the comments in the reply", len(p.reload(held).ok().Comments), 2)
}

func TestTheCandidatePageTellsItsStory(t *testing.T) {
	p := parallelProject(t)
	c := p.built(promising("taxes", "totals"))
	p.agent.upload(c, passing("taxes"), "name=local.xml").ok()
	p.passed(c, "totals")
	release := p.reviewer.waive(p.ci.request(c, production).ok(), reason.EvidenceGradeLow).admitted().Release
	p.ci.deploy(release, api.Succeeded).ok()

	detail := get[api.CandidateDetail](p.ci, "/candidates/"+c.ID).ok()
	wantEqual(t, "the stage", string(detail.Stage), "released")
	wantList(t, "the timeline", pluck(detail.Timeline, func(e api.Event) api.EventKind { return e.Kind }), api.EventDeployed, api.EventReleased,
		api.EventWaived, api.EventRequested, api.EventEvidence, api.EventEvidence, api.EventSubmitted)
	p.reviewer.signIn().open(c.Page).says("Released to production, though not all", "about taxes", "Waived, not met", "about totals",
		"Timeline", "Deployed to production", "Approved with waivers for production", "local.xml", "Lineage")
}
