package pages_test

import (
	"net/http"
	"slices"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func TestNoFormReleasesUnannounced(t *testing.T) {
	p := ParallelProject(t)
	older := p.CI.Request(p.Tested(Promising("totals")), Production).Held(reason.ApprovalRequired)
	c := p.Passed(p.Submit(Orders), "totals")
	failure := p.CI.Upload(c, Failing("totals")).OK()
	held := p.Reviewer.Approve(p.CI.Request(c, Production).OK()).Held(reason.EvidenceConflict)

	form := p.Reviewer.SignIn().Open(held.URL).Form("/classifications").Set("cases", "totals").
		Set("class", string(record.EnvironmentDrift)).Set("reason", "The disk\nwas full.")
	var asked WebPage
	p.StoresNothing(func() { asked = form.Submit().Answers(http.StatusConflict) })
	asked.Says("This will release to production", "Nothing is recorded yet", "Classify a failure", "was full.", "this is released now", "That ends 1 other held release")

	done := asked.Confirm().Answers(http.StatusSeeOther)
	WantEqual(t, "where it leads", done.Location(), held.URL)
	done.Follow().Says("The failure is set aside", "That ended 1 other held release")
	p.Reload(held).Admitted()
	p.Reload(older).HasStatus(record.Superseded)
	WantEqual(t, "what was typed", TheOnly(t, ListOf[api.Classification](p.CI, "/evidence/"+failure.ID+"/classifications")).Reason, "The disk\nwas full.")
	p.WantReplayed()
}

func TestAPolicyAsksBeforeItReleasesOrEnds(t *testing.T) {
	p := ParallelProject(t)
	held := p.CI.Request(p.Tested(Promising("totals")), Production).Held(reason.ApprovalRequired)
	editor := p.Admin.SignIn().Open(p.Path("policy"))

	editor.Form("/policy").Set("document", "environments: {staging: {}}").Submit().Answers(http.StatusConflict).Says("This will end 1 held release")
	asked := editor.Form("/policy").Set("document", "environments: {production: {approvals: 0}}").Submit().Says("This will release to production")
	p.Reload(held).Held(reason.ApprovalRequired)
	asked.Confirm().Follow().Says("is in force", "That released", "to production")
	p.Reload(held).Admitted()
}

func TestApprovingNamesTheReleasesThatItEnds(t *testing.T) {
	p := ParallelProject(t)
	p.CI.Request(p.Tested(Promising("totals")), Production).Held(reason.ApprovalRequired)
	between := p.Passed(p.Submit(Orders), "totals")
	held := p.CI.Request(p.Passed(p.Submit(Orders), "totals"), Production).Held(reason.ApprovalRequired)
	v := p.Reviewer.SignIn()
	early := v.Open(held.URL).Says("That ends 1 other held release").Form("/reviews")

	p.CI.Request(between, Production).Held(reason.ApprovalRequired)
	early.Submit().Answers(http.StatusConflict).Says("That ends 2 other held releases")
	v.Open(held.URL).Form("/reviews").Submit().Answers(http.StatusSeeOther).Follow().Says("That ended 2 other held releases")
}

func TestAnApprovalThatDidNotCountSaysWhyForGood(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction("approvals_from: [security]")
	held := p.Reviewer.Approve(p.CI.Request(p.Tested(Promising("totals")), Production).OK()).Held(reason.ApprovalRequired)
	guard, other := p.Member("guard", access.Reviewer), p.Member("other", access.Reviewer)
	WantTrue(t, "it is not the turn of a reviewer without the area", !slices.Contains(other.Inbox(), api.ToReview))
	p.Admin.SignIn().Open(p.Path("access")).Says("Nobody can approve a release to production for security")

	guard.Approve(held).Held(reason.ApprovalRequired)
	p.ForAreas("guard", access.Reviewer, "Security")
	WantTrue(t, "it is their turn again once they have the area", slices.Contains(guard.Inbox(), api.ToReview))
	p.Revoke(p.Reviewer)
	reviews := guard.Approve(held).Admitted().Reviews
	WantList(t, "the flaws", Pluck(reviews, func(r api.Review) record.ApprovalFlaw { return r.Flaw }), record.ApprovalGrantEnded, record.ApprovalRepeated, "")
	other.SignIn().Open(held.URL).Says("Approved, but not counted").Says("its reviewer's grant has ended")
}

func TestTakingBackARejectionPromptsTheDeployers(t *testing.T) {
	p := ParallelProject(t)
	c := p.Tested(Promising("totals"))
	rejected := p.Reviewer.Reject(p.CI.Request(c, Production).OK()).HasStatus(record.Rejected)
	prompted := func(who *Caller) bool { return slices.Contains(who.Inbox(), api.ToAskAgain) }
	WantTrue(t, "nobody is prompted while the rejection stands", !prompted(p.CI))

	page := p.Reviewer.SignIn().Open(rejected.URL).Form("/retract").Set("comment", "I misread it.").Submit().Follow()
	page.Says("The rejection is taken back", "a deployer must ask for it again", "Its rejection was taken back")
	neverSays(neverSays(page, "The release is rejected"), "verdict is final")
	WantTrue(t, "the deployers are prompted, and they alone", prompted(p.CI) && !prompted(p.Reviewer))
	p.CI.Request(c, Production).Held(reason.ApprovalRequired)
	WantTrue(t, "asking again ends the prompt", !prompted(p.CI))
}
